"""How much an input holds, told without reading it all."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from autoalign.io.inputs import table_format
from autoalign.io.streams import Member, open_bytes

_SAMPLE = 1 << 23


def estimated_contents(files: Sequence[Path], format: str | None) -> tuple[float, float]:
    """The number of statements and the length of their text, going by the start of the largest file."""
    largest = max(files, key=lambda file: file.stat().st_size)
    stored = sum(file.stat().st_size for file in files)
    kind = table_format(largest, format)
    if kind == "parquet":
        return _cells_of_parquet(largest), stored
    with (
        largest.open("rb") as packed,
        open_bytes(Member(largest.parent, PurePosixPath(largest.name), lambda: packed)) as text,
    ):
        sample = text.read(_SAMPLE)
        scale = stored / max(packed.tell(), 1)
    ends = b"\n,;\t|" if kind == "csv" else b"\n"
    return scale * sum(map(sample.count, ends)), scale * len(sample)


def _cells_of_parquet(file: Path) -> int:
    import polars as pl

    try:
        return int(
            pl.scan_parquet(file, glob=False).select(pl.len()).collect().item() * len(pl.read_parquet_schema(file))
        )
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return 0  # the reader will name the fault
