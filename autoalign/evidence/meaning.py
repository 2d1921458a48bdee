"""What names mean, by a multilingual sentence encoder. It is slow, so only names still in doubt are encoded."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import often_unlike, sample_spellings, share_few_words, tongues_differ
from autoalign.comparing.vectors import NameVectorEvidence
from autoalign.constants.amounts import COMMON, ENOUGH, PLENTY
from autoalign.constants.evidence import STRETCH_OF_SKETCHES
from autoalign.constants.limits import MOST_TO_ENCODE, QUICK_TO_ENCODE, SLOW_TO_ENCODE, SMALL_SAMPLE, WORTH_REDOING
from autoalign.constants.worth import ALIKE_TO_A_MODEL, BY_A_MODEL
from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import Encoder, nearest, unit_vectors
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.entities.entities import Entities


def make(materials: Materials) -> "MeaningEvidence | None":
    return (
        MeaningEvidence(materials.source, materials.target, materials.trigrams, materials.encoder)
        if materials.encoder
        else None
    )


class MeaningEvidence(NameVectorEvidence):
    name, weight, neutral = "meaning", BY_A_MODEL, ALIKE_TO_A_MODEL

    def __init__(
        self, source: Entities, target: Entities, trigrams: tuple[csr_array, csr_array], encoder: Encoder
    ) -> None:
        super().__init__(source, target, trigrams)
        self._encoder = encoder
        self._waiting = [names.counts > 0 for names in self._names]
        self._is_term = source.is_term, target.is_term
        self._centres: list[Floats] = []
        self._links: Pairs | None = None
        self._is_due = self._sketches = self._failed_its_trial = False
        self._seekers_when_searched = np.inf

    def update(self, beliefs: Beliefs) -> bool:
        """Its turn comes when the quicker kinds of evidence have stopped finding many links."""
        before, self._links = self._links, beliefs.confident
        self._is_due |= before is not None and len(self._links) <= (1 + COMMON) * len(before)
        return self._is_due

    def _likeness(self, pairs: Pairs) -> Floats:
        cosines = super()._likeness(pairs) * (STRETCH_OF_SKETCHES if self._sketches else 1)
        # Squared, because names of two things of one sort are already fairly alike.
        return cosines.clip(max=1) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        fresh = [nodes[waiting[nodes]] for nodes, waiting in zip((sources, targets), self._waiting, strict=True)]
        if not self._vectors:
            if not (self._is_due and self._is_worthwhile(*fresh)):
                return Pairs()
            # Rough vectors will do for a long job, and the sooner where other evidence has found many links.
            has_many_links = len(self._links or Pairs()) > QUICK_TO_ENCODE
            self._sketches = sum(map(len, fresh)) > (QUICK_TO_ENCODE if has_many_links else SLOW_TO_ENCODE)
        for side, nodes in enumerate(fresh):
            if len(nodes):
                self._encode(side, nodes)
        seekers = len(sources) + len(targets)
        if self._sketches and seekers * WORTH_REDOING > self._seekers_when_searched:
            return Pairs()  # so large a search is slow, and would find the same again
        self._seekers_when_searched = seekers
        return super().propose(sources, targets)

    def _is_worthwhile(self, sources: Ints, targets: Ints) -> bool:
        """Meaning helps where names are translated, and among terms, which have synonyms as proper names do not."""
        size, links = len(sources) + len(targets), self._links or Pairs()
        if not len(sources) or not len(targets) or size > MOST_TO_ENCODE:
            return False
        terms = self._is_term[0][sources].sum() + self._is_term[1][targets].sum()
        if size <= QUICK_TO_ENCODE * (1 if terms > size / 2 else COMMON):
            return True
        few_were_found = len(links) < COMMON * min(len(sources), len(targets))
        if not (few_were_found or often_unlike(*self._names, links)) or not self._in_two_languages:
            return False
        self._failed_its_trial = self._failed_its_trial or not self._passes_a_trial(links)
        return not self._failed_its_trial

    @cached_property
    def _in_two_languages(self) -> bool:
        return tongues_differ(*self._names) or share_few_words(*self._names)

    def _passes_a_trial(self, links: Pairs) -> bool:
        """Whether it finds the partners in a sample of links whose names are spelled quite differently, if any are."""
        sample, are_unlike = sample_spellings(*self._names, links)
        sample = sample[are_unlike]
        if len(sample) < PLENTY:
            return True
        sample = sample[:: len(sample) // SMALL_SAMPLE + 1]
        encoded = (self._encoder.sketch(self._texts(side, nodes)) for side, nodes in enumerate(sample.ends))
        source, target = (unit_vectors(vectors - vectors.mean(0)) for vectors in encoded)
        rows, columns = nearest(source, target, 1)
        return bool(np.mean(rows == columns) > COMMON)

    def _texts(self, side: int, nodes: Ints) -> list[str]:
        names = self._names[side]
        best = zip(names.starts[nodes], self._is_term[side][nodes], strict=True)
        return [names.in_parts[at] if is_term else names.text[at] for at, is_term in best]

    def _encode(self, side: int, nodes: Ints) -> None:
        encode = self._encoder.sketch if self._sketches else self._encoder.encode
        vectors = unit_vectors(encode(self._texts(side, nodes)))
        if not self._vectors:
            self._vectors = tuple(np.zeros((len(mask), vectors.shape[1]), np.float32) for mask in self._waiting)
        if len(self._centres) == side:
            # What all of a graph's names share, such as their language, says nothing about any one of them.
            self._centres.append(vectors.sum(0) / (len(vectors) + ENOUGH))
        self._vectors[side][nodes] = unit_vectors(vectors - self._centres[side])
        self._waiting[side][nodes] = False
