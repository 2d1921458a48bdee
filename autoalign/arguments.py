"""Refuses, before the work starts, what a run would not understand or would not use."""

import os
from collections.abc import Iterable, Sequence
from numbers import Integral

from autoalign.errors import AutoAlignError
from autoalign.evidence.kinds import NAMES
from autoalign.io.inputs import is_frame, is_records
from autoalign.settings import Settings

# Each rule: some options, whether the run uses them, and when it does not.
Rule = tuple[tuple[str, ...], bool, str]

_OF_FILES = ("format", "skip_bad_lines", "encoding", "sheet", "no_header", "id_column", "number_rows")
_OF_READING = (*_OF_FILES, "type_predicates", "name", "ignore", "compare_ids")
_OF_AN_INDEX = (*_OF_READING, "synonyms", "must_agree", "target_types", "without")
_OF_TYPES = ("type_alignment", "llm", "base_url", "prompt", "cache_dir", "max_tokens", "encoder", "device")
_NOT_IN_SHARDS = ("source_types", "target_types", "must_agree", "synonyms", "top_k", "images", "judge", "dry_run")
_SMALLEST_SHARD = 100  # with fewer entities, a shard has too few links to fit its confidences
_FLAGS = {
    "evidence": "evidence=",
    "image_predicates": "--image-predicate",
    "source_types": "--source-type",
    "target_types": "--target-type",
    "neighbourhood_matching": "--no-neighbourhood-matching",
}


def check_arguments(source: object, target: object, known: object = None, evidence: object = ()) -> None:
    _check_graph("source", source)
    if target is not None:
        _check_graph("target", target)
    _check_others(known, evidence)


def check_inputs(inputs: Sequence[object]) -> None:
    if not inputs:
        raise AutoAlignError("give at least one table or graph")
    for number, given in enumerate(inputs, 1):
        _check_graph(f"input {number}", given)


def check_merge_arguments(inputs: Sequence[object], settings: Settings) -> None:
    check_inputs(inputs)
    unused = tuple(name for name in settings.changed() if name not in _OF_FILES)
    _refuse(settings.changed(), [(unused, False, "on a merge")])


def check_index_arguments(target: object, settings: Settings, is_a_run: bool) -> None:
    given = settings.changed()
    if is_a_run:
        _refuse(given, [(tuple(given), False, "on a saved run, which keeps its own options")])
        return
    _check_graph("target", target)
    _refuse(given, [(tuple(name for name in given if name not in _OF_AN_INDEX), False, "on an index")])
    refuse_unused(settings, None, has_evidence=False, has_known_links=False)


def check_cluster_arguments(inputs: Sequence[object], known: object, evidence: object, settings: Settings) -> None:
    check_inputs(inputs)
    _check_others(known, evidence)
    if settings.method != "full":
        raise AutoAlignError("clusters need the probabilities of --method full")
    if settings.cardinality in ("many-to-one", "one-to-many"):
        raise AutoAlignError(f"--cardinality {settings.cardinality} needs a source and a target; clusters have neither")
    if settings.cardinality == "one-to-one" and len(inputs) == 1:
        raise AutoAlignError("--cardinality one-to-one says that the only input has no duplicates to find")
    _refuse(settings.changed(), [(("source_types", "target_types", "top_k"), False, "on clusters")])


def check_sharded_arguments(inputs: Sequence[object], shard_size: object, settings: Settings) -> None:
    if not all(map(_is_path, inputs)):
        raise AutoAlignError("--engine ray needs a path for each input")
    if shard_size is not None and not (isinstance(shard_size, Integral) and int(shard_size) >= _SMALLEST_SHARD):
        raise AutoAlignError(f"--shard-size must be a whole number, and at least {_SMALLEST_SHARD}")
    if settings.method != "full":
        raise AutoAlignError("--engine ray needs the probabilities of --method full")
    if settings.device.startswith("cuda"):
        raise AutoAlignError("--engine ray runs on CPUs, and cannot honour --device cuda")
    refuse_in_shards(name for name in settings.changed() if name in (*_NOT_IN_SHARDS, "sheet"))
    refuse_unused(settings, None, has_evidence=False, has_known_links=False)


def refuse_in_shards(names: Iterable[str]) -> None:
    if flags := [_flag(name) for name in names]:
        raise AutoAlignError(f"--engine ray cannot honour {', '.join(flags)}")


def _check_others(known: object, evidence: object) -> None:
    if known is not None and not (_is_path(known) or is_frame(known) or _is_collection(known)):
        raise AutoAlignError(
            f"known must be the path of a file of links, a data frame or pairs, not {_described(known)}"
        )
    if not isinstance(evidence, Sequence) or not all(map(callable, evidence)):
        raise AutoAlignError("evidence must be a list of classes or functions that each take the two graphs")


