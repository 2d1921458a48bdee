"""Many texts are handled in polars and few in Python. Both give what each text gives by itself."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDFS, Graph, Literal, URIRef

import autoalign
from autoalign.core import strings
from autoalign.core.text import fold, fold_all
from autoalign.values.placeholders import are_placeholders, is_placeholder
from graphs import EXAMPLES, FILMS, MOVIES

PIECES = "a Ann IV x one Twenty first stone 7 0,5 L é α 王 N/A unknown NA 1900-01-01 -9999 ' - _ , ( ) & . ? /"
TEXTS = st.lists(st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=5).map("".join), max_size=30)
BOTH_WAYS = pytest.mark.parametrize("many", [0, 10**9], ids=["polars", "python"])


@BOTH_WAYS
@given(texts=TEXTS)
def test_texts_are_folded_together_as_they_are_alone(many, texts):
    texts = [*texts, "Henry_IV", "Paris (Texas)", "Twenty-one Pilots", "Stone", "I Claudius"]
    with patch.object(strings, "_MANY_TEXTS", many):
        assert fold_all(texts) == list(map(fold, texts))


@BOTH_WAYS
@given(texts=TEXTS)
def test_placeholders_are_found_together_as_they_are_alone(many, texts):
    with patch.object(strings, "_MANY_TEXTS", many):
        assert are_placeholders(texts).tolist() == list(map(is_placeholder, texts))


@BOTH_WAYS
@given(texts=TEXTS)
def test_words_are_numbered_in_order_of_appearance(many, texts):
    with patch.object(strings, "_MANY_TEXTS", many):
        counts, numbers, vocabulary = strings.numbered_words(texts)
    words = [word for text in texts for word in text.split(" ")]
    assert counts.tolist() == [text.count(" ") + 1 for text in texts]
    assert [vocabulary[number] for number in numbers] == words
    assert vocabulary == list(dict.fromkeys(words))


def towns(namespace):
    graph, where = Graph(), URIRef(namespace + "location")
    names = ["Oslo \ud83d", "NYC", "Salem, Oregon", "C++ City", "東京", "The Hague", "Port A12"]
    for number, name in enumerate(names):
        town = URIRef(f"{namespace}{number}")
        graph.add((town, RDFS.label, Literal(name)))
        graph.add((town, where, Literal(f"point({number} 50)" if number % 2 else f"50.001, {number}.001")))
    return graph


@pytest.mark.parametrize(
    "inputs",
    [(FILMS, MOVIES), (EXAMPLES / "customers.csv", EXAMPLES / "members.csv"), (towns("urn:a:"), towns("urn:b:"))],
    ids=["graphs", "tables", "odd texts"],
)
def test_a_run_is_the_same_either_way(inputs, monkeypatch):
    plain = autoalign.align(*inputs, encoder="none")
    monkeypatch.setattr(strings, "_MANY_TEXTS", 0)
    in_polars = autoalign.align(*inputs, encoder="none")
    assert len(plain.links) > 5
    assert in_polars.links == plain.links
    for name, weights in plain.candidates.evidence.items():
        assert in_polars.candidates.evidence[name].tolist() == weights.tolist(), name
