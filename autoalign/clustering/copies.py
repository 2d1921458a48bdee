"""Tells duplicates from entities that are merely related, such as the tracks of one album.

A run learns from its own links. In an input with few duplicates it has mostly relatives to learn from, and grows sure
of them. So its links are checked here by tests that learn nothing.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import product

import numpy as np
from rapidfuzz import fuzz

from autoalign.core.arrays import Mask
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs
from autoalign.core.text import fold
from autoalign.entities.entities import Entities

_ALIKE, _MISSPELT = 85, 75  # per cent of the letters of two names, and of two words
_LEAST_SHARE_ALIKE, _SAMPLE = 0.4, 2000
_MOST_FIELDS = 3 / 4
_CODE = re.compile(r"\S*\d\S*")


def without_relatives(found: Candidates, side: Entities) -> Candidates:
    """Most duplicates look alike. If few of the links do, only those between near copies are believed."""
    likeness, links = _Likeness(side), found[found.confidence > 0.5]
    sample = links.pairs[:: len(links.pairs) // _SAMPLE + 1]
    if _each(likeness.look_alike, sample).sum() >= _LEAST_SHARE_ALIKE * len(sample):
        return found
    return links[_each(likeness.are_copies, links.pairs)]


def _each(test: Callable[[int, int], bool], pairs: Pairs) -> Mask:
    return np.array(list(map(test, pairs.source.tolist(), pairs.target.tolist())), bool)


class _Likeness:
    def __init__(self, side: Entities) -> None:
        self._names = side.names.best_of(side.names.folded)
        self._codes = [set(map(fold, _CODE.findall(name))) for name in side.names.best_of(side.names.text)]
        graph, values = side.graph, list(map(fold, side.graph.values))
        self._fields: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for node, predicate, literal in graph.attributes.tolist():
            self._fields[node][predicate].append(values[literal])
        for node, predicate, other in graph.edges[~side.typing].tolist():
            self._fields[node][predicate].append(self._names[other] or str(other))

    def look_alike(self, left: int, right: int) -> bool:
        if not (_has_words(self._names[left]) and _has_words(self._names[right])):
            return self._fields_agree(left, right)
        return self._have_like_names(left, right) and self._share_more_than_a_name(left, right)

    def are_copies(self, left: int, right: int) -> bool:
        """The same name, and nearly all the same facts."""
        is_same_name = _is_same_text(self._names[left], self._names[right])
        return is_same_name and self._codes[left] == self._codes[right] and self._fields_agree(left, right)

    def _have_like_names(self, left: int, right: int) -> bool:
        """Either may have words that the other lacks, but their numbers and codes must not conflict."""
        codes = self._codes[left], self._codes[right]
        have_conflict = bool(codes[0] - codes[1] and codes[1] - codes[0])
        return not have_conflict and fuzz.token_set_ratio(self._names[left], self._names[right]) >= _ALIKE

    def _share_more_than_a_name(self, left: int, right: int) -> bool:
        """Or have nothing else to compare."""
        mine, theirs = self._facts(left), self._facts(right)
        pairs = [pair for field in mine.keys() & theirs.keys() for pair in product(mine[field], theirs[field])]
        return not pairs or any(fuzz.partial_ratio(*pair) >= _ALIKE for pair in pairs)

    def _facts(self, node: int) -> dict[int, list[str]]:
        """The fields, less the name and its parts."""
        name = f" {self._names[node]} "
        fields = self._fields[node].items()
        return {field: [value for value in values if f" {value} " not in name] for field, values in fields}

    def _fields_agree(self, left: int, right: int) -> bool:
        mine, theirs = self._fields[left], self._fields[right]
        agree = [
            any(_is_same_text(one, other) for one in mine[field] for other in theirs[field])
            for field in mine.keys() & theirs.keys()
        ]
        return sum(agree) > _MOST_FIELDS * len(agree)


def _has_words(name: str) -> bool:
    return any(map(str.isalpha, name))


def _is_same_text(left: str, right: str) -> bool:
    """Word for word, but for slips of the hand. A number with a slip is another number."""
    words = left.split(), right.split()
    return len(words[0]) == len(words[1]) and all(
        one == other or (one.isalpha() and fuzz.ratio(one, other) >= _MISSPELT)
        for one, other in zip(*words, strict=True)
    )
