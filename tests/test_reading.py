import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest
import rdflib

import autoalign
from autoalign import AutoAlignError
from autoalign.io.graphs import read_graph
from graphs import DUMPS, FILMS, MOVIES, PREFIXES, A, B, align, pairs_in, pairs_of, world, write

RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:a="http://a.example/"'
CAUSES = {
    "broken-line-41.nt": "line 41",
    "cut-short.nt.gz": "cut short",
    "cut-short.rdf": "cut short",
    "empty.nt": "no triples",
    "error-page.nt": "HTML",
    "prefixes-only.ttl": "no triples",
}


def statements(path, **options):
    return set(read_graph(path, **options).statements())


def rdfxml(value, doctype=""):
    return f'{doctype}<rdf:RDF {RDF}><rdf:Description rdf:about="{A}x"><a:p>{value}</a:p></rdf:Description></rdf:RDF>'


@pytest.mark.parametrize("dump", sorted((DUMPS / "readable").iterdir()), ids=lambda path: path.name)
def test_each_spelling_of_a_dump_gives_the_same_links(dump):
    assert pairs_of(autoalign.align(dump, DUMPS / "target.ttl")) == pairs_in(DUMPS / "gold.tsv")


@pytest.mark.parametrize(("name", "cause"), CAUSES.items())
def test_a_broken_dump_is_refused_with_its_name_and_the_cause(cli, name, cause):
    assert cli("align", DUMPS / "refused" / name, DUMPS / "target.ttl", "-o", "links.nt").refused(name, cause)
    assert not list(Path().iterdir())


def test_bad_lines_can_be_skipped_and_are_reported(cli):
    broken = DUMPS / "refused" / "broken-line-41.nt"
    run = cli("align", broken, DUMPS / "target.ttl", "-o", "links.nt", "--skip-bad-lines", "--encoder", "none")
    assert "skipped 1 unreadable" in run.err
    assert "broken-line-41.nt:41" in run.err
    assert pairs_in("links.nt") == pairs_in(DUMPS / "gold.tsv")


def test_an_unclosed_term_does_not_swallow_the_next_line():
    path = write("a.nt", f'<{A}x <{A}p> "1" .\n<{A}y> <{A}p> "2" .\n<{A}z> <{A}p> "3 .\n<{A}w> <{A}p> "4" .\n')
    assert {value for _, _, value, _ in statements(path, skip_bad_lines=True)} == {"2", "4"}


@pytest.mark.parametrize("extension", ["nt", "nq", "ttl", "trig"])
@pytest.mark.parametrize("local", ["a b", 'say_"hi"', "x|y^z", "{a}", "100%", "back\\slash", "a`b", "é"])
def test_odd_iris_are_read_as_written(extension, local):
    assert read_graph(write(f"a.{extension}", f'<{A}{local}> <{A}p> "v" .\n')).nodes == [A + local]


@pytest.mark.parametrize("extension", ["nt", "ttl"])
@pytest.mark.parametrize("tag", ["en_US", "zh-classical", "be-x-old", "EN", "x", "123", "de-"])
def test_odd_language_tags_lose_no_value(extension, tag):
    assert read_graph(write(f"a.{extension}", f'<{A}x> <{A}p> "v"@{tag} .\n')).values == ["v"]


