"""The pool runner: a sliding window of headless Claude Code workers."""

import asyncio
import time
from collections.abc import Callable
from functools import cached_property, partial

from chaiwen.engine.client import find_client
from chaiwen.engine.runner import Reply, Request, ServiceFailed, Unavailable
from chaiwen.engine.worker import run_worker
from chaiwen.engine.worker_output import read_reply
from chaiwen.errors import Halt


class Pool:
    """Answers at most `size` requests at once, in order of arrival, giving each `timeout` seconds once it starts.

    `on_rate_limit` hears of a limit while the client is still retrying, with the monotonic time when the call began.
    """

    def __init__(
        self, size: int, timeout: float = 900, on_rate_limit: Callable[[float], None] = lambda started: None
    ) -> None:
        self._window = asyncio.Semaphore(size)
        self._timeout, self._on_rate_limit = timeout, on_rate_limit
        self._halt: str | None = None

    @cached_property
    def _client(self) -> str:
        return find_client()

    async def answer(self, request: Request) -> Reply:
        async with self._window:
            if self._halt is not None:
                raise Halt(self._halt)
            try:
                async with asyncio.timeout(self._timeout):
                    worker = await run_worker(self._client, request, partial(self._on_rate_limit, time.monotonic()))
                return read_reply(worker, request.model)
            except TimeoutError:
                raise ServiceFailed(f"超时：{self._timeout:g} 秒内没有答完") from None
            except Unavailable:
                raise
            except Halt as halt:
                self._halt = str(halt)
                raise
