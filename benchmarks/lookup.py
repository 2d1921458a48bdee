"""Looks up a table's rows one by one, in CPU time. With reference links, it compares them with a batch run.

usage: lookup.py SOURCE.csv TARGET [GOLD] [--rows N]

The source needs a column called id. A link is a best candidate that is more likely than not.
"""

import argparse
import time

import polars as pl

import autoalign


def look_up(title: str, target: "str | autoalign.Alignment", rows: list[dict[str, str]]) -> list[autoalign.Link]:
    start = time.process_time()
    index = autoalign.Index(target)
    index.lookup(rows[0])
    opened = time.process_time()
    best = [link for row in rows for link in index.lookup(row, limit=1)]
    each = (time.process_time() - opened) / len(rows)
    print(f"{title}: {index}, opened in {opened - start:.1f} s, {1000 * each:.0f} ms a look-up")
    return [link for link in best if link.confidence > 0.5]


def main(source: str, target: str, gold: str | None, rows: int | None) -> None:
    sample = pl.read_csv(source, infer_schema=False).sample(fraction=1, shuffle=True, seed=0)[:rows].to_dicts()
    found = {"the target alone": look_up("The target alone", target, sample)}
    if not gold:
        return
    run = autoalign.align(source, target)
    found |= {"a run": look_up("A run", run, sample), "the batch": run.links}
    ids = {row["id"] for row in sample}
    reference = {pair for pair in pl.read_csv(gold, separator="\t", infer_schema=False)[:, :2].rows() if pair[0] in ids}
    for title, links in found.items():
        pairs = {(link.source, link.target) for link in links if link.source in ids}
        print(f"F1 from {title}: {2 * len(pairs & reference) / (len(pairs) + len(reference)):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("gold", nargs="?")
    parser.add_argument("--rows", type=int, help="look up a sample of so many")
    main(**vars(parser.parse_args()))
