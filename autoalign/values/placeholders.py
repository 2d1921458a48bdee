"""What people and programs write where they have nothing to write."""

import re
from collections.abc import Sequence

from autoalign.core.arrays import Mask
from autoalign.core.strings import containing

_WORDS = (
    r"unknown|unk|unnamed|untitled|unspecified|undefined|unavailable|unidentified|anonymous|anon|null|nil|none|missing"
    r"|tba|tbc|tbd|n/a|n\.\s?a|n\.\s?d|n\.\s?n|s\.\s?n|no[ _-]?(?:name|title|label|data|value)|name unknown"
    r"|not[ _-](?:available|applicable|known|given|specified|stated|provided|set|recorded|reported|listed|disclosed)"
    r"|(?:deleted|removed|former|unknown|anonymous)[ _-](?:user|account|person)|redacted|(?:name )?withheld"
    r"|inconnue?|unbekannt|desconocid[oa]|desconhecid[oa]|sconosciut[oa]|onbekend|неизвестно|不明|不详|未知"
    r"|sans titre|ohne titel|sin título|senza titolo"
)
# Na, Nan and Nat are names, so these count only in the case that programs give them.
_CODES = r"NA|NaN|nan|NaT|\\N|[Xx]{4,}|xxx"
_MARKS = r"[\s?._*/#,()\[\]<>\u2010-\u2015-]"
_NOTHING = rf"{_MARKS}*(?:(?:(?i:{_WORDS})|{_CODES})(?:{_MARKS}+|$)){{0,3}}"

# The first and last days of common calendars in databases and spreadsheets
_DAYS = (
    r"(?:0000|9999)[-/.]\d\d[-/.]\d\d|(?:0001|1753|1800|1900|1970)[-/.]01[-/.]01|19000101|99991231"
    r"|1899[-/.]12[-/.]3[01]|2[09]99[-/.]12[-/.]31"
    r"|0?1[-/.]0?1[-/.](?:0001|1753|1800|1900|1970)|\d\d?[-/.]\d\d?[-/.](?:0000|9999)"
)
_DATE = rf"(?:{_DAYS})(?:[T ](?:00:00(?::00)?|23:59(?::59)?)(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?"
_NUMBER = r"(?:-9{3,}|9{4,}|0{4,}|-?214748364[78]|4294967295)(?:\.0+)?"
_PLACEHOLDER = re.compile(rf"^(?:{_NOTHING}|{_DATE}|{_NUMBER})$")


def is_placeholder(text: str) -> bool:
    """Whether a name or a value only says that none is known: "N/A", "-", 1900-01-01, -9999."""
    return bool(_PLACEHOLDER.match(text.strip()))


def are_placeholders(texts: Sequence[str]) -> Mask:
    return containing(_PLACEHOLDER.pattern, list(map(str.strip, texts)))
