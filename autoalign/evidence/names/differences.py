"""In what way two names differ."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from autoalign.core.arrays import Ints, Mask, fingerprints, joint_keys, mask_of, row_sizes, run_starts, take
from autoalign.core.cosines import cosines
from autoalign.core.memo import LevelMemo
from autoalign.core.pairs import Pairs
from autoalign.core.strings import containing
from autoalign.core.tokenised import Tokenised
from autoalign.entities.names import Names
from autoalign.entities.variants import Markers, Variant, Variants
from autoalign.evidence.similarity import best_level
from autoalign.values.parsing import DIGIT

SMALL_WORDS = {"the", "of", "a", "an", "and", "has", "is"}
_LETTERS_FOR_EACH_TYPO, _MOST_TYPOS = 6, 3  # names that differ by more edits are different words
_SHORTEST_PLURAL = 4

_SIGN = re.compile(
    r"""[+#*°%′″]+                          # C++, C#, 5′
      | (?<=\w)-(?![\w-]|[ ](?:and|or)\b)  # A-, but not a hyphen between words
      | (?<![\w)])-(?=[\d)])               # -5, (-)
      | (?<=\d)'+(?!\w) | (?<=\b\w)'+(?!\w)  # a prime, but not an apostrophe""",
    re.VERBOSE,
)
_SAME_SIGNS = str.maketrans({"−": "-", "′": "'", "♯": "#"})
_ANY_SIGN = "[-+#*°%′″'−♯]"
_NO_PRINT = hash("")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_PREPOSITIONS = {"of", "for", "in", "on", "to", "at", "by", "with", "from", "de"}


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
    MARKERS = auto()  # each has a number, a code, a letter or a word such as "Jr" that the other lacks
    SIGNS = auto()  # the same but for signs, or for characters that sound alike


