"""Fields, wording, duplicates and confidences, each on invented data with one trait of real data."""

import random
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import autoalign
from autoalign import Pairs
from autoalign.core.vocabulary import SKOS
from autoalign.entities.names import split_compounds
from autoalign.linking.assignment import assign
from autoalign.review.summary import summarise
from graphs import PREFIXES, A, B, align, f1, pairs_of, word, world, write

WKT = "^^<http://www.opengis.net/ont/geosparql#wktLiteral>"


def same(*numbers):
    return {(f"{A}e{n}", f"{B}e{n}") for n in numbers}


def graphs_of(rows):
    """Each row is what the source and the target say of one entity, or None."""
    return [
        "\n".join(f"{side}:e{n} {row[end]} ." for n, row in enumerate(rows) if row[end])
        for end, side in enumerate("ab")
    ]


def named(name, facts=""):
    return f'rdfs:label "{name}"' + (f" ; {facts}" if facts else "")


def names(count, seed=0):
    rng = random.Random(seed)
    return [f"{word(rng)} {word(rng)}" for _ in range(count)]


@pytest.mark.parametrize(
    "spelling",
    ['b:at "Point({lon} {lat})"' + WKT, 'b:point "{lat} {lon}"', 'b:geo [ b:latitude "{lat}" ; b:lng "{lon}" ]'],
)
def test_a_near_place_is_the_same_and_a_distant_namesake_is_not(spelling):
    rng, rows = random.Random(0), []
    for n, name in enumerate(names(100)):
        lat, lon = rng.uniform(-60, 60), rng.uniform(-170, 170)
        there = (lat + 0.005, lon - 0.005) if n < 95 else (-lat, -lon)
        place = spelling.format(lat=round(there[0], 4), lon=round(there[1], 4))
        rows.append((named(name, f"a:lat {lat:.4f} ; a:long {lon:.4f}"), named(name, place)))
    assert pairs_of(align(*graphs_of(rows))) == same(*range(95))


@pytest.mark.parametrize(
    "spelling", ["{year}", "{year}-06", "14 June {year}", "June 14, {year}", "14.06.{year}", "{year}0614"]
)
def test_dates_agree_at_any_precision_and_a_namesake_of_another_generation_does_not(spelling):
    rng, rows = random.Random(0), []
    for n, name in enumerate(names(120)):
        year = rng.randint(1901, 1960)
        date = spelling.format(year=year + 35 * (n >= 116))
        rows.append((named(name, f'a:born "{year}-06-14"'), named(name, f'b:birthDate "{date}"')))
    assert pairs_of(align(*graphs_of(rows))) == same(*range(116))


def test_amounts_are_compared_as_numbers():
    rng, rows = random.Random(0), []
    for name in names(80):
        amount = rng.uniform(10, 40_000)
        rows.append((named(name, f'a:amount "{amount:.2f}"'), named(name, f'b:paid "${amount:,.2f}"')))
    rows.append((named("Quentin Hawe", 'a:amount "338.30"'), named("Quentin Hawe", 'b:paid "$30,009.12"')))
    result = align(*graphs_of(rows))
    assert pairs_of(result) == same(*range(80))
    assert "field amount ~ paid +" in autoalign.explain(result, f"{A}e1")


@pytest.mark.parametrize("spelling", ['"10.{0}/ab{1}"', '"10 {0} AB {1}"', "<https://doi.example/10.{0}/AB-{1}>"])
def test_a_code_matches_however_it_is_written(spelling):
    codes = [(1000 + n % 3, 70_000 + 37 * n) for n in range(30)]
    rows = [('a:code "10.{}/AB-{}"'.format(*code), f"b:ref {spelling.format(*code)}") for code in codes]
    assert pairs_of(align(*graphs_of(rows))) >= same(*range(30))


def test_a_placeholder_is_no_evidence():
    source, target, gold = world()
    source += 'a:p999 a a:Person ; rdfs:label "Unknown" ; a:birthDate "1900-01-01"^^xsd:date ; a:livesIn a:t0 .'
    target += 'b:q9999 a b:Person ; b:name "Unknown" ; b:p1 "1900-01-01"^^xsd:date .'
    assert pairs_of(align(source, target)) == gold


