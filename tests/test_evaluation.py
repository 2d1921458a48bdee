from dataclasses import replace

import numpy as np
import polars as pl

import autoalign
from graphs import EXAMPLES, PREFIXES, A, B, write


def test_links_get_precision_recall_and_f1(cli):
    gold = write("gold.tsv", "a:1\tb:1\na:2\tb:2\na:3\tb:3\na:4\tb:4\n")
    links = write("links.csv", "source,target\na:1,b:1\na:1,b:1\na:9,b:9\n")
    assert cli("evaluate", links, gold).out == "precision 0.500 recall 0.250 f1 0.333\n"
    scope = write("scope.txt", "a:1\r\na:2\r\n")
    assert cli("evaluate", links, gold, "--scope", scope).out == "precision 1.000 recall 0.250 f1 0.400\n"


def test_a_tie_is_not_a_hit(cli):
    gold = write("gold.tsv", "a:1\tb:1\na:2\tb:2\n")
    ranked = write("ranked.tsv", "source\ttarget\tscore\na:1\tb:1\t.9\na:1\tb:2\t.9\na:2\tb:2\t.5\na:2\tb:1\t-1\n")
    assert cli("evaluate", ranked, gold).out == "Hits@1 0.500 Hits@10 1.000 MR 1.500 MRR 0.750\n"
    seen = write("seen.tsv", "a:1\tb:1\n")
    assert cli("evaluate", ranked, gold, "--exclude", seen).out.startswith("Hits@1 1.000")


def test_an_unlisted_target_is_no_hit_and_is_reported(cli):
    run = cli("evaluate", write("ranked.tsv", "source\ttarget\tscore\na:1\tb:2\t1\n"), write("gold.tsv", "a:1\tb:1\n"))
    assert "Hits@10 0.000 MR 2.000 MRR 0.000" in run.out
    assert "lower bound" in run.out


def test_links_are_scored_by_degree(cli):
    source = write("a.ttl", PREFIXES + "a:hub a:p a:x, a:y .")
    gold = write("gold.tsv", "".join(f"{A}{name}\t{B}{name}\n" for name in ("hub", "x", "y")))
    lines = cli("evaluate", write("links.tsv", f"{A}x\t{B}x\n"), gold, "--by-degree", source).out.splitlines()
    assert [(line.split()[1], line.split()[-1]) for line in lines[1:]] == [("1", "0.667"), ("2", "0.000")]


def test_under_an_empty_reference_every_link_is_wrong(cli):
    gold = write("gold.tsv", "")
    assert cli("evaluate", write("links.tsv", "a:1\tb:1\n"), gold).out.startswith(
        "precision 0.000 recall 1.000 f1 0.000"
    )
    assert cli("evaluate", write("none.nt", ""), gold).out.startswith("precision 1.000 recall 1.000 f1 1.000")


def test_the_errors_within_the_scope_are_listed(cli):
    gold, scope = write("gold.csv", "id1,id2\n01,1\n02,2\n"), write("scope.txt", "01\n02\n")
    links = write("links.csv", "source,target,confidence,source_label\n01,1,1,Ada\n02,3,0.75,Bo\n09,9,1,Cy\n")
    assert "1 wrong and 1 missed" in cli("evaluate", links, gold, "--scope", scope, "--errors", "errors.csv").out
    assert links.with_name("errors.csv").read_text().splitlines() == [
        "source,target,error,confidence,source_label,target_label",
        "02,3,wrong,0.75,Bo,",
        "02,2,missed,,Bo,",
    ]
    assert cli("evaluate", links, gold, "--errors", gold).refused("is an input")


def test_a_run_knows_the_labels_and_confidences_of_its_errors(cli):
    result = autoalign.align(EXAMPLES / "customers.csv", EXAMPLES / "members.csv", encoder="none")
    apart = result.candidates.confidence * np.linspace(0.9, 1, len(result.candidates.pairs))  # so that none tie
    result = replace(result, candidates=replace(result.candidates, confidence=apart))
    surest, *others, weakest = result.links
    gold = pl.DataFrame([(link.source, link.target) for link in (*others, weakest)], ["a", "b"], orient="row")
    cut = result.above(others[-1].confidence)
    scored = autoalign.evaluate(cut, gold)
    assert scored.precision == scored.recall == scored.f1 == len(others) / (len(others) + 1)
    links = result.to_frame()
    assert scored.errors()["error"].to_list() == ["wrong", "missed"] and surest.source == scored.errors()["source"][0]
    assert scored.errors().drop("error").equals(links[[0, -1]])

    autoalign.save(cut, "run")
    gold.write_parquet("gold.parquet")
    cli("evaluate", "run", "gold.parquet", "--errors", "errors.parquet")
    assert pl.read_parquet("errors.parquet").equals(scored.errors())


def test_python_scores_clusters_by_their_pairs():
    scored = autoalign.evaluate([("b", "a"), ("b", "c"), ("x", "y")], [("a", "c")], clusters=True, scope={"a"})
    assert (scored.precision, scored.recall) == (0.5, 1)
