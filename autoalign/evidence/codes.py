"""The rarest code that two entities share, however each spells it. Codes that all differ count against."""

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist

from autoalign.comparing.facts import FORMS, VALUE
from autoalign.comparing.features import alike_both_ways
from autoalign.comparing.items import best_pair
from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import Overlap
from autoalign.comparing.protocol import FittedEvidence
from autoalign.constants.evidence import LETTERS_OF_A_STEM, WORTH_OF_A_PART
from autoalign.constants.worth import ALIKE_BY_CHANCE, DECISIVE
from autoalign.core.arrays import Floats, Ints, Mask, incidence, mask_of, number, numbering
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.entities.codes import Codes, find_codes


def make(materials: Materials) -> "CodeEvidence":
    return CodeEvidence(*find_codes(materials.source, materials.target), materials.overlap)


class CodeEvidence(FittedEvidence):
    name, weight, neutral = "codes", DECISIVE, ALIKE_BY_CHANCE

    def __init__(self, source: Codes, target: Codes, overlap: Overlap) -> None:
        table = numbering()
        left, right = number(source.text, table), number(target.text, table)
        # A bare code matters only where the other graph spells it out.
        self._source = _Side(source, left, mask_of(right[~target.is_bare], len(table)))
        self._target = _Side(target, right, mask_of(left[~source.is_bare], len(table)))
        self._overlap = overlap
        self.update(Beliefs())

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._source.starts, self._target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return alike_both_ways(self._source.held, self._target.held, sources, targets)

    def update(self, beliefs: Beliefs) -> bool:
        sides = zip((self._source, self._target), self._overlap.in_fields, strict=True)
        changed = [side.leave_to_fields(in_fields) for side, in_fields in sides]
        return any(changed)

    def _compare(self, left: Ints, right: Ints) -> Floats:
        source, target = self._source, self._target
        texts, lengths = (source.text[left], target.text[right]), (source.lengths[left], target.lengths[right])
        in_common = np.maximum(cpdist(*texts, scorer=Prefix.similarity), cpdist(*texts, scorer=Postfix.similarity))
        is_part = (in_common == np.minimum(*lengths)) & (in_common > LETTERS_OF_A_STEM)
        is_part &= source.has_letters[left] & target.has_letters[right]
        worth = np.where(in_common == np.maximum(*lengths), 1, WORTH_OF_A_PART * is_part)
        rarity = 1 / np.sqrt(source.holders[left] * target.holders[right])
        worth = np.where(source.in_field[left] & target.in_field[right], worth / 2, worth)  # the field counts it too
        are_counted = source.is_bare[left] & target.is_bare[right]
        # Only two codes that each look like their entity's own can contradict each other.
        contradict = source.is_own[left] & target.is_own[right]
        shared = self.neutral + (1 - self.neutral) * worth * rarity
        return np.select([are_counted, worth > 0, contradict], [np.nan, shared, 0], np.nan)


class _Side:
    def __init__(self, codes: Codes, ids: Ints, is_spelled_out: Mask) -> None:
        kept = ~codes.is_bare | is_spelled_out[ids]
        owner, ids, nodes = codes.owner[kept], ids[kept], len(codes.starts) - 1
        self.starts = np.searchsorted(owner, np.arange(nodes + 1))
        self.held = incidence(owner, ids, (nodes, len(is_spelled_out)))
        self.holders = np.bincount(ids)[ids]
        self.text, self.is_bare = np.array(codes.text, object)[kept], codes.is_bare[kept]
        self.lengths = np.array([len(code) for code in self.text], np.int64)
        self.has_letters = np.array([not code.isdigit() for code in self.text], bool)
        has_digits = np.array([not code.isalpha() for code in self.text], bool)
        self.is_own = (self.holders == 1) & self.has_letters & has_digits & ~self.is_bare
        self.in_field = np.zeros(len(ids), bool)
        self._value_of = codes.value_of[kept]

    def leave_to_fields(self, roles: Mask) -> bool:
        """Mark the codes that are values of paired fields, and say whether that changes any."""
        before, self.in_field = self.in_field, np.isin(self._value_of * FORMS + VALUE, np.flatnonzero(roles))
        return not np.array_equal(before, self.in_field)
