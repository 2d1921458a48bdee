"""Work on the source and on the target. Within one input they are the same, and it is done once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")


def on_each(work: Callable[..., Result], *arguments: Sequence[Any]) -> list[Result]:
    """As `map`, but calls on the very same objects share one result."""
    calls = list(zip(*arguments, strict=True))
    results = {key: work(*call) for key, call in {tuple(map(id, call)): call for call in calls}.items()}
    return [results[tuple(map(id, call))] for call in calls]


def on_both(work: Callable[..., Result], *arguments: Sequence[Any]) -> tuple[Result, Result]:
    of_source, of_target = on_each(work, *arguments)
    return of_source, of_target
