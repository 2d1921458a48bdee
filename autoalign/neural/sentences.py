"""Sentence encoders. PyTorch loads with the model, so a run that encodes nothing never waits for it."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.errors import AutoAlignError
from autoalign.neural.hub import load, quiet_transformers
from autoalign.settings import DEFAULT_ENCODER

DEFAULT_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_LAYERS_OF_A_SKETCH = 3  # of 12; these find most of the translated names that all do


class NoDefaultEncoder(AutoAlignError):
    """The default encoder is not in the cache, and cannot be downloaded."""


class HubEncoder:
    """Any sentence-transformers model, by name or folder.

    The default loads when first used, as many runs never need it. Any other loads now, so a wrong name fails early.
    """

    def __init__(self, name: str, device: str) -> None:
        self._device, self._is_default = device, name == DEFAULT_ENCODER
        if not self._is_default:
            from sentence_transformers import SentenceTransformer

            from autoalign.neural.device import pick_device

            quiet_transformers()
            place = str(pick_device(device))
            open_model = partial(SentenceTransformer, name, device=place, model_kwargs={"use_safetensors": True})
            self._model = load(name, open_model)

    def encode(self, texts: Sequence[str]) -> Floats:
        return np.asarray(self._model.encode(list(texts)))

    def sketch(self, texts: Sequence[str]) -> Floats:
        return self._model.encode(list(texts), _LAYERS_OF_A_SKETCH) if self._is_default else self.encode(texts)

    @cached_property
    def _model(self) -> Any:
        from autoalign.neural.bert import Bert
        from autoalign.neural.device import pick_device

        open_model = partial(Bert, DEFAULT_ENCODER, DEFAULT_REVISION, pick_device(self._device))
        try:
            return load(DEFAULT_ENCODER, open_model, revision=DEFAULT_REVISION)
        except AutoAlignError as error:
            raise NoDefaultEncoder(str(error)) from error