def test_a_difference_that_links_never_show_stops_a_link():
    models = [f"{name.split()[0]} TZ-{100 + n}" for n, name in enumerate(names(200))]
    rows = [(named(model), named(model + " Pro" * (n >= 192))) for n, model in enumerate(models)]
    assert pairs_of(align(*graphs_of(rows))) == same(*range(192))


SIBLINGS = [
    ("C++", "C#"),
    ("A+", "A-"),
    ("5' end", "5 end"),
    ("山西省", "陕西省"),
    ("Smith, John", "Smith, Mary"),
    ("Rocky II", "Rocky III"),
]


@pytest.mark.parametrize(("one", "other"), SIBLINGS)
def test_names_that_fold_alike_are_told_apart(one, other):
    rows = [(named(name),) * 2 for name in names(40)]
    assert pairs_of(align(*graphs_of([*rows, (named(one), named(other))]))) == same(*range(40))
    assert pairs_of(align(*graphs_of([*rows, (named(one),) * 2, (named(other),) * 2]))) == same(*range(42))


def test_roman_numerals_are_numbers():
    kinds = [(name, *number) for name in names(10) for number in ((1, "I"), (2, "II"), (4, "IV"))]
    rows = [(named(f"{name} type {number}"), named(f"{name} Type {roman}")) for name, number, roman in kinds]
    assert pairs_of(align(*graphs_of(rows))) == same(*range(30))


def test_the_last_leftovers_under_a_matched_parent_are_no_pair():
    rows = [
        (named(name, f"rdfs:subClassOf a:e{n % 10}"), named(name, f"rdfs:subClassOf b:e{n % 10}"))
        for n, name in enumerate(names(60))
    ]
    rows.append((named("Quentin", "rdfs:subClassOf a:e3"), named("Hawe", "rdfs:subClassOf b:e3")))
    assert pairs_of(align(*graphs_of(rows))) == same(*range(60))


@pytest.mark.parametrize(
    "contradiction",
    ["b:e0 rdfs:subClassOf b:x .", "b:x rdfs:subClassOf b:e1 . b:e1 owl:disjointWith b:e0 ."],
    ids=["upside down", "disjoint"],
)
def test_a_link_that_contradicts_the_hierarchy_loses(contradiction):
    source, target = graphs_of([(named(name, "a owl:Class"),) * 2 for name in names(20)])
    source += 'a:x a owl:Class ; rdfs:label "Review" ; rdfs:subClassOf a:e0 .'
    target += f'b:x a owl:Class ; rdfs:label "Review" . b:y a owl:Class ; rdfs:label "Review" . {contradiction}'
    weighed, ignored = (pairs_of(align(source, target, without=off)) for off in ([], ["hierarchy"]))
    assert (f"{A}x", f"{B}y") in weighed - ignored


@pytest.mark.parametrize("fact", ['b:state "{}"', 'b:in [ rdfs:label "{}" ]'], ids=["value", "neighbour"])
def test_a_qualifier_that_the_other_has_as_a_fact_picks_among_namesakes(fact):
    states = [name.split()[0] for name in names(3, seed=1)]
    rows = [(named(f"{town}, {state}"), named(town, fact.format(state))) for town in names(4) for state in states]
    found = align(*graphs_of(rows), without=["context", "words"])
    assert pairs_of(found) == same(*range(12))


def test_properties_of_one_name_differ_where_their_domains_do():
    rows = [(named(name, "a owl:Class"),) * 2 for name in names(12)]
    for name, domains in (("height", (0, 0)), ("length", (1, 2))):
        rows.append([named(name, f"rdfs:domain {side}:e{n}") for side, n in zip("ab", domains, strict=True)])
    assert pairs_of(align(*graphs_of(rows))) == same(*range(13))


@pytest.mark.parametrize("scheme_is_typed", [True, False])
def test_two_thesauri_with_the_same_concepts_are_not_one(scheme_is_typed):
    rows = [[named(name, f"a skos:Concept ; skos:inScheme {side}:e20") for side in "ab"] for name in names(20)]
    rows.append([named(name, "a skos:ConceptScheme" * scheme_is_typed) for name in ("Periods", "Epochs")])
    sides = (f"@prefix skos: <{SKOS}> . {text}" for text in graphs_of(rows))
    assert pairs_of(align(*sides)) == same(*range(20))


