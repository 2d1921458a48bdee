"""Each step of the model, on data that cannot be linked well without it."""

import random

import numpy as np
import pytest
from scipy.special import expit, logit

import autoalign
from autoalign.evidence.kinds import NAMES
from graphs import f1, word
from records import align_rows, duplicates, f1_of, linked_keys, links, mistyped, part, people, same


def test_one_column_of_addresses_is_linked_to_their_parts():
    rng = random.Random(0)
    streets, towns = [f"{word(rng)} Road" for _ in range(25)], [word(rng) for _ in range(6)]
    places = rng.sample([(str(number), street) for number in range(1, 200) for street in streets], 200)
    parts = {
        n: {"number": number, "street": street, "town": rng.choice(towns), "zip": str(rng.randrange(10**4, 10**5))}
        for n, (number, street) in enumerate(places)
    }
    wholes = {n: {"address": "{number} {street}, {zip} {town}".format(**row)} for n, row in parts.items()}
    result = align_rows(part(wholes, range(150)), part(parts, range(50, 200)))
    assert f1(linked_keys(result), same(range(50, 150))) > 0.97
    assert {one.name for one in result.match_weights} >= {f"field address ~ {name}" for name in ("number", "zip")}


def test_matches_are_linked_by_a_date_and_two_scores():
    rng = random.Random(0)
    days = [(rng.randint(2015, 2020), rng.randint(1, 12), rng.randint(1, 28)) for _ in range(200)]
    games = [(*day, rng.randint(0, 5), rng.randint(0, 5)) for day in days]
    source = {n: {"date": f"{y}-{m:02}-{d:02}", "home": h, "away": a} for n, (y, m, d, h, a) in enumerate(games)}
    target = {n: {"c1": h, "c2": a, "c3": f"{d:02}.{m:02}.{y}"} for n, (y, m, d, h, a) in enumerate(games)}
    assert f1_of(part(source, range(160)), part(target, range(40, 200))) > 0.95


def test_a_faint_likeness_links_two_records_if_no_other_comes_near():
    rng = random.Random(0)

    def text(count):
        return " ".join(word(rng) + word(rng).lower() for _ in range(count))

    shared = [text(3) for _ in range(120)]
    source, target = (
        {n: {column: f"{text(4)} {shared[n]} {text(4)}"} for n in keys}
        for column, keys in (("remarks", range(40)), ("abstract", range(10, 120)))
    )
    assert f1_of(source, target) > 0.95


def test_the_lead_is_small_where_the_next_candidates_are_as_alike():
    rows = people(60)
    crowded = rows | {100 + n: rows[0] | {"street": rows[n]["street"]} for n in range(1, 13)}

    def lead(target):
        result = align_rows(part(rows, range(30)), target)
        (row,) = (row for row, link in zip(result.linked_rows, result.links, strict=True) if link.target == "t0")
        return result.candidates.evidence["lead"][row]

    assert lead(crowded) < 0.8 * lead(rows)


def test_fields_are_paired_by_their_values_whatever_they_are_called():
    rows, misleading = people(150), {"name": "name", "born": "town", "street": "born", "town": "street"}
    target = {n: {misleading[column]: text for column, text in row.items()} for n, row in rows.items()}
    result = align_rows(part(rows, range(120)), mistyped(part(target, range(30, 150)), 0.1))
    paired = {name for name in result.candidates.evidence if name.startswith("field ")}
    assert paired == {"field born ~ town", "field street ~ born", "field town ~ street"}


def test_agreeing_on_a_rare_value_counts_for_more_than_on_a_common_one():
    rows = {n: row | {"town": "Leeds"} if n % 2 else row for n, row in people(120).items()}
    rows[0]["town"] = "Quenby"
    result = align_rows(rows, rows)
    weights = result.candidates.evidence["field town"][result.linked_rows]
    weight_of = {link.source: weight for link, weight in zip(result.links, weights, strict=True)}
    assert weight_of["s0"] > weight_of["s2"] > weight_of["s1"] >= 0


def test_a_name_that_many_hold_counts_for_less():
    rows = {n: row | {"name": "Ann Lee"} if n < 20 else row for n, row in people(80).items()}
    result = align_rows(rows, rows)
    assert "namesakes -" in autoalign.explain(result, "s0").partition("Runner-up")[0]
    assert "namesakes" not in autoalign.explain(result, "s50").partition("Runner-up")[0]


def align_by(weights, listener=lambda posteriors: None):
    """Link two tables on nothing but this matrix of match weights."""

    class Given(autoalign.Evidence):
        name, weight, neutral = "given", 64.0, 0.5

        def __init__(self, *sides):
            self.keys = [np.array([int(node[1:]) for node in side.graph.nodes]) for side in sides]

        def score(self, pairs):
            return weights[self.keys[0][pairs.source], self.keys[1][pairs.target]] / self.weight + self.neutral

        def propose(self, sources, targets):
            return autoalign.Pairs(np.repeat(sources, len(targets)), np.tile(targets, len(sources)))

        def update(self, posteriors):
            listener(posteriors)
            return False

    source, target = ({n: {"note": "alike"} for n in range(size)} for size in weights.shape)
    return align_rows(source, target, evidence=[Given], without=NAMES)


