"""Joins two inputs side by side, with a row for each link."""

from typing import get_args

import polars as pl

from autoalign.errors import AutoAlignError
from autoalign.io.tables.ids import KeyedTable
from autoalign.merging.inputs import Input
from autoalign.merging.links import PairLinks
from autoalign.settings import Join


def join_pair(source: Input, target: Input, *, links: PairLinks, join: Join | None) -> pl.DataFrame:
    """The joined table. By default it has every row of a table, and of a graph only the linked entities."""
    if join not in (None, *get_args(Join)):
        raise AutoAlignError(f"--join must be one of {', '.join(get_args(Join))}")
    keeps_sources = join in ("left", "outer") if join else source.is_table
    keeps_targets = join == "outer" if join else target.is_table
    pairs = pl.DataFrame(links.links, {"source": pl.String, "target": pl.String}, orient="row")
    pairs = pairs.with_columns(confidence=pl.Series(links.confidences, dtype=pl.Float64))

    left = _prefixed(source.as_table(None if keeps_sources else set(pairs["source"])), "source")
    right = _prefixed(target.as_table(None if keeps_targets else set(pairs["target"])), "target")
    rows = left.join(pairs, on="source", how="left" if keeps_sources else "inner", maintain_order="left_right")
    rows = rows.join(right, on="target", how="left", maintain_order="left")
    if keeps_targets:
        rows = pl.concat([rows, right.join(pairs, on="target", how="anti", maintain_order="left")], how="diagonal")
    return rows.select(pl.exclude("source", "target", "confidence"), "confidence")


def _prefixed(keyed: KeyedTable, side: str) -> pl.DataFrame:
    """The table's columns as SIDE_NAME, and its ids once more as SIDE."""
    columns = [keyed.ids] * (not keyed.id_column) + list(map(keyed.table.texts, keyed.table.columns))
    frame = pl.DataFrame([keyed.ids.alias(side), *(column.alias(f"{side}_{column.name}") for column in columns)])
    return frame.unique(side, keep="first", maintain_order=True)
