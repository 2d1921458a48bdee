"""A person's answers, through `questions`, `ask` and `known`."""

import random
import re

import numpy as np
import polars as pl
import pytest
from scipy.special import logit

import autoalign
from graphs import A, B, align, f1, pairs_of, word, write

QUICK = {"encoder": "none", "without": "embedding"}


class Hint(autoalign.Evidence):
    """Stands for evidence whose default weight is wrong here: it counts for links on the rows that are marked."""

    name, weight, refitted = "hint", 3.0, True

    def __init__(self, source, target):
        self._is_marked = np.array(["m" in node for node in source.graph.nodes])

    def score(self, pairs):
        return self._is_marked[pairs.source].astype(float)


def tables():
    """Rows with one name are the same. Of those with a word changed, only the marked ones are."""
    rng = random.Random(0)
    source, target, gold = [], [], set()
    for n in range(300):
        words, id = [word(rng) for _ in range(3)], f"{'m' if n % 3 == 1 else 's'}{n}"
        source.append((id, " ".join(words)))
        target.append((f"t{n}", " ".join([*words[:2], word(rng)] if n % 3 else words)))
        if n % 3 < 2:
            gold.add((id, f"t{n}"))
    return *(pl.DataFrame(rows, ["id", "name"], orient="row") for rows in (source, target)), gold


SOURCE, TARGET, GOLD = tables()


def run(**options):
    return autoalign.align(SOURCE, TARGET, evidence=[Hint], **QUICK | options)


def filled_in(questions, gold=GOLD):
    asked = questions.select("source", "target").rows()
    return questions.with_columns(decision=pl.Series(["yes" if pair in gold else "no" for pair in asked]))


def rejecting(pairs):
    return pl.DataFrame([(*pair, "no") for pair in pairs], ["source", "target", "decision"], orient="row")


@pytest.fixture(scope="module")
def unanswered():
    return run()


@pytest.fixture(scope="module")
def answered(unanswered):
    return run(known=filled_in(unanswered.questions(40)))


def test_answers_mend_pairs_that_were_never_asked(unanswered, answered):
    asked = set(unanswered.questions(40).select("source", "target").rows())
    before, after = (pairs_of(result) - asked for result in (unanswered, answered))
    assert len(after ^ (GOLD - asked)) < len(before ^ (GOLD - asked)) / 3
    assert pairs_of(answered) & asked == GOLD & asked
    assert f"{len(after - before)} became links and {len(before - after)} ceased to be" in answered.notes[-1]


def test_the_terms_still_add_up_to_the_confidence(answered):
    found = answered.candidates[np.abs(answered.candidates.confidence - 0.5) < 0.48]
    assert len(found.pairs)
    assert sum(terms.astype(float) for terms in found.evidence.values()) == pytest.approx(
        logit(found.confidence), abs=0.05
    )


def test_rejections_alone_change_no_other_link(unanswered):
    wrong = sorted(pairs_of(unanswered) - GOLD)[:5]
    result = run(known=rejecting(wrong))
    assert pairs_of(unanswered) - pairs_of(result) == set(wrong)
    assert set(result.candidates.evidence["prior"]) == set(unanswered.candidates.evidence["prior"])


def test_a_list_of_known_links_is_no_sample_to_refit_on():
    known = pl.DataFrame([(*pair, "yes") for pair in sorted(GOLD)[:60]], rejecting([]).columns, orient="row")
    result = run(known=pl.concat([known, rejecting([("s2", "t2")])]))
    assert not any(note.startswith("Answers") for note in result.notes)
    assert set(result.candidates.evidence["hint"]) == {0, 3}


def test_answers_that_refit_the_model_are_seeds_too():
    rng = random.Random(0)
    edges = {(rng.randrange(60), rng.randrange(4), rng.randrange(60)) for _ in range(300)}
    source = " ".join(f"a:n{start} a:p{kind} a:n{end} ." for start, kind, end in sorted(edges))
    target = " ".join(f"b:q{900 - start} b:r{kind} b:q{900 - end} ." for start, kind, end in sorted(edges))
    gold = [(f"{A}n{node}", f"{B}q{900 - node}") for node in range(60)]
    wrong = [(f"{A}n{node}", f"{B}q900") for node in (30, 31, 32)]
    known = filled_in(rejecting(gold[:15] + wrong), gold)
    assert f1(pairs_of(align(source, target, known=known, without="embedding")), set(gold)) > 0.9


def test_questions_differ_and_are_never_asked_again(unanswered, answered):
    first, second = unanswered.questions(40), answered.questions(40)
    assert first.columns == ["source", "target", "source_label", "target_label", "decision"]
    assert min(first["source"].n_unique(), first["target"].n_unique()) >= 32
    assert first.head(10).equals(unanswered.questions(10))
    assert len(second)
    assert first.join(second, on=["source", "target"]).is_empty()


def test_a_file_of_questions_is_filled_in_and_given_back(unanswered, cli):
    autoalign.save(unanswered, "run")
    SOURCE.write_csv("a.csv")
    TARGET.write_csv("b.csv")
    assert "Wrote 12 question" in cli("ask", "run", "-n", 12, "-o", "q.csv").out
    questions = pl.read_csv("q.csv")
    assert questions.equals(unanswered.questions(12))
    pl.concat([filled_in(questions[:10]), questions[10:]]).write_csv("q.csv")
    assert cli("ask", "run", "-o", "q.csv").refused("q.csv", "may hold answers")

    again = "align", "a.csv", "b.csv", "--encoder", "none", "--previous", "run", "--known", "q.csv", "--save", "run"
    accepted, rejected = re.search(r"Known: (\d+) links accepted, (\d+) rejected", cli(*again).out).groups()
    assert int(accepted) + int(rejected) == 10


def test_what_a_review_has_settled_is_not_asked(cli):
    twins = 'b:y rdfs:label "Ann Lee" . b:z rdfs:label "Ann Lee" .'
    autoalign.save(align('a:x rdfs:label "Ann Lee" .', twins, cardinality="one-to-one"), "run")
    assert "Wrote 1 question" in cli("ask", "run", "-o", "first.tsv").out
    write("run/decisions.tsv", f"source\ttarget\tdecision\n{A}x\t{B}y\taccept\n")
    assert "nothing to ask" in cli("ask", "run", "-o", "second.tsv").out


def test_clusters_learn_from_answers_too():
    table = pl.concat([SOURCE, TARGET])
    before = autoalign.cluster(table, evidence=[Hint], **QUICK)
    known = filled_in(before.questions(40), GOLD | {pair[::-1] for pair in GOLD})
    after = autoalign.cluster(table, evidence=[Hint], known=known, **QUICK)
    asked = set(known.select("source", "target").rows())
    assert "Answers: 40 refitted" in after.notes[-1]
    assert len((pairs_of(after) ^ GOLD) - asked) < len((pairs_of(before) ^ GOLD) - asked)
