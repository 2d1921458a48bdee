"""The user's synonyms and words to ignore."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Synonyms:
    """Folded phrases, each with the phrase that replaces it. That of a phrase to ignore is empty."""

    replacements: Mapping[str, str] = field(default_factory=dict)

    def applied(self, folded: str) -> str:
        """The text with the longest phrase at each word replaced. One that would vanish stays as it is."""
        if not self.replacements:
            return folded
        words, kept, at = folded.split(), [], 0
        while at < len(words):
            ends = range(min(at + self._most_words.get(words[at], 0), len(words)), at, -1)
            end = next((end for end in ends if " ".join(words[at:end]) in self.replacements), at + 1)
            phrase = " ".join(words[at:end])
            kept.append(self.replacements.get(phrase, phrase))
            at = end
        return " ".join(filter(None, kept)) or folded

    @cached_property
    def _most_words(self) -> dict[str, int]:
        """The length of the longest phrase that begins with each word."""
        phrases = sorted(map(str.split, self.replacements), key=len)
        return {words[0]: len(words) for words in phrases}


NO_SYNONYMS = Synonyms()
