"""Loads pretrained models from the Hugging Face hub, or from its cache."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from autoalign.errors import AutoAlignError

Loaded = TypeVar("Loaded")


def load(model: str, open_model: Callable[[], Loaded], revision: str | None = None) -> Loaded:
    """Calls `open_model`. If that fails on a cached file that was cut short, it fetches the file and tries again."""
    from huggingface_hub import hf_hub_download

    with _loading(model):
        try:
            return open_model()
        except Exception:
            if not (damaged := _damaged_files(model, revision)):
                raise
        for name in damaged:
            hf_hub_download(model, name, revision=revision, force_download=True)
        return open_model()


def pinned_file(model: str, name: str, commit: str) -> str:
    """The path of a model's file. The cache is tried first, as a download makes a request even if it has the file."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name, revision=commit)
    return cached if isinstance(cached, str) else hf_hub_download(model, name, revision=commit)


@contextmanager
def _loading(model: str) -> Iterator[None]:
    """Turns the many ways in which a download or a load fails into one message."""
    try:
        yield
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
        raise AutoAlignError(
            f"cannot load the model {model} ({cause}). To run offline, get it with `hf download {model} "
            "--local-dir DIR` on a connected machine and give DIR as the model's name"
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
