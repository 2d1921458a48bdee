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


@pytest.mark.parametrize(
    ("code", "description", "name"),
    [
        ("AFG", "\\n   Afghanistan\\n ", "Afghanistan"),
        ("D0042", "Asthma: a disease of the airways, which narrow and swell.", "Asthma"),
        ("D0042", "A heart attack is the death of a part of the heart's muscle.", "heart attack"),
        ("D0042", "Heart failure. The heart pumps too little blood.", "Heart failure"),
        ("D0042", "St. Vitus dance.", "St. Vitus dance"),
        ("D0042", "A disease of the airways.", None),
        ("NASA", "Space agency", None),
        ("Nile", "Northern river", None),
    ],
)
def test_a_description_names_what_has_only_a_code(code, description, name):
    found = [text for text, _, _ in names_of(f'a:e1 rdfs:label "{code}" ; rdfs:comment "{description}" .')]
    assert found == [*filter(None, [name]), code]


def test_other_descriptions_show_whether_one_is_a_name():
    def described(*pairs):
        return "".join(f'a:e{n} rdfs:label "{c}" ; skos:definition "{d}" .' for n, (c, d) in enumerate(pairs, 1))

    assert names_of(described(("DEU", "Germany"), ("FRA", "France"), ("ITA", "Italy")))[0][0] == "Germany"
    assert names_of(described(*((f"X{n}", "To be done") for n in range(3))))[0][0] == "X0"


@pytest.mark.parametrize(
    ("siblings", "name"),
    [
        ("Fe Cu Au O", "iron"),
        ("DE FR IT ES PT NL BE AT CH PL CZ SE", "Germany"),
        ("EUR USD GBP JPY", "Euro"),
        ("CA GA IN AL CO DE TX NY FL OH WI UT NV", "CA"),
        ("N S W O", "N"),
        ("He She They We It", "He"),
    ],
)
def test_a_symbol_among_symbols_has_a_name(siblings, name):
    text = "".join(f'a:e{n} rdfs:label "{s}" ; rdfs:subClassOf a:Top .' for n, s in enumerate(siblings.split(), 1))
    assert names_of(text + 'a:Top rdfs:label "Top" .')[0][0] == name


def test_a_term_is_named_by_its_symbol_and_exact_synonyms_only():
    oio = "http://www.geneontology.org/formats/oboInOwl#"
    facts = f'rdfs:label "iron" ; a:symbol "Fe" ; <{oio}hasExactSynonym> "ferrum" ; <{oio}hasBroadSynonym> "metal" .'
    assert {text for text, _, _ in names_of("a:e1 a owl:Class ; " + facts)} == {"iron", "Fe", "ferrum"}
    assert {text for text, _, _ in names_of("a:e1 a a:Firm ; " + facts)} == {"iron", "ferrum"}


def test_humps_part_the_words_of_a_term_even_beside_underscores():
    text = "a:HeatFlux a owl:Class . a:QuickTime a a:Media_player . a:Real_Player a a:Media_player ."
    assert [names_of(text, node)[0][0] for node in ("HeatFlux", "QuickTime")] == ["Heat Flux", "QuickTime"]
