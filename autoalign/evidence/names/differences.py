"""In what way two names differ."""

import re
import unicodedata
from enum import IntEnum, auto
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints, Mask, mask_of, matching, number, numbering
from autoalign.core.memo import LevelMemo
from autoalign.core.pairs import Pairs
from autoalign.core.sides import on_each
from autoalign.core.sparse import bags, cosines, letter_codes, row_sizes
from autoalign.entities.names import Names
from autoalign.entities.variants import Markers, Variant, Variants
from autoalign.evidence.similarity import best_level

SMALL_WORDS = {"the", "of", "a", "an", "and", "has", "is"}
_LETTERS_FOR_EACH_TYPO, _MOST_TYPOS = 6, 3  # names that differ by more edits are different words
_SHORTEST_PLURAL = 4

ACRONYM = re.compile(r"([A-Z]\.?){3,8}")
_SIGN = re.compile(
    r"""[+#*°%′″]+                          # C++, C#, 5′
      | (?<=\w)-(?![\w-]|[ ](?:and|or)\b)  # A-, but not a hyphen between words
      | (?<![\w)])-(?=[\d)])               # -5, (-)
      | (?<=\d)'+(?!\w) | (?<=\b\w)'+(?!\w)  # a prime, but not an apostrophe""",
    re.VERBOSE,
)
_SAME_SIGNS = str.maketrans({"−": "-", "′": "'", "♯": "#"})
_ANY_SIGN = re.compile("[-+#*°%′″'−♯]")  # far quicker to look for
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_AFTER_THE_HEAD = re.compile(r" (?:of|for|in|on|to|at|by|with|from|de) .*")


class Difference(IntEnum):
    """From the slightest to the gravest."""

    NONE = 0
    FORM = auto()  # punctuation, accents, small words, the order of the words, or plurals
    ABBREVIATION = auto()  # one has initials or shortened words
    NICKNAME = auto()
    ACRONYM = auto()
    QUALIFIER = auto()  # one adds something in brackets or after a comma
    AFFIX = auto()  # one adds a title or a legal form
    MIDDLE = auto()  # one has more words, but the same first and last: a middle name
    TYPO = auto()
    MODIFIER = auto()  # one has more words, but the same head word: "paper" and "rejected paper"
    HEAD = auto()  # one has more words, and another head word: "paper" and "paper review"
    WORDS = auto()  # each has words that the other lacks
    MARKERS = auto()  # each has a number, a letter or a word such as "Jr" that the other lacks
    SIGNS = auto()  # the same but for signs, or for characters that sound alike


