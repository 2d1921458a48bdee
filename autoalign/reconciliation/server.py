"""Serves the reconciliation API over HTTP. Any site may call it, as the protocol requires, if it knows the address."""

import hmac
import json
import os
import secrets
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from typing import ClassVar
from urllib.parse import parse_qsl, unquote

from platformdirs import user_state_path

from autoalign.errors import AutoAlignError
from autoalign.reconciliation.service import BATCH_SIZE, PREVIEW_SCRIPT, Service
from autoalign.review.loopback import Handler, LoopbackServer

_LARGEST_BODY = 16 << 20
_KEY_BYTES = 32
_SCRIPT_HASH = b64encode(sha256(PREVIEW_SCRIPT.encode()).digest()).decode()


class ReconciliationServer(LoopbackServer):
    def __init__(self, service: Service, port: int, secret: str) -> None:
        self.service, self.lock = service, Lock()  # an index answers one look-up at a time
        super().__init__(port, _Handler, secret)


def secret_for(path: Path) -> str:
    """The same at each start, as clients keep the address, but different for each user and each input."""
    return hmac.new(_users_key(), os.fsencode(path.resolve()), sha256).hexdigest()[:32]


def _users_key() -> bytes:
    file, key = user_state_path("autoalign") / "serve.key", secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):
        if len(kept := file.read_bytes()) == _KEY_BYTES:
            return kept
    with suppress(OSError):  # with nowhere to keep it, the address changes with each start
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)
        file.write_bytes(key)
    return key


class _Handler(Handler):
    server: ReconciliationServer
    own_headers: ClassVar[dict[str, str]] = {
        "Access-Control-Allow-Origin": "*",
        "Access-Control-Allow-Headers": "*",
        "Access-Control-Allow-Private-Network": "true",
        "Content-Security-Policy": f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{_SCRIPT_HASH}'",
        "Referrer-Policy": "no-referrer",
    }

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        self.path = path.rstrip("/") + "/"  # clients keep or drop the last slash
        if not self.knows_the_address():
            return self.reply(HTTPStatus.FORBIDDEN, b"use the address that autoalign serve printed")
        try:
            if not 0 <= (length := int(self.headers.get("Content-Length", 0))) <= _LARGEST_BODY:
                return self.reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, b"the request is too large")
            self._route(query, dict(parse_qsl(query) + parse_qsl(self.rfile.read(length).decode())))
        except AutoAlignError as error:
            self.reply(HTTPStatus.BAD_REQUEST, str(error).encode(errors="replace"))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            self.reply(HTTPStatus.BAD_REQUEST, b"the request is malformed")

    do_POST = do_GET

    def do_OPTIONS(self) -> None:
        self.reply(HTTPStatus.OK, b"")

    def _route(self, query: str, form: dict[str, str]) -> None:
        service = self.server.service
        match self.path.removeprefix(self.server.root).split("/")[:-1]:
            case [] if "queries" in form:
                if len(queries := json.loads(form["queries"])) > BATCH_SIZE:
                    return self.reply(
                        HTTPStatus.REQUEST_ENTITY_TOO_LARGE, b"a batch has at most %d queries" % BATCH_SIZE
                    )
                with self.server.lock:
                    answer = service.reconcile(queries)
            case [] if "extend" in form:
                answer = service.extend(json.loads(form["extend"]))
            case []:
                answer = service.manifest(f"http://{self.headers['Host']}{self.server.root.rstrip('/')}")
            case ["suggest", "entity" | "property" | "type" as kind]:
                answer = service.suggest(kind, form.get("prefix", ""), int(form.get("cursor", 0)))
            case ["properties"]:
                answer = service.propose_properties(
                    form.get("type", ""), int(form["limit"]) if "limit" in form else None
                )
            case ["entity"]:  # not from `form`: some clients leave an id's "&" and "+" as they are
                page = service.preview(unquote(query.removeprefix("id=")))
                return self.reply(HTTPStatus.OK, page.encode(), "text/html; charset=utf-8")
            case _:
                return self.reply(HTTPStatus.NOT_FOUND, b"no such page")
        self.reply(HTTPStatus.OK, json.dumps(answer).encode(), "application/json")
