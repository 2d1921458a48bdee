"""The examples of the README, the walkthrough and the page on Python do what those say."""

import re
import shutil

import polars as pl

import autoalign
from graphs import EXAMPLES, FILM, MOVIE, ROOT, pairs_in, write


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


def test_the_first_commands_link_graphs_and_tables_and_find_clusters(cli):
    shutil.copytree(EXAMPLES, "examples")
    page = (ROOT / "README.md").read_text("utf-8")
    for command in re.findall(r"^autoalign ((?:align|cluster) [^#\n]*)", page, re.MULTILINE):
        assert cli(*command.split()).status == 0, command
    exec(re.search(r"```python(.*?)```", page, re.DOTALL)[1], {})

    assert pairs_in("links.nt") >= pairs_in(EXAMPLES / "gold.tsv") >= pairs_in("links.sssom.tsv") != set()
    clusters = pl.read_csv("clusters.csv").group_by("cluster").agg("entity")["entity"].to_list()
    links = [[f"customers.csv#{source}", f"members.csv#{target}"] for source, target in pairs_in("links.csv")]
    assert len(links) == 6
    assert sorted(cluster for cluster in clusters if len(cluster) > 1) == sorted(links)


def test_the_example_of_evidence_of_ones_own_adds_its_weight():
    shutil.copytree(EXAMPLES, "examples")
    page, names = (ROOT / "docs" / "python.md").read_text("utf-8"), {}
    exec(re.search(r"## Evidence of your own.*?```python(.*?)```", page, re.DOTALL)[1], names)
    assert "same-initial +1.0" in autoalign.explain(names["result"], f"{FILM}Rashomon")
