"""The reply cache: one readable JSON file for each request."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from autoalign.errors import AutoAlignError, some_of
from autoalign.io.files import write_text

VERSION = 1

Answer = TypeVar("Answer")


class DamagedEntry(AutoAlignError):
    pass


@dataclass(frozen=True)
class Request:
    model: str
    parameters: dict[str, Any]
    prompt: str

    @property
    def origin(self) -> str:
        """Two servers may give one name to different models."""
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
    """Answers from the cache alone, and keeps to the first model that it finds there."""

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