class NameDifferences:
    def __init__(self, source: Names, target: Names) -> None:
        table = numbering()
        self._starts = source.starts, target.starts
        self._memo = LevelMemo(source is target)
        self._empty = table[""]
        self._source = _Spellings(source, table)
        self._target = self._source if source is target else _Spellings(target, table)
        self._words = bags(*on_each(lambda side: map(_words, side.folded), (source, target)))
        both = source.folded if source is target else source.folded + target.folded
        self._variants, self._markers = Variants(both), Markers(both)
        self._first_of_target = len(both) - len(target.folded)
        self._has_acronym = [
            mask_of(names.owner[spellings.is_acronym], len(names.counts))
            for names, spellings in ((source, self._source), (target, self._target))
        ]

    def are_acronyms(self, pairs: Pairs) -> Mask:
        """Whether one node's name is the acronym of the other's, and no two of their names are closer."""
        found = self._has_acronym[0][pairs.source] | self._has_acronym[1][pairs.target]
        found[found] = self._mildest(pairs[found]) == Difference.ACRONYM
        return found

    def mildest(self, pairs: Pairs) -> Ints:
        """The slightest `Difference` between any two names of each pair of nodes; -1 where either has none."""
        return self._memo.levels(pairs, self._mildest)

    def _mildest(self, pairs: Pairs) -> Ints:
        last = max(Difference)
        mildness = best_level(*self._starts, pairs, lambda left, right: last - self.between(left, right), last)
        return np.where(mildness < 0, -1, last - mildness)

    def between(self, left: Ints, right: Ints) -> Ints:
        """The `Difference` of each pair of names."""
        one, other = self._source, self._target
        more_words, fewer_words = _unshared(self._words, left, right)
        variant = self._variants.between(left, right + self._first_of_target)
        same_words = (one.squeezed[left] == other.squeezed[right]) | ~(more_words | fewer_words)
        ideographs = one.ideographs[left], other.ideographs[right]
        only_sound_alike = (ideographs[0] != ideographs[1]) & (np.minimum(*ideographs) != self._empty)
        first_that_holds = {
            Difference.NONE: one.exact[left] == other.exact[right],
            Difference.SIGNS: same_words & ((one.signs[left] != other.signs[right]) | only_sound_alike),
            Difference.FORM: same_words,
            Difference.QUALIFIER: (one.short[left] == other.squeezed[right])
            | (one.squeezed[left] == other.short[right]),
            Difference.AFFIX: variant == Variant.AFFIX,
            Difference.MARKERS: self._markers.conflict(left, right + self._first_of_target),
            Difference.ABBREVIATION: variant == Variant.ABBREVIATION,
            Difference.NICKNAME: variant == Variant.NICKNAME,
            Difference.ACRONYM: (variant == Variant.ACRONYM) & (one.is_acronym[left] | other.is_acronym[right]),
            Difference.TYPO: self._are_typos(left, right, among=more_words & fewer_words),
            Difference.WORDS: more_words & fewer_words,
            Difference.MIDDLE: one.ends[left] == other.ends[right],
            Difference.MODIFIER: one.head[left] == other.head[right],
        }
        return np.select(list(first_that_holds.values()), list(first_that_holds), Difference.HEAD)

    def _are_typos(self, left: Ints, right: Ints, among: Mask) -> Mask:
        """Edit distances are slow, and most pairs are plainly too far apart for one."""
        one, other = self._source, self._target
        longer = np.maximum(one.lengths[left], other.lengths[right])
        edits_allowed = np.minimum(longer // _LETTERS_FOR_EACH_TYPO, _MOST_TYPOS)
        unshared_letters = np.bitwise_count(one.alphabet[left] ^ other.alphabet[right])  # an edit changes two at most
        are_near = among & (np.abs(one.lengths[left] - other.lengths[right]) <= edits_allowed)
        are_near &= unshared_letters <= 2 * edits_allowed
        texts = one.letters[left[are_near]], other.letters[right[are_near]]
        are_near[are_near] = cpdist(*texts, scorer=OSA.distance) <= edits_allowed[are_near]
        return are_near


class _Spellings:
    """Forms of each name, as numbers that are equal where the texts are."""

    def __init__(self, names: Names, table: dict[str, int]) -> None:
        exact = [unicodedata.normalize("NFKC", text).casefold() for text in names.text]
        self.letters = np.array([text.replace(" ", "") for text in names.folded], object)
        letters, self.lengths = letter_codes(self.letters.tolist())
        self.alphabet = np.zeros(len(exact), np.int64)  # a bit for each letter that the name has
        np.bitwise_or.at(self.alphabet, np.repeat(np.arange(len(exact)), self.lengths), 1 << letters)
        self.is_acronym = matching(ACRONYM.fullmatch, names.text)
        self.exact = number(exact, table)
        self.squeezed = number(self.letters, table)
        self.short = number((text.replace(" ", "") for text in names.short), table)
        self.signs = number(map(_signs, exact), table)
        self.ideographs = number(("" if text.isascii() else "".join(_IDEOGRAPH.findall(text)) for text in exact), table)
        self.ends = number((f"{text.partition(' ')[0]} {text.rpartition(' ')[2]}" for text in names.folded), table)
        self.head = number(
            (_singular(_AFTER_THE_HEAD.sub("", text).rpartition(" ")[2]) for text in names.folded), table
        )


def _unshared(tokens: list[csr_array], left: Ints, right: Ints) -> tuple[Mask, Mask]:
    """Whether the source's name has a token that the target's lacks, and the reverse."""
    shared = np.nan_to_num(cosines(tokens[0], tokens[1], left, right))
    return row_sizes(tokens[0], left) > shared, row_sizes(tokens[1], right) > shared


def _signs(text: str) -> str:
    return "".join(_SIGN.findall(text.translate(_SAME_SIGNS))) if _ANY_SIGN.search(text) else ""


@lru_cache(maxsize=1 << 16)
def _singular(word: str) -> str:
    """Enough to make the two forms of most English and Romance nouns equal."""
    if len(word) < _SHORTEST_PLURAL:
        return word
    return word.removesuffix("s").removesuffix("e").removesuffix("y").removesuffix("i")


def _words(folded: str) -> list[str]:
    """A small word at the end is no small word: "vitamin A", "is part of"."""
    *first, last = folded.split() or [""]
    return [_singular(word) for word in (*(word for word in first if word not in SMALL_WORDS), last)]
