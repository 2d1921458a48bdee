"""From two CSV files to a joined table, in Polars."""

from pathlib import Path

import polars as pl

import autoalign

here = Path(__file__).parent
# Read as text, so that ids keep their leading zeros.
customers = pl.read_csv(here / "customers.csv", infer_schema=False)
members = pl.read_csv(here / "members.csv", infer_schema=False, separator=";", skip_lines=2)

result = autoalign.align(customers, members)

joined = autoalign.merge(customers, members, links=result, join="left")
print(joined.select("source_id", "source_name", "target_Full name", "target_Fee", "confidence"))
