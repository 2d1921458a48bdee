import pickle
import random

import pytest

import autoalign
from autoalign.entities.entities import Entities
from autoalign.io.graphs import read_graph
from graphs import A, B, align, pairs_of, turtle, word

VOCABULARIES = """@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix s: <http://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix obo: <http://purl.obolibrary.org/obo/> . @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix wb: <http://wikiba.se/ontology#> . @prefix v: <http://www.w3.org/2006/vcard/ns#> .
@prefix p: <http://a.example/prop/> . @prefix ps: <http://a.example/prop/statement/> .
"""


def described(text):
    return pickle.loads(pickle.dumps(Entities(read_graph(turtle(VOCABULARIES + text)))))


def short(iri):
    return iri.replace("#", "/").rpartition("/")[2]


def facts(side):
    return {
        f"{short(head)} {short(predicate)} {short(tail)}"
        for head, predicate, tail, _ in side.graph.statements()
        if short(predicate) != "type"
    }


def linkable(side):
    return {short(iri) for iri, is_linkable in zip(side.graph.nodes, side.linkable, strict=True) if is_linkable}


def names(side, name="e1"):
    node = side.graph.node(A + name)
    return {side.names.text[at]: side.names.is_preferred[at] for at in range(*side.names.starts[node : node + 2])}


@pytest.mark.parametrize(
    "stand_in",
    [
        'a:e1 xl:altLabel a:x1 . a:x1 a xl:Label ; xl:literalForm "Old Vic" ; dct:created "2001" ; a:status "draft" .',
        'a:e1 a:term a:x1 . a:x1 xl:literalForm "Old Vic" .',
        'a:e1 oio:hasExactSynonym a:x1 . a:x1 rdfs:label "Old Vic" .',
        'a:e1 a:otherName a:x1 . a:x1 a:text "Old Vic" ; a:status "published" ; a:since 2001 ; a:by [] .',
        'a:x1 rdfs:label "Old Vic" ; dbo:wikiPageRedirects a:e1 .',
        "a:Old_Vic dbo:wikiPageRedirects a:x2 . a:x2 dbo:wikiPageRedirects a:e1 .",
        'a:x1 rdfs:label "Old Vic" ; a:isAliasOf a:e1 .',
        'a:x1 rdfs:label "Old Vic" ; a:p7 a:e1 . a:p7 rdfs:label "redirects to" .',
        'a:x1 a a:Alias ; rdfs:label "Old Vic" ; a:p7 a:e1 .',
        'a:x1 rdfs:label "obsolete Old Vic" ; owl:deprecated true ; obo:IAO_0100001 a:e1 .',
        f'a:x1 rdfs:label "Old Vic" ; obo:IAO_0100001 "{A}e1" .',
        'a:x1 a owl:DeprecatedClass ; rdfs:label "Old Vic" ; dct:isReplacedBy a:e1 .',
        'a:x1 a:isObsolete "true" ; rdfs:label "Old Vic" . a:e1 dct:replaces a:x1 .',
        'a:x1 s:name "Old Vic" ; s:supersededBy a:e1 .',
        'a:x1 s:name "Old Vic" ; s:about a:e1 ; s:isPartOf [ wb:wikiGroup "wikipedia" ] .',
    ],
)
def test_a_stand_in_lends_its_name_and_is_not_linked(stand_in):
    side = described(f'a:e1 rdfs:label "Royal Coburg" . {stand_in}')
    assert names(side) == {"Royal Coburg": True, "Old Vic": False}
    assert linkable(side) == {"e1"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('a:e1 xl:prefLabel a:x1 . a:x1 xl:literalForm "clay"@en ; a:status "published" .', "clay"),
        ('a:e1 a:hasName a:x1 . a:x1 a:wortlaut "clay" ; a:seit 1990 ; a:nummer 7 .', "clay"),
        ('a:e1 v:hasName [ v:given-name "Ada" ; v:family-name "King" ] .', "Ada King"),
    ],
)
def test_a_label_node_may_hold_the_preferred_name(text, name):
    assert names(described(text)) == {name: True}


def test_an_alias_hands_over_its_facts_and_what_points_to_it_but_not_its_type():
    side = described("""obo:X_1 a a:Stub ; obo:IAO_0100001 "X:2" ; a:code 7 ; a:near a:e3 . a:e4 a:likes obo:X_1 .
        obo:X_2 a:code 8 .""")
    assert facts(side) == {"X_2 code 7", "X_2 code 8", "X_2 near e3", "e4 likes X_2"}
    assert side.type_ids == []


@pytest.mark.parametrize(("owners_type", "is_entity"), [("a owl:Class ;", False), ("", True)])
def test_a_label_node_that_has_lost_its_owner_is_not_linked(owners_type, is_entity):
    text = 'a:stray rdfs:label "Nail" .'
    for n, name in enumerate(["Lung", "Rib", "Palate"]):
        text += f'a:e{n} {owners_type} rdfs:label "{name}" ; oio:hasSynonym a:s{n} . a:s{n} rdfs:label "The {name}" .'
    side = described(text)
    assert side.linkable[side.graph.node(f"{A}stray")] == is_entity


def test_an_alias_of_several_lends_each_its_name_alone():
    side = described('a:x1 rdfs:label "Vic" ; a:aliasOf a:e1, a:e2 ; a:code 7 .')
    assert facts(side) == {"e1 altLabel Vic", "e2 altLabel Vic"}


