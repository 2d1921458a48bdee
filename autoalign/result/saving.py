"""Saved runs. docs/formats.md describes the format."""

import hashlib
import io
import json
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from autoalign.clustering.pool import Pool
from autoalign.core.arrays import Ints
from autoalign.core.candidates import Candidates
from autoalign.core.graph import Graph
from autoalign.core.judgement import Judgement
from autoalign.core.match_weights import MatchWeights
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.term_pairs import TermPair
from autoalign.errors import AutoAlignError, some_of
from autoalign.io.files import PathLike, check_folder, check_outputs, replacing, write_text
from autoalign.result.alignment import Alignment
from autoalign.result.cluster_ids import ClusterIds
from autoalign.result.clustering import Clustering
from autoalign.result.decision_file import DECISIONS, DecisionFile, write_decisions
from autoalign.result.decisions import Decisions, given_decisions, oriented
from autoalign.result.successors import Successors
from autoalign.values.synonyms import Synonyms

FORMAT, VERSION = "autoalign-run", 2
INDEX = "run.json"
_DATA = re.compile(r"data-[0-9a-f]{16}\.npz")
_AS_TEXT = ("iri_count", "nodes", "predicates", "values", "tags", "opaque_ids", "id_column", "columns", "row_numbers")

_log = logging.getLogger("autoalign")


def save(result: Alignment, folder: PathLike) -> None:
    """Store a run in a folder. The data is written before the index, so a crash leaves the earlier run whole."""
    path = Path(folder)
    check_destination(path, result.inputs)
    path.mkdir(parents=True, exist_ok=True)
    packed = _packed(_arrays(result))
    data = _data_name(packed)
    index = {
        "format": FORMAT,
        "version": VERSION if isinstance(result, Clustering) else 1,  # the oldest that can hold the run
        "data": data,
        "threshold": result.threshold,
        "evidence": list(result.candidates.evidence),
        "decided_evidence": list(result.decided.evidence),
        "match_weights": list(map(asdict, result.match_weights)),
        "settings": result.settings,
        "notes": result.notes,
        "inputs": list(map(str, result.inputs)),
        "command": result.command,
        "unplaced": [[*ids, decision] for ids, decision in result.unplaced.items()],
        "type_pairs": list(map(asdict, result.type_pairs)),
        "predicate_pairs": list(map(asdict, result.predicate_pairs)),
    }
    if isinstance(result, Clustering):
        index["input_names"] = list(result.source.input_names)
        if result.given_ids:
            index["first_unused_cluster_id"] = result.given_ids.first_unused
    if replacements := result.source.synonyms.replacements:
        index["synonyms"] = replacements
    if result.judgement:
        index["judge"] = result.judgement.model
    with _only_writer(path), _carrying_decisions(path, result):
        with replacing(path / data) as stream:
            stream.write(packed)
        write_text(path / INDEX, [json.dumps(index, indent=2, default=float), "\n"])
        for file in path.iterdir():
            if _DATA.fullmatch(file.name) and file.name != data:
                file.unlink()


