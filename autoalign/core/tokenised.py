"""Texts as runs of word numbers, so that what depends on a word alone is worked out once for each distinct word."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints, Mask, matching
from autoalign.core.sparse import bags, letter_codes, ones
from autoalign.core.strings import numbered_words


class Tokenised:
    """Words are parted by single spaces, as in folded text. An empty text has one word, which is empty.

    `word` and `owner` have an entry for each word of each text. Those of text n are `starts[n]:starts[n + 1]`.
    A `word` is a position in `vocabulary`.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        counts, self.word, self.vocabulary = numbered_words(texts)
        self.texts, self._is_filled = texts, matching(len, self.vocabulary)
        self.owner = np.repeat(np.arange(len(texts), dtype=np.int32), counts)
        self.starts = np.append(0, np.cumsum(counts))
        self.is_first, self.is_last = np.diff(self.owner, prepend=-1) > 0, np.diff(self.owner, append=len(texts)) > 0

    def each(self, of_word: Callable[[str], int]) -> Ints:
        return np.fromiter(map(of_word, self.vocabulary), np.int64, len(self.vocabulary))[self.word]

    def totals(self, amounts: Ints) -> Ints:
        """For each text, the sum of its words' amounts."""
        return np.add.reduceat(amounts, self.starts[:-1])

    def unions(self, bits: Ints) -> Ints:
        """For each text, the bits that any of its words has."""
        return np.bitwise_or.reduceat(bits, self.starts[:-1])

    @cached_property
    def letter_bits(self) -> tuple[Ints, Ints]:
        """For each word, a bit for each of its letters, and that of its first."""
        letters, lengths = letter_codes([word or " " for word in self.vocabulary])
        bits, starts = (1 << letters.astype(np.int64)) & ~1, np.cumsum(lengths) - lengths
        return np.bitwise_or.reduceat(bits, starts)[self.word], bits[starts][self.word]

    def bags(
        self,
        tokens: Callable[[str], Sequence[str]] | None = None,
        only: Mask | None = None,
        vocabulary: dict[str, int] | None = None,
    ) -> csr_array:
        """A binary bag for each text, of its words or their `tokens`. It may hold `only` some of the words."""
        kept = self._is_filled[self.word] if only is None else self._is_filled[self.word] & only
        if not tokens:
            return ones(np.bincount(self.owner[kept], minlength=len(self.texts)), self.word[kept], len(self.vocabulary))
        (of_words,) = bags((tokens(word) if word else () for word in self.vocabulary), vocabulary=vocabulary)
        found = of_words[self.word[kept]]
        counts = np.bincount(self.owner[kept], np.diff(found.indptr), len(self.texts)).astype(np.int64)
        return ones(counts, found.indices, found.shape[1])
