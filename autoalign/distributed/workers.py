"""Starts or joins Ray, and gives it tasks. Ray places them, and runs again those whose worker died."""

import gc
import logging
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

from autoalign.core.background import log_warnings, with_warnings
from autoalign.core.progress import stage
from autoalign.errors import AutoAlignError

try:
    import ray
    from ray._common.network_utils import is_localhost
    from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]
except ImportError as error:
    raise AutoAlignError("--engine ray needs Ray: pip install 'autoalign[ray]'") from error

Result = TypeVar("Result")

_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
# Ray would ask a cloud's metadata server about any TPU that it finds.
LOCAL_NODE: dict[str, Any] = {"include_dashboard": False, "num_gpus": 0, "resources": {"TPU": 0}}


@contextmanager
def connected() -> Iterator[None]:
    """To the Ray that the program has started, else to that at RAY_ADDRESS, else to a new one on this machine."""
    if ray.is_initialized():
        yield
    elif address := os.environ.get("RAY_ADDRESS"):
        with _join(address):
            yield
    else:
        with on_loopback(), _own_token(), ray.init("local", **LOCAL_NODE, **_QUIET):
            yield


@contextmanager
def _own_token() -> Iterator[None]:
    """Other users share the loopback, so a local start asks for a token.

    Ray keeps the first token that a process reads, and would offer it to every later cluster.
    """
    with patch.dict(os.environ, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex()):
        AuthenticationTokenLoader.instance().reset_cache()
        try:
            yield
        finally:
            AuthenticationTokenLoader.instance().reset_cache()


@contextmanager
def on_loopback() -> Iterator[None]:
    """Nodes that start within this listen on loopback alone, and contact nothing else.

    Ray has no public switch for either. Without clusters, it does not probe an outside address to learn its own.
    Its API server asks the clouds' metadata servers where it runs, even with no dashboard and no usage statistics.
    """
    environment = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "OMP_NUM_THREADS": "1",  # there is a worker for each core
        "POLARS_MAX_THREADS": "1",
    }
    with (
        patch.dict(os.environ, environment),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),  # it would copy the working folder
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _join(address: str) -> Any:
    is_elsewhere = not is_localhost(address.rpartition(":")[0].strip("[]"))
    try:
        with patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", is_elsewhere):
            return ray.init(address, **_QUIET)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        raise AutoAlignError(f"cannot join the Ray cluster at RAY_ADDRESS={address}: {error}") from error


def memory_per_worker() -> float:
    """On the node that has least for each of its cores."""
    nodes = [node["Resources"] for node in _working_nodes()]
    return float(min((node["memory"] / node["CPU"] for node in nodes), default=float("inf")))


def check_shared(paths: Sequence[Path]) -> None:
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    for node in _working_nodes():
        there = NodeAffinitySchedulingStrategy(node["NodeID"], soft=True)
        missing, _ = ray.get(_task.options(scheduling_strategy=there).remote(_missing, paths))
        if missing:
            advice = "the inputs and --work-dir must be at the same path on every node"
            raise AutoAlignError(f"the Ray node {node['NodeManagerAddress']} does not see {missing[0]}: {advice}")


def run(name: str, step: Callable[..., Result], items: Iterable[Any], *shared: Any) -> list[Result]:
    """`step(item, *shared)` for each item. A step that is run again must write the same files."""
    references = [ray.put(value) for value in shared]
    tasks = pending = [_task.remote(step, item, *references) for item in items]
    outcomes = {}
    try:
        with stage(name, len(tasks)) as advance:
            while pending:
                (done,), pending = ray.wait(pending)
                outcomes[done] = ray.get(done)
                advance(1)
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
    except (ray.exceptions.OutOfMemoryError, ray.exceptions.WorkerCrashedError) as error:
        raise AutoAlignError("workers keep dying, most likely for want of memory; lower --shard-size") from error
    finally:
        for task in pending:
            ray.cancel(task, force=True)
    log_warnings(warning for task in tasks for warning in outcomes[task][1])
    return [outcomes[task][0] for task in tasks]


@ray.remote(num_cpus=1)
def _task(step: Callable[..., Result], *arguments: Any) -> tuple[Result, list[str]]:
    """The step's result, and its warnings."""
    gc.set_threshold(1_000_000)  # as in the command
    outcome = with_warnings(step, *arguments)
    gc.collect(1)
    return outcome


def _working_nodes() -> list[dict[str, Any]]:
    return [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]


def _missing(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]
