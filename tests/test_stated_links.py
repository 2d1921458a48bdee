import pytest

from graphs import A, B, align, pairs_of, world

SOURCE, TARGET, GOLD = world(people=30, overlap=1, typos=0)
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix w: <http://third.example/> ."


def links_of(source, target, start="x"):
    found = pairs_of(align(SKOS + SOURCE + source, SKOS + TARGET + target))
    return {end for begin, end in found if begin == A + start}, found


@pytest.mark.parametrize(
    ("in_source", "in_target"),
    [
        ("a:x owl:sameAs b:x .", ""),
        ("b:x owl:sameAs a:x .", ""),
        ("", "b:x skos:exactMatch a:x ."),
        ("", f'b:x <https://schema.org/sameAs> "{A}x" .'),
        ("a:x owl:sameAs w:1 .", "w:1 owl:sameAs b:x ."),
        ("a:x owl:sameAs w:1 . w:1 owl:sameAs w:2 .", "b:x owl:sameAs w:2 ."),
        ("a:x owl:sameAs b:x . b:x a owl:NamedIndividual .", ""),
        ("a:x owl:sameAs b:old .", "b:old b:redirectsTo b:x ."),
    ],
)
def test_a_stated_link_beats_a_namesake_with_the_same_facts(in_source, in_target):
    source = f'a:x a a:Person ; rdfs:label "Quentin Hawe" ; a:birthDate "1950-02-03"^^xsd:date . {in_source}'
    target = f"""b:y a b:Person ; b:name "Quentin Hawe" ; b:p1 "1950-02-03"^^xsd:date .
        b:x a b:Person ; b:name "Zed" ; b:p1 "1951-04-05"^^xsd:date . {in_target}"""
    assert links_of(source, target)[1] == GOLD | {(A + "x", B + "x")}


def test_a_stated_link_holds_where_both_graphs_only_mention_its_end():
    partners, _ = links_of('a:x rdfs:label "Q" ; owl:sameAs w:1 . a:p0 a:likes w:1 .', "[] b:likes w:1 .")
    assert partners == {"http://third.example/1"}


def test_an_iri_that_many_are_the_same_as_links_none():
    source, target = (
        "".join(f"{side}:x{n} owl:sameAs w:none ; {side}:n {start + n} ." for n in range(9))
        for side, start in (("a", 10), ("b", 50))
    )
    assert links_of(source, target)[1] == GOLD


def test_a_mention_bars_nothing():
    mentions = "".join(f"[] a:saw <{end}> ." for _, end in GOLD)
    assert links_of(mentions, "")[1] == GOLD


@pytest.mark.parametrize("fact", ["b:e{0} b:home b:c{0} .", "b:c{0} b:resident b:e{0} ."])
def test_a_mention_is_a_matched_neighbour_though_it_is_linked_to_another_node(fact):
    cities = ["Lima", "Oslo", "Kyoto", "Accra", "Perth", "Quito", "Basel", "Hanoi", "Tunis", "Derby"]
    source = "".join(f'a:c{n} rdfs:label "{city}" . a:e{n} a:livesIn b:c{n} .' for n, city in enumerate(cities))
    target = "".join(f'b:c{n} b:name "{city}" . {fact.format(n)}' for n, city in enumerate(cities))
    assert pairs_of(align(source, target)) == {(f"{A}{kind}{n}", f"{B}{kind}{n}") for kind in "ce" for n in range(10)}
