"""The Neighborhood Matching Network of Wu, Liu, Feng, Wang and Zhao (ACL 2020)."""

import numpy as np
import torch
from scipy.sparse import block_diag, csr_array, vstack
from torch import Tensor
from torch.nn.functional import normalize, pairwise_distance

from autoalign.core.arrays import Ints
from autoalign.core.dense import Encoder, nearest
from autoalign.core.progress import track
from autoalign.core.sparse import ngrams, tfidf
from autoalign.entities.entities import Entities
from autoalign.neural.device import pick_device
from autoalign.neural.inference import Space
from autoalign.neural.nmn_layers import HighwayGCN, NeighbourhoodMatching
from autoalign.settings import Settings, Similarity

_MARGIN, _NEGATIVES, _FRESH_NEGATIVES_EVERY = 0.5, 6, 10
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
            if epoch % _FRESH_NEGATIVES_EVERY == 0:
                self._states = self._gcn().detach()
                negatives = self._negatives(links)
            sources, targets = self._with_negatives(links, negatives).T
            states = self._gcn()
            _step(optimiser, _margin_loss(states.index_select(0, sources), states.index_select(0, targets)))
        self._states = self._gcn().detach()

    def _train_matching(self, links: Tensor) -> None:
        matching, states, negatives = self._matching, self._states, self._negatives(links)
        optimiser = torch.optim.Adam(matching.parameters(), _RATE, fused=True)
        for _ in track("Training neighbourhood matching", range(_MATCHING_EPOCHS)):
            matching.sample(states)
            order = torch.as_tensor(self._random.permutation(len(links)), device=self._device)
            for batch in order.split(_BATCH):
                sources, targets = self._with_negatives(links[batch], negatives[:, batch]).T
                left, right = (matching.expected_neighbour(states, end) for end in links[batch].T)
                matching_loss = _margin_loss(*matching(states, sources, targets))
                sampling_loss = pairwise_distance(left, right).mean()
                _step(optimiser, matching_loss + sampling_loss)
        matching.sample(states)

    def _negatives(self, links: Tensor) -> Tensor:
        """For each end of each link, the false links to the nearest others: (end, link, negative, 2)."""
        source, target = self.vectors()
        return torch.stack(
            [self._false_links(links, 0, target, self._sizes[0]), self._false_links(links, 1, source, 0)]
        )

    def _false_links(self, links: Tensor, kept_end: int, others: Tensor, first_other: int) -> Tensor:
        kept, partners = links[:, kept_end], links[:, 1 - kept_end]
        _, found = nearest(self._states[kept].cpu().numpy(), others.cpu().numpy(), _NEGATIVES)
        near = torch.as_tensor(found.reshape(len(links), -1) + first_other, device=self._device)
        near = near[:, torch.arange(_NEGATIVES) % near.shape[1]]  # a tiny graph has too few, so they repeat
        is_partner = near == partners[:, None]
        false_links = links[:, None].repeat(1, _NEGATIVES, 1)
        false_links[:, :, 1 - kept_end] = torch.where(is_partner, near.roll(1, 1), near)
        return false_links

    def _with_negatives(self, links: Tensor, negatives: Tensor) -> Tensor:
        """The links, then a random false link of each one's source, then one of each one's target."""
        drawn = self._random.integers(_NEGATIVES, size=len(links))
        return torch.cat([links, *negatives[:, np.arange(len(links)), drawn]])


def _margin_loss(left: Tensor, right: Tensor) -> Tensor:
    """The first third of the rows are links, and the other two their negatives."""
    distances = pairwise_distance(left, right).view(3, -1)
    of_links, of_negatives = distances[0], distances[1:]
    return (of_links - of_negatives + _MARGIN).relu().mean()


def _step(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


def _name_vectors(source: Entities, target: Entities, encoder: Encoder | None, dimensions: int) -> Tensor:
    """Spelling and meaning, side by side. A little noise tells nameless nodes apart."""
    sides = source.names, target.names
    best = [names.best_of(names.text) for names in sides]
    trigrams = [ngrams(names.best_of(names.folded)) for names in sides]
    spelling = vstack(tfidf(*trigrams))
    projection = torch.randn(spelling.shape[1], dimensions).numpy()
    parts = [torch.as_tensor(spelling @ projection)]
    both_have_names = all(any(texts) for texts in best)
    if encoder and both_have_names:
        meaning = torch.cat([_centred_meaning(texts, encoder) for texts in best])
        main_axes = torch.linalg.eigh(meaning.T @ meaning).eigenvectors[:, -dimensions:]
        parts.append(meaning @ main_axes)
    features = torch.cat([normalize(part.float()) for part in parts], 1)
    return normalize(features + 0.002 * torch.randn(features.shape))


def _centred_meaning(texts: list[str], encoder: Encoder) -> Tensor:
    named = [at for at, text in enumerate(texts) if text]
    names = [texts[at] for at in named]
    encoded = normalize(torch.as_tensor(encoder.encode(names)).float())
    vectors = encoded.new_zeros(len(texts), encoded.shape[1])
    vectors[named] = normalize(encoded - encoded.mean(0))
    return vectors
