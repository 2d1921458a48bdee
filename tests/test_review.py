import json
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pyoxigraph as ox
import pytest
import rdflib
from rdflib import OWL
from rdflib.compare import isomorphic

import autoalign
from autoalign.core.match_weights import MatchWeights
from graphs import FILM, FILMS, MOVIE, MOVIES, PREFIXES, A, B, align, pairs_in, pairs_of, write


@pytest.fixture
def run(example):
    autoalign.save(example, "run")
    return "run"


def test_a_saved_run_opens_whole(example, run):
    loaded = autoalign.load(run)
    for part in ("links", "type_pairs", "predicate_pairs", "threshold", "notes"):
        assert getattr(loaded, part) == getattr(example, part)
    for iri in example.source.graph.nodes:
        assert autoalign.explain(loaded, iri) == autoalign.explain(example, iri)


def test_match_weights_are_saved_with_the_run(example):
    weights = [MatchWeights("field year ~ released", ("differs", "same"), (-2.5, 4.0))]
    autoalign.save(replace(example, match_weights=weights), "run")
    assert autoalign.load("run").match_weights == weights


def test_export_cuts_again_without_loading_torch(example, run):
    script = "import sys, autoalign.cli; sys.modules['torch'] = None; autoalign.cli.main()"
    subprocess.run([sys.executable, "-c", script, "export", run, "-o", "x.tsv", "--threshold", "0.9995"], check=True)
    assert pairs_in("x.tsv") == pairs_of(example.above(0.9995)) < pairs_of(example)


def test_saving_again_replaces_only_the_earlier_run(run):
    write("run/notes.txt", "mine")
    autoalign.save(align('a:x rdfs:label "Oslo" .', 'b:x rdfs:label "Oslo" .'), run)
    assert pairs_of(autoalign.load(run)) == {(f"{A}x", f"{B}x")}
    assert len(list(Path(run).iterdir())) == 3


def test_what_is_not_a_whole_run_is_refused(cli, run):
    assert cli("export", "nowhere", "-o", "x.nt").refused("not a saved run")
    (data,) = Path(run).glob("*.npz")
    data.write_bytes(data.read_bytes()[:999])
    assert cli("export", run, "-o", "x.nt").refused("damaged")
    write("run/run.json", json.dumps({"format": "autoalign-run", "version": 99}))
    assert cli("export", run, "-o", "x.nt").refused("newer")
    write("other/run.json", "{}")
    assert cli("align", FILMS, MOVIES, "--save", "other").refused("not the index")


def test_any_damage_to_the_data_is_refused(run):
    (data,) = Path(run).glob("*.npz")
    whole = data.read_bytes()
    for at in random.Random(0).sample(range(len(whole)), 100):
        data.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        with pytest.raises(autoalign.AutoAlignError, match="damaged"):
            autoalign.load(run)


@pytest.mark.parametrize("iri", [f"{FILM}Solaris", f"<{MOVIE}m27>"])
def test_explain_shows_the_partner_and_its_facts(cli, run, iri):
    partner = cli("explain", run, iri).out.split("\n\n")[1]
    assert all(words in partner for words in ("Partner", "year: 1972", "released: 1972", "director: Andrei Tarkovsky"))


def test_explain_shows_the_facts_against_a_runner_up(example):
    runner_up = autoalign.explain(example, f"{FILM}Solaris").split("\n\n")[2]
    assert runner_up.startswith(f"Runner-up: Solaris <{MOVIE}m14>")
    assert "released: 2002" in runner_up.partition("against")[2]


def test_explain_says_why_there_is_no_link(cli, run):
    assert "below the threshold" in cli("explain", run, f"{FILM}Ikiru").out
    assert "not an entity to link" in cli("explain", run, "http://archive.example/schema/Film").out
    assert cli("explain", run, "ikiru").refused("neither graph", f"{FILM}Ikiru")


def test_control_characters_never_reach_the_terminal(cli):
    side = PREFIXES + '{0}:x rdfs:label "Oslo\\u001B[2J\\n[bold]\\u202E" ; a <http://t.example/\\u001B[1m> .'
    source, target = write("a.ttl", side.format("a")), write("b.ttl", side.format("b"))
    cli("align", source, target, "--save", "run", "--encoder", "none")
    for shown in (cli("explain", "run", f"{A}x").out, cli("inspect", source).out):
        assert "Oslo\\x1b[2J\\n[bold]\\u202e" in shown
        assert "\x1b" not in shown


@pytest.mark.parametrize("method", ["full", "autoalign", "nmn"])
def test_accepted_links_stay_and_rejected_ones_never_return(cli, method):
    accepted, rejected = (f"{FILM}Ikiru", f"{MOVIE}m11"), (f"{FILM}Stalker", f"{MOVIE}m05")
    rows = [
        ("source", "target", "decision"),
        (*accepted, "accept"),
        (*rejected, "reject"),
        (f"{FILM}Typo", f"{MOVIE}m12", "accept"),
    ]
    write("decisions.tsv", "".join("\t".join(row) + "\n" for row in rows))
    done = cli(
        "align", FILMS, MOVIES, "-o", "x.tsv", "--known", "decisions.tsv", "--method", method, "--threshold", "0"
    )
    assert f"{FILM}Typo" in done.err
    assert {link for link in pairs_in("x.tsv") if link[1] == accepted[1]} == {accepted}
    assert rejected not in pairs_in("x.tsv")