def refuse_unused(settings: Settings, llm: object, has_evidence: bool, has_known_links: bool) -> None:
    if not set(settings.without) <= set(NAMES):
        raise AutoAlignError("--without must be one of " + ", ".join(NAMES))
    is_full, is_nmn = settings.method == "full", settings.method == "nmn"
    # With no links to train on, nmn first gets some from the full method.
    weighs_evidence = is_full or (is_nmn and not has_known_links)
    trains_paper = settings.method == "autoalign" or (weighs_evidence and "embedding" not in settings.without)
    encodes = settings.type_alignment or is_nmn or (is_full and "meaning" not in settings.without)

    under_method = f"under --method {settings.method}"
    skips_evidence = under_method + (" with --known" if is_nmn else "")
    skips_paper = "with --without embedding" if weighs_evidence else skips_evidence
    rules: list[Rule] = [
        (("min_precision", "cardinality", "judge"), is_full, f"{under_method}: it needs --method full"),
        (("similarity", "assignment", "bootstrap"), not is_full, f"{under_method}: it needs autoalign or nmn"),
        (("neighbourhood_matching",), is_nmn, f"{under_method}: it needs nmn"),
        (("evidence", "without", "adaptive_weights", "images"), weighs_evidence, skips_evidence),
        (("value_encoder", "aggregation", "transitivity"), trains_paper, skips_paper),
        (("dimensions", "epochs"), trains_paper or is_nmn, skips_paper),
        (("images",), "images" not in settings.without, "with --without images"),
        (("image_model", "image_predicates"), bool(settings.images), "without --images"),
        (("encoder",), encodes or settings.encoder == "none", "where neither types nor names are encoded"),
    ]
    _refuse(_given(settings, llm) + ["evidence"] * has_evidence, rules + _rules_of_llm(settings, llm))


def refuse_unused_by_types(settings: Settings, llm: object) -> None:
    given = _given(settings, llm)
    of_entities = tuple(name for name in given if name not in (*_OF_READING, *_OF_TYPES))
    _refuse(given, [(of_entities, False, "on the alignment of types"), *_rules_of_llm(settings, llm)])


def refuse_unused_by_judge(settings: Settings, llm: object) -> None:
    _refuse(_given(settings, llm), _rules_of_llm(settings, llm))


def _rules_of_llm(settings: Settings, llm: object) -> list[Rule]:
    is_hosted = isinstance(llm, str) and llm.startswith(("openai:", "anthropic:"))
    is_model = llm is not None and not (isinstance(llm, str) and llm.startswith(("stub", "replay")))
    is_local = isinstance(llm, str) and llm.startswith("local:")
    return [
        (("llm",), settings.type_alignment or bool(settings.judge), "with --no-type-alignment and no --judge"),
        (("prompt",), settings.type_alignment, "with --no-type-alignment"),
        (("judge_prompt", "judge_batch"), bool(settings.judge), "without --judge"),
        (("base_url",), is_hosted, "without --llm openai:MODEL or anthropic:MODEL"),
        (("prompt", "cache_dir", "judge"), llm is not None, "without --llm"),
        (("max_tokens",), is_hosted or is_local, "without --llm openai:MODEL, anthropic:MODEL or local:HF_MODEL"),
        (("dry_run", "judge_batch"), is_model, "unless --llm names a model"),
        (("judge_batch",), not is_local, "on a local model, which sees one pair at a time"),
        (("cache_dir",), llm != "stub", "with --llm stub"),
    ]


def _given(settings: Settings, llm: object) -> list[str]:
    return settings.changed() + ["llm"] * (llm is not None)


def _refuse(given: list[str], rules: Iterable[Rule]) -> None:
    for names, is_used, when in rules:
        for name in names:
            if name in given and not is_used:
                raise AutoAlignError(f"{_flag(name)} has no effect {when}")


def _flag(name: str) -> str:
    return _FLAGS.get(name, "--" + name.replace("_", "-"))


def _check_graph(name: str, graph: object) -> None:
    if _is_path(graph) or is_frame(graph) or is_records(graph):
        return
    if isinstance(graph, list | tuple) and not graph:
        raise AutoAlignError(f"the {name} is an empty list; give at least one record, table or graph")
    import rdflib

    if not isinstance(graph, rdflib.Graph):
        kinds = "one path, a data frame, a list of dicts or an rdflib graph"
        raise AutoAlignError(f"the {name} must be {kinds}, not {_described(graph)}")


def _is_path(given: object) -> bool:
    """An empty name would stand for the working folder."""
    return isinstance(given, str | os.PathLike) and given != ""


def _is_collection(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _described(given: object) -> str:
    return "an empty name" if isinstance(given, str) else type(given).__name__
