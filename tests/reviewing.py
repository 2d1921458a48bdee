"""What the tests of the review page share."""

import base64
import gzip
import re
import threading
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

import autoalign
from autoalign.clustering.pool import Pool
from autoalign.core.candidates import Candidates
from autoalign.core.vocabulary import RDFS, STRING
from autoalign.entities.entities import Entities
from autoalign.io.rdf.builder import build_graph
from autoalign.review.server import ReviewServer


@contextmanager
def serving(folder="run", port=0):
    with ReviewServer(Path(folder), port) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def index_of(report):
    """The names and links of a report, as JSON."""
    packed = re.search(r'id="index"[^>]*>([^<]*)', Path(report).read_text("utf-8"))[1]
    return gzip.decompress(base64.b64decode(packed)).decode()


def table(*names):
    """Rows with the ids 000, 001 and so on."""
    return Entities(build_graph((f"{row:03}", f"{RDFS}label", name, STRING) for row, name in enumerate(names)))


def invented(example, source, target, rows, cardinality="auto"):
    """A run whose candidates are these rows of source node, target node, confidence and whether it is chosen."""
    sources, targets, confidence, chosen = map(np.array, zip(*rows, strict=True))
    evidence = {name: np.ones(len(rows)) for name in ("names", "field born ~ birth date", "mine", "prior")}
    return replace(
        example,
        source=source,
        target=target,
        eligible=(source.linkable, target.linkable),
        candidates=Candidates(autoalign.Pairs(sources, targets), confidence, confidence, chosen, evidence),
        unreported=autoalign.Pairs(),
        threshold=0.5,
        type_pairs=[],
        predicate_pairs=[],
        match_weights=(),
        settings=example.settings | {"cardinality": cardinality},
    )


def invented_clusters(example, people, rows):
    """A run of `cluster` on one table."""
    pool = Pool([people], ["people.csv"], (), (), ())
    run = invented(example, pool, pool, rows)
    return autoalign.Clustering(**{field.name: getattr(run, field.name) for field in fields(run)})


def towns(example, cardinality="auto"):
    """Bern has the wrong partner, and its right one is taken by Berne. Oslo has none."""
    source, target = (
        table("Bern", "Berne", "Rome", "Oslo", "New Rome"),
        table("Berlin", "Bern", "Rome", "Christiania", "Rome"),
    )
    rows = [(0, 0, 0.6, True), (0, 1, 0.3, False), (1, 1, 0.7, True), (2, 2, 0.99, True), (4, 4, 0.8, True)]
    return invented(example, source, target, rows, cardinality)
