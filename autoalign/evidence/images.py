"""How alike two entities' pictures look."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch

from autoalign.arrays import Floats, Ints, group_max, mask_of, spans
from autoalign.errors import some_of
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
        self._sizes = source.size, target.size

    def score(self, pairs: Pairs) -> Floats:
        pair, left = _pictures_of(self._owners[0], pairs.source)
        again, right = _pictures_of(self._owners[1], pairs.target[pair])
        # Squared, because pictures of two things of one sort are already fairly alike.
        alike = paired(self._vectors[0], self._vectors[1], left[again], right).clip(0, 1) ** 2
        best = group_max(pair[again], alike, len(pairs), -1)
        return np.where(best < 0, np.nan, best)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        left, right = (
            np.flatnonzero(mask_of(nodes, size)[owners])
            for nodes, size, owners in zip((sources, targets), self._sizes, self._owners, strict=True)
        )
        found = nearest_both_ways(self._vectors[0], self._vectors[1], left, right)
        return Pairs(self._owners[0][found.source], self._owners[1][found.target])


def _count(references: list[str], fault: str) -> str:
    return f"{len(references):,} {fault}" + (f" ({some_of(references, 3)})" if references else "")


def _pictures_of(owners: Ints, nodes: Ints) -> tuple[Ints, Ints]:
    first = np.searchsorted(owners, nodes)
    return spans(first, np.searchsorted(owners, nodes, "right") - first)