@pytest.mark.parametrize(("extension", "pack"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_every_stream_of_a_packed_file_is_read(extension, pack):
    Path(f"a.nt.{extension}").write_bytes(b"".join(pack.compress(f'<{A}x> <{A}p> "{n}" .\n'.encode()) for n in "12"))
    assert read_graph(f"a.nt.{extension}").values == ["1", "2"]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16", "UTF-8"])
def test_xml_is_read_in_its_declared_encoding(encoding):
    Path("a.rdf").write_bytes(rdfxml("Zürich", f'<?xml version="1.0" encoding="{encoding}"?>').encode(encoding))
    assert read_graph("a.rdf").values == ["Zürich"]


def test_text_that_is_not_utf8_is_refused_with_its_line():
    Path("a.nt").write_bytes(f'<{A}x> <{A}p> "a" .\n<{A}x> <{A}p> "Zürich" .\n'.encode("latin-1"))
    with pytest.raises(AutoAlignError, match=r"a\.nt, line 2: not UTF-8"):
        read_graph("a.nt")


def test_format_serves_a_name_that_tells_none(cli):
    write("dump", FILMS.read_text(encoding="utf-8"))
    assert cli("inspect", "dump").refused("--format")
    assert statements("dump", format="turtle") == statements(FILMS)


def test_blank_nodes_of_different_files_stay_apart():
    write("side/1.nt", f'_:x <{A}p> "1" .\n')
    write("side/deeper/2.ttl", f'_:x <{A}p> "2" .\n')
    write("side/notes.txt", "not RDF")
    assert len({subject for subject, *_ in statements("side")}) == 2


def test_an_rdflib_graph_gives_the_same_links_as_its_file(example):
    assert autoalign.align(rdflib.Graph().parse(FILMS), rdflib.Graph().parse(MOVIES)).links == example.links


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('"Caf\\u00E9"', '"CAFE\\u0301"'),
        ('"5"^^xsd:integer', '"5.0"'),
        ('"1500"', '"1.5e3"^^xsd:double'),
        ('"1990-05-01"^^xsd:date', '"1990-05-01T00:00:00Z"^^xsd:dateTime'),
        ('"-0044-03-15"^^xsd:date', '"-0044-03-15T00:00:00"'),
        ('"1999-02-30"^^xsd:date', '"1999-02-30"'),
    ],
)
def test_equal_values_match_however_they_are_written(one, other):
    source, target, _ = world(people=12)
    source += "".join(f'a:p{n} a:code "c{n}x" .' for n in range(12)) + f'a:x rdfs:label "Twin" ; a:mark {one} .'
    target += (
        f'b:x1 b:name "Twin" ; b:mark "7" . b:x2 b:name "Twin" ; b:mark {other} . b:x3 b:name "Twin" ; b:mark "z" .'
    )
    files = write("a.ttl", PREFIXES + source), write("b.ttl", PREFIXES + target)
    assert (f"{A}x", f"{B}x2") in pairs_of(autoalign.align(*files, encoder="none"))


def test_reading_fetches_nothing(server):
    write("a.jsonld", json.dumps({"@context": f"{server.url}/context", "@id": f"{A}x", "p": "v"}))
    with pytest.raises(AutoAlignError, match="remote JSON-LD context"):
        read_graph("a.jsonld")
    assert len(read_graph(write("b.ttl", f"{PREFIXES} a:o owl:imports <{server.url}/more.ttl> ."))) == 1
    assert read_graph(write("c.rdf", rdfxml("v", f'<!DOCTYPE r SYSTEM "{server.url}/dtd">'))).values == ["v"]
    assert not server.requests


def test_external_entities_are_never_read():
    other = write("other.txt", "private").absolute().as_uri()
    with pytest.raises(AutoAlignError, match="external entities are never read"):
        read_graph(write("a.rdf", rdfxml("&e;", f'<!DOCTYPE r [<!ENTITY e SYSTEM "{other}">]>')))


