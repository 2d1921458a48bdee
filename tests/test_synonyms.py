import pytest

import autoalign
from autoalign.errors import AutoAlignError
from autoalign.io.synonyms import read_synonyms
from graphs import pairs_in, pairs_of, write

SYNONYMS = """# A comment, with a comma
Big Blue, IBM,,

"Smith, John";Jack Tar
ibm\tInternational Business Machines
Colour, hue => color
holdings, big =>
"""
FIRMS = "id,name,kind\ns1,Big Blue,maker\ns2,Pear Holdings,shop\ns3,Quince,shop\n"
OTHERS = "id,name,kind\nt1,International Business Machines,factory\nt2,Pear,shop\nt3,Walnut,shop\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("international business machines uk", "big blue uk"),
        ("big blue holdings", "big blue"),
        ("big hue", "color"),
        ("jack tar", "smith john"),
        ("international hues", "international hues"),
        ("holdings", "holdings"),
    ],
)
def test_the_longest_phrase_is_replaced(text, expected):
    assert read_synonyms(write("words.txt", "\ufeff" + SYNONYMS.replace("\n", "\r\n"))).applied(text) == expected


def test_synonyms_count_in_names_and_values_and_stay_with_a_saved_run(cli):
    files = write("a.csv", FIRMS), write("b.csv", OTHERS)
    words = write("words.txt", SYNONYMS + "maker, factory")
    assert ("s1", "t1") not in pairs_of(autoalign.align(*files, encoder="none"))
    cli(
        "align",
        *files,
        "--synonyms",
        words,
        "--must-agree",
        "kind",
        "--encoder",
        "none",
        "-o",
        "x.tsv",
        "--save",
        "run",
    )
    assert pairs_in("x.tsv") == {("s1", "t1"), ("s2", "t2")}
    assert cli("align", *files, "--synonyms", words, "--candidates", words).refused("words.txt")
    words.unlink()
    assert "big blue" in autoalign.load("run").target.names.folded


def test_clusters_take_synonyms():
    files = write("a.csv", FIRMS), write("b.csv", OTHERS)
    result = autoalign.cluster(*files, synonyms=write("words.txt", SYNONYMS + "maker, factory"), encoder="none")
    assert {(source[-2:], target[-2:]) for source, target in pairs_of(result)} == {("s1", "t1"), ("s2", "t2")}


def test_a_lone_word_is_refused_with_the_way_to_ignore_it():
    with pytest.raises(AutoAlignError, match=r"line 2.*`ltd =>`"):
        read_synonyms(write("words.txt", "a, b\nLtd\n"))