def test_compounds_are_taken_apart_where_the_other_names_show_the_parts():
    joined = ["Bronzezeit", "Frühbronzezeit", "Eisenzeit", "Früheisenzeit", "Reisenzeit", "Hallstattzeit"]
    assert split_compounds(joined) == [joined[0], "Früh bronzezeit", joined[2], "Früh eisenzeit", *joined[4:]]


def crowd(seed, shared, people=1500):
    """People of whom `shared` are in both graphs. Their names come from a small stock, so namesakes are common."""
    rng = random.Random(seed)
    given, family = [word(rng) for _ in range(60)], [word(rng) for _ in range(150)]
    rows = []
    for n in range(people):
        name = named(f"{rng.choice(given)} {rng.choice(family)}")
        rows.append((name, name) if n < shared else rng.choice([(name, None), (None, name)]))
    return *graphs_of(rows), same(*range(shared))


@pytest.mark.parametrize(("shared", "allowed"), [(150, 0.09), (700, 0.04)])
def test_the_confidence_is_true_at_any_overlap(shared, allowed):
    """With 150, the estimate rests on some 40 namesakes, and its standard error is about 0.06."""
    errors = []
    for source, target, gold in (crowd(seed, shared) for seed in range(5)):
        result = align(source, target)
        assert len(pairs_of(result) & gold) > shared / 2
        errors.append(result.estimated_precision - len(pairs_of(result) & gold) / len(result.links))
    assert np.abs(errors).mean() < allowed
    assert abs(np.mean(errors)) < 0.04


def test_namesakes_alone_are_no_links():
    assert len(align(*crowd(0, 0)[:2]).links) <= 5


def test_the_summary_says_when_the_graphs_share_little_and_what_they_cannot_support(cli):
    source, target, _ = crowd(0, 100, people=2000)
    files = write("a.ttl", PREFIXES + source), write("b.ttl", PREFIXES + target)
    assert "share little" in cli("align", *files, "--save", "run", "--encoder", "none").out
    assert "cannot support a precision of 0.99" in cli("export", "run", "-o", "x.nt", "--min-precision", "0.99").out


def with_copies():
    source, target, gold = world()
    copied = [line for line in source.splitlines() if line.startswith("a:p")][:20]
    source += "\n".join(line.replace("a:p", "a:copy") for line in copied)
    return (
        source,
        target,
        gold | {(a.replace("/p", "/copy"), b) for a, b in gold if f"a:copy{a.rpartition('/p')[2]} " in source},
    )


def test_duplicates_are_found_and_all_linked_whichever_side_has_them():
    source, target, gold = with_copies()
    forth, back = align(source, target), align(target, source)
    assert pairs_of(forth) == gold == {link[::-1] for link in pairs_of(back)}
    assert "many-to-one, as found" in " ".join(forth.notes)
    assert "one-to-many, as found" in " ".join(back.notes)


@pytest.mark.parametrize("share_more", [False, True], ids=["a name", "also a supertype and facts"])
def test_namesakes_of_another_type_are_no_duplicates(share_more):
    def thing(n, side, sort):
        facts = "".join(f' ; {side}:p{k} "{names(60, seed=k)[n]}"' for k in range(1, 4))
        return named(names(60)[n], f"a {side}:{sort}" + f", {side}:Thing{facts}" * share_more)

    rows = [(thing(n, "a", sort), thing(n, "b", sort)) for n, sort in enumerate(["Ship", "Hill"] * 30)]
    rows += [(None, thing(n, "b", "Hill")) for n in range(0, 20, 2)]
    assert pairs_of(align(*graphs_of(rows))) == same(*range(60))


def test_distant_namesakes_that_pass_for_duplicates_are_no_links():
    rng, stock, rows = random.Random(0), iter(names(500)), []

    def town(name):
        return named(name, f"a:lat {rng.uniform(-60, 60):.3f} ; a:long {rng.uniform(-170, 170):.3f}")

    for count, in_source, in_target in ((70, 2, 1), (20, 1, 1), (10, 0, 2), (150, 1, 0), (150, 0, 1)):
        for name in islice(stock, count):
            rows += [(town(name), None) for _ in range(in_source)] + [(None, town(name)) for _ in range(in_target)]
    assert len(align(*graphs_of(rows)).links) <= 3


