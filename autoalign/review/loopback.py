"""An HTTP server for this machine alone, with a secret in its address."""

import re
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, ClassVar

from autoalign.errors import AutoAlignError

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # with any port, for tunnels


class LoopbackServer(ThreadingHTTPServer):
    def __init__(self, port: int, handler: type["Handler"], secret: str) -> None:
        self.root = f"/{secret}/"  # other sites and other users of this machine cannot guess it
        # Elsewhere this only allows a quick restart, but on Windows it lets a second server take a port in use.
        self.allow_reuse_address = sys.platform != "win32"
        try:
            super().__init__(("127.0.0.1", port), handler)
        except OSError as error:
            raise AutoAlignError(f"cannot listen on port {port} ({error.strerror}); give another --port") from error
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"


class Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    own_headers: ClassVar[dict[str, str]] = {}  # of every reply

    def knows_the_address(self) -> bool:
        """Whether the request has the secret, and a host that is not another site's name for this machine."""
        root = self.server.root
        has_secret = secrets.compare_digest(self.path[: len(root)].encode(), root.encode())
        return has_secret and bool(_LOOPBACK.fullmatch(self.headers.get("Host", "")))

    def reply(self, status: HTTPStatus, body: bytes, kind: str = "text/plain; charset=utf-8") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        for name, value in self.own_headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass
