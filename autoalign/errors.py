"""The one error that users are meant to see."""

from collections.abc import Sequence


class AutoAlignError(Exception):
    """A fault in the input, the options or the environment. Its message names the cause."""


def some_of(items: Sequence[str], most: int = 5) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")