class NameDifferences:
    def __init__(self, source: Names, target: Names) -> None:
        sides = [source] if source is target else [source, target]
        words = Tokenised([text for side in sides for text in side.folded])
        self._forms, self._variants, self._markers = _Forms(sides, words), Variants(words), Markers(words)
        self._starts = source.starts, target.starts
        self._memo = LevelMemo(source is target)
        self._first_of_target = len(words.texts) - len(target.text)
        self._has_acronym = [mask_of(names.owner[names.is_acronym], len(names.counts)) for names in (source, target)]

    def are_acronyms(self, pairs: Pairs) -> Mask:
        """Whether one node's name is the acronym of the other's, and no two of their names are closer."""
        found = self._has_acronym[0][pairs.source] | self._has_acronym[1][pairs.target]
        found[found] = self.mildest(pairs[found]) == Difference.ACRONYM
        return found

    def mildest(self, pairs: Pairs) -> Ints:
        """The slightest `Difference` between any two names of each pair of nodes; -1 where either has none."""
        last = max(Difference)
        mildness = best_level(*self._starts, pairs, lambda left, right: last - self.between(left, right), last)
        return np.where(mildness < 0, -1, last - mildness)

    def between(self, left: Ints, right: Ints) -> Ints:
        """The `Difference` of each pair of names."""
        return self._memo.levels(Pairs(left, right), self._between)

    def _between(self, left: Ints, right: Ints) -> Ints:
        forms, right = self._forms, right + self._first_of_target
        more_words, fewer_words = _unshared(forms.words, left, right)
        variant = self._variants.between(left, right)
        same_words = (forms.squeezed[left] == forms.squeezed[right]) | ~(more_words | fewer_words)
        only_sound_alike = forms.ideographs[left] != forms.ideographs[right]
        only_sound_alike &= forms.has_ideographs[left] & forms.has_ideographs[right]
        are_typos = self._are_typos(left, right, among=more_words & fewer_words)
        have_other_codes = (forms.codes[left] != forms.codes[right]) & forms.has_code[left] & forms.has_code[right]
        first_that_holds = {
            Difference.NONE: forms.exact[left] == forms.exact[right],
            Difference.SIGNS: same_words & ((forms.signs[left] != forms.signs[right]) | only_sound_alike),
            Difference.FORM: same_words,
            Difference.QUALIFIER: (forms.short[left] == forms.squeezed[right])
            | (forms.squeezed[left] == forms.short[right]),
            Difference.AFFIX: variant == Variant.AFFIX,
            Difference.MARKERS: self._markers.conflict(left, right) | (are_typos & have_other_codes),
            Difference.ABBREVIATION: variant == Variant.ABBREVIATION,
            Difference.NICKNAME: variant == Variant.NICKNAME,
            Difference.ACRONYM: (variant == Variant.ACRONYM) & (forms.is_acronym[left] | forms.is_acronym[right]),
            Difference.TYPO: are_typos,
            Difference.WORDS: more_words & fewer_words,
            Difference.MIDDLE: forms.ends[left] == forms.ends[right],
            Difference.MODIFIER: forms.head[left] == forms.head[right],
        }
        return np.select(list(first_that_holds.values()), list(first_that_holds), Difference.HEAD)

    def _are_typos(self, left: Ints, right: Ints, among: Mask) -> Mask:
        """Edit distances are slow, and most pairs are plainly too far apart for one."""
        forms = self._forms
        longer = np.maximum(forms.lengths[left], forms.lengths[right])
        edits_allowed = np.minimum(longer // _LETTERS_FOR_EACH_TYPO, _MOST_TYPOS)
        unshared_letters = np.bitwise_count(forms.alphabet[left] ^ forms.alphabet[right])  # an edit changes two at most
        are_near = among & (np.abs(forms.lengths[left] - forms.lengths[right]) <= edits_allowed)
        are_near &= unshared_letters <= 2 * edits_allowed
        texts = (list(_squeezed(take(forms.texts, names[are_near]))) for names in (left, right))
        are_near[are_near] = cpdist(*texts, scorer=OSA.distance) <= edits_allowed[are_near]
        return are_near


class _Forms:
    """Forms of the source's names and then the target's. Most are numbers that are equal where the forms are."""

    def __init__(self, sides: Sequence[Names], words: Tokenised) -> None:
        exact = [unicodedata.normalize("NFKC", text).casefold() for side in sides for text in side.text]
        self.exact, self.signs = fingerprints(exact), _prints_of(_signs, _ANY_SIGN, exact)
        self.ideographs = _prints_of(lambda text: "".join(_IDEOGRAPH.findall(text)), _IDEOGRAPH.pattern, exact)
        self.codes = _prints_of(_codes, DIGIT.pattern, exact)
        self.has_ideographs, self.has_code = self.ideographs != _NO_PRINT, self.codes != _NO_PRINT
        self.texts, self.squeezed = words.texts, fingerprints(_squeezed(words.texts))
        self.short = np.concatenate([fingerprints(_squeezed(side.short)) for side in sides])
        self.is_acronym = np.concatenate([side.is_acronym for side in sides])
        self.lengths, self.alphabet = words.totals(words.each(len)), words.unions(words.letter_bits[0])
        self.ends = joint_keys(words.word[words.is_first], words.word[words.is_last])
        self.head = fingerprints(map(_singular, words.vocabulary))[words.word[_heads(words)]]
        # A small word at the end is no small word: "vitamin A", "is part of".
        counts = (words.each(SMALL_WORDS.__contains__) == 0) | words.is_last
        self.words = words.bags(lambda word: [_singular(word)], only=counts)


def _prints_of(part: Callable[[str], str], sign: str, texts: list[str]) -> Ints:
    """The fingerprints of a `part` of each text. Only the few that hold a `sign` of it have one."""
    prints, holders = np.full(len(texts), _NO_PRINT), np.flatnonzero(containing(sign, texts))
    prints[holders] = fingerprints(map(part, take(texts, holders)))
    return prints


def _squeezed(texts: Sequence[str]) -> Iterator[str]:
    return (text.replace(" ", "") for text in texts)


def _heads(words: Tokenised) -> Ints:
    """The position of each name's head word: that before its first inner preposition, or else its last."""
    is_preposition = (words.each(_PREPOSITIONS.__contains__) > 0) & ~words.is_first & ~words.is_last
    possible = np.flatnonzero(words.is_last | np.roll(is_preposition, -1))
    return possible[run_starts(words.owner[possible])]


def _unshared(tokens: csr_array, left: Ints, right: Ints) -> tuple[Mask, Mask]:
    """Whether the source's name has a token that the target's lacks, and the reverse."""
    shared = np.nan_to_num(cosines(tokens, tokens, left, right))
    return row_sizes(tokens, left) > shared, row_sizes(tokens, right) > shared


def _signs(text: str) -> str:
    return "".join(_SIGN.findall(text.translate(_SAME_SIGNS)))


def _codes(text: str) -> str:
    """The words with digits, run together. Another letter in a model number is no typo, but another model."""
    return "".join(filter(str.isalnum, "".join(filter(DIGIT.search, text.split()))))


def _singular(word: str) -> str:
    """Enough to make the two forms of most English and Romance nouns equal."""
    if len(word) < _SHORTEST_PLURAL:
        return word
    return word.removesuffix("s").removesuffix("e").removesuffix("y").removesuffix("i")
