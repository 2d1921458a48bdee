"""Plain data as JSON and NumPy arrays, to hand to another process of the same run."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np
from scipy.sparse import csr_array


def pack(value: Any, stream: IO[bytes]) -> None:
    """Tuples and dataclasses may hold anything that is named here, and lists only what JSON does."""
    arrays: list[np.ndarray] = []

    def plain(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            arrays.append(part)
            return {"array": len(arrays) - 1}
        if isinstance(part, csr_array):
            return {"sparse": plain((part.data, part.indices, part.indptr)), "shape": list(map(int, part.shape))}
        if isinstance(part, tuple):
            return {"tuple": list(map(plain, part))}
        if isinstance(part, Path):
            return {"path": str(part)}
        if is_dataclass(part):
            return {"record": name_of(type(part)), "fields": [plain(getattr(part, f.name)) for f in fields(part)]}
        return part

    text = np.frombuffer(json.dumps(plain(value)).encode(), np.uint8)
    np.savez(stream, *arrays, text=text)


def unpack(stream: IO[bytes]) -> Any:
    def restored(part: dict[str, Any]) -> Any:
        if "array" in part:
            return arrays[f"arr_{part['array']}"]
        if "sparse" in part:
            return csr_array(part["sparse"], shape=tuple(part["shape"]))
        if "tuple" in part:
            return tuple(part["tuple"])
        if "path" in part:
            return Path(part["path"])
        return named(part["record"])(*part["fields"])

    with np.load(stream, allow_pickle=False) as arrays:
        return json.loads(str(arrays["text"].data, "ascii"), object_hook=restored)


def name_of(definition: Any) -> str:
    return f"{definition.__module__.removeprefix('autoalign.')}:{definition.__name__}"


def named(name: str) -> Any:
    return resolve_name(f"autoalign.{name}")
