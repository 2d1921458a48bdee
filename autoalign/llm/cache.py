"""The reply cache: one readable JSON file for each request."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from autoalign.errors import AutoAlignError
from autoalign.files import write_text

VERSION = 1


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


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:24]
