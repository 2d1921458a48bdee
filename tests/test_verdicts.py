import pytest

from autoalign import AutoAlignError
from autoalign.io.links.reading import read_links
from graphs import write

ONE, TWO, THREE = (("urn:a:" + n, "urn:b:" + n) for n in "123")


def read(columns, *cells, ends="source,target"):
    rows = [f"{a},{b},{cell}" for (a, b), cell in zip((ONE, TWO, THREE), cells, strict=False)]
    listing = read_links(write("links.csv", "\n".join(rows if columns is None else [f"{ends},{columns}", *rows])))
    return listing.links, listing.rejected


@pytest.mark.parametrize("ends", ["source,target", "ours,theirs", "subject_id,object_id"])
@pytest.mark.parametrize(
    ("column", "yes", "no"),
    [
        ("correct", "Y", "N"),
        ("match", "1", "0"),
        ("is_match", "1.0", "0.0"),
        ("Correct?", "TRUE", "FALSE"),
        ("decision", "WAHR", "FALSCH"),
        ("verdict", "✓", "✗"),
        ("status", "Match", "No match"),
        ("relation", "owl:sameAs", "http://www.w3.org/2002/07/owl#differentFrom"),
    ],
)
def test_the_usual_spellings_of_yes_and_no_are_read(ends, column, yes, no):
    assert read(column, yes, no, "", ends=ends) == ([ONE], [TWO])


@pytest.mark.parametrize(
    ("columns", "yes", "no"),
    [
        ("label", "1", "0"),
        ("anna", "accept", "reject"),
        ("relation,correct", "=,yes", "=,no"),
        ("match,decision", "0.2,accept", "0.9,reject"),
    ],
)
def test_the_column_that_decides_is_found(columns, yes, no):
    assert read(columns, yes, no) == ([ONE], [TWO])


@pytest.mark.parametrize(
    ("columns", "cells", "named"),
    [
        ("correct", ["Y", "maybe"], "line 3.*'correct'"),
        ("match", ["x", ""], "'match'"),
        ("match", ["1", "0.4"], "'match'"),
        ("relation", ["=", "skos:broadMatch"], "'relation'"),
        ("checked", ["yes", "no"], "'checked'"),
        ("target_ok", ["1", ""], "'target ok'"),
        ("anna", ["", "reject"], "'anna'"),
        ("anna", ["fine", "wrong", "unsure"], "'anna'"),
        ("rejected", ["yes", "yes"], "'rejected'"),
        ("correct,match", ["y,0", "n,1"], "correct, match"),
        ("decision,decision", ["y,n", "n,y"], "decision, decision"),
        ("note", ["a,1", "b,0"], "'4'"),
        (None, ["1", "0"], "'3'"),
    ],
)
def test_a_column_that_may_be_a_verdict_is_refused_by_name(columns, cells, named):
    with pytest.raises(AutoAlignError, match=named):
        read(columns, *cells)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("language", ["no", "no", "en"]),
        ("spoken", ["sv", "no", "en"]),
        ("notes", ["", "reject", ""]),
        ("confidence", ["1", "0", "1"]),
        (None, ["1.0", "1.0", "0.8"]),
        ("label", ["Oslo", "No", "Rome"]),
        ("checked", ["yes", "yes", "yes"]),
    ],
)
def test_other_columns_decide_nothing(column, cells, caplog):
    assert read(column, *cells) == ([ONE, TWO, THREE], [])
    assert ("line 3: the column 'notes'" in caplog.text) == (column == "notes")
