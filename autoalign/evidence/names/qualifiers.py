"""Evidence from what a name adds in brackets or after a comma."""

from itertools import accumulate, chain, pairwise

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, incidence, number, numbering
from autoalign.core.cosines import cosines
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import rarity, unit_rows
from autoalign.core.tokenised import Tokenised
from autoalign.entities.entities import Entities
from autoalign.entities.predicates import LONGEST_NAME
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence


class Qualifiers(BuiltInEvidence):
    """For names that are otherwise equal: the share of the qualifier that is found, with rare words counting most."""

    name, weight, neutral = "qualifiers", 4.5, 0.1
    description = 'Whether what one name adds, as "Salem, Oregon" does, is among the other\'s neighbours and values.'

    @staticmethod
    def applies(materials: Materials) -> bool:
        return any(any(names.qualifiers) for names in materials.names)

    def __init__(self, materials: Materials) -> None:
        source, target, table = materials.source, materials.target, numbering()
        self._short_names = [number(names.best_of(names.short), table) for names in materials.names]
        texts = [*_texts(source), *_texts(target)]
        of_all = Tokenised(list(chain.from_iterable(texts))).bags()
        words = [of_all[start:stop] for start, stop in pairwise(accumulate(map(len, texts), initial=0))]
        half = len(words) // 2
        self._source, self._target = _Words(source, *words[:half]), _Words(target, *words[half:])

    def score(self, pairs: Pairs) -> Floats:
        scores = np.full(len(pairs), np.nan, np.float32)
        alike = self._short_names[0][pairs.source] == self._short_names[1][pairs.target]
        sources, targets = pairs[alike].ends
        in_target = _found(self._source, self._target, sources, targets)
        scores[alike] = np.fmax(in_target, _found(self._target, self._source, targets, sources))
        return scores


class _Words:
    """Words, with a row for each node."""

    def __init__(self, side: Entities, added: csr_array, of_names: csr_array, of_values: csr_array) -> None:
        self.added = unit_rows(added, weights=rarity(added, of_names)).power(2)  # each row adds up to one
        self.is_qualified = np.diff(added.indptr) > 0
        attributes = side.graph.attributes
        holder, _, value = attributes[~side.graph.using(attributes, side.names.origins)].T
        holds = incidence(holder, value, (side.size, len(side.graph.values)))
        self.around = (side.adjacent @ of_names + holds @ of_values).sign()


def _found(one: _Words, other: _Words, nodes: Ints, others: Ints) -> Floats:
    """Where both have a qualifier, their names are compared whole by other evidence."""
    return np.where(other.is_qualified[others], np.nan, cosines(one.added, other.around, nodes, others))


def _texts(side: Entities) -> list[list[str]]:
    """Each node's qualifier, each node's name without it, and each short value."""
    names = side.names
    values = [keys[0] if keys and len(keys[0]) <= LONGEST_NAME else "" for keys in side.value_keys]
    return [names.best_of(names.qualifiers), names.best_of(names.short), values]
