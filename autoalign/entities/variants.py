"""Tells other forms of one name, such as "I. Drebel" of "Isla Drebel", from the names of siblings.

Each class takes folded texts, and compares pairs of them by their positions.
"""

import re
from collections import defaultdict
from enum import IntEnum, auto
from functools import cache, lru_cache
from itertools import combinations, count

import numpy as np

from autoalign.core.arrays import Ints, Mask, find, fingerprints, number, numbering, row_sizes
from autoalign.core.cosines import cosines
from autoalign.core.tokenised import Tokenised
from autoalign.values.abbreviations import abbreviates
from autoalign.values.name_words import MARKERS, TITLES, legal_forms, nicknames

_JOINING_WORDS = {"the", "and", "of"}
_LONGEST_NAME = 200
_LONGEST_SHORT_FORM = 4  # "sarl" is a legal form beside "sa", but "company" is "co" written out
_MOST_WORDS_OF_A_FORM = 4
_NUMBER = re.compile("[0-9]+")


class Variant(IntEnum):
    NONE = 0
    AFFIX = auto()  # one adds a title or a legal form
    ABBREVIATION = auto()  # one has initials or shortened words
    NICKNAME = auto()
    ACRONYM = auto()  # one abbreviates all words of the other


class Variants:
    def __init__(self, words: Tokenised) -> None:
        self._texts, self._spelling = words.texts, fingerprints(words.texts)
        untitled = _are_past_titles(words)
        self._letters, self._initials = (words.unions(bits * untitled) for bits in words.letter_bits)
        lengths = words.totals((words.each(len) + 1) * untitled)
        self._is_name = (lengths > 1) & (lengths <= _LONGEST_NAME)
        self._words = words.bags(only=untitled)
        self._plain_words = words.totals(untitled & (words.each(_pieces_of_affixes().__contains__) == 0))
        # Zobrist hashing: a text is the sum of a random number for each word, so a nickname makes a known step in it.
        known, self._nickname_steps = _nickname_steps()
        table = defaultdict(count(len(known)).__next__, known)
        numbers = number(words.vocabulary, table)
        self._word_sums = words.totals(_word_codes(len(table))[numbers][words.word] * untitled)

    def between(self, left: Ints, right: Ints) -> Ints:
        """The `Variant` of each pair. Few pass the test of their letters, and only those are read word by word."""
        found = np.zeros(len(left), np.int64)
        may_be = self._may_be_short_for(left, right) | self._may_be_short_for(right, left)
        may_be &= self._spelling[left] != self._spelling[right]
        may_be[may_be] = ~self._only_adds_plain_words(left[may_be], right[may_be])
        pairs = zip(left[may_be].tolist(), right[may_be].tolist(), strict=True)
        found[may_be] = [_variant(self._texts[one], self._texts[other]) for one, other in pairs]
        found[find(self._nickname_steps, self._word_sums[left] - self._word_sums[right]) >= 0] = Variant.NICKNAME
        return found

    def _only_adds_plain_words(self, left: Ints, right: Ints) -> Mask:
        """As "Salem Ontario" does to "Salem". Most pairs that pass the test of their letters are such."""
        shared = cosines(self._words, self._words, left, right)
        only_adds = shared == np.minimum(row_sizes(self._words, left), row_sizes(self._words, right))
        return only_adds & (self._plain_words[left] != self._plain_words[right])

    def _may_be_short_for(self, short: Ints, long: Ints) -> Mask:
        foreign = self._letters[short] & ~self._letters[long] | self._initials[short] & ~self._initials[long]
        return (foreign == 0) & self._is_name[short] & self._is_name[long]


def _are_past_titles(words: Tokenised) -> Mask:
    is_other = (words.each(lambda word: not TITLES.match(f"{word} ")) > 0) | words.is_last
    others_so_far = np.cumsum(is_other)
    return others_so_far > (others_so_far - is_other)[words.is_first][words.owner]


@cache
def _pieces_of_affixes() -> set[str]:
    """The words that a legal form may be written in, such as "s", "a" and "rl"."""
    pieces = {form[start:end] for form in legal_forms() for start, end in combinations(range(len(form) + 1), 2)}
    return pieces | _JOINING_WORDS


