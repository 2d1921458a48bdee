import pickle

import pytest

from autoalign.entities.entities import Entities
from autoalign.io.graphs import read_graph
from autoalign.values.placeholders import is_placeholder
from graphs import A, B, align, pairs_of, turtle

VOCABULARIES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix s: <https://schema.org/> .
@prefix v: <http://www.w3.org/2006/vcard/ns#> ."""


def names_of(text, node="e1"):
    side = pickle.loads(pickle.dumps(Entities(read_graph(turtle(VOCABULARIES + text)))))
    names, at = side.names, side.graph.node(A + node)
    return [(names.text[n], names.language[n], names.is_preferred[n]) for n in range(*names.starts[at : at + 2])]


def language(number):
    return chr(97 + number // 26) + chr(97 + number % 26) + "x"


def test_names_have_a_language_and_a_standing():
    text = 'a:e1 skos:altLabel "UK"@en ; skos:prefLabel "Royaume-Uni"@fr-CA, "United Kingdom"@en ; a:alias "Britain" .'
    found = names_of(text)
    assert found[:2] == [("United Kingdom", "en", True), ("Royaume-Uni", "fr", True)]
    assert set(found[2:]) == {("UK", "en", False), ("Britain", "", False)}


def test_an_only_name_is_preferred_and_a_readable_iri_comes_before_a_synonym():
    assert names_of('a:e1 skos:altLabel "UK" .') == [("UK", "", True)]
    assert names_of('a:Britain skos:altLabel "UK" .', "Britain") == [("Britain", "", True), ("UK", "", False)]


def test_every_language_keeps_its_label_while_repeats_and_endless_synonyms_go():
    labels = "".join(f'a:e1 rdfs:label "Name {n // 2}"@{language(n)} ; skos:altLabel "Other {n}" .' for n in range(200))
    found = [text for text, _, _ in names_of(labels)]
    assert sorted(found[:100]) == sorted(f"Name {n}" for n in range(100))
    assert len(found) == 101


def test_a_label_late_in_the_alphabet_links():
    labels = ", ".join(f'"Aaa{language(n)}"@{language(n)}' for n in range(30))
    source = f'a:e1 rdfs:label {labels}, "Zimbabwe"@sn . a:e2 rdfs:label "Peru" .'
    assert (A + "e1", B + "q7") in pairs_of(align(source, 'b:q7 b:name "ZIMBABWE" . b:q8 b:name "Peru" .'))


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ('foaf:givenName "Ada" ; foaf:familyName "King"', ["Ada King"]),
        ('s:givenName "Ada" ; s:additionalName "B." ; s:familyName "King"', ["Ada B. King"]),
        ('v:given-name "Ada" ; v:family-name "King", "Byron"', ["Ada Byron", "Ada King"]),
        ('a:FIRST_NAME "Ada" ; a:middle_name "B." ; a:lastname "King"', ["Ada B. King"]),
        ('a:forename "Ada"@en, "Ада"@ru ; a:surname "King"@en, "Кинг"@ru', ["Ada King", "Ада Кинг"]),
        ('a:forename "Ada"@en ; a:surname "King"', ["Ada King"]),
        ('a:name "Ada" ; a:surname "King"', ["Ada King"]),
        ('a:name "Ada King" ; a:surname "King"', ["Ada King"]),
        ('rdfs:label "Ada King" ; a:forename "Ada" ; a:surname "King"', ["Ada King"]),
        ('a:forename "N/A" ; a:surname "King"', ["King"]),
        ('rdfs:label "Unknown" ; a:title "-"', []),
    ],
)
def test_parts_make_one_name_and_placeholders_none(facts, expected):
    assert [text for text, _, _ in names_of(f"a:e1 {facts} .")] == expected


def test_placeholders_are_told_from_real_names_and_values():
    words = ["", " - ", "???", "Unknown", "UNKNOWN unknown", "[Untitled]", "N/A", "n.a.", "#N/A", "NULL", "NaN", "\\N"]
    dates = ["1900-01-01", "0000-00-00", "9999-12-31T23:59:59Z", "1970-01-01 00:00:00", "01/01/1900", "-9999.0"]
    assert [text for text in words + dates if not is_placeholder(text)] == []
    real = ["Na", "Nan", "Unknown Pleasures", "Nile", "Nonenone", "!!!", "C#", "0", "-1", "999", "1900", "1900-01-02"]
    assert [text for text in [*real, "1970-01-01T08:15:00"] if is_placeholder(text)] == []
