import logging
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

import autoalign
from autoalign.cli import main
from graphs import FILMS, MOVIES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """Whether the command failed with one line that holds all the words."""
        return self.status != 0 and len(self.err.splitlines()) == 1 and all(word in self.err for word in words)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("autoalign.llm.cache.user_cache_path", lambda name: tmp_path / "user-cache" / name)
    for provider in ("ANTHROPIC", "OPENAI", "AUTOALIGN"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
        monkeypatch.delenv(f"{provider}_BASE_URL", raising=False)


@pytest.fixture
def cli(capsys, monkeypatch):
    log = logging.getLogger("autoalign")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def example():
    return autoalign.align(FILMS, MOVIES)


@pytest.fixture
def server():
    """A server on loopback. It answers with its `replies` of (status, body, *headers), and repeats the last.

    A reply may also be a function of the request's body.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
            httpd.requests.append((self.path, asked))
            httpd.headers.append(self.headers)
            reply = httpd.replies.pop(0) if len(httpd.replies) > 1 else httpd.replies[0]
            status, body, *headers = reply(asked) if callable(reply) else reply
            self.send_response(status)
            self.send_header("content-type", "application/json")
            for header in [("retry-after", "0"), *headers]:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        do_POST = do_HEAD = do_GET

        def log_message(self, *_):
            pass

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.requests, httpd.replies, httpd.url = [], [(404, "{}")], f"http://127.0.0.1:{httpd.server_port}"
    httpd.headers = []
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    yield httpd
    httpd.shutdown()
    httpd.server_close()
