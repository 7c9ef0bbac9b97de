"""How many calls run at once: more while all is well and memory lasts, and half as many after a rate limit."""

import asyncio
import time
from bisect import insort
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil

from chaiwen.engine.runner import Request
from chaiwen.engine.settings import Settings

_FIRST = 8
_WORKER, _LEFT_FREE = 140e6, 1e9
"""Bytes of memory: what a worker takes, and what is left for the author's other programs."""


def _room() -> int:
    """For how many more workers there is memory."""
    return int((psutil.virtual_memory().available - _LEFT_FREE) // _WORKER)


def _is_new_chapter(request: Request) -> bool:
    return request.stage == "2" and request.attempt == 1


class Window:
    """It doubles with each round of answers until it meets a limit, and from then on grows by one a round."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.size = float(min(_FIRST, settings.most_jobs, max(2, _room())))
        self._quick_up_to = float(settings.most_jobs)
        self._narrowed, self._recovering = float("-inf"), False
        self._running: Counter[str] = Counter()
        self._queue: list[tuple[Request, asyncio.Event]] = []

    @asynccontextmanager
    async def place(self, request: Request) -> AsyncIterator[None]:
        """Retries and analyses go before new chapters, since other jobs are waiting for them."""
        entry = request, asyncio.Event()
        insort(self._queue, entry, key=lambda entry: _is_new_chapter(entry[0]))
        self._admit()
        try:
            await entry[1].wait()
            yield
        finally:
            if entry[1].is_set():
                self._running[self._group(request)] -= 1
            else:
                self._queue.remove(entry)
            self._admit()

    def _group(self, request: Request) -> str:
        """Stages without a cap of their own share the common one."""
        return request.stage if self._settings.jobs(request.stage) != self._settings.jobs() else ""

    def _admit(self) -> None:
        for entry in list(self._queue):
            group = self._group(entry[0])
            if self._running[group] < self._settings.jobs(group) and self._running.total() < int(self.size):
                self._queue.remove(entry)
                self._running[group] += 1
                entry[1].set()

    def widen(self, started: float) -> None:
        """For a call, begun at that monotonic time, that was answered and still holds its place."""
        if started < self._narrowed:
            return
        self._recovering = False
        if self._running.total() >= int(self.size) and (self.size < 2 or _room() > 0):
            step = 1 if self.size < self._quick_up_to else 1 / self.size
            self.size = min(self.size + step, self._settings.most_jobs)

    def narrow(self, started: float) -> None:
        """For a call that was turned away. Those that ran together count once, and an outage counts as one limit."""
        if started >= self._narrowed:
            self.size, self._narrowed = max(1, self.size / 2), time.monotonic()
            if not self._recovering:
                self._quick_up_to, self._recovering = self.size, True
