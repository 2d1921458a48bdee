"""--must-agree among several inputs. "ZIP=postcode" gives the names that one field has in any of them."""

from collections.abc import Sequence

from autoalign.entities.entities import Entities
from autoalign.entities.hints import check_fields, predicates_called


def check_hints(inputs: Sequence[Entities], hints: Sequence[str]) -> None:
    for hint in hints:
        check_fields("--must-agree", _fields(hint), [side.graph for side in inputs])


def hints_between(source: Entities, target: Entities, hints: Sequence[str]) -> tuple[str, ...]:
    """As `align` takes them. An input that lacks the field contradicts nothing."""
    return tuple(
        f"{left}={right}"
        for hint in hints
        for left in _fields(hint)
        for right in _fields(hint)
        if predicates_called(source.graph, [left]) and predicates_called(target.graph, [right])
    )


def _fields(hint: str) -> list[str]:
    return [field.strip() for field in hint.split("=") if field.strip()]
