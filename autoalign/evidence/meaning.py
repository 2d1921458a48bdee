"""What names mean, by a multilingual sentence encoder. It is slow, so only names still in doubt are encoded."""

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import often_unlike, share_few_words, tongues_differ
from autoalign.comparing.vectors import NameVectorEvidence
from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import Encoder, unit_vectors
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.describing.entities import Entities

_SMALL_JOB, _SMALL_VOCABULARY, _LARGEST_JOB = 300, 3000, 200_000
_STALLED = 1.1


def make(materials: Materials) -> "MeaningEvidence | None":
    return (
        MeaningEvidence(materials.source, materials.target, materials.trigrams, materials.encoder)
        if materials.encoder
        else None
    )


class MeaningEvidence(NameVectorEvidence):
    name, weight, neutral = "meaning", 12.0, 0.07

    def __init__(
        self, source: Entities, target: Entities, trigrams: tuple[csr_array, csr_array], encoder: Encoder
    ) -> None:
        super().__init__(source, target, trigrams)
        self._encoder = encoder
        self._waiting = [names.counts > 0 for names in self._names]
        self._is_term = source.is_term, target.is_term
        self._in_two_languages = tongues_differ(*self._names) or share_few_words(*self._names)
        self._centres: list[Floats] = []
        self._links: Pairs | None = None
        self._is_due = False

    def update(self, beliefs: Beliefs) -> bool:
        """Its turn comes when the quicker kinds of evidence have stopped finding many links."""
        before, self._links = self._links, beliefs.confident
        self._is_due |= before is not None and len(self._links) <= _STALLED * len(before)
        return self._is_due

    def _likeness(self, pairs: Pairs) -> Floats:
        # Squared, because names of two things of one sort are already fairly alike.
        return super()._likeness(pairs) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        fresh = [nodes[waiting[nodes]] for nodes, waiting in zip((sources, targets), self._waiting, strict=True)]
        if self._vectors or (self._is_due and self._is_worthwhile(*fresh)):
            for side, nodes in enumerate(fresh):
                if len(nodes):
                    self._encode(side, nodes)
        return super().propose(sources, targets)

    def _is_worthwhile(self, sources: Ints, targets: Ints) -> bool:
        """Meaning helps where names are translated, and among terms, which have synonyms as proper names do not."""
        size, links = len(sources) + len(targets), self._links or Pairs()
        if not len(sources) or not len(targets) or size > _LARGEST_JOB:
            return False
        terms = self._is_term[0][sources].sum() + self._is_term[1][targets].sum()
        if size <= (_SMALL_VOCABULARY if terms > size / 2 else _SMALL_JOB):
            return True
        few_were_found = len(links) < min(len(sources), len(targets)) / 10
        return self._in_two_languages and (few_were_found or often_unlike(*self._names, links))

    def _encode(self, side: int, nodes: Ints) -> None:
        names = self._names[side]
        encoded = self._encoder.encode([names.text[at] for at in names.starts[nodes]])
        vectors = unit_vectors(encoded)
        if not self._vectors:
            self._vectors = tuple(np.zeros((len(mask), vectors.shape[1]), np.float32) for mask in self._waiting)
        if len(self._centres) == side:
            # What all of a graph's names share, such as their language, says nothing about any one of them.
            self._centres.append(vectors.sum(0) / (len(vectors) + 10))
        self._vectors[side][nodes] = unit_vectors(vectors - self._centres[side])
        self._waiting[side][nodes] = False
