"""Writes a graph in the syntax that a file's extension names."""

import logging
from collections.abc import Iterable
from pathlib import Path

from autoalign.errors import AutoAlignError
from autoalign.io.files import write_text
from autoalign.io.rdf.dataset import Quad
from autoalign.io.rdf.triples import nquads_line, trig_line

_log = logging.getLogger("autoalign")
_WITH_NAMES, _WITHOUT_NAMES = (".nq", ".trig"), (".ttl", ".nt")


def check_syntax(path: Path) -> None:
    if path.suffix.lower() not in (*_WITH_NAMES, *_WITHOUT_NAMES):
        raise AutoAlignError(f"{path}: a merged graph is .ttl, .nt, .trig or .nq, and a table .csv, .tsv or .parquet")


def write_graph(path: Path, quads: Iterable[Quad]) -> None:
    syntax, distinct = path.suffix.lower(), dict.fromkeys(quads)
    if syntax in _WITHOUT_NAMES and (names := {quad.graph for quad in distinct if quad.graph}):
        _log.warning("%s cannot hold graph names, so %d are left out; .trig and .nq keep them", path, len(names))
        distinct = dict.fromkeys(Quad(quad.triple) for quad in distinct)
    write_text(path, map(trig_line if syntax == ".trig" else nquads_line, distinct))
