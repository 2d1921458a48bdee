"""Times the command on tables of several shapes and on the large graphs, each beside its peer."""

import argparse
import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from autoalign.clustering.groups import groups
from autoalign.evaluation.benchmark import measure, measure_peer

GRAPHS = ("srprs-en-fr", "srprs-en-fr-open", "dbp15k-fr-en", "dbp-fb", "dw15k-v1", "dbp15k-zh-en")
SHARE_OF_ANSWERS_CHANGED = 0.1

Tables = dict[str, pl.DataFrame]


class People:
    """A table with duplicates, from which tables of other shapes are cut."""

    def __init__(self, folder: Path) -> None:
        self.rows = pl.read_csv(folder / "people.csv", infer_schema=False)
        self.gold = pl.read_csv(folder / "gold.tsv", separator="\t", infer_schema=False)
        self.clusters = groups(self.gold.iter_rows(), self.rows["id"])
        np.random.default_rng(0).shuffle(self.clusters)
        self.twins = [cluster[:2] for cluster in self.clusters if len(cluster) > 1]

    def wide(self, rows: int, columns: int) -> Tables:
        """Both sides have the same people, with answers from 1 to 5."""
        random, sides = np.random.default_rng(0), {}
        answers = random.integers(1, 6, (rows, columns))
        for side, ids in zip(("source", "target"), zip(*self.twins[:rows], strict=True), strict=True):
            sides[side] = self._rows_of(list(ids)).hstack(pl.DataFrame(answers, [f"q{at}" for at in range(columns)]))
            is_changed = random.random(answers.shape) < SHARE_OF_ANSWERS_CHANGED
            answers = np.where(is_changed, random.integers(1, 6, answers.shape), answers)
        return sides

    def dealt(self, rows: int, inputs: int) -> Tables:
        """Whole clusters, whose rows go to the inputs at random."""
        table = self._rows_of([id for cluster in self.clusters for id in cluster][:rows]).sort("id")
        return {f"input{at:02}": table.gather_every(inputs, at) for at in range(inputs)}

    def lopsided(self, few: int, many: int) -> Tables:
        """Each of the few has one partner among the many."""
        firsts, seconds = map(list, zip(*self.twins[:few], strict=True))
        others = dict.fromkeys([*firsts, *(cluster[0] for cluster in self.clusters)])
        return {"source": self._rows_of(seconds), "target": self._rows_of(list(others)[:many])}

    def write(self, make: Callable[[], Tables], folder: Path) -> Path:
        tables = make()
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            table.write_csv(folder / f"{name}.csv")
        ids = pl.concat(table["id"] for table in tables.values()).implode()
        sources = tables["source"]["id"].implode() if "source" in tables else ids
        links = pl.concat([self.gold, self.gold.select(source="target", target="source")])
        links.filter(pl.col("source").is_in(sources), pl.col("target").is_in(ids)).write_csv(
            folder / "gold.tsv", separator="\t"
        )
        return folder

    def _rows_of(self, ids: list[str]) -> pl.DataFrame:
        return pl.DataFrame({"id": ids}).join(self.rows, "id", maintain_order="left")


def tasks(given: argparse.Namespace, work: Path) -> Iterator[tuple[str, Callable[[], Path], str | None]]:
    """The name of each, what makes its folder, and its peer's command."""
    people = People(given.people)
    yield f"cluster {len(people.rows):,} rows", lambda: given.people, given.splink
    shapes = {
        "500 rows a side, 300 more columns": partial(people.wide, 500, 300),
        "4,000 rows in 2 inputs": partial(people.dealt, 4000, 2),
        "4,000 rows in 20 inputs": partial(people.dealt, 4000, 20),
        "200 rows against 100,000": partial(people.lopsided, 200, 100_000),
    }
    for at, (name, make) in enumerate(shapes.items()):
        yield name, partial(people.write, make, work / f"shape{at}"), None
    for name in GRAPHS if given.pairs else ():
        yield name, partial(given.pairs.joinpath, name), given.paris


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path, help="a folder with people.csv and gold.tsv, of 200,000 rows or so")
    parser.add_argument("--pairs", type=Path, help=f"a folder with the pairs {', '.join(GRAPHS)}")
    parser.add_argument("--splink", metavar="COMMAND", help="as for `autoalign benchmark --peer`")
    parser.add_argument("--paris", metavar="COMMAND", help="likewise")
    parser.add_argument("--only", metavar="PATTERN", default="", help="a regular expression that picks the work")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="where to leave the tables that are cut")
    given = parser.parse_args()

    print("| Work | F1 | Seconds | CPU seconds | Peak MiB | Peer F1 | Peer seconds |\n|---" + "|--:" * 6 + "|")
    # A child's peak memory starts at its parent's, so each run has a small parent of its own.
    with tempfile.TemporaryDirectory() as work, ProcessPoolExecutor(1, max_tasks_per_child=1) as parents:
        for name, make, peer in tasks(given, given.keep or Path(work)):
            if re.search(given.only, name):
                ours = parents.submit(measure, folder := make(), (), with_hits=False).result()
                run = ours.process
                row = f"{ours.accuracy.f1:.3f} | {run.seconds:.1f} | {run.cpu_seconds:.1f} | {run.peak_bytes >> 20:,}"
                beside = "{:.3f} | {:.1f}".format(*measure_peer(folder, peer)) if peer else "|"
                print(f"| {name} | {row} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
