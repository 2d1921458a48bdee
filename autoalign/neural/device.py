"""Where PyTorch runs."""

import torch

from autoalign.errors import AutoAlignError


def pick_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise AutoAlignError(f"--device {name}: PyTorch finds no such CUDA device on this machine")
    return device
