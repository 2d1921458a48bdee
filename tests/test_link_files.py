import csv
from pathlib import Path
from urllib.parse import unquote

import pytest
import rdflib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rdflib import OWL
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

from autoalign import AutoAlignError, Link
from autoalign.io.links.reading import read_links
from autoalign.io.links.writing import write_links
from graphs import EXAMPLES, A, B, align, pairs_in, pairs_of, write

FORMATS = ["nt", "ttl", "tsv", "rdf", "sssom.tsv", "csv", "parquet"]
ODD = ["a b", 'say_"hi"', "x|y", "a&b<c>", "é/東京", "100%25", "a,b;c", "q?x=1#y", "end/", "back\\slash", "it's"]
ODD_LINKS = [Link(A + local, B + local, 0.5) for local in ODD]
ALIGNMENT = rdflib.Namespace("http://knowledgeweb.semanticweb.org/heterogeneity/alignment#")


def ends(links):
    return {(link.source, link.target) for link in links}


@pytest.mark.parametrize("extension", ["nt", "ttl"])
def test_rdflib_reads_the_triples(example, extension):
    write_links(f"links.{extension}", [*example.links, *ODD_LINKS])
    found = {(str(a), str(b)) for a, b in rdflib.Graph().parse(f"links.{extension}").subject_objects(OWL.sameAs)}
    assert found == pairs_in(EXAMPLES / "gold.tsv") | ends(ODD_LINKS)


def test_rdflib_reads_the_alignment_format():
    write_links("links.rdf", ODD_LINKS)
    graph = rdflib.Graph().parse("links.rdf")
    cells = graph.subjects(rdflib.RDF.type, ALIGNMENT.Cell)
    found = {
        tuple(str(graph.value(cell, ALIGNMENT[part])) for part in ("entity1", "entity2", "measure")) for cell in cells
    }
    assert found == {(link.source, link.target, "0.5") for link in ODD_LINKS}


@pytest.mark.parametrize("odd", [False, True])
def test_the_sssom_validator_accepts_the_table(example, odd):
    links = ODD_LINKS if odd else example.links
    write_links("links.sssom.tsv", links)
    table = parse_sssom_table("links.sssom.tsv")
    assert not any(report.results for report in validate(table, fail_on_error=True).values())
    expand = table.converter.expand
    found = zip(table.df.subject_id.map(expand), table.df.object_id.map(expand), strict=True)
    assert {(unquote(a), unquote(b)) for a, b in found} == {(unquote(a), unquote(b)) for a, b in ends(links)}


def test_sssom_has_one_prefix_for_a_namespace_whatever_its_names():
    links = [Link(f"{A}東京{n}", f"{B}%C3%A9{n}", 1) for n in range(50)]
    write_links("links.sssom.tsv", links)
    text = Path("links.sssom.tsv").read_text("utf-8")
    assert text.count("#  ns") == 2
    assert pairs_in("links.sssom.tsv") == ends(links)
    edited = write("edited.sssom.tsv", text.replace("ns1:%E6%9D%B1%E4%BA%AC0\t", "ns1:Kyoto\t"))
    assert pairs_in(edited) - ends(links) == {(f"{A}Kyoto", f"{B}%C3%A90")}


def test_the_table_has_its_header_and_bare_iris(example):
    example.write("links.tsv")
    header, *rows = (line.split("\t") for line in Path("links.tsv").read_text(encoding="utf-8").splitlines())
    assert header == ["source", "target", "confidence"]
    assert [Link(a, b, float(confidence)) for a, b, confidence in rows] == example.links


@pytest.mark.parametrize("extension", FORMATS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(st.sampled_from("ab \t\n\"'<>#=,;\\/:%&é\u2028東"), max_size=6), max_size=4))
def test_iris_come_back_as_they_went_in(extension, locals_):
    links = [Link(f"{A}{local}x", f"{B}{local}y", 0.5) for local in locals_]
    write_links(f"links.{extension}", links)
    assert pairs_in(f"links.{extension}") == ends(links)


@pytest.mark.parametrize("extension", FORMATS[:-2])
def test_ids_that_are_no_iris_come_back_and_never_start_a_formula(extension):
    links = [Link("=1+1", "-2", 1), Link("@x", "'=y", 1), Link("/m/01", "#z", 1), Link("<a>", "b\xa0", 1)]
    write_links(f"links.{extension}", links)
    assert pairs_in(f"links.{extension}") == ends(links)
    with Path(f"links.{extension}").open(encoding="utf-8") as stream:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(stream, delimiter="\t") for cell in row)


def test_classes_are_linked_as_equivalent_classes():
    side = '{0}:c1 a owl:Class ; rdfs:label "heart valve" . {0}:c2 a owl:Class ; rdfs:label "femur" .'
    result = align(side.format("a"), side.format("b"))
    result.write("links.nt")
    assert pairs_of(result) == {(f"{A}c1", f"{B}c1"), (f"{A}c2", f"{B}c2")}
    assert set(rdflib.Graph().parse("links.nt").predicates()) == {OWL.equivalentClass}


