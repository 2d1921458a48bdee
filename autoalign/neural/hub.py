"""Getting pretrained models."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from autoalign.errors import AutoAlignError

Loaded = TypeVar("Loaded")


def load(model: str, open_model: Callable[[], Loaded], otherwise: str = "", revision: str | None = None) -> Loaded:
    """The hub's client trusts whatever is in its cache, so a file that was cut short has to be fetched by force."""
    from huggingface_hub import hf_hub_download

    with loading(model, otherwise):
        try:
            return open_model()
        except Exception:
            if not (damaged := _damaged_files(model, revision)):
                raise
        for name in damaged:
            hf_hub_download(model, name, revision=revision, force_download=True)
        return open_model()


@contextmanager
def loading(model: str, otherwise: str = "") -> Iterator[None]:
    """Turns the many ways in which a download or a load fails into one message."""
    try:
        yield
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
        raise AutoAlignError(
            f"cannot load the model {model} ({cause}). To run offline, get it with `hf download {model} "
            f"--local-dir DIR` on a connected machine and give DIR as the model's name{otherwise}"
        ) from error


def quiet_transformers() -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()


def _damaged_files(model: str, revision: str | None) -> list[str]:
    from huggingface_hub import constants

    cached = Path(constants.HF_HUB_CACHE, "models--" + model.replace("/", "--"))
    main = cached / "refs" / "main"
    if not revision and not main.is_file():
        return []
    snapshot = cached / "snapshots" / (revision or main.read_text())
    return [file.relative_to(snapshot).as_posix() for file in snapshot.rglob("*") if not _is_whole(file)]


def _is_whole(file: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        elif file.suffix == ".safetensors":
            safe_open(file, "numpy")  # reads only the header, and checks the file's length against it
    except (ValueError, SafetensorError, FileNotFoundError):
        return False
    return True
