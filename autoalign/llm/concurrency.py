"""Sends several requests at a time, within a server's rate limit."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from threading import Condition, Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_CONCURRENCY = 8


def map_requests(send: Callable[[Item], Result], items: Iterable[Item], chat: object) -> Iterator[Result]:
    """The results of `send` as they arrive. Only a chat model with a `Throttle` gets several requests at once.

    One request goes first, and each reply allows one more at a time (slow start), so a wrong key costs one request.
    After an error no more are sent, but the replies that are under way are paid for, and are given before it is raised.
    """
    if not isinstance(getattr(chat, "throttle", None), Throttle):
        yield from map(send, items)
        return
    waiting, window = deque(items), 1
    running: set[Future[Result]] = set()
    errors: list[BaseException] = []
    while waiting or running:
        while waiting and len(running) < window:
            running.add(_start(send, waiting.popleft()))
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in done:
            if error := future.exception():
                errors.append(error)
                waiting.clear()
            else:
                window = min(window + 1, MAX_CONCURRENCY)
                yield future.result()
    if errors:
        raise errors[0]


def _start(send: Callable[[Item], Result], item: Item) -> Future[Result]:
    """In a daemon thread. Those of an executor would keep the process alive after Ctrl+C, until their retries end."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(send(item))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


class Throttle:
    """Limits the requests to one server that are under way, retries included."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._limit, self._running = MAX_CONCURRENCY, 0
        self._paused_until = 0.0

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Waits until a request may be sent."""
        with self._changed:
            while (pause := self._paused_until - time.monotonic()) > 0 or self._running >= self._limit:
                self._changed.wait(pause if pause > 0 else None)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def back_off(self, seconds: float) -> None:
        """After a rate limit: all requests pause, and from then on half as many are under way."""
        with self._changed:
            self._limit = max(self._limit // 2, 1)
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)