@pytest.mark.parametrize(
    "statement",
    [
        "a:e1 p:born a:x1 . a:x1 a wb:Statement ; wb:rank wb:NormalRank ; ps:born 1950 ; a:place a:e2 .",
        "a:e1 p:born a:x1 . a:x1 ps:born 1950 ; a:place a:e2 .",
        "a:e1 a:born a:x1 . a:x1 rdf:value 1950 ; a:place a:e2 .",
        "a:e1 a:born a:x1 . a:x1 a a:Claim ; a:hasValue 1950 ; a:place a:e2 .",
        "a:x1 a rdf:Statement ; rdf:subject a:e1 ; rdf:predicate a:born ; rdf:object 1950 ; a:place a:e2 .",
        "a:x1 a:hasSubject a:e1 ; a:hasPredicate a:born ; a:hasObject 1950 ; a:place a:e2 .",
        "a:x1 owl:annotatedSource a:e1 ; owl:annotatedProperty a:born ; owl:annotatedTarget 1950 ; a:place a:e2 .",
    ],
)
def test_a_statement_node_becomes_a_fact_of_its_subject(statement):
    side = described(statement)
    assert facts(side) == {"e1 born 1950", "e1 place e2"}
    assert linkable(side) == {"e1", "e2"}


def test_a_deprecated_statement_and_a_reference_say_nothing_of_the_entity():
    side = described("""a:e1 p:born a:x1, a:x2 . a:x1 wb:rank wb:DeprecatedRank ; ps:born 1590 .
        a:x2 wb:rank wb:NormalRank ; ps:born 1950 ; <http://www.w3.org/ns/prov#wasDerivedFrom> a:x3 .
        a:x3 a wb:Reference ; a:page 12 .""")
    assert (facts(side), linkable(side)) == ({"e1 born 1950"}, {"e1"})


@pytest.mark.parametrize(
    "text",
    [
        'a:e1 rdfs:label "Blur" ; a:recordLabel a:e2 . a:e2 rdfs:label "Parlophone" .',
        'a:e1 rdfs:label "Lyon" ; a:country a:e2 . a:e2 rdfs:label "France" .',
        'a:e1 rdfs:label "Mark I" ; dct:isReplacedBy a:e2 . a:e2 rdfs:label "Mark II" .',
        'a:e1 rdfs:label "car" ; a:synonymOf a:e2 . a:e2 rdfs:label "auto" ; a:synonymOf a:e1 .',
        'a:e1 rdfs:label "Eric Blair" ; a:aliasOf a:e2 ; a:born 1903 ; a:died 1950 ; a:books 9 .',
        'a:e1 rdfs:label "Cafe" ; a:address a:e2 . a:e2 a:street "High Street" .',
        "a:e1 a:value 3 ; a:next a:e2 . a:e2 a:value 4 .",
        'a:e1 owl:deprecated true ; rdfs:label "Gone" . a:e2 dct:subject "x" .',
        "".join(f"a:e1 a:reading a:e{n} . a:e{n} a:value {n} ." for n in range(2, 12)),
    ],
)
def test_real_entities_are_not_swallowed(text):
    assert {"e1", "e2"} <= linkable(described(text))


@pytest.mark.parametrize(
    ("axiom", "expected"),
    [
        ("a:C rdfs:subClassOf [ owl:onProperty a:p ; owl:someValuesFrom a:D ] .", {"C p D"}),
        ("a:C rdfs:subClassOf [ owl:onProperty a:p ; owl:hasValue 4 ] .", {"C p 4"}),
        ("a:C rdfs:subClassOf [ owl:onProperty a:p ; owl:cardinality 1 ] .", {"C onProperty p"}),
        (
            "a:p rdfs:domain [ owl:unionOf (a:C a:D) ] ; rdfs:range [ owl:unionOf (a:E) ] .",
            {"p domain C", "p domain D", "p range E"},
        ),
        ("a:C owl:equivalentClass [ owl:unionOf (a:D a:E) ] .", {"D subClassOf C", "E subClassOf C"}),
        ("a:C a owl:Class ; rdfs:subClassOf [ owl:unionOf (a:D a:E) ], [ owl:complementOf a:F ] .", set()),
        (
            """a:C owl:equivalentClass [ owl:intersectionOf
                (a:D [ owl:onProperty a:p ; owl:allValuesFrom [ owl:unionOf (a:E a:F) ] ]) ] .""",
            {"C subClassOf D", "C p E", "C p F"},
        ),
        ("[] a owl:AllDisjointClasses ; owl:members (a:C a:D) .", {"C disjointWith D", "D disjointWith C"}),
    ],
)
def test_class_expressions_become_edges_between_named_terms(axiom, expected):
    assert facts(described(axiom)) == expected


def test_the_entity_is_linked_by_its_former_name_and_the_redirect_explained():
    rng = random.Random(0)
    named = [f"{word(rng)} {word(rng)}" for _ in range(12)]
    source = "".join(f'a:e{n} rdfs:label "{name}" .' for n, name in enumerate(named))
    target = "".join(
        f'b:e{n} rdfs:label "{word(rng)}" . b:r{n} rdfs:label "{name}" ; b:redirectsTo b:e{n} .'
        for n, name in enumerate(named)
    )
    result = align(source, target)
    assert pairs_of(result) == {(f"{A}e{n}", f"{B}e{n}") for n in range(12)}
    autoalign.save(result, "run")
    reason = autoalign.explain(autoalign.load("run"), f"{B}r3").splitlines()[1]
    assert "stands for" in reason
    assert f"<{B}e3>" in reason
