"""Serves the page for a saved run, to this machine alone, and writes each decision to disk."""

import json
import secrets
from http import HTTPStatus
from pathlib import Path
from typing import Any, ClassVar

from autoalign.errors import AutoAlignError
from autoalign.result.decision_file import DecisionFile
from autoalign.result.decisions import Decisions
from autoalign.result.saving import INDEX, load
from autoalign.review.contents import Contents
from autoalign.review.loopback import Handler, LoopbackServer
from autoalign.review.report import packed, page


class ReviewServer(LoopbackServer):
    def __init__(self, folder: Path, port: int) -> None:
        result = load(folder)
        self._index_file, self._index = folder / INDEX, (folder / INDEX).read_bytes()
        self.decisions, self.contents = DecisionFile(result, folder), Contents(result)
        self.decisions.check()
        self.decisions.read()  # so that a faulty file is refused at the start
        self.page = page(
            self.contents.index(folder) | {"decisionFile": str(self.decisions.path.absolute())}, []
        ).encode()
        super().__init__(port, _Handler, secrets.token_urlsafe(16))

    def check_run(self) -> None:
        """Refuses to go on if another run has replaced ours, in which the same ids may name other rows."""
        if self._index_file.read_bytes() != self._index:
            raise AutoAlignError("another run was saved in this folder; start autoalign review again")


class _Handler(Handler):
    server: ReviewServer
    own_headers: ClassVar[dict[str, str]] = {"X-Frame-Options": "DENY"}

    def do_GET(self) -> None:
        if not self._is_from_the_page():
            return self.reply(HTTPStatus.FORBIDDEN, b"open the address that autoalign review printed")
        try:
            self._route()
        except (AutoAlignError, OSError) as error:
            self.reply(HTTPStatus.INTERNAL_SERVER_ERROR, str(error).encode())
        except (ValueError, TypeError, IndexError):
            self.reply(HTTPStatus.BAD_REQUEST, b"the request is malformed")

    do_POST = do_GET

    def _is_from_the_page(self) -> bool:
        return self.knows_the_address() and self.headers.get("Origin") in (None, f"http://{self.headers['Host']}")

    def _route(self) -> None:
        server = self.server
        server.check_run()
        match self.command, self.path.removeprefix(server.root).split("/"):
            case "GET", [""]:
                self.reply(HTTPStatus.OK, server.page, "text/html; charset=utf-8")
            case "GET", ["blocks", number]:
                self._reply_with(server.contents.block(int(number)))
            case "GET", ["marks", source, target]:
                self._reply_with(server.contents.marks(int(source), int(target)))
            case "GET", ["version"]:
                self._reply_with(server.decisions.version())
            case "GET", ["decisions"]:
                self._reply_with(self._decisions())
            case "POST", ["decisions", version]:
                changes = _changes(self.rfile.read(int(self.headers.get("Content-Length", 0))))
                is_written = server.decisions.record(changes, version)
                self._reply_with(self._decisions() | {"isWritten": is_written})
            case _:
                self.reply(HTTPStatus.NOT_FOUND, b"no such page")

    def _decisions(self) -> dict[str, Any]:
        # The version is read first. If the file changes in between, the page's next write is refused.
        file = self.server.decisions
        return {"version": file.version(), "rows": [[*ids, decision] for ids, decision in file.read().items()]}

    def _reply_with(self, data: Any) -> None:
        self.reply(HTTPStatus.OK, packed(data), "application/gzip")


def _changes(body: bytes) -> Decisions:
    changes = {(source, target): decision for source, target, decision in json.loads(body)}
    for ids, decision in changes.items():
        if decision not in ("accept", "reject", "") or not all(isinstance(text, str) and text for text in ids):
            raise ValueError(ids)
    return changes
