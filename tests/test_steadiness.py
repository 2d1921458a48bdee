"""What holds of any run: its terms add up, and the size and the layout of a table change little."""

import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

import autoalign
from graphs import EXAMPLES, f1
from records import align_rows, f1_of, frame, linked_keys, links, mistyped, part, people, same

ROWS = people(600)
SOURCE, TARGET = mistyped(part(ROWS, range(400)), 0.3, 1), mistyped(part(ROWS, range(200, 600)), 0.3, 2)
GOLD = same(range(200, 400))


@pytest.fixture(scope="module")
def result():
    return align_rows(SOURCE, TARGET)


@pytest.mark.parametrize("run", ["result", "example"])
def test_the_terms_add_up_to_the_confidence(run, request):
    found = request.getfixturevalue(run).candidates
    total = sum(term.astype(float) for term in found.evidence.values())
    np.testing.assert_allclose(expit(total), found.confidence, atol=0.005)


def test_the_terms_add_up_for_a_longer_list_of_candidates():
    found = align_rows(part(SOURCE, range(180, 260)), part(TARGET, range(200, 280)), top_k=30).candidates
    total = sum(term.astype(float) for term in found.evidence.values())
    np.testing.assert_allclose(expit(total), found.confidence, atol=0.005)


def test_the_terms_that_explain_shows_add_up_to_the_confidence(result):
    for link in result.links[-5:]:
        terms = re.search("log-odds: (.*)", autoalign.explain(result, link.source))[1]
        total = sum(float(term.split()[-1]) for term in terms.split(", "))
        assert expit(total) == pytest.approx(link.confidence, abs=0.015)  # the sum is rounded to a tenth


@pytest.mark.parametrize("size", [1, 10])
def test_a_short_list_is_linked_about_as_well_as_a_long_one(size):
    rows = people(1100, seed=1)
    authority = part(rows, range(100, 1100))
    names = {n: {"name": row["name"]} for n, row in mistyped(rows, 0.2).items() if row["name"] and n < 400}
    keys = list(names)[:: len(names) // (8 * size)][: 8 * size]
    gold = same(key for key in keys if key in authority)
    of_long = {link for link in links(names, authority) if link[0] in keys}
    of_short = set().union(*(links(part(names, keys[at::8]), authority) for at in range(8)))
    assert f1(of_short, gold) > max(f1(of_long, gold) - 0.07, 0.92)


def test_the_leftmost_column_of_a_short_list_is_its_name():
    short = {n: {"who": ROWS[n]["name"], "where": ROWS[n]["street"]} for n in range(3)}
    result = align_rows(short, part(ROWS, range(200)))
    assert {result.source.name_of(f"s{n}") for n in short} == {row["who"] for row in short.values()}
    assert linked_keys(result) == same(short)


LAYOUTS = {
    "renamed": lambda n, row: {f"c{at}": text for at, text in enumerate(row.values())},
    "reordered": lambda n, row: dict(reversed(row.items())),
    "renamed and reordered": lambda n, row: {f"c{at}": text for at, text in enumerate(reversed(row.values()))},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_names_and_the_order_of_the_columns_change_little(layout, result):
    target = {n: LAYOUTS[layout](n, row) for n, row in TARGET.items()}
    assert f1_of(SOURCE, target) == pytest.approx(f1(linked_keys(result), GOLD), abs=0.01)


def test_a_running_number_changes_little(result):
    frames = (frame(rows, prefix).with_row_index("line", 1) for rows, prefix in ((SOURCE, "s"), (TARGET, "t")))
    numbered = autoalign.align(*frames, id_column="id", encoder="none")
    assert f1(linked_keys(numbered), GOLD) == pytest.approx(f1(linked_keys(result), GOLD), abs=0.01)


def test_mistyped_records_are_linked(result):
    assert f1(linked_keys(result), GOLD) > 0.93


def test_asking_for_more_precision_never_gives_less(result):
    cuts = [result.with_precision(asked) for asked in (0.5, 0.9, 0.97, 0.99, 0.995, 0.999)]
    cuts = [cut for cut in cuts if cut.links]
    assert len(cuts) >= 4
    assert linked_keys(cuts[-1]) < linked_keys(cuts[0])
    for loose, strict in pairwise(cuts):
        assert linked_keys(strict) <= linked_keys(loose)
        assert strict.estimated_precision >= max(loose.estimated_precision, strict.asked_precision - 1e-9)
        assert len(linked_keys(strict) & GOLD) / len(strict.links) >= len(linked_keys(loose) & GOLD) / len(loose.links)


def test_each_pair_of_fields_has_the_match_weights_that_its_pairs_get(result):
    assert {one.name for one in result.match_weights} == {"field born", "field street", "field town"}
    for one in result.match_weights:
        assert one.weights[0] < 0 < one.weights[-1]
        assert result.candidates.evidence[one.name].min() == pytest.approx(one.weights[0], abs=0.02)


def test_a_closer_value_never_counts_for_less(result):
    for one in result.match_weights:
        assert list(one.weights) == sorted(one.weights), one.name


def test_two_tables_in_one_language_do_not_load_the_encoder(monkeypatch):
    monkeypatch.setattr("autoalign.neural.sentences.HubEncoder.encode", lambda *_: pytest.fail("encoded"))
    monkeypatch.setattr("autoalign.neural.sentences.HubEncoder.sketch", lambda *_: pytest.fail("encoded"))
    assert autoalign.align(EXAMPLES / "customers.csv", EXAMPLES / "members.csv").links
