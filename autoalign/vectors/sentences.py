"""Sentence encoders, loaded only when first used."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from autoalign.arrays import Floats
from autoalign.settings import DEFAULT_ENCODER
from autoalign.vectors.bert import Bert
from autoalign.vectors.dense import pick_device
from autoalign.vectors.hub import loading, quiet_transformers


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """One vector for each text."""


class HubEncoder:
    """Any sentence-transformers model, by name or folder."""

    def __init__(self, name: str, device: str) -> None:
        self.name, self.device = name, device

    def encode(self, texts: Sequence[str]) -> Floats:
        return np.asarray(self._model.encode(list(texts)))

    @cached_property
    def _model(self) -> Any:
        device = pick_device(self.device)
        with loading(self.name):
            if self.name == DEFAULT_ENCODER:
                return Bert(self.name, device)
            from sentence_transformers import SentenceTransformer

            quiet_transformers()
            return SentenceTransformer(self.name, device=str(device), model_kwargs={"use_safetensors": True})
