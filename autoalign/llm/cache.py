"""The reply cache: one readable JSON file for each request, keyed by the prompt, the model and its parameters."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from autoalign.errors import AutoAlignError, some_of
from autoalign.io.files import write_text

VERSION = 1

# What LangChain's chat models call their attributes
_NAMES = ("model", "model_name", "model_id")
_ADDRESSES = ("base_url", "openai_api_base", "anthropic_api_url", "azure_endpoint", "endpoint_url")
_SAMPLING = ("temperature", "top_p", "top_k", "seed", "max_tokens", "num_predict", "reasoning_effort", "thinking")
_ROUTING = ("deployment_name", "model_path", "repo_id", "model_kwargs", "extra_body")

Answer = TypeVar("Answer")


class DamagedEntry(AutoAlignError):
    """A file of the cache cannot be read."""


@dataclass(frozen=True)
class Request:
    model: str
    parameters: dict[str, Any]
    prompt: str

    @property
    def origin(self) -> str:
        """The model with its server, since two servers may give one name to different models."""
        return f"{self.model}@{self.parameters['server']}" if "server" in self.parameters else self.model


class ReplyCache:
    def __init__(self, folder: str | None = None) -> None:
        self.folder = Path(folder) if folder else user_cache_path("autoalign") / "llm"

    def path(self, request: Request) -> Path:
        """Named by the prompt first, so that a replay can find an entry without knowing the model."""
        return self.folder / f"{digest(request.prompt)}-{digest([request.model, request.parameters])}.json"

    def get(self, request: Request) -> str | None:
        path = self.path(request)
        return self._read(path)[1] if path.exists() else None

    def all_for(self, prompt: str) -> list[tuple[Request, str]]:
        return [self._read(path) for path in sorted(self.folder.glob(f"{digest(prompt)}-*.json"))]

    def put(self, request: Request, reply: str) -> None:
        entry = {"version": VERSION, **asdict(request), "reply": reply}
        self.folder.mkdir(parents=True, exist_ok=True)
        write_text(self.path(request), [json.dumps(entry, ensure_ascii=False, indent=2), "\n"])

    def _read(self, path: Path) -> tuple[Request, str]:
        try:
            entry = json.loads(path.read_bytes())
            if entry["version"] > VERSION:
                raise AutoAlignError(f"{path} was written by a newer AutoAlign; upgrade to read it")
            request = Request(entry["model"], entry["parameters"], entry["prompt"])
            if self.path(request) == path and isinstance(entry["reply"], str):
                return request, entry["reply"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedEntry(f"the cache entry {path} is damaged") from error
        raise DamagedEntry(f"the cache entry {path} is damaged")


class Replayer:
    """Reads replies from the cache alone. After the first one, it takes only those of the same model."""

    def __init__(self, cache: ReplyCache, model: str) -> None:
        self._cache, self._model = cache, model
        self.name = "replay"

    def read(self, prompt: str, parse: Callable[[str], Answer]) -> Answer:
        entries = self._cache.all_for(prompt)
        of_origin = [entry for entry in entries if self._model in ("", entry[0].origin)]
        entries = of_origin or [entry for entry in entries if self._model == entry[0].model]
        origins = sorted({request.origin for request, _ in entries})
        if not entries:
            raise AutoAlignError(
                f"replay: {self._cache.folder} holds no reply to this prompt; run once with a model to record it"
            )
        if len(origins) > 1:
            choices = some_of([f"replay:{origin}" for origin in origins])
            raise AutoAlignError(f"replay: several models answered this prompt; choose one of {choices}")
        (request, reply), self._model = entries[0], origins[0]
        self.name = f"replay of {request.model}"
        try:
            return parse(reply)
        except AutoAlignError as error:
            raise DamagedEntry(f"the cache entry {self._cache.path(request)} is damaged") from error


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def identify(chat: object) -> tuple[str, dict[str, Any]]:
    """The model's name, and the other parameters that decide its reply. What could hold a secret is hashed."""
    model, bound = _unwrapped(chat)
    described = {**model._identifying_params, **vars(model), **bound}
    name = next((given[key] for given in (bound, described) for key in _NAMES if given.get(key)), None)
    parameters = {key: described[key] for key in _SAMPLING if isinstance(described.get(key), int | float | str | dict)}

    # LangChain's OpenAI model leaves it to its client to find an address in the environment.
    of_client = getattr(described.get("root_client"), "base_url", None)
    if address := next((described[key] for key in _ADDRESSES if described.get(key)), of_client):
        parameters["server"] = _server(str(address))

    others = {key: described[key] for key in _ROUTING if described.get(key)}
    others |= {key: value for key, value in bound.items() if key not in (*_NAMES, *_SAMPLING)}
    if others:
        parameters["others"] = digest(others)
    return f"{model._llm_type}:{name if isinstance(name, str) else type(model).__name__}", parameters


def destination(chat: object) -> str:
    """Where a model's requests go, for the user's eyes."""
    name, parameters = identify(chat)
    host = parameters.get("server", "").partition("/")[0]
    official = urlsplit(getattr(chat, "official_url", "")).netloc
    return str(host or official or f"the provider of {name}")


def _unwrapped(chat: Any) -> tuple[Any, dict[str, Any]]:
    """The model inside `bind`, `with_config` and `with_retry`, and the arguments that they bind."""
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables.base import RunnableBindingBase

    bound: dict[str, Any] = {}
    while isinstance(chat, RunnableBindingBase):
        bound = {**chat.kwargs, **bound}
        chat = chat.bound
    if not isinstance(chat, BaseChatModel):  # with fallbacks or alternatives, nobody can say which model replied
        raise AutoAlignError(f"llm must be a name or one LangChain chat model, not {type(chat).__name__}")
    return chat, bound


def _server(address: str) -> str:
    parts = urlsplit(address)
    host, route = parts.netloc.rpartition("@")[2], parts.path.rstrip("/") + parts.query
    return f"{host}/{digest(route)[:8]}" if route else host
