"""Text in a tab-separated cell, so that it stays text in a spreadsheet and reads back as it was."""

import re

_FORMULA = re.compile(r"'*\s*[=+@-]")
_NEEDS_QUOTES = re.compile(r'^["#]|[\t\n\r]')


def row(*cells: str | float, decimals: int = 4) -> str:
    return "\t".join(_cell(cell) if isinstance(cell, str) else f"{cell:.{decimals}f}" for cell in cells) + "\n"


def cell_text(cell: str) -> str:
    text = cell.strip()
    if text.startswith("<") and text.endswith(">"):
        return text[1:-1]
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _cell(text: str) -> str:
    if text != text.strip() or (text.startswith("<") and text.endswith(">")):
        text = f"<{text}>"
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