def load(folder: PathLike) -> Alignment:
    """Open a saved run of any released format, without the decisions of its review."""
    path = Path(folder)
    try:
        index, packed = _whole_run(path)
        if _data_name(packed) != index["data"]:
            raise ValueError(f"{index['data']} is not as it was written")
        if missing := {"method", "top_k"}.difference(index["settings"]):
            raise KeyError(*missing)
        with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            source, target = _sides(arrays, index)
            kind = partial(Clustering, given_ids=_cluster_ids(arrays, index, source)) if source is target else Alignment
            return kind(
                source=source,
                target=target,
                eligible=(arrays["source_eligible"], arrays["target_eligible"]),
                candidates=_candidates(arrays, index),
                decided=_candidates(arrays, index, "decided_") if "decided_evidence" in index else Candidates.none(),
                match_weights=[
                    MatchWeights(listed["name"], tuple(listed["levels"]), tuple(listed["weights"]))
                    for listed in index.get("match_weights", [])
                ],
                unreported=Pairs(*arrays["unreported"]),
                rejected=Pairs(*arrays["rejected"]),
                threshold=float(index["threshold"]),
                type_pairs=[TermPair(**pair) for pair in index["type_pairs"]],
                predicate_pairs=[TermPair(**pair) for pair in index["predicate_pairs"]],
                settings=index["settings"],
                notes=index["notes"],
                inputs=(*map(Path, index["inputs"]), path / INDEX, path / index["data"]),
                unplaced={(start, end): decision for start, end, decision in index.get("unplaced", [])},
                command=tuple(index.get("command", ())),
                judgement=_judgement(arrays, index),
            )
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise AutoAlignError(f"{path}: the saved run is damaged ({error})") from error


def check_destination(folder: Path, inputs: tuple[Path, ...]) -> None:
    check_folder(folder)
    if (folder / INDEX).exists():
        check_outputs([folder / INDEX], inputs)
        _index(folder)


@contextmanager
def _carrying_decisions(folder: Path, result: Alignment) -> Iterator[None]:
    """Rewrites decisions.tsv for the run that is saved over its own, in which the same ids may name other rows."""
    file = folder / DECISIONS
    if not (file.exists() and (folder / INDEX).exists()):
        yield
        return
    try:
        earlier = load(folder)
        decisions: Decisions | None = DecisionFile(earlier, folder).listed()
        carried = Successors(earlier, result.source, result.target).carried_over(decisions or {})
    except AutoAlignError:
        decisions, carried = None, {}
    given = given_decisions(result)
    if overruled := [" to ".join(ids) for ids, one in carried.items() if given.get(oriented(result, ids), one) != one]:
        _log.warning("in review and export, %s overrules --known on the link from %s", file, some_of(overruled))
    if carried == decisions:
        yield
        return
    copy = file.replace(folder / f"decisions-{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}.tsv")
    try:
        yield
    except BaseException:
        copy.replace(file)
        raise
    write_decisions(file, carried)
    message = (
        "%s: the rows have changed. It keeps the %d decision(s) whose rows are still there; %s has all the old ones"
    )
    _log.warning(message, file, len(carried), copy.name)


@contextmanager
def _only_writer(folder: Path) -> Iterator[None]:
    lock = folder / ".lock"
    try:
        with FileLock(lock):
            try:
                yield
            finally:
                # A waiting writer sees that its file is gone, and locks a new one. Windows removes it on release.
                with suppress(OSError):
                    lock.unlink()
    except OSError as error:
        raise AutoAlignError(f"cannot write {folder}: {error.strerror}") from error


# A reader takes no lock, as the folder may be read-only, so a save may remove the data that it was about to read.
@retry(retry=retry_if_exception_type(FileNotFoundError), stop=stop_after_attempt(10), reraise=True)
def _whole_run(folder: Path) -> tuple[dict[str, Any], bytes]:
    index = _index(folder)
    return index, (folder / index["data"]).read_bytes()


def _data_name(packed: bytes) -> str:
    return f"data-{hashlib.sha256(packed).hexdigest()[:16]}.npz"


def _index(folder: Path) -> dict[str, Any]:
    try:
        index: dict[str, Any] = json.loads((folder / INDEX).read_bytes())
        if index["format"] == FORMAT and index["version"] > VERSION:
            raise AutoAlignError(
                f"{folder} was saved by a newer AutoAlign (format version {index['version']}); upgrade"
            )
        if index["format"] == FORMAT and _DATA.fullmatch(index["data"]):
            return index
    except OSError as error:
        raise AutoAlignError(f"{folder} is not a saved run: cannot read {INDEX} there ({error.strerror})") from error
    except (ValueError, KeyError, TypeError):
        pass
    raise AutoAlignError(f"{folder / INDEX} is damaged, or not the index of a saved run")


