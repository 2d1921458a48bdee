"""What names mean, by a multilingual sentence encoder. It is slow, so only names still in doubt are encoded."""

import numpy as np
import torch
from torch.nn.functional import normalize

from autoalign.arrays import Floats, Ints
from autoalign.evidence.protocol import Beliefs, Pairs
from autoalign.evidence.vectors import VectorEvidence
from autoalign.graph.entities import Entities
from autoalign.vectors.sentences import Encoder
from autoalign.vectors.sparse import cosines, ngrams, tfidf

import os
_PATIENCE = int(os.environ.get("PAT", 3))
_SMALL_JOB = int(os.environ.get("SMALL", 300))
_LEAST_SHARE_UNLIKE = float(os.environ.get("UNLIKE", .1))


class MeaningEvidence(VectorEvidence):
    name, weight, neutral = "meaning", 6.0, 0.45

    def __init__(self, source: Entities, target: Entities, encoder: Encoder) -> None:
        self._names, self._encoder = (source.names, target.names), encoder
        self._waiting = [names.counts > 0 for names in self._names]
        self._centres: list[torch.Tensor] = []
        self._beliefs, self._rounds = Beliefs(), 0

    def update(self, beliefs: Beliefs) -> bool:
        self._beliefs, self._rounds = beliefs, self._rounds + 1
        return bool(self._centres) or self._rounds >= _PATIENCE

    def score(self, pairs: Pairs) -> Floats:
        return super().score(pairs) if self._centres else np.full(len(pairs), np.nan)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        fresh = [nodes[waiting[nodes]] for nodes, waiting in zip((sources, targets), self._waiting, strict=True)]
        if self._centres or (self._rounds >= _PATIENCE and self._worth_encoding(fresh)):
            for side, nodes in enumerate(fresh):
                if len(nodes):
                    self._encode(side, nodes)
        return super().propose(sources, targets) if self._centres else Pairs()

    def _worth_encoding(self, fresh: list[Ints]) -> bool:
        """A long job pays only where linked entities often have names that are spelled quite differently."""
        if not all(map(len, fresh)):
            return False
        (source, target), links = self._names, self._beliefs.confident
        links = links[(source.counts[links.source] > 0) & (target.counts[links.target] > 0)]
        if sum(map(len, fresh)) <= _SMALL_JOB or len(links) < min(map(len, fresh)) / 10:
            return True
        links = links[:: len(links) // 2000 + 1]
        ends = zip(self._names, (links.source, links.target), strict=True)
        spelled = tfidf(*(ngrams([names.folded[at] for at in names.starts[nodes]]) for names, nodes in ends))
        every = np.arange(len(links))
        if os.environ.get("V"): print("unlike", np.mean(cosines(*spelled, every, every) < 0.2), list(map(len, fresh)))
        return bool(np.mean(cosines(*spelled, every, every) < 0.2) > _LEAST_SHARE_UNLIKE)

    def _encode(self, side: int, nodes: Ints) -> None:
        names = self._names[side]
        vectors = normalize(torch.as_tensor(self._encoder.encode([names.text[at] for at in names.starts[nodes]])).float())
        if not self._centres:
            source, target = (torch.zeros(len(waiting), vectors.shape[1]) for waiting in self._waiting)
            self._vectors = source, target
        if len(self._centres) == side:
            # What all of a graph's names share, such as their language, says nothing about any one of them.
            self._centres.append(vectors.sum(0) / (len(vectors) + 10))
        self._vectors[side][nodes] = normalize(vectors - self._centres[side])
        self._waiting[side][nodes] = False
