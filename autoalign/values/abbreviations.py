"""Initials, acronyms and shortened words, in any language. All texts are folded."""


def shortens(short: str, long: str) -> bool:
    """Whether both begin alike and the long text has all letters of the short one, in order."""
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short.replace(" ", ""))
