"""Sentence encoders."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from autoalign.arrays import Floats
from autoalign.settings import DEFAULT_ENCODER
from autoalign.vectors.bert import Bert
from autoalign.vectors.dense import pick_device
from autoalign.vectors.hub import loading, quiet_transformers

_OTHERWISE = ", or do without by `--encoder none`"


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """One vector for each text."""


class HubEncoder:
    """Any sentence-transformers model, by name or folder.

    The default loads when first used, as many runs never need it. Any other loads now, so a wrong name fails early.
    """

    def __init__(self, name: str, device: str) -> None:
        self._device = pick_device(device)
        if name != DEFAULT_ENCODER:
            from sentence_transformers import SentenceTransformer

            quiet_transformers()
            with loading(name, _OTHERWISE):
                self._model = SentenceTransformer(
                    name, device=str(self._device), model_kwargs={"use_safetensors": True}
                )

    def encode(self, texts: Sequence[str]) -> Floats:
        return np.asarray(self._model.encode(list(texts)))

    @cached_property
    def _model(self) -> Any:
        with loading(DEFAULT_ENCODER, _OTHERWISE):
            return Bert(DEFAULT_ENCODER, self._device)
