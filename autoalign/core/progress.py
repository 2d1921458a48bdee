"""Progress of long work. The library reports its stages to a listener, which the command sets to show bars."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[int], None]
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]

listener: ContextVar[Listener] = ContextVar("listener", default=lambda name, total: nullcontext(lambda steps: None))


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Advance]:
    """A stage of `total` steps. It gives the function to call with each number of steps done."""
    with listener.get()(name, total) as advance:
        yield advance


def track(name: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items, each as one step of a stage."""
    with stage(name, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
