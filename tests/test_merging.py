import polars as pl
import pytest
import rdflib

import autoalign
from autoalign import AutoAlignError, Link
from autoalign.io.links.writing import write_links
from graphs import A, turtle, write

LIST = [{"id": "1", "name": "Oslo"}, {"id": "2", "name": "Atlantis"}]
REGISTER = [{"id": "a", "people": 700}, {"id": "b", "people": 280}]
AUTHORITY = """
    a:oslo rdfs:label "Oslo"@en, "Осло"@ru ; a:in a:no ; a:code "OSL", "03" ; owl:sameAs <http://b.example/7> ;
        a:office [ a:street "Rådhusplassen" ] .
    a:no rdfs:label "Norway"@en .
"""
VERSIONS = [
    {"id": "a", "name": "Ada", "town": "N/A", "updated": "13/02/2024"},
    {"id": "b", "name": "Ada L.", "town": "Oslo", "updated": "01/03/2024"},
    {"id": "c", "name": "Ada Lovelace", "town": "Rome", "updated": None},
    {"id": "d", "name": "A. L.", "town": "Bern", "updated": "28/02/2024"},
    {"id": "e", "name": "A. L.", "town": None, "updated": "30/12/2023"},
    {"id": "z", "name": "Bo", "town": None, "updated": None},
]
SAME = [("a", other) for other in "bcde"]


@pytest.mark.parametrize(("join", "count"), [(None, 3), ("outer", 3), ("left", 2), ("inner", 1)])
def test_a_join_keeps_the_rows_that_its_name_says(join, count):
    joined = autoalign.merge(LIST, REGISTER, links=[Link("1", "b", 0.75)], join=join)
    assert joined.columns == ["source_id", "source_name", "target_id", "target_people", "confidence"]
    every = [("1", "Oslo", "b", "280", 0.75), ("2", "Atlantis", None, None, None), (None, None, "a", "700", None)]
    assert joined.rows() == every[:count]


@pytest.mark.parametrize("links", ["links.tsv", "links.csv", "links.rdf", "links.sssom.tsv", "links.parquet"])
def test_a_graph_adds_columns_to_a_table(cli, links):
    turtle(AUTHORITY).serialize("places.ttl")
    pl.DataFrame(LIST).write_csv("list.csv")
    write_links(links, [Link("1", f"{A}oslo", 0.75)])
    assert "2 rows, 1 of them" in cli("merge", "list.csv", "places.ttl", links, "-o", "out.parquet").out
    linked, unlinked = pl.read_parquet("out.parquet").to_dicts()
    assert linked == {
        "source_id": "1",
        "source_name": "Oslo",
        "target_id": f"{A}oslo",
        "target_code": "03; OSL",
        "target_in": "Norway",
        "target_label@en": "Oslo",
        "target_label@ru": "Осло",
        "target_office.street": "Rådhusplassen",
        "target_sameAs": "http://b.example/7",
        "confidence": 0.75,
    }
    assert set(unlinked.values()) == {"2", "Atlantis", None}


def test_languages_share_a_column_where_each_entity_has_one():
    graph = turtle('a:x rdfs:label "Oslo"@no . a:y rdfs:label "Atlantide"@fr .')
    joined = autoalign.merge(LIST, graph, links=[("1", f"{A}x"), ("2", f"{A}y")])
    assert joined["target_label"].to_list() == ["Oslo", "Atlantide"]


def test_an_empty_list_of_records_is_not_passed_over():
    with pytest.raises(AutoAlignError, match="input 1 is an empty list"):
        autoalign.merge([], VERSIONS, links=SAME)


def test_a_graph_may_come_first_or_have_no_link():
    graph = turtle(AUTHORITY)
    joined = autoalign.merge(graph, LIST, links=[Link("1", f"{A}oslo", 0.75)])
    assert joined.select("source_in", "target_id", "confidence").rows() == [("Norway", "1", 0.75), (None, "2", None)]
    assert autoalign.merge(LIST, graph, links=[])["source_id"].to_list() == ["1", "2"]
    assert f"{A}no" in autoalign.merge(LIST, graph, links=[], join="outer")["target_id"]


def test_python_writes_a_merged_graph():
    autoalign.merge(turtle(AUTHORITY), LIST, links=[(f"{A}oslo", "1")], output="out.nt")
    name = rdflib.URIRef("urn:autoalign:column:name")
    assert str(rdflib.Graph().parse("out.nt").value(rdflib.URIRef(f"{A}oslo"), name)) == "Oslo"


@pytest.mark.parametrize(
    ("keep", "kept"),
    [
        ("common", ("A. L.", "d", "Oslo", "b")),
        ("longest", ("Ada Lovelace", "c", "Oslo", "b")),
        ("first", ("Ada", "a", "Oslo", "b")),
        ("newest", ("Ada L.", "b", "Oslo", "b")),
        (["newest", "Name=longest"], ("Ada Lovelace", "c", "Oslo", "b")),
    ],
)
def test_a_rule_keeps_one_value_and_says_where_it_came_from(keep, kept):
    date_column = "updated" if "newest" in keep else None
    fused = autoalign.merge(VERSIONS, links=SAME, keep=keep, date_column=date_column, provenance=True)
    assert fused.select("name", "name_from", "town", "town_from").rows() == [kept, ("Bo", "z", None, None)]


def test_columns_with_no_rule_list_all_values():
    assert autoalign.merge(VERSIONS, links=SAME, keep="name=first").row(0)[2:4] == ("Ada", "N/A; Oslo; Rome; Bern")


def test_the_first_input_wins_also_where_two_tables_share_ids(cli):
    tables = write("a.csv", "id,name,town\n1,Bo,\n2,Ada,\n"), write("b.csv", "id,name,town\n1,Ada L.,Oslo\n")
    cli("merge", *tables, write("links.csv", "source,target\n2,1\n"), "-o", "out.parquet", "--keep", "first")
    assert pl.read_parquet("out.parquet").rows() == [
        ("1", "a.csv#2; b.csv#1", "Ada", "Oslo"),
        ("2", "a.csv#1", "Bo", None),
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"keep": "best"}, "must be one of common"),
        ({"keep": "newest"}, "--date-column"),
        ({"keep": "nmae=first"}, "no input has the column nmae"),
        ({"keep": "newest", "date_column": "town"}, "record 2: 'Oslo'.*no clear date"),
        ({"provenance": True}, "without --keep"),
        ({"join": "left"}, "--join needs"),
        ({"keep": "first", "output": "out.ttl"}, "no effect on a merged graph"),
        ({"threshold": 0.9}, "no effect on a merge"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, cause):
    with pytest.raises(AutoAlignError, match=cause):
        autoalign.merge(VERSIONS, links=SAME, **options)
