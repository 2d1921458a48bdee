"""Work that is left out, or done in another process, changes no result."""

import os
import subprocess
import sys

import pytest

import autoalign
from autoalign import AutoAlignError
from autoalign.background import in_background
from graphs import EXAMPLES, FILMS, MOVIES, write

TABLES = EXAMPLES / "customers.csv", EXAMPLES / "members.csv"
LINE = '<http://b.example/x> <http://b.example/name> "Oslo" .\n'


@pytest.fixture
def all_is_large(monkeypatch):
    for module, least in (("reading.graphs", "_BYTES"), ("neural.embedding", "_TRIPLES")):
        monkeypatch.setattr(f"autoalign.{module}.CORES", 2)
        monkeypatch.setattr(f"autoalign.{module}.{least}_WORTH_A_PROCESS", 0)


def test_a_call_in_the_background_runs_in_another_process():
    write("pickle.py", "raise SystemExit")  # nothing in the working folder is imported
    with in_background(os.getpid) as wait:
        assert wait() == wait() != os.getpid()


def test_other_processes_give_the_same_links(example, all_is_large, monkeypatch):
    monkeypatch.setitem(sys.modules, "autoalign.neural.methods", None)  # this process cannot train
    links = autoalign.align(FILMS, MOVIES).links
    assert [(link.source, link.target) for link in links] == [(link.source, link.target) for link in example.links]
    assert [link.confidence for link in links] == pytest.approx([link.confidence for link in example.links], abs=1e-3)


def test_faults_of_a_file_that_another_process_reads_are_told(all_is_large, caplog):
    source, target = write("a.nt", LINE.replace("b.example", "a.example")), write("b.nt", LINE + "nonsense\n")
    with pytest.raises(AutoAlignError, match=r"b\.nt, line 2"):
        autoalign.align(source, target, encoder="none")
    autoalign.align(source, target, encoder="none", skip_bad_lines=True)
    assert caplog.text.count("b.nt:2") == 1


def test_flat_records_do_not_load_pytorch():
    script = "import sys, autoalign.cli; sys.modules['autoalign.neural.model'] = None; autoalign.cli.main()"
    subprocess.run([sys.executable, "-c", script, "align", *TABLES, "-o", "x.csv", "--encoder", "none"], check=True)


def test_flat_records_get_the_embedding_when_its_settings_are_given():
    assert "embedding" in autoalign.align(*TABLES, encoder="none", epochs=1).candidates.evidence


def test_a_longer_list_of_candidates_changes_no_link_of_flat_records():
    plain, listed = (autoalign.align(*TABLES, encoder="none", top_k=top_k) for top_k in (None, 7))
    assert listed.links == plain.links
    assert len(listed.candidates.pairs) >= 7 * len(plain.links)
