from pathlib import Path

import pytest
from rdflib import OWL, SKOS

from autoalign.entities.entities import Entities
from autoalign.io.graphs import read_graph
from graphs import A, B, align, pairs_of, turtle

ONTOLOGY = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
x:Paper a owl:Class . x:Person a owl:Class . x:Referee rdfs:subClassOf x:Person .
x:writes a owl:ObjectProperty ; rdfs:domain x:Person ; rdfs:range x:Paper .
x:pageCount rdfs:domain x:Paper ; rdfs:range xsd:integer .
x:remark a owl:AnnotationProperty . x:colour rdfs:label "colour" . x:Paper x:colour "white" ; x:remark "thin" .
x:clay a skos:Concept ; skos:prefLabel "clay" ; skos:broader x:soil . x:soil skos:prefLabel "soil" .
skos:Concept a owl:Class ; rdfs:label "Concept" . x:ada a x:Person ; rdfs:label "Ada King" .
"""


@pytest.fixture(scope="module")
def result():
    source = ONTOLOGY.replace("x:", "a:") + "a:Sponsor a owl:Class ."
    return align(source, ONTOLOGY.replace("x:", "b:") + "b:sponsor a owl:ObjectProperty .")


def test_each_kind_of_term_is_linked_with_its_own_kind_and_relation(result):
    relations = {
        OWL.equivalentClass: ["Paper", "Person", "Referee"],
        OWL.equivalentProperty: ["writes", "pageCount"],
        SKOS.exactMatch: ["clay", "soil"],
        OWL.sameAs: ["ada"],
    }
    expected = {(A + name, str(relation), B + name) for relation, names in relations.items() for name in names}
    assert {(link.source, link.relation, link.target) for link in result.links} == expected


def test_no_file_of_terms_pairs_a_standard_term_with_itself(result):
    result.write_type_pairs("types.tsv")
    result.write_predicate_pairs("predicates.tsv")
    written = Path("types.tsv").read_text() + Path("predicates.tsv").read_text()
    assert f"{A}Person\t{B}Person" in written
    assert "www.w3.org/2004" not in written


@pytest.mark.parametrize(
    ("facts", "is_linked"),
    [
        ("a owl:NamedIndividual", False),
        ("a b:Role", False),
        ("a owl:NamedIndividual, owl:Class", True),
        ('rdfs:label "user"', True),
    ],
)
def test_a_class_is_never_the_same_as_an_individual(facts, is_linked):
    classes, others = "a:User a owl:Class . a:Paper a owl:Class .", f"b:user {facts} . b:Paper a owl:Class ."
    assert ((A + "User", B + "user") in pairs_of(align(classes, others))) == is_linked
    assert ((B + "user", A + "User") in pairs_of(align(others, classes))) == is_linked


def test_a_class_with_a_namesake_below_it_can_be_linked():
    text = 'a:c1 rdfs:label "Process" . a:c2 rdfs:label "Process" ; rdfs:subClassOf a:c1 .'
    side = Entities(read_graph(turtle(text)))
    assert side.linkable[side.graph.node(A + "c1")]


def test_the_members_of_an_enumeration_are_instances():
    text = "a:Suit owl:equivalentClass [ owl:oneOf (a:hearts a:clubs) ] . a:Side owl:oneOf (a:left) ."
    side = Entities(read_graph(turtle(text)))
    members = {name: side.of_types([name]).nonzero()[0].tolist() for name in ("Suit", "Side")}
    assert members == {
        "Suit": side.nodes_of([A + "clubs", A + "hearts"]).tolist(),
        "Side": [side.graph.node(A + "left")],
    }
