"""Whole records as TF-IDF vectors of their tokens, in whichever column. This needs no names and no paired fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.core.arrays import Floats, Ints, Mask, distinct, fingerprints, mask_of, number, numbering, sums
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.sides import on_both, on_each
from autoalign.core.sparse import ngrams, normalise, ones, product, rarity, unit_rows
from autoalign.core.tokenised import Tokenised
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import mentioned_iris

_LETTERS_WITH_TRIGRAMS = 100  # further into a text, its words will do
_LINKS_TO_LEARN_FROM = 1000
_PRIOR_CELLS, _PRIOR_RELIABILITY = 1.0, 0.5  # pseudo-counts for a column
_LEAST_ROOM = 0.15  # the share of that reliability which any column starts with
_HOLDERS_OF_A_COMMON_VALUE = 3
_NO_CHANGE, _CHANGE_TO_REWEIGH = 0.005, 0.1  # the mean change in the reliability of a cell

Vocabularies = tuple[dict[str, int], dict[int, int]]  # the column of each word, and of each whole value by its hash


@dataclass(frozen=True, eq=False)
class Cells:
    """The values and names of one input. Names have a column of their own."""

    nodes: int
    columns: int
    node: Ints
    column: Ints
    text: Ints  # a position in `texts`
    texts: list[str]

    def by_node(self, weights: Floats, only: Ints | None = None) -> csr_array:
        """Nodes by texts, with the weight of each text's column. `only` leaves the rows of other nodes empty."""
        at = slice(None) if only is None else mask_of(only, self.nodes)[self.node]
        places = self.node[at], self.text[at]
        return csr_array((weights[self.column[at]].astype(np.float32), places), shape=(self.nodes, len(self.texts)))


class Records:
    """A column counts by its reliability: the share of its tokens that partners have anywhere in their record."""

    def __init__(self, source: Entities, target: Entities) -> None:
        self._cells = on_both(cells_of, (source, target))
        self._sides = 0, int(source is not target)
        self._words, self._tokens = self._tokenise()
        common = mentioned_iris(source, target)
        common = Pairs(common.source, common.source) if source is target else common
        self._mentions = on_both(lambda side, nodes: side.adjacent[:, nodes], (source, target), common.ends)
        self._reliability = on_each(lambda cells: np.full(cells.columns, _PRIOR_RELIABILITY), self._cells)
        features, uniform = self._features(), self._reliability
        self._rarity = rarity(*features)
        self._reliability = self._prior = on_each(self._prior_reliability, self._sides)
        is_uniform = max(on_each(_change, uniform, self._prior, self._cells)) < _NO_CHANGE
        self.vectors = self._weighted(features if is_uniform else self._features())

    @cached_property
    def words(self) -> list[csr_array]:
        """Which words each node has, and which of the IRIs that both inputs mention."""
        return [
            csr_array(hstack([(cells.by_node(np.ones(cells.columns)) @ words).sign(), mentions]))
            for cells, words, mentions in zip(self._cells, self._words, self._mentions, strict=True)
        ]

    @cached_property
    def are_vague(self) -> list[Mask]:
        """Among fuller records, those that are only one value, such as a town, which several others have too."""
        masks = []
        for cells in self._cells:
            sizes = np.bincount(cells.node)[cells.node]
            is_only = (sizes == 1) & (2 * np.count_nonzero(sizes > 1) > len(sizes))
            is_common = np.bincount(cells.text)[cells.text] >= _HOLDERS_OF_A_COMMON_VALUE
            masks.append(mask_of(cells.node[is_only & is_common], cells.nodes))
        return masks

    def information(self, side: int) -> Floats:
        """The total IDF of each node's words."""
        cells, words = self._cells[side], self._words[side]
        return sums(cells.node, (words @ self._rarity[: words.shape[1]])[cells.text], cells.nodes)

    def update(self, posteriors: Posteriors) -> bool:
        """Learn the columns' reliabilities, and say whether the vectors have changed."""
        sample = posteriors.sample(_LINKS_TO_LEARN_FROM)
        learned = on_each(lambda side: self._learn(side, sample), self._sides)
        if changed := max(on_each(_change, self._reliability, learned, self._cells)) > _CHANGE_TO_REWEIGH:
            self._reliability = learned
            self.vectors = self._weighted(self._features())
        return changed

    def _tokenise(self) -> tuple[list[csr_array], list[csr_array]]:
        return tokenise(self._cells, (numbering(), numbering()))

    def _prior_reliability(self, side: int) -> Floats:
        own, other = (mean_information(self._cells[at], self._tokens[at], self._rarity) for at in (side, 1 - side))
        return prior_reliability(self._cells[side].columns, own, other)

    def _features(self) -> list[csr_array]:
        def features(cells: Cells, weights: Floats, tokens: csr_array, mentions: csr_array) -> csr_array:
            of_cells = product(cells.by_node(weights), tokens)
            return csr_array(hstack([of_cells, mentions], "csr")) if mentions.shape[1] else of_cells

        return on_each(features, self._cells, self._reliability, self._tokens, self._mentions)

    def _weighted(self, features: list[csr_array]) -> tuple[csr_array, csr_array]:
        return on_both(partial(normalise, weights=self._rarity), features)

    def _learn(self, side: int, links: Posteriors) -> Floats:
        cells, other = self._cells[side], self._cells[1 - side]
        own, partners = links.pairs.ends[side], links.pairs.ends[1 - side]
        link_of = np.full(cells.nodes, -1)
        link_of[own] = np.arange(len(own))
        linked = np.flatnonzero(link_of[cells.node] >= 0)
        link = link_of[cells.node[linked]]
        held = (other.by_node(np.ones(other.columns), partners)[partners] @ self._tokens[1 - side]).sign()
        masses = unit_rows(self._tokens[side][cells.text[linked]], weights=self._rarity).power(2)
        repeated = np.nan_to_num(cosines(masses, held, np.arange(len(linked)), link))
        column, trust = cells.column[linked], links.probability[link]
        found = sums(column, trust * repeated, cells.columns) + _PRIOR_CELLS * self._prior[side]
        return found / (sums(column, trust, cells.columns) + _PRIOR_CELLS)


