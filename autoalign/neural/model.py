"""The published model: predicate, attribute and structure modules, trained in turn."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from autoalign.core.arrays import Floats, Ints, blocks, mutual_best
from autoalign.core.dense import nearest, paired
from autoalign.core.progress import track
from autoalign.neural.characters import value_encoder
from autoalign.neural.device import pick_device
from autoalign.neural.inference import Space
from autoalign.neural.predicates import PredicateModule
from autoalign.neural.training_set import TrainingSet
from autoalign.neural.transe import descend, transe_gradients, turn_towards
from autoalign.settings import Similarity

_ATTRIBUTE_RATE, _STRUCTURE_RATE, _PREDICATE_RATE, _SIMILARITY_RATE = 0.1, 0.3, 0.3, 0.3
_ATTRIBUTE_BATCH, _STRUCTURE_BATCH = 8192, 2048
_LEAST_PREDICATE_COSINE = 0.6
_HEAD, _PREDICATE, _TAIL = range(3)

Side = TypeVar("Side")


class Model(Space):
    """A rate here is how far a vector moves in a whole epoch, along the weighted mean of its triples' gradients."""

    threshold = 0.55
    similarity: Similarity = "cosine"

    def __init__(self, training: TrainingSet) -> None:
        settings, proximity = training.settings, training.proximity
        self._swapped, self._triples = training.swapped, training.triples
        self._sizes = list(self._ordered(training.source.size, training.target.size))
        self._predicate_ids = training.source.predicate_ids, training.target.predicate_ids
        self._device, self._random = pick_device(settings.device), np.random.default_rng(settings.seed)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self._predicate_module = PredicateModule(proximity, settings.dimensions, settings.aggregation)
            self._encoder = value_encoder(settings.value_encoder, self._triples.values, settings.dimensions)
        self._predicate_module.to(self._device)
        self._encoder.to(self._device)
        self._value_weights = self._weigh_values()
        self._predicates = torch.zeros(self._triples.predicates, settings.dimensions, device=self._device)
        self._by_attributes = self._mean_of_values(settings.dimensions)
        self._by_structure = self._by_attributes.clone()

    def train(self, epochs: int, known: tuple[Ints, Ints]) -> None:
        for _ in track("Training embeddings", range(epochs)):
            self._predicate_module.train_epoch(self._predicates, self._random)
            self._attribute_epoch()
            self._pull_together(*self._ordered(*known))
            self._structure_epoch()
            turn_towards(self._by_structure, self._by_attributes, _SIMILARITY_RATE)

    def vectors(self) -> tuple[Tensor, Tensor]:
        return self._ordered(*self._by_structure.split(self._sizes))

    def predicate_pairs(self) -> tuple[Ints, Ints, Floats]:
        """Each graph's predicates whose vectors are each other's nearest, and their cosines."""
        source, target = (normalize(self._predicates[self._tensor(ids)], eps=1e-4) for ids in self._predicate_ids)
        left, right = source.cpu().numpy(), target.cpu().numpy()
        rows, columns = nearest(left, right, 3)
        cosines = paired(left, right, rows, columns)
        best = mutual_best(rows, columns, cosines)
        best = best[cosines[best] >= _LEAST_PREDICATE_COSINE]
        return rows[best], columns[best], cosines[best]

    def _ordered(self, one: Side, other: Side) -> tuple[Side, Side]:
        """Turns (source, target) into the order of training, and back."""
        return (other, one) if self._swapped else (one, other)

    def _weigh_values(self) -> Floats:
        """Rare and long values say more about an entity."""
        value = self._triples.attributes[:, _TAIL]
        lengths = np.array([len(text) for text in self._triples.values]).clip(max=30)
        rarity = np.log1p(self._triples.nodes / np.bincount(value)[value])
        return rarity * np.sqrt(lengths)[value]

    @torch.no_grad()
    def _mean_of_values(self, dimensions: int) -> Tensor:
        rows, weights = self._triples.attributes, self._tensor(self._value_weights.astype(np.float32))
        total = torch.zeros(self._triples.nodes, dimensions, device=self._device)
        for block in blocks(len(rows), _ATTRIBUTE_BATCH):
            weighted = self._encoder(rows[block, _TAIL]) * weights[block, None]
            total.index_add_(0, self._tensor(rows[block, _HEAD]), weighted)
        return normalize(total, out=total)

    def _attribute_epoch(self) -> None:
        entities, predicates = self._by_attributes, self._predicates
        batches = self._batches(self._triples.attributes, self._value_weights, [_HEAD], _ATTRIBUTE_BATCH)
        for (head, predicate, value), entity_share, predicate_share in batches:
            encoded = self._encoder(value.cpu().numpy())
            query = entities.index_select(0, head).add_(predicates.index_select(0, predicate))
            query_gradient, value_gradient = transe_gradients(query, encoded.detach(), value)
            predicates.index_add_(0, predicate, query_gradient * (predicate_share * -_PREDICATE_RATE))
            entities.index_add_(0, head, query_gradient.mul_(entity_share * -_ATTRIBUTE_RATE))
            (encoded * value_gradient).sum().backward()  # to pass the gradient itself would import SymPy
            descend(self._encoder, self._encoder.rate)
        normalize(entities, out=entities)

    def _structure_epoch(self) -> None:
        entities, predicates = self._by_structure, self._predicates
        batches = self._batches(self._triples.edges, self._predicate_weights(), [_HEAD, _TAIL], _STRUCTURE_BATCH)
        for (head, predicate, tail), entity_shares, predicate_share in batches:
            query = entities.index_select(0, head).add_(predicates.index_select(0, predicate))
            query_gradient, tail_gradient = transe_gradients(query, entities.index_select(0, tail), tail)
            predicates.index_add_(0, predicate, query_gradient * (predicate_share * -_PREDICATE_RATE))
            entities.index_add_(0, head, query_gradient.mul_(entity_shares[:, :1] * -_STRUCTURE_RATE))
            entities.index_add_(0, tail, tail_gradient.mul_(entity_shares[:, 1:] * -_STRUCTURE_RATE))

    def _predicate_weights(self) -> Floats:
        """count(p) / |triples| for each edge, with aligned predicates counted together."""
        source, target, _ = self.predicate_pairs()
        merged = np.arange(self._triples.predicates)
        merged[self._predicate_ids[1][target]] = self._predicate_ids[0][source]
        predicate = merged[self._triples.edges[:, _PREDICATE]]
        return np.bincount(predicate)[predicate] / max(len(predicate), 1)

    def _pull_together(self, first: Ints, second: Ints) -> None:
        left, right = self._tensor(first), self._tensor(second + self._sizes[0])
        for table in (self._by_attributes, self._by_structure):
            table[left] = table[right] = normalize(table[left] + table[right])

    def _batches(self, rows: Ints, weights: Floats, ends: list[int], size: int) -> Iterator[tuple[Tensor, ...]]:
        """Shuffled triples, with each one's share of the weight of its entities, at `ends`, and of its predicate."""
        entity_totals = np.bincount(rows[:, ends].ravel(), np.repeat(weights, len(ends)))
        predicate_totals = np.bincount(rows[:, _PREDICATE], weights)
        order = self._random.permutation(len(rows))
        for block in blocks(len(rows), size):
            batch, weight = rows[order[block]].astype(np.int64), weights[order[block], None]
            entity_shares = (weight / entity_totals[batch[:, ends]]).astype(np.float32)
            predicate_share = (weight / predicate_totals[batch[:, [_PREDICATE]]]).astype(np.float32)
            yield self._tensor(batch.T.copy()), self._tensor(entity_shares), self._tensor(predicate_share)

    def _tensor(self, array: Ints | Floats) -> Tensor:
        return torch.as_tensor(array, device=self._device)
