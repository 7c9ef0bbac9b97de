"""Sitting out rate limits, usage limits and outages, so that none of them is held against a job."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from chaiwen.engine.runner import CallFailed, Reply, Request, Runner, ServiceFailed, Unavailable
from chaiwen.engine.window import Window
from chaiwen.errors import Halt

PING = "任务编号：ping\n只回答一个字：好"
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 300.0
AT_FIRST = 60.0
"""Seconds to wait for a service that has not answered in this run. The author is probably still watching."""
_WORTH_SAYING = 4
"""The pause in a row that the author is told of."""


class Patient:
    """`tell` gets a sentence when a pause begins, and an empty one when answers come again."""

    def __init__(self, runner: Runner, window: Window, hours: float, tell: Callable[[str], None]) -> None:
        self._runner, self._window, self._hours, self._tell = runner, window, hours, tell
        self._halt: str | None = None
        self._has_answered = self._has_told = False
        self._pauses, self._waited = 0, 0.0
        """In a row, with no answer between them."""
        self._paused, self._resumes = float("-inf"), 0.0
        """The first is monotonic time, and the second the clock's, which goes on while a laptop sleeps."""

    async def answer(self, request: Request) -> Reply:
        while self._halt is None:
            if (left := self._resumes - time.time()) > 0:
                await asyncio.sleep(min(left, 1))
                continue
            async with self._window.place(request):
                if self._halt is not None or self._resumes > time.time():
                    continue
                started = time.monotonic()
                try:
                    reply = await self._ask(request)
                except Unavailable as trouble:
                    self._window.narrow(started)
                    self._pause(trouble, started)
                except Halt as halt:
                    self._halt = str(halt)
                else:
                    self._window.widen(started)
                    self._answered(started)
                    return reply
        raise Halt(self._halt)

    async def _ask(self, request: Request) -> Reply:
        """A job is blamed for a server error or a time-out only if the same model answers a trivial question."""
        try:
            return await self._runner.answer(request)
        except ServiceFailed:
            try:
                await self._runner.answer(replace(request, job_id="ping", prompt=PING, packet=PING, effort="low"))
            except ServiceFailed as failure:
                advice = f"模型服务出了故障（{failure}）。请稍后重新运行，完成的部分都已保存。"
                raise Unavailable(advice, "模型服务出了故障") from None
            except CallFailed:
                pass
            raise

    def _answered(self, started: float) -> None:
        self._has_answered = True
        if started >= self._paused:
            if self._has_told:
                self._tell("")
            self._pauses, self._waited, self._has_told = 0, 0.0, False

    def _pause(self, trouble: Unavailable, started: float) -> None:
        if started < self._paused and not trouble.until:
            return
        now, patience = time.time(), self._hours * 3600
        pause = min(FIRST_PAUSE * 2 ** min(self._pauses, 20), LONGEST_PAUSE)
        if named := (trouble.until or 0) > now:
            pause = (trouble.until or 0) - now + FIRST_PAUSE
        else:
            self._waited += pause + time.monotonic() - started
            patience = patience if self._has_answered else min(patience, AT_FIRST)
        if (pause if named else self._waited) > patience:
            self._halt = str(trouble)
            return
        is_news = now + pause > self._resumes + FIRST_PAUSE
        self._paused, self._resumes = time.monotonic(), max(self._resumes, now + pause)
        self._pauses += 1
        if named and is_news:
            self._say(f"{trouble.reason}，先暂停，{datetime.fromtimestamp(self._resumes):%m-%d %H:%M} 自动继续。")
        elif not self._has_told and self._pauses >= _WORTH_SAYING:
            self._say(f"{trouble.reason}，先暂停，恢复后自动继续（最多等 {patience / 60:.0f} 分钟）。")

    def _say(self, sentence: str) -> None:
        self._has_told = True
        self._tell(sentence)