def test_an_accepted_link_informs_its_neighbours():
    chain = "".join(f"{{0}}:e{n} {{0}}:next {{0}}:e{n + 1} ." for n in range(8))
    sides = chain.format("a"), chain.format("b")
    known = write("known.nt", "".join(f"<{B}e{n}> <{OWL.sameAs}> <{A}e{n}> .\n" for n in range(4)))
    assert not align(*sides).links
    assert pairs_of(align(*sides, known=known)) == {(f"{A}e{n}", f"{B}e{n}") for n in range(9)}


def test_contradictory_decisions_and_candidate_lists_are_refused(cli, example):
    write("both.tsv", "".join(f"{FILM}M\t{MOVIE}m31\t{decision}\n" for decision in ("accept", "reject")))
    assert cli("align", FILMS, MOVIES, "-o", "x.nt", "--known", "both.tsv").refused("both accepted and rejected")
    example.write_candidates("ranked.tsv")
    assert cli("merge", FILMS, MOVIES, "ranked.tsv", "-o", "x.nt").refused("ranked candidates")


@pytest.mark.parametrize("extension", ["ttl", "nt"])
def test_merge_unifies_linked_entities_and_drops_no_fact(cli, extension):
    source = 'a:x a:note "two\\nlines \\"q\\""@en ; a:at _:n ; a:knows a:y . _:n a:size 5 . a:x2 a:size "5.0" .'
    target = 'b:x b:at _:n ; b:day "-0044-03-15"^^b:date . _:n a:size 6 . b:z b:knows b:x ; owl:sameAs b:x .'
    links = write("links.tsv", f"{A}x\t{B}x\taccept\n{A}x2\t{B}x\taccept\n{A}y\t{B}z\treject\n")
    cli("merge", write("a.ttl", PREFIXES + source), write("b.ttl", PREFIXES + target), links, "-o", f"out.{extension}")
    wanted = (
        source.replace("a:x2", "a:x")
        + target.replace("b:x", "a:x").replace("_:n", "_:m")
        + "a:x owl:sameAs b:x, a:x2 ."
    )
    assert isomorphic(rdflib.Graph().parse(f"out.{extension}"), rdflib.Graph().parse(data=PREFIXES + wanted))


def test_inspect_shows_what_the_aligner_sees(cli):
    lines = {" ".join(line.split()).rstrip("# ") for line in cli("inspect", MOVIES).out.splitlines()}
    terms = "http://cinema.example/terms#"
    assert {f"11 {terms}fullName", f"19 {terms}Movie (movie)", f"19 {terms}origin", "29 2"} <= lines
    assert any(line.startswith("37 entities to link") for line in lines)


def test_merge_keeps_apart_an_iri_that_the_graphs_use_for_different_things(cli):
    source, target = 'a:q1 a:p "Oslo" . a:q2 a:p "Rome" .', 'a:q2 b:p "Oslo" . a:q1 b:p "Rome" .'
    links = write("links.tsv", f"{A}q1\t{A}q2\n{A}q2\t{A}q1\n")
    cli("merge", write("a.ttl", PREFIXES + source), write("b.ttl", PREFIXES + target), links, "-o", "out.nt")
    wanted = rdflib.Graph().parse(data=PREFIXES + source + source.replace("a:p", "b:p"))
    assert isomorphic(rdflib.Graph().parse("out.nt"), wanted)


def dataset(text, syntax=ox.RdfFormat.TRIG):
    quads = ox.Dataset(ox.parse(text, format=syntax))
    quads.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(quads)


@pytest.mark.parametrize("extension", ["nq", "trig", "nt", "ttl"])
def test_merge_keeps_graph_names_triple_terms_and_directions(cli, extension):
    source = 'a:x a:name "س"@ar--rtl . _:n a:size 1 .'
    target = 'b:x b:name "X"@en--ltr . _:m b:says <<( b:x b:near <<( _:m b:is b:x )>> )>> .'
    graphs = write("a.trig", f"{PREFIXES} a:g {{ {source} }}"), write("b.trig", f"{PREFIXES} _:g {{ {target} }}")
    done = cli("merge", *graphs, write("links.tsv", f"{A}x\t{B}x\n"), "-o", f"out.{extension}")
    holds_names, target = extension in ("nq", "trig"), target.replace("b:x", "a:x")
    wanted = f"a:g {{ {source} }} _:g {{ {target} }}" if holds_names else source + " " + target
    written = dataset(Path(f"out.{extension}").read_bytes(), ox.RdfFormat.from_extension(extension))
    assert written == dataset(f"{PREFIXES} {wanted} a:x owl:sameAs b:x .")
    assert ("cannot hold graph names" in done.err) != holds_names


def test_merge_keeps_what_the_root_of_an_xml_file_declares(cli):
    its = 'xmlns:its="http://www.w3.org/2005/11/its" its:version="2.0" its:dir="rtl" xml:lang="ar"'
    fact = f'<rdf:Description rdf:about="{A}x"><a:p>v</a:p></rdf:Description>'
    claim = f'<rdf:Description rdf:about="{A}y"><a:says rdf:parseType="Triple">{fact}</a:says></rdf:Description>'
    text = f'<rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns:a="{A}" rdf:version="1.2" {its}>{claim}</rdf:RDF>'
    cli("merge", write("a.rdf", text), "a.rdf", write("links.tsv", ""), "-o", "out.nt")
    assert "<<(" in Path("out.nt").read_text()
    assert dataset(Path("out.nt").read_bytes()) == dataset(text, ox.RdfFormat.RDF_XML)
