"""Evidence from what sort of thing two entities are."""

import numpy as np
from scipy.sparse import csr_array, hstack

from autoalign.core.arrays import Floats, Mask, blocks, incidence
from autoalign.core.cosines import cosines
from autoalign.core.dense import unit_vectors
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.core.sparse import bags, rarity, unit_rows, weigh
from autoalign.entities.entities import Entities
from autoalign.evidence.materials import Materials
from autoalign.evidence.protocol import BuiltInEvidence
from autoalign.evidence.structure.facts import Facts

_LEAST_RARITY = 0.02  # of a type that everything has
_PRIOR_WITHOUT_CLASH, _PRIOR_WITH_CLASH = 3.0, 0.03  # pseudo-counts of links
_HIGHEST_COST = 10.0
_FEWEST_LINKS, _GROWTH_TO_RELEARN = 10, 1.25
_DIMENSIONS, _ITERATIONS, _FOLDS, _RIDGE_PENALTY = 48, 4, 3, 10.0
_PAIRS_A_BLOCK = 1 << 15


class _AlignedTypes:
    def __init__(self, materials: Materials) -> None:
        left = materials.source.has_types(pair.source for pair in materials.type_pairs)
        self._right = materials.target.has_types(pair.target for pair in materials.type_pairs)
        # A type that nearly everything has, such as "thing", must not hide a clash between the others.
        weights = rarity(left, self._right) + _LEAST_RARITY
        self._left = weigh(left, weights)
        self._totals = left @ weights, self._right @ weights

    def agreement(self, pairs: Pairs) -> Floats:
        """The share of the less typed end's aligned types that the other end has too; NaN if either has none."""
        shared = cosines(self._left, self._right, *pairs.ends)
        return shared / np.minimum(self._totals[0][pairs.source], self._totals[1][pairs.target]).clip(min=1e-9)


class Clashes(BuiltInEvidence):
    """The cost of a clash is the log of how many links have none for each that has one."""

    name, weight = "clashes", -14.0
    description = "Evidence against: the more telling of two entities' aligned types differ."

    @staticmethod
    def applies(materials: Materials) -> bool:
        return bool(materials.type_pairs)

    def __init__(self, materials: Materials) -> None:
        self._types = _AlignedTypes(materials)
        self.update(Posteriors())

    def score(self, pairs: Pairs) -> Floats:
        return self._clash(pairs) * self._cost / _HIGHEST_COST

    def update(self, posteriors: Posteriors) -> bool:
        clashes = self._clash(posteriors.confident)
        with_clash = max(int(clashes.sum()) - 1, 0)  # a lone link with a clash would only vouch for itself
        odds = (np.count_nonzero(~clashes) + _PRIOR_WITHOUT_CLASH) / (with_clash + _PRIOR_WITH_CLASH)
        self._cost = float(np.clip(np.log(odds), 0, _HIGHEST_COST))
        return True

    def _clash(self, pairs: Pairs) -> Mask:
        return self._types.agreement(pairs) < 0.5


class Types(BuiltInEvidence):
    """It goes by the aligned types until canonical correlation on the links shows which traits go together."""

    name, weight, neutral = "types", 2.3, 0.5  # most false candidates are of the right sort too
    description = "Whether two entities are the same sort of thing, by their types and the predicates that they have."

    @staticmethod
    def applies(materials: Materials) -> bool:
        """The rows of a table are all of one sort."""
        return materials.has_edges or bool(materials.source.type_ids or materials.target.type_ids)

    def __init__(self, materials: Materials) -> None:
        self._stated = _AlignedTypes(materials)
        of_source, of_target = materials.overlap.facts
        self._profiles = _profiles(materials.source, of_source), _profiles(materials.target, of_target)
        self._axes: list[tuple[Floats, Floats]] = []
        self._learned_from = 0

    def score(self, pairs: Pairs) -> Floats:
        scores = self._stated.agreement(pairs)
        for part, axes in enumerate(self._axes):
            rows = np.flatnonzero(pairs.source % _FOLDS == part)
            for block in (rows[block] for block in blocks(len(rows), _PAIRS_A_BLOCK)):
                left, right = (
                    unit_vectors(profiles[nodes] @ axis)
                    for profiles, nodes, axis in zip(self._profiles, pairs[block].ends, axes, strict=True)
                )
                learned = np.vecdot(left, right)
                # Aligned types that agree are never held against a pair.
                least = np.minimum(scores[block], 0.8)
                scores[block] = np.fmax(np.where(learned == 0, np.nan, learned), least)
        return scores.clip(0, 1)

    def update(self, posteriors: Posteriors) -> bool:
        """No pair is scored by axes that have seen its own link, or every link would confirm itself."""
        links = posteriors.links
        if len(links) < max(_FEWEST_LINKS, _GROWTH_TO_RELEARN * self._learned_from):
            return False
        self._learned_from = len(links)
        others = (links[links.source % _FOLDS != part] for part in range(_FOLDS))
        self._axes = [_common_axes(self._profiles[0][some.source], self._profiles[1][some.target]) for some in others]
        return True


def _profiles(side: Entities, facts: Facts) -> Floats:
    """A short vector for each node, in which traits that often come together in its graph are merged."""
    # The last word of a qualifier often says what a thing is: "(1972 film)".
    (sorts,) = bags(added.split()[-1:] for added in side.names.best_of(side.names.qualifiers))
    traits = csr_array(hstack([side.types, incidence(facts.node, facts.role, (side.size, facts.roles)), sorts]))
    traits = unit_rows(traits, weights=rarity(traits) + 0.5)
    traits = traits[:, np.unique(traits.indices)]
    if min(traits.shape) <= 2 * _DIMENSIONS:
        return traits.toarray()
    return unit_vectors(traits @ _main_axes(traits))


def _main_axes(traits: csr_array) -> Floats:
    """The leading right singular vectors, by randomised subspace iteration, which cannot fail at a low rank."""
    axes = np.random.default_rng(0).standard_normal((traits.shape[1], _DIMENSIONS), np.float32)
    for _ in range(_ITERATIONS):
        axes, _ = np.linalg.qr(traits.T @ (traits @ axes))
    return axes


def _common_axes(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Canonical correlation: the directions in which linked profiles go together, each scaled by its strength."""
    whiten_left, whiten_right = (
        np.linalg.inv(np.linalg.cholesky(side.T @ side + _RIDGE_PENALTY * np.eye(side.shape[1]))).T
        for side in (left, right)
    )
    of_left, strengths, of_right = np.linalg.svd(whiten_left.T @ (left.T @ right) @ whiten_right, full_matrices=False)
    return (whiten_left @ of_left * strengths).astype(np.float32), (whiten_right @ of_right.T * strengths).astype(
        np.float32
    )
