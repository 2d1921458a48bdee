"""Serves the page for a saved run, to this machine alone, and writes each decision to disk."""

import json
import re
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from autoalign.errors import AutoAlignError
from autoalign.result.decision_file import DecisionFile
from autoalign.result.decisions import Decisions
from autoalign.result.saving import INDEX, load
from autoalign.review.contents import Contents
from autoalign.review.report import packed, page

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # with any port, for tunnels


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, folder: Path, port: int) -> None:
        result = load(folder)
        self._index_file, self._index = folder / INDEX, (folder / INDEX).read_bytes()
        self.decisions, self.contents = DecisionFile(result, folder), Contents(result)
        self.decisions.check()
        self.decisions.read()  # so that a faulty file is refused at the start
        self.page = page(
            self.contents.index(folder) | {"decisionFile": str(self.decisions.path.absolute())}, []
        ).encode()
        self.root = f"/{secrets.token_urlsafe(16)}/"  # other sites and other users of this machine cannot guess it
        # Elsewhere this only allows a quick restart, but on Windows it lets a second server take a port in use.
        self.allow_reuse_address = sys.platform != "win32"
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise AutoAlignError(f"cannot listen on port {port} ({error.strerror}); give another --port") from error
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"

    def check_run(self) -> None:
        """In a run that has replaced ours, the same ids may name other rows."""
        if self._index_file.read_bytes() != self._index:
            raise AutoAlignError("another run was saved in this folder; start autoalign review again")


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer

    def do_GET(self) -> None:
        if not self._is_from_the_page():
            return self._reply(HTTPStatus.FORBIDDEN, b"open the address that autoalign review printed")
        try:
            self._route()
        except (AutoAlignError, OSError) as error:
            self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, str(error).encode())
        except (ValueError, TypeError, IndexError):
            self._reply(HTTPStatus.BAD_REQUEST, b"the request is malformed")

    do_POST = do_GET

    def _is_from_the_page(self) -> bool:
        host, root = self.headers.get("Host", ""), self.server.root
        is_own_origin = self.headers.get("Origin") in (None, f"http://{host}")
        knows_root = secrets.compare_digest(self.path[: len(root)].encode(), root.encode())
        return bool(_LOOPBACK.fullmatch(host)) and is_own_origin and knows_root

    def _route(self) -> None:
        server = self.server
        server.check_run()
        match self.command, self.path.removeprefix(server.root).split("/"):
            case "GET", [""]:
                self._reply(HTTPStatus.OK, server.page, "text/html; charset=utf-8")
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
                self._reply(HTTPStatus.NOT_FOUND, b"no such page")

    def _decisions(self) -> dict[str, Any]:
        # The version is read first. If the file changes in between, the page's next write is refused.
        file = self.server.decisions
        return {"version": file.version(), "rows": [[*ids, decision] for ids, decision in file.read().items()]}

    def _reply_with(self, data: Any) -> None:
        self._reply(HTTPStatus.OK, packed(data), "application/gzip")

    def _reply(self, status: HTTPStatus, body: bytes, kind: str = "text/plain; charset=utf-8") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def _changes(body: bytes) -> Decisions:
    changes = {(source, target): decision for source, target, decision in json.loads(body)}
    for ids, decision in changes.items():
        if decision not in ("accept", "reject", "") or not all(isinstance(text, str) and text for text in ids):
            raise ValueError(ids)
    return changes