def plain_weights(size, linked, weight=15.0):
    """The first entities are plainly linked, and no other pair has a chance."""
    weights = np.full((size, size), -30.0)
    weights[range(linked), range(linked)] = weight
    return weights


def test_the_same_evidence_links_a_pair_where_the_inputs_overlap_but_not_where_they_hardly_do():
    for linked in (90, 3):
        weights = plain_weights(100, linked)
        weights[99, 99] = 2.0
        assert ((99, 99) in linked_keys(align_by(weights))) == (linked == 90)


def test_evidence_that_flatters_false_pairs_is_calibrated_against_the_runners_up():
    rng = np.random.default_rng(0)
    weights = rng.normal(-5, 3, (300, 300))
    weights[range(150), range(150)] = rng.normal(13, 2, 150)
    assert f1(linked_keys(align_by(weights)), same(range(150))) > 0.9


def test_a_tie_is_settled_once_one_of_the_candidates_is_taken():
    weights = plain_weights(30, 30, 10.0)
    weights[[0, 1, 2], [1, 2, 3]] = 11.0
    assert linked_keys(align_by(weights)) == same(range(30))


def test_an_unsettled_tie_is_no_link():
    weights = plain_weights(30, 30)
    weights[0, 1] = weights[1, 0] = 15.0
    assert linked_keys(align_by(weights)) == same(range(2, 30))


def test_a_round_learns_from_the_last_ones_links_at_half_their_log_odds():
    heard = []
    result = align_by(plain_weights(30, 30, 4.0), heard.append)
    confidence = result.links[0].confidence
    assert 0.9 < confidence < 0.9999
    assert heard[-1].probability == pytest.approx([expit(logit(confidence) / 2)] * 30, abs=0.005)


@pytest.mark.parametrize("copies", [3, 20])
@pytest.mark.parametrize("end", [0, 1], ids=["in the source", "in the target"])
def test_a_few_duplicate_rows_are_linked_as_many_are(copies, end):
    rows = people(150)
    doubled = rows | {1000 + n: rows[n] for n in range(copies)}
    found = {link[::-1] for link in links(rows, doubled)} if end else links(doubled, rows)
    assert found == {(key, key % 1000) for key in doubled}


def with_duplicates(rows, keys, seed):
    return mistyped(rows | {1000 + key: rows[key] for key in keys}, 0.1, seed)


@pytest.mark.parametrize("cardinality", ["auto", "many-to-many"])
def test_both_inputs_may_have_duplicates(cardinality):
    rows = people(300)
    source, target = with_duplicates(rows, range(150), 1), with_duplicates(rows, range(75, 225), 2)
    gold = {(one, other) for one in source for other in target if one % 1000 == other % 1000}
    assert f1(links(source, target, cardinality=cardinality), gold) > 0.95


def orders_of(customers, each):
    rng = random.Random(0)
    return {
        key + 1000 * order: {"name": customers[key]["name"], "total": f"{rng.uniform(1, 900):.2f}"}
        for key in customers
        for order in range(each)
    }


@pytest.mark.parametrize("listed", [100, 900], ids=["a shorter list", "a longer list"])
def test_orders_find_their_customers(listed):
    rng = random.Random(1)
    customers = {key: {"name": f"{word(rng)} {word(rng)}"} for key in range(listed)}
    orders = orders_of(part(customers, range(80)), 10)
    assert f1(links(orders, customers), {(key, key % 1000) for key in orders}) > 0.97


def test_a_column_of_names_that_each_occur_often_is_clustered():
    rows = people(60)
    names = {key + 1000 * copy: {"name": rows[key]["name"]} for key in rows for copy in range(15)}
    assert duplicates(names) == [list(range(key, 15_000, 1000)) for key in rows]


def test_rows_of_a_few_categories_are_no_duplicates():
    rng = random.Random(0)
    choices = {column: [word(rng) for _ in range(4)] for column in ("colour", "size", "depot")}
    rows = {key: {column: rng.choice(values) for column, values in choices.items()} for key in range(1500)}
    assert duplicates(rows) == []


@pytest.mark.parametrize("names", [4, 60])
def test_two_ledgers_are_linked_row_by_row_though_their_names_repeat(names):
    rng, rows = random.Random(0), people(600)
    ledger = {
        key: {"name": rows[key % names]["name"], "day": rows[key]["born"], "total": f"{rng.uniform(1, 900):.2f}"}
        for key in rows
    }
    assert f1_of(part(ledger, range(500)), part(ledger, range(100, 600))) > 0.99


def test_people_of_few_names_are_not_linked_by_them():
    names = [row["name"] for row in people(60).values()]
    one, other = ({key: row | {"name": names[key % 60]} for key, row in people(600, seed).items()} for seed in (1, 2))
    assert len(duplicates(one)) <= 2
    assert len(links(one, other)) <= 2


def test_namesakes_in_both_inputs_are_no_duplicates():
    rows = {key: {"name": row["name"]} for key, row in people(300).items()}
    rows |= {1000 + key: rows[key] for key in range(100)}
    assert links(rows, rows) == same(range(100, 300))
