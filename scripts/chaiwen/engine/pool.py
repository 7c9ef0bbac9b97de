"""The pool runner: a sliding window of headless Claude Code workers."""

import asyncio
from functools import cached_property

from chaiwen.engine.client import find_client
from chaiwen.engine.runner import CallFailed, Reply, Request
from chaiwen.engine.worker import run_worker
from chaiwen.engine.worker_output import read_reply
from chaiwen.errors import Halt


class Pool:
    """Answers at most `size` requests at once, in order of arrival, giving each `timeout` seconds once it starts."""

    def __init__(self, size: int, timeout: float = 900) -> None:
        self._window = asyncio.Semaphore(size)
        self._timeout = timeout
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
                    return read_reply(await run_worker(self._client, request), request.model)
            except TimeoutError:
                raise CallFailed(f"超时：{self._timeout:g} 秒内没有答完") from None
            except Halt as halt:
                self._halt = str(halt)
                raise
