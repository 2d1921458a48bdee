"""The spellings of a cell: no value, and the escapes that keep text from becoming a spreadsheet's formula."""

import re

# "Null" and "Nan" are names.
NULL = re.compile(
    r"null|NULL|\(null\)|None|NONE|none|NaN|nan|NaT|NA|<NA>|\\N|[-–—?]+|(?i:#?n/a|n\.a\.?)"
    r"|#(NULL|VALUE|REF|NUM|DIV/0)!|#NAME\?"
)
_FORMULA = re.compile(r"'*\s*[=+@-]")
ESCAPED_FORMULA = re.compile(f"'({_FORMULA.pattern})")
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop a spreadsheet from dropping leading zeros
_NUMBER = re.compile(r"[+-]\d[\d.,]*([eE][+-]?\d+)?")
# Not "#1001", which is an id, but a remark or a link that was commented out
REMARK = re.compile(r"#(\W|$|[A-Za-z][\w+.-]*:)")
MAY_NEED_ESCAPE = r"^['=+@#<\s\x1c-\x1f-]|[\s\x1c-\x1f]$"  # holds for all that `as_id` or `as_text` changes
_NEEDS_QUOTES = re.compile(r'^["#]|[\t\n\r]')
_PLAIN = re.compile(r"\w[!-~]*")  # as most ids are


def row(*cells: str | float, decimals: int = 4) -> str:
    """A line of TSV."""
    return "\t".join(_cell(cell) if isinstance(cell, str) else f"{cell:.{decimals}f}" for cell in cells) + "\n"


def cell_text(cell: str) -> str:
    """An id in a table of links, as it was before `as_id` or `row` escaped it."""
    text = cell.strip()
    if not text.startswith(("=", "<", "'")):
        return text
    if kept := KEPT_AS_TEXT.fullmatch(text):
        return kept[1]
    if text.startswith("<") and text.endswith(">"):
        return text[1:-1]
    return text[1:] if ESCAPED_FORMULA.match(text) else text


def as_text(text: str) -> str:
    """The text with an apostrophe before what would be a formula. A signed number needs none."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def as_id(text: str) -> str:
    return f"<{text}>" if REMARK.match(text) else as_text(_bracketed(text))


def _bracketed(text: str) -> str:
    return f"<{text}>" if text != text.strip() or (text.startswith("<") and text.endswith(">")) else text


def _cell(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    text = f"<{text}>" if text.startswith("# ") else _bracketed(text)
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
