"""The published model: predicate, attribute and structure modules, trained in turn."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from autoalign.core.arrays import Floats, Ints, blocks, mutual_best
from autoalign.core.dense import nearest, paired
from autoalign.describing.entities import Entities
from autoalign.neural.characters import value_encoder
from autoalign.neural.device import pick_device
from autoalign.neural.predicates import PredicateModule
from autoalign.neural.space import Space
from autoalign.neural.transe import descend, transe_gradients
from autoalign.neural.triples import joint_triples
from autoalign.progress import track
from autoalign.schema.pairs import TermPair
from autoalign.schema.proximity import proximity_graph
from autoalign.settings import Settings, Similarity

_ATTRIBUTE_RATE, _STRUCTURE_RATE, _PREDICATE_RATE, _SIMILARITY_RATE = 0.1, 0.3, 0.3, 0.3
_ATTRIBUTE_BATCH, _STRUCTURE_BATCH = 8192, 2048
_LEAST_PREDICATE_COSINE = 0.6


class Model(Space):
    """A rate here is how far a vector moves in a whole epoch, along the weighted mean of its triples' gradients."""

    threshold = 0.55
    similarity: Similarity = "cosine"

    def __init__(self, source: Entities, target: Entities, types: Sequence[TermPair], settings: Settings) -> None:
        # The smaller graph goes first, so that chance plays out alike when the two are swapped.
        self._turn = 1 if (len(source.graph), source.graph.nodes) <= (len(target.graph), target.graph.nodes) else -1
        source, target = (source, target)[:: self._turn]
        proximity = proximity_graph(source, target, sorted((pair.source, pair.target)[:: self._turn] for pair in types))
        self._triples = joint_triples(source, target, proximity, settings.transitivity)
        self._sizes, self._predicate_ids = [source.size, target.size], proximity.predicate_ids[:: self._turn]
        self._device, self._random = pick_device(settings.device), np.random.default_rng(settings.seed)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self._schema = PredicateModule(proximity, settings.dimensions, settings.aggregation).to(self._device)
            self._encoder = value_encoder(settings.value_encoder, self._triples.values, settings.dimensions)
        self._encoder.to(self._device)
        self._value_weights = self._weigh_values()
        self._predicates = torch.zeros(self._triples.predicates, settings.dimensions, device=self._device)
        self._by_attributes = self._mean_of_values(settings.dimensions)
        self._by_structure = self._by_attributes.clone()

    def train(self, epochs: int, known: tuple[Ints, Ints]) -> None:
        for _ in track("Training embeddings", range(epochs)):
            self._schema.train_epoch(self._predicates, self._random)
            self._attribute_epoch()
            self._pull_together(*known[:: self._turn])
            self._structure_epoch()
            # On the unit sphere, this is a step down the gradient of 1 - cos(structure, attributes).
            normalize(self._by_structure.add_(self._by_attributes, alpha=_SIMILARITY_RATE), out=self._by_structure)

    def vectors(self) -> tuple[Tensor, Tensor]:
        source, target = self._by_structure.split(self._sizes)[:: self._turn]
        return source, target

    def predicate_pairs(self) -> tuple[Ints, Ints, Floats]:
        """Each graph's predicates whose vectors are each other's nearest, and their cosines."""
        source, target = (normalize(self._predicates[self._tensor(ids)], eps=1e-4) for ids in self._predicate_ids)
        left, right = source.cpu().numpy(), target.cpu().numpy()
        rows, columns = nearest(left, right, 3)
        cosines = paired(left, right, rows, columns)
        best = mutual_best(rows, columns, cosines)
        best = best[cosines[best] >= _LEAST_PREDICATE_COSINE]
        return rows[best], columns[best], cosines[best]

    def _weigh_values(self) -> Floats:
        """Rare and long values say more about an entity."""
        value = self._triples.attributes[:, 2]
        lengths = np.array([len(text) for text in self._triples.values]).clip(max=30)
        return np.log1p(self._triples.nodes / np.bincount(value)[value]) * np.sqrt(lengths)[value]

    @torch.no_grad()
    def _mean_of_values(self, dimensions: int) -> Tensor:
        rows, weights = self._triples.attributes, self._tensor(self._value_weights.astype(np.float32))
        total = torch.zeros(self._triples.nodes, dimensions, device=self._device)
        for block in blocks(len(rows), _ATTRIBUTE_BATCH):
            total.index_add_(0, self._tensor(rows[block, 0]), self._encoder(rows[block, 2]) * weights[block, None])
        return normalize(total, out=total)

    def _attribute_epoch(self) -> None:
        entities, predicates = self._by_attributes, self._predicates
        batches = self._batches(self._triples.attributes, self._value_weights, [0], _ATTRIBUTE_BATCH)
        for (head, predicate, value), entity_share, predicate_share in batches:
            encoded = self._encoder(value.cpu().numpy())
            query = entities.index_select(0, head).add_(predicates.index_select(0, predicate))
            of_query, of_value = transe_gradients(query, encoded.detach(), value)
            predicates.index_add_(0, predicate, of_query * (predicate_share * -_PREDICATE_RATE))
            entities.index_add_(0, head, of_query.mul_(entity_share * -_ATTRIBUTE_RATE))
            (encoded * of_value).sum().backward()
            descend(self._encoder, self._encoder.rate)
        normalize(entities, out=entities)

    def _structure_epoch(self) -> None:
        entities, predicates = self._by_structure, self._predicates
        batches = self._batches(self._triples.edges, self._predicate_weights(), [0, 2], _STRUCTURE_BATCH)
        for (head, predicate, tail), entity_shares, predicate_share in batches:
            query = entities.index_select(0, head).add_(predicates.index_select(0, predicate))
            of_query, of_tail = transe_gradients(query, entities.index_select(0, tail), tail)
            predicates.index_add_(0, predicate, of_query * (predicate_share * -_PREDICATE_RATE))
            entities.index_add_(0, head, of_query.mul_(entity_shares[:, :1] * -_STRUCTURE_RATE))
            entities.index_add_(0, tail, of_tail.mul_(entity_shares[:, 1:] * -_STRUCTURE_RATE))

    def _predicate_weights(self) -> Floats:
        """count(p) / |triples| for each edge, with aligned predicates counted together."""
        source, target, _ = self.predicate_pairs()
        merged = np.arange(self._triples.predicates)
        merged[self._predicate_ids[1][target]] = self._predicate_ids[0][source]
        predicate = merged[self._triples.edges[:, 1]]
        return np.bincount(predicate)[predicate] / max(len(predicate), 1)

    def _pull_together(self, source: Ints, target: Ints) -> None:
        left, right = self._tensor(source), self._tensor(target + self._sizes[0])
        for table in (self._by_attributes, self._by_structure):
            table[left] = table[right] = normalize(table[left] + table[right])

    def _batches(self, rows: Ints, weights: Floats, ends: list[int], size: int) -> Iterator[tuple[Tensor, ...]]:
        """Shuffled triples, with each one's share of the weight of its entities and of its predicate."""
        of_entity = np.bincount(rows[:, ends].ravel(), np.repeat(weights, len(ends)))
        of_predicate = np.bincount(rows[:, 1], weights)
        order = self._random.permutation(len(rows))
        for block in blocks(len(rows), size):
            batch, weight = rows[order[block]].astype(np.int64), weights[order[block], None]
            shares = weight / of_entity[batch[:, ends]], weight / of_predicate[batch[:, 1:2]]
            yield self._tensor(batch.T.copy()), *(self._tensor(share.astype(np.float32)) for share in shares)

    def _tensor(self, array: Ints | Floats) -> Tensor:
        return torch.as_tensor(array, device=self._device)
