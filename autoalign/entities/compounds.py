"""Words that some languages join and others keep apart: "Frühbronzezeit" is "Early Bronze Age"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_START, _SHORTEST_END = 3, 5


def split_compounds(names: Sequence[str]) -> list[str]:
    """A word is split where it ends in another word of these names, and its start begins other such words too."""
    words = {word.lower() for name in names for word in _WORD.findall(name)}

    def joints(word: str) -> Iterator[int]:
        return (at for at in range(_SHORTEST_START, len(word) - _SHORTEST_END + 1) if word[at:].lower() in words)

    starts = Counter(word[:at] for word in words for at in joints(word))

    def split(found: re.Match[str]) -> str:
        word = found[0]
        return next((f"{word[:at]} {word[at:]}" for at in joints(word) if starts[word[:at].lower()] > 1), word)

    return [_WORD.sub(split, name) for name in names]
