"""Text in a cell, so that it stays text in a spreadsheet and reads back as it was."""

import re

_FORMULA = re.compile(r"'*\s*[=+@-]")
_NUMBER = re.compile(r"[+-]\d[\d.,]*([eE][+-]?\d+)?")
# Not "#1001", which is an id, but a remark or a link that was commented out
REMARK = re.compile(r"#(\W|$|[A-Za-z][\w+.-]*:)")
_NEEDS_QUOTES = re.compile(r'^["#]|[\t\n\r]')


def row(*cells: str | float, decimals: int = 4) -> str:
    return "\t".join(_cell(cell) if isinstance(cell, str) else f"{cell:.{decimals}f}" for cell in cells) + "\n"


def cell_text(cell: str) -> str:
    text = cell.strip()
    if text.startswith("<") and text.endswith(">"):
        return text[1:-1]
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def as_text(text: str) -> str:
    """A number may keep its sign, since it computes nothing."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def as_id(text: str) -> str:
    return f"<{text}>" if REMARK.match(text) else as_text(_bracketed(text))


def _bracketed(text: str) -> str:
    return f"<{text}>" if text != text.strip() or (text.startswith("<") and text.endswith(">")) else text


def _cell(text: str) -> str:
    text = f"<{text}>" if text.startswith("# ") else _bracketed(text)
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
