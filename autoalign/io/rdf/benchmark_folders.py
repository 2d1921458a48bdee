"""The tab-separated folders of entity-alignment benchmarks, with plain or id-coded triples."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from autoalign.core.graph import Statement
from autoalign.core.vocabulary import OWL, RDF, STRING
from autoalign.io.rdf.syntax import fault
from autoalign.io.streams import open_text

_SIDE_FILE = re.compile(r"(?:rel_triples|attr_triples|triples|ent_ids)_([12])")
_ESCAPES = re.compile(r'(?:\\u[0-9A-Fa-f]{4}|\\["\\nrt])+')
_LITERAL = re.compile(r'"(.*)"(?:(@[\w-]+)|\^\^<?([^<>]*)>?)?\s*\.?')


def benchmark_side(path: Path, side: int) -> tuple[Path, int] | None:
    """The folder and side that `path` stands for: a benchmark folder, or one side's file in it."""
    if named := _SIDE_FILE.fullmatch(path.name):
        return path.parent, int(named[1])
    return (path, side) if (path / "rel_triples_1").is_file() or (path / "ent_ids_1").is_file() else None


def table_files(folder: Path) -> list[Path]:
    names = [f"{kind}_{side}" for kind in ("rel_triples", "attr_triples", "triples", "ent_ids") for side in (1, 2)]
    return [folder / name for name in (*names, "rel_ids_1", "rel_ids_2", "ent_links", "ref_ent_ids", "sup_ent_ids")]


def read_tables(folder: Path, side: int, skipped: list[str] | None) -> Iterator[Statement]:
    if (plain := folder / f"rel_triples_{side}").exists():
        for _, (head, predicate, tail) in rows(plain, 3, skipped):
            yield _bare(head), _bare(predicate), _bare(tail), None
    else:
        yield from _coded(folder, side, skipped)
    if (attributes := folder / f"attr_triples_{side}").exists():
        for _, (head, predicate, value) in rows(attributes, 3, skipped):
            quoted = _LITERAL.fullmatch(value)
            text, tag = (_unescaped(quoted[1]), quoted[2] or quoted[3] or STRING) if quoted else (value, STRING)
            yield _bare(head), _bare(predicate), text, tag


def read_ids(path: Path, skipped: list[str] | None = None) -> dict[str, str]:
    return {code.strip(): _bare(iri) for _, (code, iri) in rows(path, 2, skipped)}


def rows(path: Path, width: int, skipped: list[str] | None = None) -> Iterator[tuple[int, list[str]]]:
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            cells = line.rstrip("\n").split("\t", width - 1)
            if len(cells) == width and line.strip():
                yield number, cells
            elif line.strip():
                _bad_line(path, number, f"expected {width} tab-separated columns", skipped)


def _coded(folder: Path, side: int, skipped: list[str] | None) -> Iterator[Statement]:
    entities = read_ids(folder / f"ent_ids_{side}", skipped)
    names, triples = folder / f"rel_ids_{side}", folder / f"triples_{side}"
    relations = read_ids(names, skipped) if names.exists() else {}
    alone = set(entities)
    for number, cells in rows(triples, 3, skipped):
        head, relation, tail = map(str.strip, cells)
        if head in entities and tail in entities:
            alone -= {head, tail}
            yield entities[head], relations.get(relation, f"urn:relation:{side}:{relation}"), entities[tail], None
        else:
            _bad_line(triples, number, f"an entity's number is not in ent_ids_{side}", skipped)
    yield from ((entities[code], RDF + "type", OWL + "Thing", None) for code in alone)


def _bad_line(path: Path, number: int, cause: str, skipped: list[str] | None) -> None:
    if skipped is None:
        raise fault(path, cause, number)
    skipped.append(f"{path}:{number}")


def _unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"').encode(errors="replace").decode(), text)


def _bare(term: str) -> str:
    term = term.strip()
    return term[1:-1] if term.startswith("<") and term.endswith(">") else term
