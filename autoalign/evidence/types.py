"""Whether two entities are the same sort of thing, by their types and by the predicates that they are used with."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import Overlap
from autoalign.comparing.protocol import Evidence
from autoalign.core.arrays import Floats, blocks, incidence, number
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.core.sparse import cosines, rarity, unit_rows, weigh
from autoalign.describing.entities import Entities
from autoalign.schema.pairs import TermPair

_DIMENSIONS = 32
_ENOUGH_LINKS = 10


def make(materials: Materials) -> "TypeEvidence":
    return TypeEvidence(materials.source, materials.target, materials.overlap, materials.type_pairs)


class TypeEvidence(Evidence):
    """It goes by the aligned types until there are enough links to show which traits go together."""

    name, weight, neutral = "types", 4.0, 0.6

    def __init__(self, source: Entities, target: Entities, overlap: Overlap, aligned: Sequence[TermPair]) -> None:
        self._stated = [
            _aligned_types(source, [pair.source for pair in aligned]),
            _aligned_types(target, [pair.target for pair in aligned]),
        ]
        self._traits = []
        for side, facts in zip((source, target), overlap.facts, strict=True):
            traits = csr_array(hstack([side.types, incidence(facts.node, facts.role, (side.size, facts.roles))]))
            self._traits.append(unit_rows(weigh(traits, rarity(traits) + 0.5)))
        self._vectors: list[Floats] = []
        self._learned_from = 0

    def score(self, pairs: Pairs) -> Floats:
        scores = cosines(self._stated[0], self._stated[1], pairs.source, pairs.target)
        for block in blocks(len(pairs) if self._vectors else 0, 1 << 13):
            left, right = self._vectors[0][pairs.source[block]], self._vectors[1][pairs.target[block]]
            scores[block] = np.fmax(np.einsum("ij,ij->i", left, right), (scores[block] > 0) * self.neutral)
        return scores.clip(0, 1)

    def update(self, beliefs: Beliefs) -> bool:
        links = beliefs.confident
        if len(links) < max(_ENOUGH_LINKS, 1.1 * self._learned_from):
            return False
        self._learned_from = len(links)
        left, right = self._traits[0][links.source], self._traits[1][links.target]
        scales = [diags_array((1 / np.sqrt(side.sum(axis=0) + 1)).astype(np.float32)) for side in (left, right)]
        axes = _main_axes(scales[0] @ (left.T @ right) @ scales[1])
        placed = (traits @ (scale @ axis) for traits, scale, axis in zip(self._traits, scales, axes, strict=True))
        self._vectors = [rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9) for rows in placed]
        return True


def _aligned_types(side: Entities, types: list[str]) -> csr_array:
    """Which of the pairs of types each node has its end of."""
    return side.types[:, number(types, {iri: column for column, iri in enumerate(side.type_ids)})]


def _main_axes(together: csr_array) -> tuple[Floats, Floats]:
    """A randomised singular value decomposition, with each axis scaled by its strength."""
    basis = np.random.default_rng(0).standard_normal((together.shape[1], _DIMENSIONS)).astype(np.float32)
    for _ in range(3):
        basis = np.linalg.qr(together.T @ (together @ basis))[0]
    left, strengths, right = np.linalg.svd(together @ basis, full_matrices=False)
    return left * strengths, basis @ right.T * strengths
