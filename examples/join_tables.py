"""From two CSV files to a joined table, in Polars."""

from pathlib import Path

import polars as pl

import autoalign

here = Path(__file__).parent
# Read as text, so that ids keep their leading zeros.
customers = pl.read_csv(here / "customers.csv", infer_schema=False)
members = pl.read_csv(here / "members.csv", infer_schema=False, separator=";", skip_lines=2)

links = autoalign.align(customers, members).to_frame()

joined = customers.join(links, left_on="id", right_on="source", how="left")
joined = joined.join(members, left_on="target", right_on="ID", how="left")
print(joined.select("id", "name", "Full name", "Fee", "confidence").sort("id"))
