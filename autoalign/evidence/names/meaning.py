"""What names mean, by a multilingual sentence encoder. It is slow, so only names still in doubt are encoded."""

from functools import cached_property

import numpy as np

from autoalign.core.arrays import Floats, Ints
from autoalign.core.dense import nearest, unit_vectors
from autoalign.core.pairs import Pairs, Posteriors
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.languages import languages_differ, often_unlike, sample_spellings, share_few_words
from autoalign.evidence.names.spelling import NameVectorEvidence

# Numbers of names for which the encoder takes no time, seconds, half a minute, and as long as anyone would wait
_FEW_NAMES, _QUICK_JOB, _SLOW_JOB, _LARGEST_JOB = 300, 3000, 10_000, 200_000
_STALLED_GROWTH = 1.1  # of the number of links in a round
_FEW_FOUND = 0.1  # links for each name still in doubt
_SHRINKAGE_TO_SEARCH_AGAIN = 1.25
_SMALLEST_TRIAL, _LARGEST_TRIAL, _PASS_MARK = 50, 200, 0.1  # links, and the share of them that it must find
_SKETCH_SCALE = 2.0  # the encoder's first layers give cosines that are this much lower, on links and by chance
_CENTRE_SHRINKAGE = 10  # the mean of few names would take away what they mean


class Meaning(NameVectorEvidence):
    name, weight, neutral = "meaning", 10.0, 0.05
    description = "How alike two names are in meaning, by a multilingual sentence encoder."

    @staticmethod
    def applies(materials: Materials) -> bool:
        return materials.encoder is not None

    def __init__(self, materials: Materials) -> None:
        super().__init__(materials)
        assert materials.encoder
        self._encoder = materials.encoder
        self._waiting = [names.counts > 0 for names in self._names]
        self._is_term = materials.source.is_term, materials.target.is_term
        self._are_tables = materials.source.stated.is_table and materials.target.stated.is_table
        self._centres: list[Floats] = []
        self._links: Pairs | None = None
        self._is_due = self._sketches = self._failed_its_trial = False
        self._queries_when_searched = np.inf

    def update(self, posteriors: Posteriors) -> bool:
        """Its turn comes when the quicker kinds of evidence have stopped finding many links."""
        before, self._links = self._links, posteriors.confident
        self._is_due |= before is not None and len(self._links) <= _STALLED_GROWTH * len(before)
        return self._is_due

    def _likeness(self, pairs: Pairs) -> Floats:
        cosines = super()._likeness(pairs) * (_SKETCH_SCALE if self._sketches else 1)
        # Squared, because names of two things of one sort are already fairly alike.
        return cosines.clip(max=1) ** 2

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        fresh = [nodes[waiting[nodes]] for nodes, waiting in zip((sources, targets), self._waiting, strict=True)]
        if not self._vectors:
            if not (self._is_due and self._is_worthwhile(*fresh)):
                return Pairs()
            # Rough vectors will do for a long job, and the sooner where other evidence has found many links.
            has_many_links = len(self._links or Pairs()) > _QUICK_JOB
            self._sketches = sum(map(len, fresh)) > (_QUICK_JOB if has_many_links else _SLOW_JOB)
        for side, nodes in enumerate(fresh):
            if len(nodes):
                self._encode(side, nodes)
        queries = len(sources) + len(targets)
        if self._sketches and queries * _SHRINKAGE_TO_SEARCH_AGAIN > self._queries_when_searched:
            return Pairs()  # so large a search is slow, and would find the same again
        self._queries_when_searched = queries
        return super().propose(sources, targets)

    def _is_worthwhile(self, sources: Ints, targets: Ints) -> bool:
        """Meaning helps where names are translated, and among terms, which have synonyms as proper names do not."""
        size, links = len(sources) + len(targets), self._links or Pairs()
        if not len(sources) or not len(targets) or size > _LARGEST_JOB:
            return False
        terms = self._is_term[0][sources].sum() + self._is_term[1][targets].sum()
        if terms > size / 2 and size <= _QUICK_JOB:
            return True
        # A few names cannot show their language. Those of tables are mostly proper names, and not worth a download.
        if size <= _FEW_NAMES and (self._in_two_languages or (3 * len(links) < size and not self._are_tables)):
            return True
        few_were_found = len(links) < _FEW_FOUND * min(len(sources), len(targets))
        if not (few_were_found or often_unlike(*self._names, links)) or not self._in_two_languages:
            return False
        self._failed_its_trial = self._failed_its_trial or not self._passes_a_trial(links)
        return not self._failed_its_trial

    @cached_property
    def _in_two_languages(self) -> bool:
        return languages_differ(*self._names) or share_few_words(*self._names)

    def _passes_a_trial(self, links: Pairs) -> bool:
        """Whether it finds the partners in a sample of links whose names are spelled quite differently, if any are."""
        sample, are_unlike = sample_spellings(*self._names, links)
        sample = sample[are_unlike]
        if len(sample) < _SMALLEST_TRIAL:
            return True
        sample = sample[:: len(sample) // _LARGEST_TRIAL + 1]
        encoded = (self._encoder.sketch(self._texts(side, nodes)) for side, nodes in enumerate(sample.ends))
        source, target = (unit_vectors(vectors - vectors.mean(0)) for vectors in encoded)
        rows, columns = nearest(source, target, 1)
        return bool(np.mean(rows == columns) > _PASS_MARK)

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
            self._centres.append(vectors.sum(0) / (len(vectors) + _CENTRE_SHRINKAGE))
        self._vectors[side][nodes] = unit_vectors(vectors - self._centres[side])
        self._waiting[side][nodes] = False
