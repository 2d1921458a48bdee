"""Pictures as vectors, by a pretrained vision model."""

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import normalize

from autoalign.core.arrays import Floats, blocks
from autoalign.core.progress import track
from autoalign.errors import AutoAlignError
from autoalign.neural.device import pick_device
from autoalign.neural.hub import load, quiet_transformers

_SIDE, _BATCH = 224, 16
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")  # no format for which Pillow starts another program


class VisionModel:
    def __init__(self, name: str, device: str) -> None:
        if find_spec("PIL") is None:
            raise AutoAlignError("--images needs the extra: pip install 'autoalign[images]'")
        from transformers import AutoModel

        quiet_transformers()
        self._device = pick_device(device)
        self._network: Any = load(
            name, lambda: AutoModel.from_pretrained(name, use_safetensors=True).to(self._device).eval()
        )

    @torch.no_grad()
    def encode(self, files: Sequence[Path]) -> dict[Path, Floats]:
        """A unit vector for each file that holds a whole picture."""
        vectors: dict[Path, Floats] = {}
        for block in track("Looking at pictures", list(blocks(len(files), _BATCH))):
            pictures = {file: _pixels(file) for file in files[block]}
            readable = {file: pixels for file, pixels in pictures.items() if pixels is not None}
            if readable:
                vectors.update(zip(readable, self._vectors(np.stack(list(readable.values()))), strict=True))
        return vectors

    def _vectors(self, pictures: Floats) -> Floats:
        channels_first = torch.as_tensor(pictures).permute(0, 3, 1, 2).float()
        pooled = self._network(pixel_values=channels_first.to(self._device)).pooler_output
        return normalize(pooled.flatten(1)).cpu().numpy()


def _pixels(file: Path) -> Floats | None:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            image.draft("RGB", (2 * _SIDE, 2 * _SIDE))
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I"):  # 16 bits a pixel would be clipped to white
                upright = upright.convert("I").point(lambda value: value / 256)
            flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
            square = ImageOps.fit(flat.convert("RGB"), (_SIDE, _SIDE))
            return (np.asarray(square) / 255 - _MEAN) / _DEVIATION
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
