"""The commands of docs/walkthrough.md do what the page says."""

import re
import shutil

import polars as pl

from graphs import EXAMPLES, MOVIE, ROOT, write


def test_a_list_is_linked_reviewed_enriched_and_continued(cli):
    shutil.copytree(EXAMPLES, "examples")
    page = (ROOT / "docs" / "walkthrough.md").read_text("utf-8")
    for command in re.findall(r"^autoalign (.*)", page, re.MULTILINE):
        if command.startswith("review"):
            write("january/decisions.tsv", f"source\ttarget\tdecision\n6\t{MOVIE}m18\taccept\n")
        else:
            assert cli(*command.split()).status == 0, command

    enriched = pl.read_csv("enriched.csv")
    shown = enriched.select("source_title", "target_origin", "target_title", "confidence").rows()
    assert {("Seven Samurai", "Japan", "七人の侍", 1.0), ("Casablanca", None, None, None)} <= set(shown)
    changes = set(pl.read_csv("changes.csv").select("change", "source_label").rows())
    assert changes >= {("link added", "Stalker"), ("link added", "Persona"), ("link removed", "Rashomon")}

    names = {}
    exec(re.search(r"```python(.*)```", page, re.DOTALL)[1], names)
    assert names["enriched"]["target_id"].equals(enriched["target_id"])
