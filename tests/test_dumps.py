import gzip
import io
import json
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autoalign import AutoAlignError
from autoalign.io.graphs import read_input
from autoalign.io.rdf.contexts import with_known_contexts
from autoalign.io.streams import zstd
from autoalign.settings import Settings
from graphs import DUMPS, PREFIXES, A, write

CLEAN = DUMPS / "readable" / "clean.nt"


def statements(path, **options):
    return list(read_input(path, Settings.of(options)).statements())


def of_turtle(text):
    return statements(write("expected.ttl", f"{PREFIXES} @prefix s: <http://schema.org/> . {text}"))


def archive(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as packed:
            for inner, data in files.items():
                packed.writestr(inner, data)
    else:
        with tarfile.open(name, "w" if name.endswith(".tar") else "w:gz") as packed:
            for inner, data in files.items():
                entry = tarfile.TarInfo(inner)
                entry.size = len(data)
                packed.addfile(entry, io.BytesIO(data))
    return Path(name)


@pytest.mark.parametrize("small", [0, 1 << 24])
@pytest.mark.parametrize("name", ["d.zip", "d.tar", "d.tar.gz", "d.tgz"])
def test_an_archive_is_read_like_a_folder_and_never_unpacked(name, small, caplog, monkeypatch):
    monkeypatch.setattr("autoalign.io.archives._SMALL", small)
    first, *rest = CLEAN.read_bytes().splitlines(keepends=True)
    files = {"about.json": b'{"a": 1}', "./d/a.owl": first, "d/b.nt.gz": gzip.compress(b"".join(rest))}
    assert statements(archive(name, files | {"__MACOSX/d/._a.nt": b"\0"})) == statements(CLEAN)
    assert caplog.text.strip().endswith("about.json")
    assert [path.name for path in Path().iterdir()] == [name]


def test_other_ways_to_pack_a_dump():
    data = CLEAN.read_bytes()
    Path("d.nt.zst").write_bytes(zstd.compress(data[:100]) + zstd.compress(data[100:]))
    Path("d.tar.zst").write_bytes(zstd.compress(archive("d.tar", {"a.nt": data}).read_bytes()))
    Path("folder").mkdir()
    archive("folder/d.nt.zip", {"dump": data})
    for name in ("d.nt.zst", "d.tar.zst", "folder"):
        assert statements(name) == statements(CLEAN)


def test_an_archive_may_hold_one_table():
    table = b"id,name\n01,Oslo\n"
    assert statements(archive("t.zip", {"README": b"x", "t.csv": table})) == statements(write("t.csv", table.decode()))


@pytest.mark.parametrize("name", ["d.zip", "d.tar", "d.tar.gz"])
def test_an_archive_that_is_cut_short_is_refused(name):
    line = f"<{A}x> <{A}p> <{A}y> .\n".encode()
    data = archive(name, {"a.nt": line, "b.nt": CLEAN.read_bytes()}).read_bytes()
    Path(name).write_bytes(data[: 1024 if name == "d.tar" else -5])
    with pytest.raises(AutoAlignError, match="cut short"):
        statements(name)


def test_a_fault_in_an_archive_names_the_file_and_line():
    with pytest.raises(AutoAlignError, match=r"d\.zip/in/a\.nt, line 2"):
        statements(archive("d.zip", {"in/a.nt": b"\nnonsense\n"}))


@pytest.mark.parametrize(
    "context", ["https://schema.org", "http://schema.org/", [{"a": A}, "https://schema.org/docs/jsonldcontext.json"]]
)
def test_the_context_of_schema_org_is_built_in(context):
    thing = {"id": f"{A}x", "type": "Person", "name": "https://schema.org", "sameAs": f"{A}y", "birthDate": "1990"}
    expected = of_turtle('a:x a s:Person ; s:name "https://schema.org" ; s:sameAs a:y ; s:birthDate "1990"^^s:Date .')
    assert statements(write("a.json", json.dumps(thing | {"@context": context}, indent=1))) == expected


@given(st.integers(1, 60))
def test_a_context_is_found_wherever_a_piece_of_text_ends(size):
    text = json.dumps([{"@context": ["https://schema.org"], "name": '"@context": "https://schema.org"'}] * 2, indent=1)
    whole = "".join(with_known_contexts(text[at : at + size] for at in range(0, len(text), size)))
    assert whole.count("\n") == text.count("\n")
    for thing in json.loads(whole):
        assert "@vocab" in thing["@context"][0] and thing["name"] == '"@context": "https://schema.org"'


@pytest.mark.parametrize("name", ["a.ndjson", "a.jsonl", "a.jsonld", "a.json"])
def test_each_line_of_json_ld_is_a_document(name):
    things = [{"@context": "https://schema.org", "@id": f"{A}{n}", "address": {"@id": "_:b", "name": n}} for n in "xy"]
    text = "\n\n".join(map(json.dumps, things))
    expected = of_turtle('a:x s:address [ s:name "x" ] . a:y s:address [ s:name "y" ] .')
    assert statements(write(name, text)) == expected
    assert statements(write("one.jsonl", json.dumps(things[:1], indent=1))) == statements(
        write("1.jsonl", text.split("\n")[0])
    )
    with pytest.raises(AutoAlignError, match="line 4"):
        statements(write(name, text + '\n{"@id": '))
    assert statements(name, skip_bad_lines=True) == expected


AXIOMS = {
    '<Declaration><DataProperty IRI="p"/></Declaration>': "a:p a owl:DatatypeProperty .",
    '<ClassAssertion><Class abbreviatedIRI="a:C"/><NamedIndividual IRI="x"/></ClassAssertion>': "a:x a a:C .",
    '<TransitiveObjectProperty><ObjectProperty IRI="p"/></TransitiveObjectProperty>': "a:p a owl:TransitiveProperty .",
    '<DisjointClasses><Class IRI="C"/><Class IRI="D"/></DisjointClasses>': "a:C owl:disjointWith a:D .",
    """<SubClassOf><Class IRI="C"/><ObjectSomeValuesFrom><ObjectProperty IRI="p"/>
    <ObjectUnionOf><Class IRI="D"/><Class IRI="E"/></ObjectUnionOf></ObjectSomeValuesFrom></SubClassOf>""": """
    a:C rdfs:subClassOf [ a owl:Restriction ; owl:onProperty a:p ;
    owl:someValuesFrom [ a owl:Class ; owl:unionOf ( a:D a:E ) ] ] .""",
    """<EquivalentClasses><Class IRI="C"/><ObjectExactCardinality cardinality="2"><ObjectProperty IRI="p"/>
    <Class IRI="D"/></ObjectExactCardinality></EquivalentClasses>""": """a:C owl:equivalentClass [ a owl:Restriction ;
    owl:onProperty a:p ; owl:qualifiedCardinality "2"^^xsd:nonNegativeInteger ; owl:onClass a:D ] .""",
    """<ObjectPropertyAssertion><ObjectInverseOf><ObjectProperty IRI="p"/></ObjectInverseOf>
    <NamedIndividual IRI="x"/><AnonymousIndividual nodeID="_:1"/></ObjectPropertyAssertion>""": "[] a:p a:x .",
    """<SubObjectPropertyOf><ObjectPropertyChain><ObjectProperty IRI="p"/><ObjectProperty IRI="q"/>
    </ObjectPropertyChain><ObjectProperty IRI="r"/></SubObjectPropertyOf>""": """
    a:r owl:propertyChainAxiom ( a:p a:q ) .""",
    """<AnnotationAssertion><Annotation><AnnotationProperty IRI="by"/><Literal>me</Literal></Annotation>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><AbbreviatedIRI>a:C</AbbreviatedIRI>
    <Literal xml:lang="nb">"Ø" .</Literal></AnnotationAssertion>""": """a:C rdfs:label '"Ø" .'@nb . [ a owl:Axiom ;
    owl:annotatedSource a:C ; owl:annotatedProperty rdfs:label ; owl:annotatedTarget '"Ø" .'@nb ; a:by "me" ] .""",
}


def owlxml(axiom):
    root = f'<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="{A}" ontologyIRI="{A}o">'
    return write("a.owl", f'{root}<Prefix name="a" IRI="{A}"/>\n{axiom}</Ontology>')


@pytest.mark.parametrize("axiom", AXIOMS, ids=range(len(AXIOMS)))
def test_owl_xml_gives_the_triples_of_its_rdf(axiom):
    assert statements(owlxml(axiom)) == of_turtle("a:o a owl:Ontology . " + AXIOMS[axiom])


@pytest.mark.parametrize(
    ("axiom", "cause"),
    [('<Declaration><Class abbreviatedIRI="b:C"/></Declaration>', "prefix b:"), ("<ClassAssertion/>", "not valid")],
)
def test_faulty_owl_xml_is_refused_with_its_line(axiom, cause):
    with pytest.raises(AutoAlignError, match=f"line 2.*{cause}"):
        statements(owlxml(axiom))
