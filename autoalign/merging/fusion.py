"""Data fusion: one row for each cluster, in which survivorship rules choose among the members' values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from autoalign.clustering.groups import clusters_of
from autoalign.clustering.roster import Roster
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.tables.table import SEVERAL_VALUES, Table, column_names
from autoalign.merging.inputs import Input
from autoalign.merging.links import ClusterLinks
from autoalign.values.columns import Column, read_columns
from autoalign.values.dates import read_date

_ALL = "all"
# The value with the highest priority survives. In a tie, that of the earliest input and row does.
_PRIORITIES = {
    "common": pl.len().over("cluster", "text"),
    "longest": pl.col("text").str.len_chars(),
    "first": -pl.int_range(pl.len()),
    "newest": pl.col("date"),
}


@dataclass(frozen=True)
class Survivorship:
    rules: dict[str, str]  # by the name of a column, or under "" for all other columns
    date_column: str | None
    with_provenance: bool

    @classmethod
    def of(cls, keep: str | Sequence[str] | None, date_column: str | None, provenance: bool) -> Self:
        """Parses the options. Each of `keep` is RULE or COLUMN=RULE."""
        parts = (str(one).rpartition("=") for one in ([keep] if isinstance(keep, str) else keep or ()))
        rules = {column: rule for column, _, rule in parts}
        if unknown := sorted(set(rules.values()) - {_ALL, *_PRIORITIES}):
            raise AutoAlignError(f"--keep {unknown[0]}: the rule must be one of {', '.join([*_PRIORITIES, _ALL])}")
        if ("newest" in rules.values()) != bool(date_column):
            raise AutoAlignError("--keep newest and --date-column need each other")
        if provenance and not rules:
            raise AutoAlignError("--provenance has no effect without --keep")
        return cls(rules, date_column, provenance)

    def rule_for(self, column: str) -> str:
        by_name = {name.casefold(): rule for name, rule in self.rules.items()}
        return by_name.get(column.casefold(), by_name.get("", _ALL))


def fuse_clusters(
    inputs: Sequence[Input], links: ClusterLinks, survivorship: Survivorship, stated_ids: Mapping[str, int | str]
) -> pl.DataFrame:
    """A row for each cluster, with its stated id or else a number from 1. Columns of one name become one."""
    clusters = clusters_of(links.links, (entity for entity, _, _ in links.entities()))
    cluster_of = {entity: at for at, cluster in enumerate(clusters) for entity in cluster}
    tables = []  # each with the entity, the cluster and the date of its rows
    for at, (input, member) in enumerate(zip(inputs, links.roster.members, strict=True)):
        keyed = input.as_table(member.ids)
        entities = [links.roster.entity(at, id) for id in keyed.ids.to_list()]
        rows = pl.DataFrame(
            {"entity": entities, "cluster": [cluster_of[entity] for entity in entities]},
            {"entity": pl.String, "cluster": pl.Int64},
        )
        rows = rows.with_columns(date=_dates(keyed.table, survivorship.date_column)).with_row_index("row")
        tables.append((keyed.table.without([keyed.id_column]), rows))

    names = list(dict.fromkeys(name for table, _ in tables for name in table.columns))
    _check_columns(survivorship, names)
    columns = [
        pl.Series("cluster", _cluster_ids(clusters, links.roster, stated_ids), pl.String),
        pl.Series("entities", list(map(SEVERAL_VALUES.join, clusters)), pl.String),
        *(column for name in names for column in _fused(name, tables, len(clusters), survivorship)),
    ]
    return pl.DataFrame(dict(zip(column_names(column.name for column in columns), columns, strict=True)))


def _cluster_ids(clusters: list[list[str]], roster: Roster, stated: Mapping[str, int | str]) -> list[str | None]:
    if not stated:
        return [str(number) for number in range(1, len(clusters) + 1)]
    ids = {entity: str(id) for spelling, id in stated.items() for entity in roster.meant_by(spelling)}
    return [ids.get(cluster[0]) for cluster in clusters]


def _fused(
    name: str, tables: Sequence[tuple[Table, pl.DataFrame]], height: int, survivorship: Survivorship
) -> Iterator[pl.Series]:
    """The column of that name, and the one that says which entity each value came from."""
    rule = survivorship.rule_for(name)

    def values(table: Table) -> pl.DataFrame:
        """The column's values. "N/A" and the like are never chosen, but a list of all values shows them."""
        return table.texts(name).to_frame("text").with_row_index("row") if rule == _ALL else table.cells(name)

    parts = (
        values(table).join(rows, on="row", maintain_order="left") for table, rows in tables if name in table.columns
    )
    cells = pl.concat(parts).drop_nulls("text")
    if rule == _ALL:
        cells = cells.unique(["cluster", "text"], keep="first", maintain_order=True)
        chosen = cells.group_by("cluster").agg("text").with_columns(pl.col("text").list.join(SEVERAL_VALUES))
    else:
        cells = cells.unique(["entity", "text"], keep="first", maintain_order=True)
        cells = cells.sort(_PRIORITIES[rule], descending=True, nulls_last=True, maintain_order=True)
        chosen = cells.unique("cluster", keep="first")
    every = pl.int_range(height, eager=True).to_frame("cluster")
    fused = every.join(chosen, on="cluster", how="left", maintain_order="left")
    yield fused["text"].alias(name)
    if survivorship.with_provenance and rule != _ALL:
        yield fused["entity"].alias(f"{name}_from")


def _dates(table: Table, wanted: str | None) -> pl.Series:
    """Each row's latest date in the column, in ISO 8601, which sorts by time."""
    dates = pl.repeat(None, table.height, dtype=pl.String, eager=True)
    if not wanted or not (name := table.column_called([wanted])):
        return dates
    cells = table.cells(name)
    texts = cells["text"].unique(maintain_order=True).to_list()
    (read,) = read_columns([Column(name, texts, may_hold_lists=False)])
    iso = {}
    for text in texts:
        readings = read[text][0][1] if text in read else [text]
        found = {text if len(text) == 4 and text.isdigit() else read_date(reading) for reading in readings} - {None}
        if len(found) != 1:
            row = cells.filter(pl.col("text") == text)["row"][0]
            raise table.fault(f"{text!r} in the column {name!r} is no clear date; write it as YYYY-MM-DD", row)
        iso[text] = str(found.pop())
    latest = cells.group_by("row").agg(pl.col("text").replace(iso).max())
    return dates.scatter(latest["row"], latest["text"])


def _check_columns(survivorship: Survivorship, names: Sequence[str]) -> None:
    known = {name.casefold() for name in names}
    for option, columns in (("--keep", survivorship.rules), ("--date-column", [survivorship.date_column])):
        if unknown := [column for column in columns if column and column.casefold() not in known]:
            raise AutoAlignError(f"{option}: no input has the column {unknown[0]}; there are {some_of(names, 20)}")
