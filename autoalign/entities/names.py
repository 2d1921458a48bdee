"""The names of a graph's nodes, in the forms in which they are compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from autoalign.core.arrays import Ints, Mask, excerpt_of, matching, take
from autoalign.core.strings import containing
from autoalign.core.text import QUALIFIER_MARK, fold_all, script, without_qualifier
from autoalign.values.abbreviations import acronyms
from autoalign.values.synonyms import NO_SYNONYMS, Synonyms

_FEWEST_INITIALS = 3
_ACRONYM = rf"^([A-Z]\.?){{{_FEWEST_INITIALS},8}}$"
_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_START, _SHORTEST_END = 3, 5


@dataclass(frozen=True, eq=False)
class Names:
    """All names, ordered by node, each node's best first."""

    owner: Ints
    text: list[str]
    language: NDArray[np.str_]  # the first part of the name's tag, such as "en"; empty if it has none
    is_preferred: Mask  # a label or the only name, as against a synonym, an alias or a lent name
    starts: Ints  # the names of node n are starts[n]:starts[n + 1]
    origins: dict[str, int]  # how many names each predicate, or another source such as "IRI", gave
    synonyms: Synonyms = NO_SYNONYMS

    @cached_property
    def folded(self) -> list[str]:
        return self._fold(self.text)

    @cached_property
    def short(self) -> list[str]:
        """Folded, and without what only tells namesakes apart: "Paris (Texas)" and "Paris, Texas" are "paris"."""
        marked = np.flatnonzero(containing(QUALIFIER_MARK, self.text))
        short = np.array(self.folded, object)
        short[marked] = self._fold(list(map(without_qualifier, take(self.text, marked))))
        return short.tolist()

    @cached_property
    def qualifiers(self) -> list[str]:
        """What `short` leaves out."""
        return [whole[len(start) :] for whole, start in zip(self.folded, self.short, strict=True)]

    @cached_property
    def in_parts(self) -> list[str]:
        """The text, with compound words taken apart."""
        return split_compounds(self.text)

    @cached_property
    def languages(self) -> Ints:
        """For each node, a bit for each language that it has a name in. A name with no tag may be in any."""
        tags, tag_of_name = np.unique(self.language, return_inverse=True)
        bit_of_tag = np.array([1 << crc32(tag.encode()) % 63 if tag else -1 for tag in tags], np.int64)
        bits = np.zeros(len(self.starts) - 1, np.int64)
        np.bitwise_or.at(bits, self.owner, bit_of_tag[tag_of_name])
        return bits

    @cached_property
    def scripts(self) -> Ints:
        """For each node, a bit for each script that it has a name in."""
        bits = np.zeros(len(self.starts) - 1, np.uint16)
        of_names, foreign = np.ones(len(self.text), np.uint16), np.flatnonzero(~matching(str.isascii, self.text))
        of_names[foreign] = [1 << script(name) for name in take(self.text, foreign)]
        np.bitwise_or.at(bits, self.owner, of_names)
        return bits

    @cached_property
    def is_acronym(self) -> Mask:
        return containing(_ACRONYM, self.text)

    @cached_property
    def _by_initials(self) -> dict[str, list[int]]:
        """The names that each acronym may stand for. They share no trigram with it."""
        found = defaultdict(list)
        for at, name in enumerate(self.folded):
            if len(words := name.split()) >= _FEWEST_INITIALS:
                for letters in acronyms(words):
                    found[letters].append(at)
        return dict(found)

    def spelled_out(self, folded_acronym: str) -> Ints:
        """The nodes that have a name which the acronym may stand for."""
        return self.owner[self._by_initials.get(folded_acronym.replace(" ", ""), [])]

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts)

    def best_of(self, spellings: list[str]) -> list[str]:
        """Each node's best name, from `text` or `folded`; empty where it has none."""
        return take([*spellings, ""], np.where(self.counts > 0, self.starts[:-1], -1))

    def best(self, node: int) -> str | None:
        return self.text[self.starts[node]] if self.starts[node] < self.starts[node + 1] else None

    def excerpt(self, nodes: Ints) -> "Names":
        """The names of these nodes, which are numbered anew."""
        starts, at = excerpt_of(self.starts, nodes)
        owner, text = np.repeat(np.arange(len(nodes)), np.diff(starts)), take(self.text, at)
        return replace(
            self, owner=owner, text=text, language=self.language[at], is_preferred=self.is_preferred[at], starts=starts
        )

    def _fold(self, names: list[str]) -> list[str]:
        return list(map(self.synonyms.applied, fold_all(names)))


def across_scripts(source: Names, target: Names, sources: Ints, targets: Ints) -> Mask:
    """Which pairs of nodes have names, but none in the same script."""
    left, right = source.scripts[sources], target.scripts[targets]
    return (left & right == 0) & (left > 0) & (right > 0)


def in_other_tongues(source: Names, target: Names, sources: Ints, targets: Ints) -> Mask:
    """Which pairs of nodes have names, but none in the same script or none in the same language."""
    left, right = source.languages[sources], target.languages[targets]
    return across_scripts(source, target, sources, targets) | ((left & right == 0) & (left != 0) & (right != 0))


def split_compounds(names: Sequence[str]) -> list[str]:
    """Compound words taken apart, as "Frühbronzezeit" into "Früh bronzezeit".

    A word is split where it ends in another word of these names, and its start begins other such words too.
    """
    words = {word.lower() for name in names for word in _WORD.findall(name)}

    def joints(word: str) -> Iterator[int]:
        return (at for at in range(_SHORTEST_START, len(word) - _SHORTEST_END + 1) if word[at:].lower() in words)

    starts = Counter(word[:at] for word in words for at in joints(word))

    def split(found: re.Match[str]) -> str:
        word = found[0]
        return next((f"{word[:at]} {word[at:]}" for at in joints(word) if starts[word[:at].lower()] > 1), word)

    return [_WORD.sub(split, name) for name in names]