def test_internal_entities_are_expanded():
    assert read_graph(write("a.rdf", rdfxml("&e;", '<!DOCTYPE r [<!ENTITY e "text">]>'))).values == ["text"]


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
PAST_A_LIMIT = {
    "laughs.rdf": lambda: rdfxml("&e10;", f"<!DOCTYPE r [{LAUGHS}]>"),
    "deep.rdf": lambda: rdfxml("<rdf:Description><a:p>" * 500 + "</a:p></rdf:Description>" * 500),
    "deep.jsonld": lambda: f'{{"{A}p":' * 5000 + "1" + "}" * 5000,
    "deep.ttl": lambda: PREFIXES + "a:s a:p " + "<<( a:s a:p " * 5000 + "a:o" + " )>>" * 5000 + " .",
    "long.nt": lambda: f'<{A}x> <{A}p> "{"x" * 10_000_001}" .\n',
    "long.ttl": lambda: f'<{A}x> <{A}p> "{"x" * 10_000_001}" .\n',
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(name):
    with pytest.raises(AutoAlignError, match=f"{name}.*limit"):
        read_graph(write(name, PAST_A_LIMIT[name]()))


WITH_A_LITERAL = {
    "a.nt": lambda text: f'<{A}x> <{A}p> <{A}y> .\n\n<{A}x> <{A}p> "{text}" .\n',
    "a.ttl": lambda text: f'<{A}x> <{A}p> <{A}y> .\n\n<{A}x> <{A}p> """{text}""" .\n',
    "a.jsonld": lambda text: f'{{"@id": "{A}x",\n\n"{A}p": "{text}"\n}}',
    "a.rdf": lambda text: rdfxml(text, "\n\n"),
}


@pytest.mark.parametrize("name", WITH_A_LITERAL)
def test_the_limit_on_a_literal_holds_in_every_syntax(name):
    for letter in "x東":
        text = letter * (8_000_000 // len(letter.encode()))
        assert read_graph(write(name, WITH_A_LITERAL[name](text))).values == [text]
    for text in ("東" * 6_000_000, "x" * 10_100_000):
        with pytest.raises(AutoAlignError, match=f"{name}, line 3: .*limit of 8 MB"):
            read_graph(write(name, WITH_A_LITERAL[name](text)))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '["Oslo"]', "plain JSON"),
        ("a.jsonld", f'{{"@id": "{A}x", "dc:title": "Oslo", "size": 1}}', "plain JSON"),
        ("a.xml", f'<towns xmlns="{A}"><town><name/></town></towns>', "plain XML"),
    ],
)
def test_what_is_not_rdf_is_refused(cli, name, text, cause):
    assert cli("align", write(name, text), MOVIES, "-o", "x.nt").refused(name, cause)


def test_json_ld_is_read_in_version_1_1_and_no_predicate_is_invented(caplog):
    context = {"@version": 1.1, "facts": "@nest", "name": f"{A}name"}
    path = write("a.json", json.dumps({"@context": context, "@id": f"{A}x", "facts": {"name": "Oslo"}, "size": 1}))
    assert read_graph(path).predicates == [f"{A}name"]
    assert "does not define: size" in caplog.text


def test_a_graph_of_blank_nodes_gives_no_links_and_no_error():
    assert not align('[] a:p "x" .', '[] b:p "x" .').links


def test_an_unclosed_iri_in_turtle_is_refused_with_its_line():
    path = write("a.ttl", f'@prefix : <{A}> .\n:a :p "1 < 2" . # <\n:a :p <{A}b .\n:c :p "C" .\n:e :p <{A}f> .\n')
    with pytest.raises(AutoAlignError, match="line 3: an IRI lacks"):
        read_graph(path)


def test_mending_leaves_the_inside_of_a_long_literal_alone():
    text = 'to "bob"@my_host if 1 < 2\n' * 30_000
    path = write("a.ttl", f'<{A}x> <{A}p> """{text}""", ""@en_US.UTF-8 .\n')
    assert read_graph(path).values == ["", text]


@pytest.mark.parametrize("extension", ["nt", "ttl"])
def test_files_joined_with_their_byte_order_marks_are_read(extension):
    path = write(f"a.{extension}", "".join(f'\ufeff<{A}x> <{A}p> "{n}\ufeff" .\n' for n in "12"))
    assert read_graph(path).values == ["1\ufeff", "2\ufeff"]


def test_xml_keeps_any_namespace_and_what_its_root_hands_down():
    root = f'<rdf:RDF {RDF} xmlns:f="{A}propriété/" xml:base="{A}" xml:lang="fr">'
    path = write(
        "a.rdf",
        f'{root}<rdf:Description rdf:about="x"><f:p>v</f:p><f:p xml:lang="">w</f:p></rdf:Description></rdf:RDF>',
    )
    assert statements(path) == {
        (f"{A}x", f"{A}propriété/p", "v", "@fr"),
        (f"{A}x", f"{A}propriété/p", "w", str(rdflib.XSD.string)),
    }


def test_turtle_saved_as_owl_is_read():
    assert statements(write("a.owl", FILMS.read_text(encoding="utf-8"))) == statements(FILMS)


def test_a_folder_names_what_it_passes_over(cli):
    write("side/a.nt", f'<{A}x> <{A}p> "1" .\n')
    write("side/meta.json", '{"name": "dump"}')
    write("side/catalog.xml", "<catalog/>")
    write("side/b.nt.7z", "packed")
    run = cli("inspect", "side")
    assert run.out.startswith("1 triples")
    assert "b.nt.7z, catalog.xml, meta.json" in run.err
