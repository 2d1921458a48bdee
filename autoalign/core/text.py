"""Text in the form in which it is compared."""

import re
import unicodedata
from bisect import bisect_right
from urllib.parse import unquote

from anyascii import anyascii

from autoalign.values.quantities import with_canonical_quantities

_WORD = re.compile(r"[a-z]+|[0-9]+")
_DIGIT = re.compile("[0-9]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u036f\u1d00-\u1eff\u2000-\u2dff\ufb00-\ufb06\uff00-\uff60]")
# Greek, Cyrillic, Armenian, Hebrew, Arabic, Indic, South-East Asian, Georgian and others, Chinese and Japanese, Korean
_SCRIPT_STARTS = (0x370, 0x400, 0x530, 0x590, 0x600, 0x900, 0xE00, 0x10A0, 0x2E80, 0xAC00)
_CODE = re.compile(r"(?=.*\d)(?:[A-Za-z]{0,5}[-_.:]?){1,2}[A-Z]?\d[a-z\d_.:-]*|(?=.*\d)[\dA-Fa-f-]{8,}")
_WORDS_WITH_NUMBER = re.compile(r"\d*[_-]?[A-Z][a-z]{2,}|\d+[_-][a-z]{3,}")
_QUALIFIER = re.compile(r"(?<=\S)(?:\s*[(（]|, ).*")
_ANY_MARK = re.compile("[(（,]")  # far quicker to look for
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERALS = {"x" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 40)}
# Not as the first word, nor as an initial
_ROMAN = re.compile(r"[IVXivx](?<=[ _].)[IVXivx]*(?![^\W_]|['’]|\.[ _]?\w)")


def fold(text: str) -> str:
    """Lower-case ASCII words, with other scripts transliterated, Roman numerals as digits and quantities converted."""
    text = _ROMAN.sub(lambda found: _NUMERALS.get(found[0].casefold(), found[0]), unicodedata.normalize("NFKC", text))
    if _DIGIT.search(text):
        text = with_canonical_quantities(text)
    if not text.isascii():
        text = anyascii(_IDEOGRAPH.sub(r" \g<0> ", text.casefold()))
    return " ".join(_WORD.findall(text.lower()))


def qualifier(name: str) -> str:
    """What follows a name in brackets or after a comma, with the mark."""
    found = _ANY_MARK.search(name) and _QUALIFIER.search(name)
    return found[0] if found else ""


def script(text: str) -> int:
    """A number below 16 for the writing system: 0 for Latin, and for a mixture the other one's."""
    if text.isascii() or not (letter := _NOT_LATIN.search(text)):
        return 0
    return bisect_right(_SCRIPT_STARTS, ord(letter[0]))


def namespace(iri: str) -> str:
    """An IRI up to its last part."""
    end = max(iri.rfind("/", 0, -1), iri.rfind("#", 0, -1))
    return iri[: (end if end >= 0 else iri.rfind(":", 0, -1)) + 1]


def local_name(iri: str) -> str:
    return unquote(iri[len(namespace(iri)) :]).rstrip("/#")


def term_name(iri: str) -> str:
    """A type's or predicate's IRI as words: ".../birthPlace" gives "birth place"."""
    name = local_name(iri).rpartition(":")[2] or iri
    return " ".join(re.split(r"[\s_.-]+", _CAMEL_HUMP.sub(" ", name))).strip().lower()


def spaced(name: str, split_humps: bool) -> str:
    """ "New_York" gives "New York", and with `split_humps` so does "NewYork". "hasName" is always two words."""
    is_humped = "_" not in name and (split_humps or name[:2].islower())
    return _CAMEL_HUMP.sub(" ", name) if is_humped else name.replace("_", " ").strip()


def is_code(name: str) -> bool:
    """Whether the last part of an IRI looks like a serial number or a hash, not like words."""
    return bool(_CODE.fullmatch(name)) and not _WORDS_WITH_NUMBER.match(name)
