"""Getting pretrained models."""

from collections.abc import Iterator
from contextlib import contextmanager

from autoalign.errors import AutoAlignError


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


def model_file(model: str, name: str) -> str:
    """A file of a model, from the local cache if it is there, so that no request is made."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name)
    return cached if isinstance(cached, str) else hf_hub_download(model, name)


def quiet_transformers() -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