def test_a_forced_cardinality_holds_and_the_ties_are_counted():
    source, target, gold = with_copies()
    copies = len(gold) - len(world()[2])
    result = align(source, target, cardinality="one-to-one")
    assert len(result.links) == len(gold) - 2 * copies
    assert f"tie between candidates: {copies}." in " ".join(result.notes)
    assert f1(pairs_of(align(source, target, cardinality="many-to-many")), gold) > 0.98


@pytest.mark.parametrize(
    ("sources", "targets", "error"),
    [([0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 2, 3], 2e-3), ([0, 0, 0, 1, 1, 2], [0, 1, 2, 2, 3, 3], 0.02)],
    ids=["exact on a chain", "near with three rivals"],
)
@given(st.integers(0, 10_000), st.floats(0, 1), st.floats(0, 1))
def test_belief_propagation_allows_for_further_partners(sources, targets, error, seed, of_source, of_target):
    pairs = Pairs(np.array(sources), np.array(targets))
    log_odds = np.random.default_rng(seed).uniform(-3, 8, 6)
    further, weights = (round(of_source, 2), round(of_target, 2)), {}
    for rows in (list(rows) for size in range(7) for rows in combinations(range(6), size)):
        discounts = (odds ** (len(rows) - len(set(end[rows]))) for odds, end in zip(further, pairs.ends, strict=True))
        weights[tuple(rows)] = np.exp(log_odds[rows].sum()) * np.prod(list(discounts))
    exact = [sum(weight for rows, weight in weights.items() if row in rows) / sum(weights.values()) for row in range(6)]
    found = assign(pairs, log_odds, tuple(np.full(6, odds) for odds in further))
    np.testing.assert_allclose(found.probability, exact, atol=error)


def test_rejections_teach_the_scorer_about_other_pairs_of_their_sort():
    rows = [(named(name),) * 2 for name in names(30)]
    rows += [(named(name), named(f"{name} (band)")) for name in names(30, seed=1)]
    sides = graphs_of(rows)
    decisions = [
        *(f"{a}\t{b}\treject" for a, b in same(*range(30, 45))),
        *(f"{a}\t{b}\taccept" for a, b in same(*range(8))),
    ]
    assert pairs_of(align(*sides)) == same(*range(60))
    assert pairs_of(align(*sides, known=write("known.tsv", "\n".join(decisions)))) == same(*range(30))


def test_rejections_alone_spare_the_links_of_another_sort():
    rows = [(named(name),) * 2 for name in names(12)]
    rows += [(named(name), named(f"{name} (band)")) for name in names(8, seed=1)]
    known = write("known.tsv", "\n".join(f"{a}\t{b}\treject" for a, b in same(*range(12, 20))))
    assert pairs_of(align(*graphs_of(rows), known=known)) == same(*range(12))


def test_inspect_shows_the_fields_and_what_each_was_worth(cli):
    source, target, _ = world()
    files = write("a.ttl", PREFIXES + source), write("b.ttl", PREFIXES + target)
    assert "birth date (figure)" in cli("inspect", files[0]).out
    autoalign.save(align(source, target), "run")
    for shown in (cli("inspect", "run").out, cli("inspect", *files).out):
        (line,) = (line for line in shown.splitlines() if line.endswith("field birth date ~ p1"))
        on_links, on_runners_up = map(float, line.split()[:2])
        assert on_links > 2 > 0 > on_runners_up


def test_the_summary_estimates_the_links_that_a_cut_misses():
    source, target, gold = crowd(0, 700)
    strict = align(source, target).above(0.97)
    missed = len(gold - pairs_of(strict))
    assert missed > 50
    assert 0.7 * missed < strict.estimated_missed < 1.3 * missed
    assert f"Estimated links missed: {round(strict.estimated_missed):,} or more." in summarise(strict)


def test_inputs_that_share_namesakes_are_not_said_to_have_nothing_in_common():
    rows = [(named("Ann Lee"), named("Ann Lee"))] * 8 + [(named(name), None) for name in names(20)]
    assert "some pairs look alike" in summarise(align(*graphs_of(rows), cardinality="one-to-one"))[-1]
