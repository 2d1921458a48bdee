"""Work on the source and on the target. Within one input they are the same, and it is done once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")


def on_both(work: Callable[..., Result], *arguments: Sequence[Any]) -> tuple[Result, Result]:
    """As `map`, where each argument has an item for the source and one for the target."""
    of_source, of_target = zip(*arguments, strict=True)
    first = work(*of_source)
    return first, first if all(one is other for one, other in arguments) else work(*of_target)
