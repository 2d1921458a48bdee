"""What earlier releases stored opens whole.

run-1 is of the example graphs. run-1-tables aligns visitors.csv, whose rows have no ids, with the example customers.
run-2 clusters those two and the example members. The files named after a run are what its release wrote from it.
"""

import shutil
from pathlib import Path

import autoalign
from autoalign.result.decision_file import DecisionFile
from graphs import FILM, ROOT, pairs_in

STORED = ROOT / "tests" / "stored"


def test_a_run_saved_in_format_1_still_opens(cli):
    cli("export", STORED / "run-1", "-o", "links.tsv", "--report", "report.html")
    assert Path("links.tsv").read_bytes() == (STORED / "run-1.tsv").read_bytes()
    assert "Partner: Солярис" in cli("explain", STORED / "run-1", f"{FILM}Solaris").out


def test_a_run_saved_in_format_2_still_opens(cli):
    shutil.copytree(STORED / "run-2", "run", ignore=shutil.ignore_patterns("decisions.tsv"))
    cli("export", "run", "-o", "links.tsv", "--clusters", "clusters.csv", "--report", "report.html")
    assert Path("links.tsv").read_bytes() == (STORED / "run-2.tsv").read_bytes()
    assert Path("clusters.csv").read_bytes() == (STORED / "run-2-clusters.csv").read_bytes()
    assert "You rejected Siobhán Gallagher" in cli("explain", "run", "customers.csv#008").out


def test_a_released_file_of_decisions_is_read_whole(cli):
    run = STORED / "run-2"
    assert DecisionFile(autoalign.load(run), run).read() == {
        ("customers.csv#099", "members.csv#001"): "reject",
        ("customers.csv#002", "members.csv#005"): "accept",
        ("customers.csv#008", "members.csv#006"): "",
        ("5", "customers.csv#004"): "reject",
        ("2", "customers.csv#007"): "accept",
    }
    cli("export", run, "-o", "links.tsv")
    assert Path("links.tsv").read_bytes() == (STORED / "run-2-reviewed.tsv").read_bytes()


def test_in_a_released_run_an_accepted_partner_replaces_the_old_link(cli):
    cli("export", STORED / "run-1-tables", "-o", "links.tsv")
    assert pairs_in("links.tsv") == {("1", "001"), ("4", "003"), ("5", "005")}
