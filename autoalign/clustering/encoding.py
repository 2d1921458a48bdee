"""An input is in many runs, but its names need encoding only once."""

from collections.abc import Callable, Sequence

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.core.dense import Encoder


class RememberingEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self.encode, self.sketch = _Remembering(encoder.encode), _Remembering(encoder.sketch)


class _Remembering:
    def __init__(self, encode: Callable[[Sequence[str]], Floats]) -> None:
        self._encode = encode
        self._vectors: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._encode(new), strict=True))
        return np.array([self._vectors[text] for text in texts])
