"""Every setting of a run, with its default."""

import os
import re
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args, get_origin, get_type_hints

from autoalign.errors import AutoAlignError
from autoalign.evidence import KINDS

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Method = Literal["full", "autoalign", "nmn"]
Cardinality = Literal["one-to-one", "many-to-one"]
ValueEncoder = Literal["ngram", "sum", "lstm"]
Aggregation = Literal["attention", "weighted"]
Similarity = Literal["cosine", "euclidean", "manhattan", "csls"]
Assignment = Literal["greedy", "mutual", "stable", "hungarian", "sinkhorn"]


@dataclass(frozen=True)
class Settings:
    method: Method = "full"
    seed: int = 0
    device: str = "auto"

    format: str | None = None
    skip_bad_lines: bool = False
    type_predicates: tuple[str, ...] = ()

    threshold: float | None = None
    min_precision: float | None = None
    cardinality: Cardinality = "one-to-one"
    source_types: tuple[str, ...] = ()
    target_types: tuple[str, ...] = ()
    top_k: int | None = None

    type_alignment: bool = True
    base_url: str | None = None
    prompt: str | None = None
    cache_dir: str | None = None
    encoder: str = DEFAULT_ENCODER

    without: tuple[str, ...] = ()
    adaptive_weights: bool = False
    images: str | None = None
    image_predicates: tuple[str, ...] = ()
    image_model: str = "facebook/dinov2-small"

    value_encoder: ValueEncoder = "ngram"
    aggregation: Aggregation = "attention"
    transitivity: bool = False
    dimensions: int = 128
    epochs: int | None = None

    similarity: Similarity | None = None
    assignment: Assignment = "greedy"
    bootstrap: int = 0
    neighbourhood_matching: bool = True

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Settings).items():
            value = getattr(self, name)
            if isinstance(value, os.PathLike):
                object.__setattr__(self, name, os.fspath(value))
            if get_origin(kind) is tuple:
                object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value or ()))
            choices = get_args(Similarity if name == "similarity" and value else kind)
            if choices and isinstance(choices[0], str):
                _require(value in choices, name, "must be one of " + ", ".join(choices))
        for name, least in (("top_k", 1), ("dimensions", 2), ("epochs", 1), ("bootstrap", 0), ("seed", 0)):
            _require(getattr(self, name) is None or getattr(self, name) >= least, name, f"must be at least {least}")
        _require(self.seed < 2**32, "seed", "must be below 2^32")
        _require(bool(re.fullmatch(r"auto|cpu|cuda(:\d+)?", self.device)), "device", "must be auto, cpu or cuda[:N]")
        _require(set(self.without) <= set(KINDS), "without", "must be one of " + ", ".join(KINDS))
        _require(bool(self.images) or not self.image_predicates, "image_predicate", "needs --images")
        check_cut(self.threshold, self.min_precision)
        if self.method == "full":
            chosen = self.similarity or self.bootstrap or self.assignment != "greedy"
            _require(not chosen, "similarity, --assignment and --bootstrap", "need --method autoalign or nmn")
        else:
            _require(self.min_precision is None, "min_precision", "needs the probabilities of --method full")
            _require(self.cardinality == "one-to-one", "cardinality", "is for --method full; use --assignment")

    def public(self) -> dict[str, Any]:
        """What may be saved and shown. A server's address can hold a secret."""
        return {name: value for name, value in asdict(self).items() if name != "base_url"}


def check_cut(threshold: float | None, min_precision: float | None) -> None:
    _require(threshold is None or -1 <= threshold <= 1, "threshold", "must be between -1 and 1")
    _require(min_precision is None or 0 < min_precision <= 1, "min_precision", "must be above 0 and at most 1")
    _require(threshold is None or min_precision is None, "threshold", "and --min-precision exclude each other")


def _require(holds: bool, name: str, complaint: str) -> None:
    if not holds:
        raise AutoAlignError(f"--{name.replace('_', '-')} {complaint}")
