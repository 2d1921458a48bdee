import gzip
from pathlib import Path

import pytest

import autoalign
from autoalign.errors import AutoAlignError
from autoalign.io.graphs import read_graph
from graphs import B, pairs_of, turtle, write

OBO = "http://purl.obolibrary.org/obo/"
ONTOLOGY = r"""format-version: 1.2
date: some day
idspace: EX http://example.org/ex# "An example"
ontology: xmp

! A comment
[Term]
id: XMP:1
name: heart valve\, left {source="x"} ! a comment
def: "A \"flap\"! It closes." [PMID:1, http://x.org/a "b"]
synonym: "cardiac valve" EXACT []
synonym: "valve" BROAD []
exact_synonym: "valvula" []
xref: UMLS:C1 "Valve"
is_a: XMP:2 ! organ part
relationship: part_of EX:3 ! heart
property_value: EX:weight "7" xsd:integer
created_by: someone

[Term]
id: XMP:4
name: obsolete flap
is_obsolete: true
replaced_by: XMP:1

[Typedef]
id: part_of
name: part of

[Instance]
id: http://example.org/mine
instance_of: XMP:1
"""
TRIPLES = rf"""@prefix o: <{OBO}> . @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix ex: <http://example.org/ex#> . @prefix xmp: <{OBO}xmp#> .
o:XMP_1 a owl:Class ; rdfs:label "heart valve, left" ; o:IAO_0000115 "A \"flap\"! It closes." ;
  oio:hasExactSynonym "cardiac valve", "valvula" ; oio:hasBroadSynonym "valve" ; oio:hasDbXref "UMLS:C1" ;
  rdfs:subClassOf o:XMP_2, [ a owl:Restriction ; owl:onProperty xmp:part_of ; owl:someValuesFrom ex:3 ] ;
  ex:weight "7" .
o:XMP_4 a owl:Class ; rdfs:label "obsolete flap" ; owl:deprecated "true" ; o:IAO_0100001 o:XMP_1 .
xmp:part_of a owl:ObjectProperty ; rdfs:label "part of" .
<http://example.org/mine> a owl:NamedIndividual, o:XMP_1 .
"""


@pytest.mark.parametrize(
    "text", [ONTOLOGY, "\ufeff" + ONTOLOGY.replace("\n", " \r\n"), ONTOLOGY.replace("\n\n", "\n").rstrip()]
)
def test_obo_gives_the_triples_of_its_owl_form(text):
    Path("x.obo.gz").write_bytes(gzip.compress(text.encode()))
    assert list(read_graph("x.obo.gz").statements()) == list(read_graph(turtle(TRIPLES)).statements())


def test_a_term_links_by_its_synonym():
    target = turtle('b:q1 a owl:Class ; rdfs:label "Cardiac Valve" . b:q2 a owl:Class ; rdfs:label "Lung" .')
    assert pairs_of(autoalign.align(write("x.obo", ONTOLOGY), target, encoder="none")) == {(OBO + "XMP_1", B + "q1")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ontology: x\n\n[Term]\nname: heart\n", "line 3.*needs one id"),
        ("[Term]\nid: X:1\nid: X:2\n", "line 1.*needs one id"),
        ("[Term]\nid: X:1\nheart\n", "line 3.*tag: value"),
        ("format-version: 1.2\n", "no triples"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, message):
    with pytest.raises(AutoAlignError, match=message):
        read_graph(write("x.obo", text))
