"""Keeping the cost of a book within a sum, by setting money aside for each call before it starts."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from uuid import uuid4

from chaiwen.engine.quote import expected_usage
from chaiwen.engine.runner import CallFailed, Reply, Request, Runner, Usage
from chaiwen.engine.settings import Settings
from chaiwen.engine.usage import Call, UsageLog
from chaiwen.errors import Halt

_MARGIN, _FIRST_MARGIN = 1.5, 4.0
"""How many times its estimate is set aside for a call: once one of its kind has been paid for, and before."""


def new_call(request: Request, batch: bool = False) -> Call:
    return Call(uuid4().hex[:16], request.stage, request.kind, request.model, expected_usage(request), batch)


class Budget:
    """Near the limit calls go one at a time, so the sum is passed by no more than one call's estimate is wrong."""

    def __init__(self, usd: float | None) -> None:
        self.usd, self.spent = float("inf") if usd is None else usd, 0.0
        self._held: dict[str, float] = {}
        self._overrun: dict[tuple[str, str], float] = {}
        """By kind and model, the most that a call has cost against its estimate."""

    def count(self, calls: Iterable[Call], settings: Settings) -> None:
        """Calls that never reported count at their estimate."""
        for call in calls:
            self._held.pop(call.id, None)
            self.spent += (cost := call.cost(settings))
            if call.usage and cost and (estimate := call.estimate(settings)):
                key = call.kind, call.model
                self._overrun[key] = max(self._overrun.get(key, 1.0), cost / estimate)

    @property
    def is_idle(self) -> bool:
        return not self._held

    def _likely_and_most(self, call: Call, settings: Settings) -> tuple[float, float]:
        overrun = self._overrun.get((call.kind, call.model))
        likely = call.estimate(settings) * (overrun or 1)
        return likely, likely * (_MARGIN if overrun else _FIRST_MARGIN)

    def hold(self, call: Call, settings: Settings) -> None:
        self._held[call.id] = self._likely_and_most(call, settings)[1]

    def admits(self, call: Call, settings: Settings) -> bool:
        """Holds money for the call, unless there is too little."""
        likely, most = self._likely_and_most(call, settings)
        if fits := self.spent + sum(self._held.values()) + (likely if self.is_idle else most) <= self.usd:
            self.hold(call, settings)
        return fits

    def reached(self) -> Halt:
        return Halt(
            f"已到预算，先暂停了：累计用了约 {self.spent:.2f} 美元，再做下一项就会超过 {self.usd:g} 美元。"
            "完成的部分都已保存。预算把以前用掉的也算在内，要接着做，请调高或去掉 --budget 再运行。"
        )


class Metered:
    """A runner whose calls are all recorded, and kept within a budget if there is one."""

    def __init__(self, runner: Runner, log: UsageLog, settings: Settings, usd: float | None) -> None:
        self._runner, self._log, self._settings = runner, log, settings
        self._budget = Budget(usd)
        self._budget.count(log.calls(), settings)
        self._turn, self._ended = asyncio.Lock(), asyncio.Event()
        self.usd = 0.0
        """What this run's calls have reported."""

    async def answer(self, request: Request) -> Reply:
        call = new_call(request)
        async with self._turn:
            while not self._budget.admits(call, self._settings):
                if self._budget.is_idle:
                    raise self._budget.reached()
                self._ended.clear()
                await self._ended.wait()
        usage = None
        try:
            self._log.add(call)
            reply = await self._runner.answer(request)
            usage = reply.usage
        except CallFailed as failure:
            usage = failure.usage
            raise
        except Halt:
            usage = Usage()
            raise
        finally:
            self._budget.count([call := replace(call, usage=usage)], self._settings)
            self._ended.set()
            if usage:
                self.usd += call.cost(self._settings)
                self._log.add(call)
        return reply
