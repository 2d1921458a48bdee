import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import autoalign
from autoalign import AutoAlignError
from autoalign.settings import Settings
from graphs import EXAMPLES, FILMS, MOVIES, align

RUNS = {
    "full": {},
    "untrained": {"without": ["embedding"]},
    "autoalign": {"method": "autoalign"},
    "nmn": {"method": "nmn"},
    "nmn, known": {"method": "nmn", "known": EXAMPLES / "gold.tsv"},
}
FULL, BY_VECTORS = {"full", "untrained"}, {"autoalign", "nmn", "nmn, known"}
WITH_EVIDENCE, WITH_THE_PAPER = {"full", "untrained", "nmn"}, {"full", "autoalign", "nmn"}
# Each option, a value that is not its default, and the runs that use it when it is given alone.
USES = {
    "seed": (1, RUNS),
    "device": ("cpu", RUNS),
    "format": ("ttl", RUNS),
    "skip_bad_lines": (True, RUNS),
    "type_predicates": (["a:kind"], RUNS),
    "id_column": ("sku", RUNS),
    "number_rows": (True, RUNS),
    "encoding": ("cp1251", RUNS),
    "sheet": ("People", RUNS),
    "no_header": ("t.csv", RUNS),
    "compare_ids": (True, RUNS),
    "name": ("title", RUNS),
    "ignore": ("year", RUNS),
    "must_agree": ("year", RUNS),
    "synonyms": ("words.txt", RUNS),
    "threshold": (0.5, RUNS),
    "source_types": (["film"], RUNS),
    "target_types": (["movie"], RUNS),
    "top_k": (3, RUNS),
    "type_alignment": (False, RUNS),
    "encoder": ("none", RUNS),
    "llm": ("stub", RUNS),
    "min_precision": (0.9, FULL),
    "cardinality": ("many-to-one", FULL),
    "without": (["names"], WITH_EVIDENCE),
    "adaptive_weights": (True, WITH_EVIDENCE),
    "images": (".", WITH_EVIDENCE),
    "evidence": ([print], WITH_EVIDENCE),
    "value_encoder": ("sum", WITH_THE_PAPER),
    "aggregation": ("weighted", WITH_THE_PAPER),
    "transitivity": (True, WITH_THE_PAPER),
    "dimensions": (16, WITH_THE_PAPER | BY_VECTORS),
    "epochs": (1, WITH_THE_PAPER | BY_VECTORS),
    "similarity": ("csls", BY_VECTORS),
    "assignment": ("stable", BY_VECTORS),
    "bootstrap": (1, BY_VECTORS),
    "neighbourhood_matching": (False, {"nmn", "nmn, known"}),
    "base_url": ("http://127.0.0.1", ()),
    "prompt": ("p.txt", ()),
    "cache_dir": ("cache", ()),
    "max_tokens": (20_000, ()),
    "dry_run": (True, ()),
    "judge": (50, ()),
    "judge_prompt": ("p.txt", ()),
    "judge_batch": (1, ()),
    "image_model": ("other", ()),
    "image_predicates": (["a:photo"], ()),
}


class Started(Exception):
    pass


@pytest.fixture
def no_work(monkeypatch):
    def start(*_):
        raise Started

    monkeypatch.setattr("autoalign.pipeline.open_models", start)


@pytest.mark.parametrize("name", sorted({field.name for field in fields(Settings)} - {"method"} | set(USES)))
def test_an_option_is_refused_by_just_the_runs_that_would_not_use_it(no_work, name):
    value, users = USES[name]
    for run, options in RUNS.items():
        with pytest.raises(Started) if run in users else pytest.raises(AutoAlignError, match="has no effect"):
            autoalign.align(FILMS, MOVIES, **options | {name: value})


@pytest.mark.parametrize(
    ("function", "options", "named"),
    [
        (autoalign.align, {"llm": "stub", "type_alignment": False}, "--llm"),
        (autoalign.align, {"llm": "stub", "cache_dir": "cache"}, "--cache-dir"),
        (autoalign.align, {"llm": "stub", "judge": 50, "method": "nmn"}, "--judge"),
        (autoalign.align, {"llm": "local:m", "judge": 50, "judge_batch": 5}, "--judge-batch"),
        (autoalign.align, {"llm": "replay", "dry_run": True}, "--dry-run"),
        (autoalign.cluster, {"judge": 50}, "--judge"),
        (autoalign.align, {"images": ".", "without": "images"}, "--images"),
        (autoalign.align, {"encoder": "other", "method": "autoalign", "type_alignment": False}, "--encoder"),
        (autoalign.align_types, {"threshold": 0.9}, "--threshold"),
        (autoalign.align_types, {"prompt": "p.txt"}, "--prompt"),
    ],
)
def test_an_option_that_another_undoes_is_refused(no_work, function, options, named):
    with pytest.raises(AutoAlignError, match=f"{named} has no effect"):
        function(FILMS, MOVIES, **options)


@pytest.mark.parametrize("function", [autoalign.align, autoalign.align_types])
@pytest.mark.parametrize("graph", [pd.Series(["Oslo"]), [FILMS], {"a": 1}, b"a.ttl", ""], ids=type)
def test_what_is_no_graph_is_refused(function, graph):
    for sides in ((graph, MOVIES), (FILMS, graph)):
        with pytest.raises(AutoAlignError, match="one path, a data frame, a list of dicts or an rdflib graph"):
            function(*sides)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"treshold": 0.5}, "did you mean threshold"),
        ({"threshold": "0.5"}, "a number"),
        ({"epochs": 1.5}, "a whole number"),
        ({"seed": None}, "a whole number"),
        ({"type_alignment": "false"}, "True or False"),
        ({"encoder": None}, "a name or a path"),
        ({"source_types": 5}, "a name or a path"),
        ({"known": 5}, "known must be"),
        ({"known": ""}, "known must be"),
        ({"known": "nowhere.tsv"}, "nowhere.tsv"),
        ({"evidence": print}, "evidence must be"),
        ({"llm": print}, "llm must be"),
    ],
    ids=str,
)
def test_a_wrong_argument_is_refused(options, cause):
    with pytest.raises(AutoAlignError, match=cause):
        autoalign.align(FILMS, MOVIES, **options)


def test_numpys_numbers_serve_as_options():
    result = align('a:x rdfs:label "Oslo" .', 'b:x rdfs:label "Oslo" .', top_k=np.int64(3), without="embedding")
    autoalign.save(result, "run")
    assert autoalign.load("run").settings["top_k"] == 3


def test_nothing_is_trained_without_the_embedding():
    script = "import sys, autoalign.cli; sys.modules['autoalign.neural.model'] = None; autoalign.cli.main()"
    options = "-o", "x.nt", "--without", "embedding", "--encoder", "none"
    subprocess.run([sys.executable, "-c", script, "align", FILMS, MOVIES, *options], check=True)
