"""Where PyTorch runs."""

import torch

from autoalign.core.parallel import CORES
from autoalign.errors import AutoAlignError


def pick_device(name: str) -> torch.device:
    """The device that `--device` names."""
    if torch.get_num_threads() > CORES:  # PyTorch counts the machine's cores, whatever a container's quota
        torch.set_num_threads(CORES)
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise AutoAlignError(f"--device {name}: PyTorch finds no such CUDA device on this machine")
    return device
