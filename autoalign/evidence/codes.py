"""Evidence from model numbers and other identifiers, wherever in a record they stand."""

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist

from autoalign.core.arrays import Floats, Ints, Mask, incidence, mask_of, number, numbering, starts_of
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.entities.codes import Codes
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.similarity import best_pair, search_sparse

# One code may begin or end with the other, which lacks a maker's prefix or a colour.
_SCORE_OF_A_PART, _SHORTEST_PART = 0.7, 5


class SharedCodes(BuiltInEvidence):
    name, weight, neutral = "codes", 4.8, 0.15
    description = "The rarest code that two entities share, however it is spelled. Codes that all differ count against."

    def __init__(self, materials: Materials) -> None:
        source, target = materials.find_codes()
        table = numbering()
        left, right = number(source.text, table), number(target.text, table)
        # A bare code matters only where the other graph spells it out.
        self._source = _IndexedCodes(source, left, mask_of(right[~target.is_bare], len(table)))
        self._target = _IndexedCodes(target, right, mask_of(left[~source.is_bare], len(table)))
        self._fields = materials.field_pairs
        self.update(Posteriors())

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._source.starts, self._target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return search_sparse(self._source.held, self._target.held, sources, targets)

    def update(self, posteriors: Posteriors) -> bool:
        sides = zip((self._source, self._target), self._fields.predicates, strict=True)
        changed = [side.mark_fields(predicates) for side, predicates in sides]
        return any(changed)

    def _compare(self, left: Ints, right: Ints) -> Floats:
        source, target = self._source, self._target
        texts, lengths = (source.text[left], target.text[right]), (source.lengths[left], target.lengths[right])
        in_common = np.maximum(cpdist(*texts, scorer=Prefix.similarity), cpdist(*texts, scorer=Postfix.similarity))
        is_part = (in_common == np.minimum(*lengths)) & (in_common >= _SHORTEST_PART)
        is_part &= source.has_letters[left] & target.has_letters[right]
        match = np.where(in_common == np.maximum(*lengths), 1, _SCORE_OF_A_PART * is_part)
        match = np.where(source.in_field[left] & target.in_field[right], match / 2, match)  # the field counts it too
        rarity = 1 / np.sqrt(source.holders[left] * target.holders[right])
        shared = self.neutral + (1 - self.neutral) * match * rarity
        are_bare = source.is_bare[left] & target.is_bare[right]
        # Only two codes that each look like their entity's own can contradict each other.
        contradict = source.is_own[left] & target.is_own[right]
        return np.select([are_bare, match > 0, contradict], [np.nan, shared, 0], np.nan)


class _IndexedCodes:
    def __init__(self, codes: Codes, ids: Ints, is_spelled_out: Mask) -> None:
        kept = ~codes.is_bare | is_spelled_out[ids]
        owner, ids, nodes = codes.owner[kept], ids[kept], len(codes.starts) - 1
        self.starts = starts_of(owner, nodes)
        self.held = incidence(owner, ids, (nodes, len(is_spelled_out)))
        self.holders = codes.holders[kept]
        self.text, self.is_bare = np.array(codes.text, object)[kept], codes.is_bare[kept]
        self.lengths = np.array([len(code) for code in self.text], np.int64)
        self.has_letters = np.array([not code.isdigit() for code in self.text], bool)
        has_digits = np.array([not code.isalpha() for code in self.text], bool)
        self.is_own = (self.holders == 1) & self.has_letters & has_digits & ~self.is_bare
        self.in_field = np.zeros(len(ids), bool)
        self._value_of = codes.value_of[kept]

    def mark_fields(self, predicates: list[int]) -> bool:
        """Mark the codes that are values of paired fields, and say whether that changes any."""
        before, self.in_field = self.in_field, np.isin(self._value_of, predicates)
        return not np.array_equal(before, self.in_field)
