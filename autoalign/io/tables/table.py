"""A table of any format, as text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autoalign.errors import AutoAlignError

Column = list[tuple[int, str]]  # each cell that holds anything, after its row's position; a list gives several


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: dict[str, Column]
    places: list[str]  # where the user finds each row, such as "line 7"
    is_typed: bool = True  # whether the format tells numbers from text, so that only its text follows a locale

    def fault(self, cause: str, row: int | None = None) -> AutoAlignError:
        return AutoAlignError(f"{self.name}{'' if row is None else ', ' + self.places[row]}: {cause}")

    def texts(self, name: str) -> list[str]:
        """One text for each row."""
        texts = [""] * len(self.places)
        for row, text in self.columns[name]:
            texts[row] += "; " + text if texts[row] else text
        return texts

    def column_called(self, names: Sequence[str]) -> str | None:
        """The first of the names that a column has, as it is given or else in another case."""
        spellings = {name.casefold(): name for name in reversed(self.columns)}
        found = (name if name in self.columns else spellings.get(name.casefold()) for name in names)
        return next(filter(None, found), None)


def column_names(header: Iterable[str]) -> list[str]:
    """A name of its own for each column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