@cache
def _nickname_steps() -> tuple[dict[str, int], Ints]:
    """With the numbers of the names, which come before those of all other words."""
    table = numbering()
    names, short_names = (number(column, table) for column in zip(*nicknames(), strict=True))
    code = _word_codes(len(table))
    steps = (code[names] - code[short_names])[names != short_names]
    return table, np.sort(np.append(steps, -steps))


def _word_codes(words: int) -> Ints:
    """A longer list begins with the shorter."""
    return np.random.default_rng(0).integers(1 << 62, size=words)


def _split_title(text: str) -> tuple[str, str]:
    found = TITLES.match(text)
    return (found[0], text[found.end() :]) if found else ("", text)


@lru_cache(maxsize=1 << 16)
def _variant(one: str, other: str) -> Variant:
    (title, one), (other_title, other) = _split_title(one), _split_title(other)
    words, other_words = one.split(), other.split()
    short, long = sorted((_unshared(words, other_words), _unshared(other_words, words)), key=_letter_count)
    if not long:
        return Variant.AFFIX if bool(title) != bool(other_title) else Variant.NONE
    if not short:
        return Variant.NONE if _without_legal_form(long) else Variant.AFFIX
    if _letter_count(short) == _letter_count(long) or (_is_short_form(short) and _is_short_form(long)):
        return Variant.NONE
    shares_a_word = not set(words).isdisjoint(set(other_words) - _JOINING_WORDS)
    if shares_a_word or len(long) == 1:
        return Variant.ABBREVIATION if abbreviates(short, long) else Variant.NONE
    is_acronym = abbreviates(short, long) or abbreviates(short, _without_legal_form(long))
    return Variant.ACRONYM if is_acronym else Variant.NONE


def _unshared(words: list[str], others: list[str]) -> list[str]:
    """The words that the others lack, less any joining word at the start."""
    rest, unshared = list(others), list[str]()
    for word in words:
        if word in rest:
            rest.remove(word)
        elif unshared or word not in _JOINING_WORDS:
            unshared.append(word)
    return unshared


def _letter_count(words: list[str]) -> int:
    return sum(map(len, words))


def _is_short_form(words: list[str]) -> bool:
    return _letter_count(words) <= _LONGEST_SHORT_FORM and "".join(words) in legal_forms()


def _without_legal_form(words: list[str]) -> list[str]:
    starts = range(max(len(words) - _MOST_WORDS_OF_A_FORM, 0), len(words))
    return next((words[:start] for start in starts if "".join(words[start:]) in legal_forms()), words)


class Markers:
    """What tells siblings apart: "Part 1" and "Part 2", "Jr" and "Sr", "Block A" and "Block B", "500 ml" and "1 l"."""

    def __init__(self, words: Tokenised) -> None:
        members = [(kind, spellings) for kind, listed in enumerate(MARKERS) for spellings in listed.split(",")]
        bit_of = {word: 1 << member for member, (_, spellings) in enumerate(members) for word in spellings.split()}
        self._kinds = [sum(1 << at for at, (of, _) in enumerate(members) if of == kind) for kind in range(len(MARKERS))]
        self._words = words.unions(words.each(lambda word: bit_of.get(word, 0)))
        self._numbers = words.bags(lambda word: [digits.lstrip("0") for digits in _NUMBER.findall(word)])

    def conflict(self, left: Ints, right: Ints) -> Mask:
        """Whether each text has a marker that the other lacks, and both are of one kind."""
        shared = np.nan_to_num(cosines(self._numbers, self._numbers, left, right))
        found = (row_sizes(self._numbers, left) > shared) & (row_sizes(self._numbers, right) > shared)
        only_left, only_right = self._words[left] & ~self._words[right], self._words[right] & ~self._words[left]
        for kind in self._kinds:
            found |= (only_left & kind > 0) & (only_right & kind > 0)
        return found


def is_marker(folded: str) -> bool:
    """Whether a whole value is a word such as "jr" or "xl". A single letter is more often a code."""
    return len(folded) > 1 and any(folded in listed.replace(",", "").split() for listed in MARKERS)
