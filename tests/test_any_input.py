"""Small random tables and graphs of every shape give links or an `AutoAlignError`, and nothing else."""

from contextlib import suppress

import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.namespace import OWL, RDF, RDFS, SKOS

import autoalign
from graphs import A, B, word

TEXTS = [
    *(
        "",
        " ",
        "N/A",
        "-",
        "x",
        "Ann",
        "Ann Lee",
        "Lee, Ann",
        "Ann Lee Jr.",
        "A. L.",
        "東京",
        "Zoë (film)",
        "🙂",
        "a; b",
    ),
    *(
        "0",
        "1",
        "-1",
        "12.500",
        "1e308",
        "1e-320",
        "9" * 50,
        "5 kg",
        "59.9, 10.7",
        "+47 22 00 00 00",
        "http://a.example/0",
    ),
    *("1994", "1994-06-25", "25/06/1994", "0000-01-01", "9999-12-31T23:59:59-12:00", "word " * 80),
]
COLUMNS = ["name", "title", "city", "born", "lat", "lon", "weight (kg)", "type", "code"]
CELLS = st.sampled_from([*TEXTS, None, True, 7, 0.5, float("inf"), ["Ann", "Bo"], {"street": "Elm"}])
ROWS = st.lists(st.dictionaries(st.sampled_from(COLUMNS), CELLS, min_size=1), min_size=1, max_size=12)
# Copies make constant columns, ties and matrices of low rank.
TABLES = st.builds(lambda rows, copies: rows * copies, ROWS, st.sampled_from([1, 1, 2, 30]))

STANDARD = [RDF.type, RDFS.label, RDFS.subClassOf, RDFS.domain, OWL.sameAs, OWL.disjointWith, SKOS.broader]
TAGS = [{}, {"lang": "en"}, {"lang": "ja"}, {"datatype": rdflib.XSD.date}, {"datatype": rdflib.XSD.double}]
LITERALS = st.builds(lambda text, tag: rdflib.Literal(text, **tag), st.sampled_from(TEXTS), st.sampled_from(TAGS))


@st.composite
def graphs(draw, namespace):
    """With loops, blank nodes, classes, and terms that are both predicates and nodes."""
    iris = [rdflib.URIRef(f"{namespace}{number}") for number in range(draw(st.integers(1, 12)))]
    nodes = st.sampled_from([*iris, rdflib.URIRef(f"{A}0"), rdflib.BNode("a"), rdflib.BNode("b")])
    objects = nodes | LITERALS | st.sampled_from([OWL.Class, OWL.ObjectProperty, SKOS.Concept])
    graph = rdflib.Graph()
    for triple in draw(st.lists(st.tuples(nodes, st.sampled_from([*STANDARD, *iris[:3]]), objects), max_size=40)):
        graph.add(triple)
    return graph


@st.composite
def wide_tables(draw):
    """Far more columns than kinds of row, as when many tables are stacked."""
    chance, kinds = draw(st.randoms(use_true_random=True)), draw(st.integers(1, 40))
    columns = [chance.sample(range(200), 25) for _ in range(kinds)]
    return [{"name": word(chance)} | {f"c{at}": "yes" for at in chance.choice(columns)} for _ in range(120)]


def check(run, *inputs):
    with suppress(autoalign.AutoAlignError):
        result = run(*inputs, encoder="none")
        assert all(result.threshold <= link.confidence <= 1 for link in result.links)
        assert len({(link.source, link.target) for link in result.links}) == len(result.links)
        autoalign.write_report(result, "report.html")


@given(TABLES | graphs(A), TABLES | graphs(B))
def test_any_two_inputs_are_aligned_or_refused(source, target):
    check(autoalign.align, source, target)


@given(TABLES | graphs(A))
def test_any_input_is_aligned_with_itself_or_refused(input):
    check(autoalign.align, input, input)


@given(st.lists(TABLES | graphs(A) | graphs(B), min_size=1, max_size=3))
def test_any_inputs_are_clustered_or_refused(inputs):
    check(autoalign.cluster, *inputs)


@settings(max_examples=5)
@given(wide_tables())
def test_a_wide_table_of_low_rank_is_aligned(table):
    assert autoalign.align(table, table, encoder="none").links
