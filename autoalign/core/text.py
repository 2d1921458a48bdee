"""Text in the form in which it is compared."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from urllib.parse import unquote

import numpy as np
from anyascii import anyascii

from autoalign.core.strings import containing, replaced
from autoalign.values.numbers import NUMBER_WORDS, with_digits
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
_QUALIFIER = re.compile(r"(?<=\S)(?:\s*[(（]|, )")
QUALIFIER_MARK = "[(（,]"
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERALS = {"x" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 40)}
# Not as the first word, nor as an initial, nor the sign in "6 x 330"
_ROMAN = re.compile(r"[IVXivx](?<=[ _].)(?!(?<=\d [xX]) \d)[IVXivx]*(?![^\W_]|['’]|\.[ _]?\w)")
_ORDINAL_ENDING = re.compile(r"(?<=[0-9])(?:st|nd|rd|th)\b", re.IGNORECASE)
_LONE_GREEK_LETTER = re.compile(r"(?<![\u0370-\u03ff])(?!μ[a-z])[α-ω](?![\u0370-\u03ff])")  # not the micro of a unit
_GREEK_WORD = re.compile(r"[\u0370-\u03ff]{3}")
_PUNCTUATION = "[^a-z]{2,}|[^a-z ]"  # any gap between words but a single space
# Any other character, a Roman numeral or a number in words
_NOT_PLAIN = f"[^a-z _,()'&-]|([ _][ivx]+|(^|[^a-z])({'|'.join(NUMBER_WORDS)}))([^a-z]|$)"


def fold(text: str) -> str:
    """Lower-case ASCII words. Other scripts are transliterated, numerals are digits, and quantities are converted."""
    text = _ROMAN.sub(lambda found: _NUMERALS.get(found[0].casefold(), found[0]), unicodedata.normalize("NFKC", text))
    if _DIGIT.search(text):
        text = with_canonical_quantities(_ORDINAL_ENDING.sub("", text))
    if not text.isascii():
        text = anyascii(_IDEOGRAPH.sub(r" \g<0> ", _with_greek_letters_named(text.casefold())))
    return " ".join(with_digits(_WORD.findall(text.lower())))


def fold_all(texts: Sequence[str]) -> list[str]:
    return [plain or fold(text) for plain, text in zip(fold_plain(texts), texts, strict=True)]


def fold_plain(texts: Sequence[str]) -> list[str | None]:
    """Most texts are words that need no respelling, and can be folded all at once. The others give None."""
    lowered = list(map(str.lower, texts))
    folded = np.array(list(map(str.strip, replaced(_PUNCTUATION, " ", lowered))), object)
    folded[containing(_NOT_PLAIN, lowered)] = None
    return folded.tolist()


def _with_greek_letters_named(text: str) -> str:
    """ "tnf-α" gives "tnf- alpha ". In a Greek text, a lone letter is a word."""

    def name(letter: re.Match[str]) -> str:
        return f" {unicodedata.name(letter[0]).split()[-1].replace('LAMDA', 'LAMBDA')} "

    return text if _GREEK_WORD.search(text) else _LONE_GREEK_LETTER.sub(name, text)


def without_qualifier(name: str) -> str:
    """Less what follows the name in brackets or after a comma."""
    return _QUALIFIER.split(name, 1)[0]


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
