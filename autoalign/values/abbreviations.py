"""Initials, acronyms and shortened words, in any language. All texts are folded."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

_FEWEST_DROPPED = 2  # "paul" is not "paula" shortened
_LONGEST_SMALL_WORD = 3  # an acronym may pass over "of", "and" or "der"
_MOST_WORDS = 12
_VOWEL = re.compile("[aeiou]")


def shortens(short: str, long: str) -> bool:
    """Whether both begin alike and the long text has all letters of the short one, in order."""
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short.replace(" ", ""))


def abbreviates_word(short: str, word: str) -> bool:
    """Whether it is the word's start, then perhaps later consonants and the last letter: "j", "univ", "rd", "ltda"."""
    if not (word.isalpha() and len(word) - len(short) >= _FEWEST_DROPPED and shortens(short, word)):
        return False
    later = short[Prefix.similarity(short, word) :]
    return not _VOWEL.search(later.removesuffix(word[-1]))


def abbreviates(short: Sequence[str], long: Sequence[str]) -> bool:
    """Whether the short words, run together, spell each long word in turn, whole or abbreviated.

    So "gmbh" abbreviates "gesellschaft mit beschrankter haftung", and "j r" abbreviates "john ronald".
    """
    letters = "".join(short)
    if not letters or len(long) > _MOST_WORDS:
        return False
    starts = {0}  # how many of the letters the words so far may have used
    for place, word in enumerate(long):
        ends = {
            end
            for start in starts
            if letters[start : start + 1] == word[0]
            for end in range(start + 1, min(start + len(word), len(letters)) + 1)
            if letters[start:end] == word or abbreviates_word(letters[start:end], word)
        }
        is_small = 0 < place < len(long) - 1 and 1 < len(word) <= _LONGEST_SMALL_WORD and word.isalpha()
        starts = ends | starts if is_small else ends
    return len(letters) in starts


def acronyms(words: Sequence[str]) -> set[str]:
    """The initials of all words of a name, and those of all but the small words."""
    main = [word for word in words if len(word) > _LONGEST_SMALL_WORD]
    return {"".join(word[0] for word in some) for some in (words, main) if 1 < len(some) <= _MOST_WORDS}
