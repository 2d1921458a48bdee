"""The Neighborhood Matching Network of Wu, Liu, Feng, Wang and Zhao (ACL 2020)."""

import numpy as np
import torch
from scipy.sparse import block_diag, csr_array, vstack
from torch import Tensor
from torch.nn.functional import normalize, pairwise_distance

from autoalign.core.arrays import Ints
from autoalign.core.dense import Encoder, nearest
from autoalign.core.sparse import ngrams, tfidf
from autoalign.describing.entities import Entities
from autoalign.neural.device import pick_device
from autoalign.neural.gcn import HighwayGCN
from autoalign.neural.neighbourhoods import NeighbourhoodMatching
from autoalign.neural.space import Space
from autoalign.progress import track
from autoalign.settings import Settings, Similarity

_MARGIN, _RIVALS, _FRESH_RIVALS_EVERY = 0.5, 5, 10
_RATE = 0.001
_MATCHING_EPOCHS, _BATCH = 2, 256


class NeighbourhoodMatchingNetwork(Space):
    threshold = 0.6
    similarity: Similarity = "euclidean"
    epochs = 30

    def __init__(self, source: Entities, target: Entities, encoder: Encoder | None, settings: Settings) -> None:
        self._sizes, self._device = [source.size, target.size], pick_device(settings.device)
        self._random = np.random.default_rng(settings.seed)
        adjacent = csr_array(block_diag([source.adjacent, target.adjacent]))
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            features = _name_vectors(source, target, encoder, settings.dimensions)
            self._gcn = HighwayGCN(features, adjacent).to(self._device)
            self._matching = NeighbourhoodMatching(adjacent, features.shape[1]).to(self._device)
        self._matches_neighbourhoods = settings.neighbourhood_matching
        self._states = self._gcn().detach()

    def train(self, epochs: int, known: tuple[Ints, Ints]) -> None:
        links = torch.as_tensor(np.stack([known[0], known[1] + self._sizes[0]], 1), device=self._device)
        if len(links):
            self._gcn.start_alike(links)
            self._train_gcn(epochs, links)
            if self._matches_neighbourhoods:
                self._train_matching(links)

    def vectors(self) -> tuple[Tensor, Tensor]:
        source, target = self._states.split(self._sizes)
        return source, target

    @torch.no_grad()
    def pair_vectors(self, sources: Ints, targets: Ints) -> tuple[Tensor, Tensor]:
        if not self._matches_neighbourhoods:
            return super().pair_vectors(sources, targets)
        ends = (torch.as_tensor(nodes, device=self._device) for nodes in (sources, targets + self._sizes[0]))
        return self._matching(self._states, *ends)

    def _train_gcn(self, epochs: int, links: Tensor) -> None:
        optimiser = torch.optim.Adam(self._gcn.parameters(), _RATE, fused=True)
        for epoch in track("Training the graph convolution", range(epochs)):
            if epoch % _FRESH_RIVALS_EVERY == 0:
                self._states = self._gcn().detach()
                rivals = self._rivals(links)
            pairs = torch.stack([links, *self._one_each(rivals)]).flatten(0, 1)
            states = self._gcn()
            _step(optimiser, _margin_loss(states.index_select(0, pairs[:, 0]), states.index_select(0, pairs[:, 1])))
        self._states = self._gcn().detach()

    def _train_matching(self, links: Tensor) -> None:
        matching, states, rivals = self._matching, self._states, self._rivals(links)
        optimiser = torch.optim.Adam(matching.parameters(), _RATE, fused=True)
        for _ in track("Training neighbourhood matching", range(_MATCHING_EPOCHS)):
            matching.sample(states)
            for batch in torch.as_tensor(self._random.permutation(len(links)), device=self._device).split(_BATCH):
                pairs = torch.stack([links[batch], *self._one_each(rivals[:, batch])]).flatten(0, 1)
                left, right = (matching.expected_neighbour(states, end) for end in links[batch].T)
                _step(optimiser, _margin_loss(*matching(states, *pairs.T)) + pairwise_distance(left, right).mean())
        matching.sample(states)

    def _rivals(self, links: Tensor) -> Tensor:
        """For each end of each link, the false links to the nearest others: (end, link, rival, 2)."""
        found = []
        for end, (others, offset) in enumerate(zip(self.vectors()[::-1], (self._sizes[0], 0), strict=True)):
            _, near = nearest(self._states[links[:, end]].cpu().numpy(), others.cpu().numpy(), _RIVALS + 1)
            near_ids = torch.as_tensor(near.reshape(len(links), -1) + offset, device=self._device)
            false = links[:, None].repeat(1, _RIVALS + 1, 1)
            near_ids = near_ids[:, torch.arange(_RIVALS + 1) % near_ids.shape[1]]
            false[:, :, 1 - end] = near_ids.where(near_ids != links[:, 1 - end, None], near_ids.roll(1, 1))
            found.append(false)
        return torch.stack(found)

    def _one_each(self, rivals: Tensor) -> Tensor:
        return rivals[:, np.arange(rivals.shape[1]), self._random.integers(rivals.shape[2], size=rivals.shape[1])]


def _margin_loss(left: Tensor, right: Tensor) -> Tensor:
    """The first third of the rows are links, and the other two their rivals."""
    distances = pairwise_distance(left, right).view(3, -1)
    return (distances[0] - distances[1:] + _MARGIN).relu().mean()


def _step(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


def _name_vectors(source: Entities, target: Entities, encoder: Encoder | None, dimensions: int) -> Tensor:
    """Spelling and meaning, side by side. A little noise tells nameless nodes apart."""
    sides = source.names, target.names
    best = [names.best_of(names.text) for names in sides]
    letters = vstack(tfidf(*(ngrams(names.best_of(names.folded)) for names in sides)))
    parts = [torch.as_tensor(letters @ torch.randn(letters.shape[1], dimensions).numpy())]
    if encoder and all(map(any, best)):
        meaning = torch.cat([_centred_meaning(texts, encoder) for texts in best])
        parts.append(meaning @ torch.linalg.eigh(meaning.T @ meaning).eigenvectors[:, -dimensions:])
    features = torch.cat([normalize(part.float()) for part in parts], 1)
    return normalize(features + 0.002 * torch.randn(features.shape))


def _centred_meaning(texts: list[str], encoder: Encoder) -> Tensor:
    named = [at for at, text in enumerate(texts) if text]
    encoded = normalize(torch.as_tensor(encoder.encode([texts[at] for at in named])).float())
    vectors = encoded.new_zeros(len(texts), encoded.shape[1])
    vectors[named] = normalize(encoded - encoded.mean(0))
    return vectors
