"""A link or a decision follows the rows that it was made for, or is refused."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import autoalign
from autoalign import AutoAlignError
from graphs import EXAMPLES, ROOT, pairs_in, write

QUICK = {"encoder": "none", "without": "embedding"}
CUSTOMERS, MEMBERS, STORED = EXAMPLES / "customers.csv", EXAMPLES / "members.csv", ROOT / "tests" / "stored"


def customers():
    return pl.read_csv(CUSTOMERS, infer_schema=False)


def moved(table):
    """Reversed, under a new row."""
    return pl.concat([pl.DataFrame({"name": ["Zed Newcomer"]}), table.reverse()], how="diagonal")


def names(result, sure_only=False):
    links = result.to_frame().filter(pl.col("confidence") >= sure_only)
    return set(links.select("source_label", "target_label").iter_rows())


def decide(folder, *rows):
    write(
        f"{folder}/decisions.tsv", "".join("\t".join(row) + "\n" for row in [("source", "target", "decision"), *rows])
    )


@pytest.mark.parametrize("links", ["links.csv", "links.tsv", "links.nt"])
def test_links_follow_rows_that_have_no_ids(links):
    table = customers().drop("id")
    result = autoalign.align(table, MEMBERS, **QUICK)
    result.write(links)
    joined = autoalign.merge(moved(table), MEMBERS, links=links, join="inner")
    assert set(joined.select("source_name", "target_Full name").iter_rows()) == names(result) and len(joined) > 4
    assert names(autoalign.align(moved(table), MEMBERS, known=links, **QUICK), sure_only=True) == names(result)


def test_tables_of_links_and_clusters_give_the_numbers_of_such_rows():
    table = customers().drop("id")
    autoalign.save(autoalign.align(table, MEMBERS, **QUICK), "run")
    links = autoalign.load("run").to_frame()
    assert table["name"].gather(links["source_row"] - 1).equals(links["source_label"]) and "target_row" not in links
    members = autoalign.cluster(table, **QUICK).cluster_frame()
    assert table["name"].gather(members["row"] - 1).equals(members["label"])


def test_identical_rows_keep_ids_of_their_own():
    assert (
        len(autoalign.merge([{"name": "Ada"}] * 3, [{"name": "Bo"}], links=[])["source_id"].drop_nulls().unique()) == 3
    )


def test_links_between_row_numbers_need_the_option():
    table, known = customers().drop("id"), [("1", "004")]
    for run in (autoalign.align, autoalign.cluster):
        with pytest.raises(AutoAlignError, match="--number-rows"):
            run(table, MEMBERS, known=known, **QUICK)
    with pytest.raises(AutoAlignError, match="--number-rows"):
        autoalign.merge(table, MEMBERS, links=known)
    assert autoalign.merge(table, MEMBERS, links=known, number_rows=True)["target_Full name"][0] == "Ingrid Solheim"


@pytest.mark.parametrize("links", ["links.csv", "links.tsv"])
def test_inputs_in_the_wrong_order_are_refused(cli, links):
    autoalign.align(CUSTOMERS, MEMBERS, **QUICK).write(links)
    assert cli("merge", MEMBERS, CUSTOMERS, links, "-o", "joined.csv").refused("swap the two inputs")
    assert cli("align", MEMBERS, CUSTOMERS, "--known", links, "-o", "x.tsv", "--encoder", "none").refused("swap")


def test_links_whose_labels_are_of_other_rows_are_refused():
    result = autoalign.align(CUSTOMERS, MEMBERS, **QUICK)
    renumbered = customers().with_columns(pl.col("id").reverse())
    with pytest.raises(AutoAlignError, match="that row of the source is another"):
        autoalign.merge(renumbered, MEMBERS, links=result)


def test_saved_decisions_outlive_an_edit_and_the_absence_of_a_row():
    autoalign.save(autoalign.align(CUSTOMERS, MEMBERS, **QUICK), "run")
    decide("run", ("007", "003", "accept"), ("001", "004", "reject"))
    before = Path("run/decisions.tsv").read_bytes()
    edited = customers().filter(pl.col("id") != "001").with_columns(pl.col("name") + " Jr")
    for table in (edited, customers()):
        autoalign.save(autoalign.align(table, MEMBERS, **QUICK), "run")
        assert Path("run/decisions.tsv").read_bytes() == before


@pytest.mark.parametrize("run", [autoalign.align, autoalign.cluster])
def test_saved_decisions_do_not_pass_to_other_rows_with_the_same_ids(cli, run):
    autoalign.save(run(customers(), MEMBERS, **QUICK), "run")
    decide("run", ("007", "003", "accept") if run is autoalign.align else ("1#007", "members.csv#003", "accept"))
    before = Path("run/decisions.tsv").read_bytes()
    autoalign.save(run(customers().with_columns(pl.col("id").reverse()), MEMBERS, **QUICK), "run")
    cli("export", "run", "-o", "links.csv")
    sure = pl.read_csv("links.csv").filter(confidence=1)
    assert sure["source_label"].to_list() == customers().filter(id="007")["name"].to_list()
    assert [copy.read_bytes() for copy in Path("run").glob("decisions-*.tsv")] == [before]


def test_a_released_runs_decisions_on_row_numbers_follow_their_rows(cli):
    def sure_links():
        cli("export", "run", "-o", "links.csv")
        return set(pl.read_csv("links.csv").filter(confidence=1).select("source_label", "target").iter_rows())

    shutil.copytree(STORED / "run-1-tables", "run")
    before = sure_links()
    visitors = pl.read_csv(STORED / "visitors.csv", infer_schema=False).reverse()
    autoalign.save(autoalign.align(visitors, CUSTOMERS, **QUICK), "run")
    assert before and sure_links() == before
    assert all(source.startswith("row-") for source, _ in pairs_in("run/decisions.tsv"))
