import sys

import pytest
import rdflib

from autoalign.io.graphs import read_graph
from graphs import f1, pairs_in, turtle, world, world_files, write


def rows(lines):
    return "".join("\t".join(map(str, cells)) + "\n" for cells in lines)


@pytest.fixture
def plain_folder():
    *sides, gold = world(people=30)
    for side, text in enumerate(sides, 1):
        triples = list(turtle(text))
        write(f"pair/rel_triples_{side}", rows(t for t in triples if not isinstance(t[2], rdflib.Literal)))
        write(f"pair/attr_triples_{side}", rows((s, p, o.n3()) for s, p, o in triples if isinstance(o, rdflib.Literal)))
    write("pair/ent_links", rows(gold))
    return gold


def test_a_folder_of_plain_triples_is_aligned_and_scored(cli, plain_folder):
    cli("align", "pair", "-o", "links.tsv", "--encoder", "none")
    assert pairs_in("links.tsv") == plain_folder
    assert "f1 1.000" in cli("evaluate", "links.tsv", "pair").out


def test_the_reference_in_a_folder_is_never_read_or_overwritten(cli, plain_folder):
    write("pair/ent_links", "\x00 unreadable")
    assert cli("align", "pair", "-o", "links.tsv", "--encoder", "none").status == 0
    assert cli("align", "pair", "--candidates", "pair/ent_links").refused("is an input")


def test_an_id_coded_folder_is_decoded(cli):
    names = ["Alder", "Birch", "Cedar", "Douglas_Fir", "Elm", "Hazel"]
    for side, offset in ((1, 0), (2, 10)):
        write(
            f"pair/ent_ids_{side}", rows((offset + n, f"http://{side}.example/{name}") for n, name in enumerate(names))
        )
        write(f"pair/triples_{side}", rows((offset + n, side, offset + n + 1) for n in range(4)))
    write("pair/ref_ent_ids", rows((n, n + 10) for n in range(6)))
    cli("align", "pair", "pair", "-o", "links.nt", "--encoder", "none")
    assert pairs_in("links.nt") == {(f"http://1.example/{name}", f"http://2.example/{name}") for name in names}
    assert "f1 1.000" in cli("evaluate", "links.nt", "pair/ref_ent_ids").out
    write("pair/triples_1", "0\t1\t99\n")
    assert cli("align", "pair", "-o", "links.nt").refused("triples_1, line 1")


def test_benchmark_measures_each_pair_beside_a_peer(cli):
    source, target, gold = world_files("pairs/first")
    write("pairs/broken/source.nt", "")
    write("pairs/broken/target.nt", "")
    write("pairs/broken/gold.tsv", "a:1\tb:1\n")
    write("peer.py", "import sys; print('f1 0.250 seconds 7.5' if sys.argv[1].endswith('first') else '')")
    run = cli("benchmark", "pairs", "--hits", "--peer", f"{sys.executable} peer.py", "--encoder", "none")
    header, _, first = ([cell.strip() for cell in line.split("|")] for line in run.out.splitlines()[:3])
    figures = dict(zip(header, first, strict=True))
    cli("align", source, target, "-o", "links.tsv", "--encoder", "none")
    assert figures["F1"] == f"{f1(pairs_in('links.tsv'), gold):.3f}"
    assert (figures["Hits@1"], figures["Peer F1"], figures["Peer seconds"]) == ("1.000", "0.250", "7.5")
    assert int(figures["Peak MiB"]) > 0
    assert run.refused("broken", "no triples")


def test_escapes_in_plain_triples_are_read():
    write("pair/rel_triples_1", "a:x\ta:p\ta:y\n")
    write("pair/attr_triples_1", 'a:x\ta:name\t"Caf\\u00e9 \\"x\\""@fr\n')
    assert read_graph("pair").values == ['Café "x"']
