"""How alike two entities' pictures look."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch

from autoalign.arrays import Floats, Ints
from autoalign.errors import some_of
from autoalign.evidence.items import best_pair, items_of
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.evidence.vectors import nearest_both_ways
from autoalign.graph.entities import Entities
from autoalign.pictures.folder import PictureFolder, references
from autoalign.pictures.vision import VisionModel
from autoalign.vectors.dense import paired

_MOST_OWNERS = 5  # a picture that more entities of one graph have is a placeholder


class ImageEvidence(Evidence):
    """A pair of entities scores as its best pair of pictures."""

    name, weight, neutral = "images", 16.0, 0.2

    def __init__(
        self, source: Entities, target: Entities, folder: PictureFolder, model: VisionModel, predicates: Sequence[str]
    ) -> None:
        named = [sorted(set(references(side.graph, predicates))) for side in (source, target)]
        files = {reference: folder.find(reference) for side in named for _, reference in side}
        vectors = model.encode(sorted({file for file in files.values() if file}))
        missing = [reference for reference, file in files.items() if not file]
        damaged = [reference for reference, file in files.items() if file and file not in vectors]
        self.summary = f"Pictures: {len(vectors):,} read, {_count(missing, 'missing')}, {_count(damaged, 'damaged')}."
        self._owners, self._vectors = [], []
        for side in named:
            owned = [(node, file) for node, reference in side if (file := files[reference]) and file in vectors]
            owners = Counter(file for _, file in owned)
            owned = [(node, file) for node, file in owned if owners[file] <= _MOST_OWNERS]
            self._owners.append(np.array([node for node, _ in owned], np.int64))
            self._vectors.append(torch.stack([vectors[file] for _, file in owned]) if owned else torch.zeros(0, 1))
        self._starts = [
            np.searchsorted(owners, np.arange(side.size + 1))
            for owners, side in zip(self._owners, (source, target), strict=True)
        ]

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._starts[0], self._starts[1], pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        left, right = map(items_of, self._starts, (sources, targets))
        found = nearest_both_ways(self._vectors[0], self._vectors[1], left, right)
        return Pairs(self._owners[0][found.source], self._owners[1][found.target])

    def _compare(self, left: Ints, right: Ints) -> Floats:
        # Squared, because pictures of two things of one sort are already fairly alike.
        return paired(self._vectors[0], self._vectors[1], left, right).clip(0, 1) ** 2


def _count(references: list[str], fault: str) -> str:
    return f"{len(references):,} {fault}" + (f" ({some_of(references, 3)})" if references else "")