def test_type_and_predicate_pairs_are_written(example):
    example.write_type_pairs("types.tsv")
    example.write_predicate_pairs("predicates.ttl")
    assert pairs_in("types.tsv") == pairs_in(EXAMPLES / "gold-types.tsv")
    ((one, other),) = rdflib.Graph().parse("predicates.ttl").subject_objects(OWL.inverseOf)
    assert (one[-8:], other[-8:]) == ("director", "directed")


YES, NO = (f"{A}Köln,_1", f"{B}1"), (f"{A}2", f"{B}2;b")
SAVED = {
    "plain": "source\ttarget\tdecision\n{0}\t{1}\taccept\n{2}\t{3}\treject\n",
    "windows": "\ufeffsource\ttarget\tdecision\r\n{0}\t{1}\taccept\r\n{2}\t{3}\treject\r\n",
    "old mac": "source\ttarget\tdecision\r{0}\t{1}\taccept\r{2}\t{3}\treject",
    "commas": 'source,target,decision\n"{0}",{1},accept\n{2},{3},reject\n',
    "semicolons": 'sep=;\nSource;Target;Decision\n{0};{1};Accept\n{2};"{3}";REJECT \n',
    "quoted": '"source"\t"target"\t"decision"\n"{0}"\t"{1}"\t"accept"\n"{2}"\t"{3}"\t"reject"\n',
    "padded": "Review\t\t\t\n\t\t\t\nsource\ttarget\tdecision\t\n{0}\t{1}\taccept\t\n\t\t\t\n{2}\t{3}\treject\t\n",
    "reordered": "note\tdecision\ttarget\tsource\nfine\taccept\t{1}\t{0}\n\treject\t{3}\t{2}\nlater\t\tb:9\ta:9\n",
    "no header": "<{0}>\t<{1}>\taccept\n<{2}>\t<{3}>\treject\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("form", SAVED)
def test_decisions_read_alike_however_a_spreadsheet_saved_them(form, encoding):
    text = SAVED[form].format(*YES, *NO)
    Path("decisions.tsv").write_bytes((text.lstrip("\ufeff") if encoding == "utf-16" else text).encode(encoding))
    listing = read_links("decisions.tsv")
    assert (listing.links, listing.rejected) == ([YES], [NO])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"source\ttarget\tdecision\na:1\tb:1\tmaybe\n", "line 2.*maybe"),
        (b"a:1\tb:1\na:2\n", "line 2.*a source and a target"),
        (b'source,target,note\na:1,b:1,"6 inch\na:2,b:2,\n', "line 2.*quotation mark"),
        (b"subject_id,object_id,predicate_modifier\nurn:1,urn:2,No\n", "line 2.*predicate_modifier"),
        (b"PK\x03\x04", "workbook"),
        (b"subject_id\tobject_id\nx:1\ty:1\n", "curie_map"),
    ],
)
def test_an_unclear_table_is_refused(content, cause):
    Path("links.tsv").write_bytes(content)
    with pytest.raises(AutoAlignError, match=cause):
        read_links("links.tsv")


def test_only_equivalences_are_links_in_sssom():
    rows = ["skos:exactMatch\t", "skos:broadMatch\t", "owl:sameAs\tNot"]
    header = f"# curie_map:\n#   a: {A}\n#   b: '{B}'\nsubject_id\tobject_id\tpredicate_id\tpredicate_modifier\n"
    listing = read_links(write("m.sssom.tsv", header + "".join(f"a:{n}\tb:{n}\t{row}\n" for n, row in enumerate(rows))))
    assert (listing.links, listing.rejected) == ([(f"{A}0", f"{B}0")], [(f"{A}2", f"{B}2")])


def test_notes_in_another_encoding_do_no_harm():
    Path("links.csv").write_bytes("source;target;decision;note\na:1;b:1;accept;vérifié\n".encode("cp1252"))
    assert pairs_in("links.csv") == {("a:1", "b:1")}


def test_links_that_excel_saved_keep_their_letters():
    Path("links.tsv").write_bytes("a:Köln\tb:1\n".encode("cp1252"))
    assert pairs_in("links.tsv") == {("a:Köln", "b:1")}


def test_a_reviewer_who_disagrees_rejects_a_mapping():
    rows = [f"owl:{at}\tskos:exactMatch\towl:x\t{agreement}\n" for at, agreement in enumerate(["-1", "0", "0.5", ""])]
    Path("m.sssom.tsv").write_text("subject_id\tpredicate_id\tobject_id\treviewer_agreement\n" + "".join(rows))
    listing = read_links("m.sssom.tsv")
    assert [[source[-1] for source, _ in pairs] for pairs in (listing.links, listing.rejected)] == [["2", "3"], ["0"]]


def test_the_added_sssom_columns_are_declared():
    write_links("m.sssom.tsv", [Link("http://a.example/Köln", "http://b.example/1", 1)])
    header = parse_sssom_table("m.sssom.tsv").metadata
    assert [extension["slot_name"] for extension in header["extension_definitions"]] == ["subject_iri", "object_iri"]