def _arrays(result: Alignment) -> dict[str, Any]:
    arrays = _candidate_arrays(result.candidates) | _candidate_arrays(result.decided, "decided_")
    arrays |= {"unreported": _pair_array(result.unreported), "rejected": _pair_array(result.rejected)}
    if judgement := result.judgement:
        arrays["judged"] = _pair_array(judgement.pairs)
        arrays["verdicts"] = judgement.log_odds
    if isinstance(result, Clustering):
        graphs = {f"input{number}": part.stated for number, part in enumerate(result.source.parts, 1)}
        if result.given_ids:
            ids = [result.given_ids.of_entity.get(entity, 0) for entity in result.source.graph.nodes]
            arrays["cluster_ids"] = np.array(ids, np.int64)
    else:
        graphs = {"source": result.source.stated, "target": result.target.stated}
    for side, graph in graphs.items():
        text = json.dumps({name: getattr(graph, name) for name in _AS_TEXT})
        arrays[f"{side}_text"] = np.frombuffer(text.encode(), np.uint8)
        arrays |= {f"{side}_edges": graph.edges, f"{side}_attributes": graph.attributes}
    return arrays | {"source_eligible": result.eligible[0], "target_eligible": result.eligible[1]}


def _pair_array(pairs: Pairs) -> Ints:
    return np.array(pairs.ends, np.int32)


def _candidate_arrays(found: Candidates, prefix: str = "") -> dict[str, Any]:
    return {
        f"{prefix}candidates": _pair_array(found.pairs),
        f"{prefix}score": found.score,
        f"{prefix}confidence": found.confidence,
        f"{prefix}chosen": found.chosen,
        f"{prefix}evidence": np.array(list(found.evidence.values()), np.float16),
    }


def _candidates(arrays: Any, index: dict[str, Any], prefix: str = "") -> Candidates:
    pairs, score, confidence, chosen, evidence = (
        arrays[prefix + name] for name in ("candidates", "score", "confidence", "chosen", "evidence")
    )
    by_kind = dict(zip(index[f"{prefix}evidence"], evidence, strict=True))
    return Candidates(Pairs(*pairs), score, confidence, chosen, by_kind)


def _judgement(arrays: Any, index: dict[str, Any]) -> Judgement | None:
    return Judgement(index["judge"], Pairs(*arrays["judged"]), arrays["verdicts"]) if "judge" in index else None


def _cluster_ids(arrays: Any, index: dict[str, Any], pool: Pool) -> ClusterIds | None:
    if "cluster_ids" not in arrays:
        return None
    ids = zip(pool.graph.nodes, arrays["cluster_ids"].tolist(), strict=True)
    return ClusterIds({entity: id for entity, id in ids if id}, index["first_unused_cluster_id"])


def _sides(arrays: Any, index: dict[str, Any]) -> tuple[Any, Any]:
    settings = index["settings"]
    hints = settings["type_predicates"], settings.get("name", ()), settings.get("ignore", ())
    synonyms = Synonyms(index.get("synonyms", {}))
    if not (names := index.get("input_names")):
        return Entities(_graph(arrays, "source"), *hints, synonyms), Entities(
            _graph(arrays, "target"), *hints, synonyms
        )
    parts = [Entities(_graph(arrays, f"input{number + 1}"), *hints, synonyms) for number in range(len(names))]
    pool = Pool(parts, names, *hints)
    return pool, pool


def _graph(arrays: Any, side: str) -> Graph:
    return Graph(
        **json.loads(arrays[f"{side}_text"].tobytes()),
        edges=arrays[f"{side}_edges"],
        attributes=arrays[f"{side}_attributes"],
    )


def _packed(arrays: dict[str, Any]) -> bytes:
    stream = io.BytesIO()
    np.savez_compressed(stream, **arrays)
    return stream.getvalue()
