"""Every setting of a run, with its default."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from autoalign.errors import AutoAlignError

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Method = Literal["full", "autoalign", "nmn"]
Cardinality = Literal["auto", "one-to-one", "many-to-one", "one-to-many", "many-to-many"]
ValueEncoder = Literal["ngram", "sum", "lstm"]
Aggregation = Literal["attention", "weighted"]
Similarity = Literal["cosine", "euclidean", "manhattan", "csls"]
Join = Literal["outer", "left", "inner"]
Assignment = Literal["greedy", "mutual", "stable", "hungarian", "sinkhorn"]

QUESTIONS = 40  # that a person gets at a time
_LEAST = {"top_k": 1, "dimensions": 2, "epochs": 1, "bootstrap": 0, "seed": 0, "max_tokens": 1, "judge_batch": 1}
_LEAST["judge"] = 10  # with fewer questions, the controls could not tell any judge from a coin
_PLAIN_TYPES: dict[type, tuple[type, str]] = {
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "a name or a path"),
}


@dataclass(frozen=True)
class Settings:
    method: Method = "full"
    seed: int = 0
    device: str = "auto"

    format: str | None = None
    skip_bad_lines: bool = False
    encoding: str | None = None
    sheet: tuple[str, ...] = ()
    no_header: tuple[str, ...] = ()
    type_predicates: tuple[str, ...] = ()
    id_column: tuple[str, ...] = ()
    number_rows: bool = False
    compare_ids: bool = False

    name: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    must_agree: tuple[str, ...] = ()
    synonyms: str | None = None

    threshold: float | None = None
    min_precision: float | None = None
    cardinality: Cardinality = "auto"
    source_types: tuple[str, ...] = ()
    target_types: tuple[str, ...] = ()
    top_k: int | None = None

    type_alignment: bool = True
    base_url: str | None = None
    prompt: str | None = None
    cache_dir: str | None = None
    max_tokens: int | None = None
    dry_run: bool = False
    encoder: str = DEFAULT_ENCODER

    judge: int | None = None
    judge_prompt: str | None = None
    judge_batch: int = 10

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

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        for name in options:
            if name not in names:
                advice = "".join(f"; did you mean {near}?" for near in get_close_matches(name, names, 1))
                raise AutoAlignError(f"there is no option {name}{advice}")
        return cls(**options)

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Settings).items():
            object.__setattr__(self, name, _checked(name, getattr(self, name), kind))
        for name, least in _LEAST.items():
            _require(getattr(self, name) is None or getattr(self, name) >= least, name, f"must be at least {least}")
        _require(self.seed < 2**32, "seed", "must be below 2^32")
        _require(bool(re.fullmatch(r"auto|cpu|cuda(:\d+)?", self.device)), "device", "must be auto, cpu or cuda[:N]")
        _require(self.encoding is None or _is_encoding(self.encoding), "encoding", "names no known encoding")
        check_cut(self.threshold, self.min_precision)

    def changed(self) -> list[str]:
        """The names of the settings that differ from their defaults."""
        return [field.name for field in fields(self) if getattr(self, field.name) != field.default]

    def public(self) -> dict[str, Any]:
        """What may be saved and shown. A server's address can hold a secret."""
        return {name: value for name, value in asdict(self).items() if name != "base_url"}


def check_cut(threshold: float | None, min_precision: float | None) -> None:
    for name, value in (("threshold", threshold), ("min_precision", min_precision)):
        _checked(name, value, float | None)
    _require(threshold is None or -1 <= threshold <= 1, "threshold", "must be between -1 and 1")
    _require(min_precision is None or 0 < min_precision <= 1, "min_precision", "must be above 0 and at most 1")
    _require(threshold is None or min_precision is None, "threshold", "and --min-precision exclude each other")


def _checked(name: str, value: Any, kind: Any) -> Any:
    """The value as the plain type that `kind` names, so that it can be saved as JSON."""
    if type(None) in get_args(kind):
        return None if value is None else _checked(name, value, get_args(kind)[0])
    if get_origin(kind) is tuple:
        items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        return () if value is None else tuple(_checked(name, item, str) for item in items)
    if get_origin(kind) is Literal:
        _require(
            isinstance(value, str) and value in get_args(kind), name, "must be one of " + ", ".join(get_args(kind))
        )
        return value
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    if kind is bool:
        _require(value in (True, False), name, f"must be True or False, not {value!r}")
    else:
        accepted, described = _PLAIN_TYPES[kind]
        _require(isinstance(value, accepted) and value != "", name, f"must be {described}, not {value!r}")
    return kind(value)


def _is_encoding(name: str) -> bool:
    try:
        "a".encode(name)
    except LookupError:
        return False
    return True


def _require(holds: bool, name: str, complaint: str) -> None:
    if not holds:
        raise AutoAlignError(f"--{name.replace('_', '-')} {complaint}")
