import pytest

import autoalign
from graphs import EXAMPLES, FILMS, MOVIES, A, B, turtle

WIKIDATA = "<http://www.wikidata.org/prop/direct/P31>"


def type_pairs(source, target, **options):
    return {
        (pair.source, pair.target) for pair in autoalign.align_types(turtle(source), turtle(target), **options).pairs
    }


@pytest.mark.parametrize(
    ("stated", "options"), [("a", {}), ("rdfs:type", {}), (WIKIDATA, {}), ("a:sort", {"type_predicates": [f"{A}sort"]})]
)
def test_types_come_from_standard_or_named_predicates(stated, options):
    assert type_pairs(f"a:x {stated} a:RockBand .", "b:x a b:rock_band .", **options) == {
        (f"{A}RockBand", f"{B}rock_band")
    }


def test_an_opaque_type_is_named_by_its_label():
    assert type_pairs('a:x a a:Q5 . a:Q5 rdfs:label "human" .', "b:x a b:Human .") == {(f"{A}Q5", f"{B}Human")}


def test_synonyms_pair_with_no_llm_and_unrelated_types_do_not():
    found = type_pairs("a:x a a:Automobile, a:Volcano .", "b:x a b:Car, b:Dentist .")
    assert found == {(f"{A}Automobile", f"{B}Car")}


def test_the_command_scores_itself_and_says_how_it_aligned(cli):
    run = cli("types", FILMS, MOVIES, "--gold", EXAMPLES / "gold-types.tsv")
    assert "with no LLM" in run.out
    assert "precision 1.000" in run.out


def test_a_misspelt_type_predicate_is_refused(cli):
    assert cli("types", FILMS, MOVIES, "--type-predicate", "a:typo").refused("a:typo")
