"""Phone numbers, e-mail and web addresses, and standard numbers. A parser gives canonical spellings, or none."""

import re

_EXTENSION = r"(?: ?(?:x|ext\.?|;ext=) ?\d+)?"
_PHONE = re.compile(rf"(?:tel:)?(\(?\+? ?\(?[0-9][0-9 ()./\xa0\u2010-\u2013-]{{5,24}}?){_EXTENSION}", re.IGNORECASE)
_INTERNATIONAL_PREFIX = re.compile(r"^\(?(?:\+ ?|00|011[ -])")
_TRUNK_PREFIX = re.compile(r"^[18][ (.-]")  # North America's and Russia's; most countries have 0
_PHONE_DIGITS = range(7, 16)
_LONGEST_NATIONAL_NUMBER = 10  # in most countries

_EMAIL = re.compile(r"(?:mailto:|[^<>@]*<)?([^\s<>@,;:+]+)(?:\+[^\s<>@,;]*)?@([\w-]+(?:\.[\w-]+)+)>?", re.IGNORECASE)
_GMAIL = ("gmail.com", "googlemail.com")

_BOOK_NUMBER = re.compile(r"(?:(?:urn:)?is[bm]n(?:-1[03])?:? ?)?([\dM][\d -]{7,15}[\dX])(?: \(.*\))?", re.IGNORECASE)
_SERIAL_NUMBER = re.compile(r"(?:e?issn:? ?)?([0-9]{4}[ -]?[0-9]{3}[0-9X])", re.IGNORECASE)
_GROUPED_DIGITS = re.compile(r"[0-9]+(?:[ -][0-9]+)+")

_WEB_PREFIX = re.compile(r"doi: ?|(?:https?://)?(?:(?:dx\.)?doi\.org/|orcid\.org/|www\.)|https?://", re.IGNORECASE)


def phone_numbers(text: str) -> list[str]:
    """The national significant number, which is the same in national and in international notation.

    A long run of bare digits may have lost its plus in a spreadsheet, and then has two readings.
    """
    if not (found := _PHONE.fullmatch(text)) or len(_digits(found[1])) not in _PHONE_DIGITS:
        return []
    written = found[1]
    if prefix := _INTERNATIONAL_PREFIX.match(written):
        return _national_number(written[prefix.end() :]) or [_digits(written).lstrip("0")]
    national = _digits(_TRUNK_PREFIX.sub("", written)).lstrip("0")
    may_lack_plus = written == national and len(national) > _LONGEST_NATIONAL_NUMBER
    return [*(_national_number(written) if may_lack_plus else ()), national]


def _national_number(international: str) -> list[str]:
    import phonenumbers

    try:
        return [str(phonenumbers.parse("+" + international.replace("(0)", "")).national_number)]
    except phonenumbers.NumberParseException:
        return []


def email_addresses(text: str) -> list[str]:
    """The address without a display name or a subaddress after a plus, and at Gmail without dots."""
    if not (found := _EMAIL.fullmatch(text)):
        return []
    mailbox, domain = found[1].lower(), found[2].lower()
    return [f"{mailbox.replace('.', '')}@{_GMAIL[0]}" if domain in _GMAIL else f"{mailbox}@{domain}"]


def article_numbers(text: str) -> list[str]:
    """An ISBN, ISMN, UPC or EAN as a GTIN, if its check digit is right."""
    if not (found := _BOOK_NUMBER.fullmatch(text)):
        return []
    from stdnum import ean, isbn, ismn

    number = ean.compact(found[1]).upper()
    if number.startswith("M"):
        return [ismn.to_ismn13(number)] if ismn.is_valid(number) else []
    if len(number) <= 10:
        number = number.zfill(10)  # a spreadsheet drops leading zeros
        return [isbn.to_isbn13(number)] if isbn.is_valid(number) else []
    return [number] if ean.is_valid(number.zfill(14)) else []


def serial_numbers(text: str) -> list[str]:
    """An ISSN without its hyphen, if its check digit is right."""
    if not (found := _SERIAL_NUMBER.fullmatch(text)):
        return []
    from stdnum import issn

    return [issn.compact(found[1])] if issn.is_valid(found[1]) else []


def long_numbers(text: str) -> list[str]:
    """Digits in groups, as of an account or a national id, run together. Fewer than nine may be a range."""
    return [_digits(text)] if _GROUPED_DIGITS.fullmatch(text) and len(_digits(text)) >= 9 else []


def without_web_prefix(text: str) -> str:
    """A web address without its scheme and "www.", and a DOI or an ORCID without its resolver."""
    prefix = _WEB_PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
