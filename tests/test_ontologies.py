from pathlib import Path

import pytest
from rdflib import OWL, SKOS

from graphs import A, B, align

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
