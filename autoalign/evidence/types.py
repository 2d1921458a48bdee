"""Whether two entities are the same sort of thing, by their types and by the predicates that they are used with."""

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import eigsh

from autoalign.comparing.facts import Facts
from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import Overlap
from autoalign.comparing.protocol import FittedEvidence
from autoalign.comparing.stated_types import StatedTypes
from autoalign.constants.amounts import ENOUGH
from autoalign.constants.limits import BLOCK, DIMENSIONS_OF_TYPES, FOLDS, NEGLIGIBLE, WORTH_REDOING
from autoalign.constants.worth import OF_ONE_SORT_BY_CHANCE, SUPPORT
from autoalign.core.arrays import Floats, blocks, incidence
from autoalign.core.dense import unit_vectors
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.core.sparse import bags, rarity, unit_rows
from autoalign.entities.entities import Entities


def make(materials: Materials) -> "TypeEvidence":
    return TypeEvidence(materials.source, materials.target, materials.overlap, materials.stated_types)


class TypeEvidence(FittedEvidence):
    """It goes by the aligned types until there are enough links to show which traits go together."""

    name, weight, neutral = "types", SUPPORT, OF_ONE_SORT_BY_CHANCE

    def __init__(self, source: Entities, target: Entities, overlap: Overlap, stated: StatedTypes) -> None:
        self._stated = stated
        self._profiles = _profiles(source, overlap.facts[0]), _profiles(target, overlap.facts[1])
        self._axes: list[tuple[Floats, Floats]] = []
        self._learned_from = 0

    def score(self, pairs: Pairs) -> Floats:
        scores = self._stated.agreement(pairs)
        for part, axes in enumerate(self._axes):
            rows = np.flatnonzero(pairs.source % FOLDS == part)
            for block in (rows[block] for block in blocks(len(rows), BLOCK)):
                left, right = (
                    unit_vectors(profiles[nodes] @ axis)
                    for profiles, nodes, axis in zip(self._profiles, pairs[block].ends, axes, strict=True)
                )
                learned = np.vecdot(left, right)
                # Aligned types that agree are never held against a pair.
                least = np.minimum(scores[block], self.neutral)
                scores[block] = np.fmax(np.where(learned == 0, np.nan, learned), least)
        return scores.clip(0, 1)

    def update(self, beliefs: Beliefs) -> bool:
        """No pair is scored by axes that have seen its own link, or every link would confirm itself."""
        links = beliefs.links
        if len(links) < max(ENOUGH, WORTH_REDOING * self._learned_from):
            return False
        self._learned_from = len(links)
        others = (links[links.source % FOLDS != part] for part in range(FOLDS))
        self._axes = [_common_axes(self._profiles[0][some.source], self._profiles[1][some.target]) for some in others]
        return True


def _profiles(side: Entities, facts: Facts) -> Floats:
    """A short vector for each node, in which traits that often come together in its graph are merged."""
    # The last word of a qualifier often says what a thing is: "(1972 film)".
    (sorts,) = bags(added.split()[-1:] for added in side.names.best_of(side.names.qualifiers))
    traits = csr_array(hstack([side.types, incidence(facts.node, facts.role, (side.size, facts.roles)), sorts]))
    traits = unit_rows(traits, weights=rarity(traits) + 0.5)
    traits = traits[:, np.unique(traits.indices)]
    if min(traits.shape) <= 2 * DIMENSIONS_OF_TYPES:
        return traits.toarray()
    _, main_axes = eigsh(traits.T @ traits, DIMENSIONS_OF_TYPES, v0=np.ones(traits.shape[1]), tol=NEGLIGIBLE, rng=0)
    return unit_vectors(traits @ main_axes)


def _common_axes(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Canonical correlation: the directions in which linked profiles go together, each scaled by its strength."""
    whiten_left, whiten_right = (
        np.linalg.inv(np.linalg.cholesky(side.T @ side + ENOUGH * np.eye(side.shape[1]))).T for side in (left, right)
    )
    of_left, strengths, of_right = np.linalg.svd(whiten_left.T @ (left.T @ right) @ whiten_right, full_matrices=False)
    return (whiten_left @ of_left * strengths).astype(np.float32), (whiten_right @ of_right.T * strengths).astype(
        np.float32
    )
