"""Whether two entities are the same sort of thing, by their types and by the predicates that they are used with."""

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from autoalign.arrays import Floats, incidence, blocks, rank_within
from autoalign.evidence.overlap import Overlap
from autoalign.evidence.protocol import Beliefs, Evidence, Pairs
from autoalign.graph.entities import Entities
from autoalign.vectors.sparse import tfidf, unit_rows, rarity, weigh

_DIMENSIONS = 32


class TypeEvidence(Evidence):
    name, weight, neutral = "types", 4.0, 0.6

    def __init__(self, source: Entities, target: Entities, overlap: Overlap) -> None:
        self._traits = []
        for side, facts in zip((source, target), overlap.facts, strict=True):
            traits = csr_array(hstack([side.types, incidence(facts.node, facts.role, (side.size, facts.roles))]))
            self._traits.append(unit_rows(weigh(traits, rarity(traits) + 0.5)))
        self._vectors = None

    def update(self, beliefs: Beliefs) -> bool:
        links = beliefs.confident
        if len(links) < 10:
            return False
        left, right = self._traits[0][links.source], self._traits[1][links.target]
        scales = [diags_array((1 / np.sqrt(m.sum(axis=0) + 1)).astype(np.float32)) for m in (left, right)]
        together = scales[0] @ (left.T @ right) @ scales[1]
        basis = np.random.default_rng(0).standard_normal((together.shape[1], _DIMENSIONS)).astype(np.float32)
        for _ in range(3):
            basis = np.linalg.qr(together.T @ (together @ basis))[0]
        u, s, vt = np.linalg.svd(together @ basis, full_matrices=False)
        self._vectors = []
        for traits, scale, axes in zip(self._traits, scales, (u, basis @ vt.T)):
            v = traits @ (scale @ (axes * s))
            self._vectors.append(v / np.linalg.norm(v, axis=1, keepdims=True).clip(1e-9))
        return True

    def score(self, pairs: Pairs) -> Floats:
        scores = np.full(len(pairs), np.nan, np.float32)
        if self._vectors is not None:
            for block in blocks(len(pairs), 1 << 13):
                scores[block] = np.einsum("ij,ij->i", self._vectors[0][pairs.source[block]], self._vectors[1][pairs.target[block]])
        return scores.clip(0, 1)