class Information(NamedTuple):
    """The total IDF of the tokens of a mean record's names, and of its other cells."""

    of_names: float
    of_rest: float


def mean_information(cells: Cells, tokens: csr_array, rarities: Floats) -> Information:
    of_cells = (tokens @ rarities[: tokens.shape[1]])[cells.text] / max(len(distinct(cells.node)), 1)
    is_name = cells.column == cells.columns - 1
    return Information(float(of_cells[is_name].sum()), float(of_cells[~is_name].sum()))


def prior_reliability(columns: int, own: Information, other: Information) -> Floats:
    """Where the other input's records say little more than a name, they cannot repeat the other columns."""
    reliability = np.full(columns, _PRIOR_RELIABILITY)
    if own.of_names:
        reliability[:-1] *= np.clip((sum(other) - own.of_names) / max(own.of_rest, 1), _LEAST_ROOM, 1)
    return reliability


def _change(before: Floats, after: Floats, cells: Cells) -> float:
    """Of the reliability of a mean cell. A factor that all columns share would leave unit vectors as they are."""
    if not len(cells.column):
        return 0.0
    uses = np.bincount(cells.column, minlength=cells.columns) / len(cells.column)
    return float(uses @ np.abs(after - before * (uses @ after) / (uses @ before)))


def tokenise(sides: Sequence[Cells], vocabularies: Vocabularies) -> tuple[list[csr_array], list[csr_array]]:
    """Each side's texts by their words, and by all their tokens: those of the two vocabularies, then trigrams."""
    texts = on_each(lambda cells: Tokenised(cells.texts), sides)
    words = on_each(lambda some: some.bags(_without_zeros, vocabulary=vocabularies[0]), texts)
    wholes = on_each(lambda some: _wholes(some, vocabularies[1]), texts)
    for of_words, of_wholes in zip(words, wholes, strict=True):  # a later side has added columns
        of_words.resize(of_words.shape[0], len(vocabularies[0]))
        of_wholes.resize(of_wholes.shape[0], len(vocabularies[1]))
    trigrams = on_each(lambda cells: ngrams([text[:_LETTERS_WITH_TRIGRAMS] for text in cells.texts]), sides)
    return words, on_each(lambda *parts: csr_array(hstack(parts, "csr")), words, wholes, trigrams)


def cells_of(side: Entities) -> Cells:
    graph, names = side.graph, side.names
    node, column, literal = graph.attributes[~graph.using(graph.attributes, names.origins)].T
    is_used = np.bincount(literal, minlength=len(graph.values)) > 0
    values = [_spellings(keys) if used else "" for keys, used in zip(side.value_keys, is_used.tolist(), strict=True)]
    return Cells(
        nodes=side.size,
        columns=len(graph.predicates) + 1,
        node=np.append(node, names.owner).astype(np.int32),
        column=np.append(column, np.full(len(names.owner), len(graph.predicates))).astype(np.int32),
        text=np.append(literal, len(values) + np.arange(len(names.owner))).astype(np.int32),
        texts=values + names.folded,
    )


def _spellings(keys: list[str]) -> str:
    """A date also stands without its hyphens, as it may in running text."""
    if keys and "-" in keys[0][1:]:
        return " ".join([*keys[:2], keys[0].replace("-", "")])
    return " ".join(keys[:2])


def _without_zeros(word: str) -> list[str]:
    return [word.lstrip("0")]


def _wholes(texts: Tokenised, vocabulary: dict[int, int]) -> csr_array:
    """A search passes over common words, yet a value made of them can be rare as a whole, in whichever order."""
    has_several = np.diff(texts.starts) > 1
    prints = texts.totals(fingerprints(texts.vocabulary)[texts.word])
    return ones(has_several.astype(int), number(prints[has_several].tolist(), vocabulary), len(vocabulary))
