"""The record of every paid call: a line when it starts and a line when it ends, never rewritten.

It holds tokens, which are priced when they are read. So a price that is corrected later corrects the past too.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from chaiwen.engine.prices import BATCH_SHARE, LIST_PRICES
from chaiwen.engine.runner import Usage
from chaiwen.engine.settings import Settings
from chaiwen.library.files import STATE, STATE_FORMAT, refuse_newer, write_atomic
from chaiwen.library.results import Results

EARLIER = "earlier"
"""Stands for the stage of calls that were made before this record was kept."""


@dataclass(frozen=True)
class Call:
    id: str
    stage: str
    kind: str
    model: str
    """The one that was asked for."""
    expected: Usage
    batch: bool = False
    usage: Usage | None = None
    """None while it runs, and for good if it was dropped."""

    def _charged(self, usd: float) -> float:
        return usd * BATCH_SHARE if self.batch else usd

    def estimate(self, settings: Settings) -> float:
        return self._charged(settings.price(self.stage, self.model).of(self.expected))

    def cost(self, settings: Settings) -> float:
        if not (usage := self.usage):
            return self.estimate(settings)
        own = settings.own_price(self.stage, usage.model, self.model)
        if usage.usd is not None and (not own or self.stage == EARLIER):
            return usage.usd
        return self._charged((own or LIST_PRICES.get(usage.model) or settings.price(self.stage, self.model)).of(usage))


def _line(call: Call) -> bytes:
    """It starts a line of its own even after one that a full disk cut short."""
    return b"\n" + json.dumps({"format": STATE_FORMAT, **asdict(call)}, separators=(",", ":")).encode()


def read_call(expected: dict[str, Any], usage: dict[str, Any] | None, **rest: Any) -> Call:
    return Call(expected=Usage(**expected), usage=Usage(**usage) if usage else None, **rest)


class UsageLog:
    def __init__(self, root: Path) -> None:
        self._root, self._path = root, root / STATE / "usage.jsonl"

    def _earlier(self) -> list[Call]:
        """Version 0.1.0 kept a cost beside each answer, and no tokens."""
        usd = Results(self._root).recorded_usd()
        return [Call(EARLIER, EARLIER, "", "", Usage(), usage=Usage(usd=usd))] if usd else []

    def add(self, *calls: Call) -> None:
        """Of a call that is added twice, the later line counts."""
        if not self._path.exists():
            write_atomic(self._path, b"".join(map(_line, self._earlier())))
        with self._path.open("ab") as file:
            file.write(b"".join(map(_line, calls)))

    def calls(self) -> list[Call]:
        if not self._path.exists():
            return self._earlier()
        rows = {}
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError):
                row = json.loads(line)
                refuse_newer(row.pop("format"), self._path)
                rows[row["id"]] = row
        return [read_call(**row) for row in rows.values()]


@dataclass
class Use:
    calls: int = 0
    read: int = 0
    """All tokens that were sent, cached or not."""
    cache_read: int = 0
    written: int = 0
    usd: float = 0.0


@dataclass
class Bill:
    stages: dict[str, Use] = field(default_factory=dict)
    usd: float = 0.0
    unreported_calls: int = 0
    """Running now, or dropped before the service said what they used."""
    unreported_usd: float = 0.0
    """An estimate, and no part of `usd`."""
    unpriced_models: list[str] = field(default_factory=list)


def _unpriced(calls: Iterable[Call], settings: Settings) -> Iterator[str]:
    for call in calls:
        if (usage := call.usage) and usage.model and usage.usd is None and usage.model not in LIST_PRICES:
            yield from () if settings.own_price(call.stage, usage.model, call.model) else (usage.model,)


def bill(calls: list[Call], settings: Settings) -> Bill:
    total = Bill(unpriced_models=sorted(set(_unpriced(calls, settings))))
    for call in sorted(calls, key=lambda call: call.stage):
        usd = call.cost(settings)
        if not (usage := call.usage):
            total.unreported_calls += 1
            total.unreported_usd += usd
        elif usd or usage.model:
            use = total.stages.setdefault(call.stage, Use())
            use.calls += call.stage != EARLIER
            use.read += usage.read + usage.cache_read + usage.cache_written
            use.cache_read += usage.cache_read
            use.written += usage.written
            use.usd += usd
            total.usd += usd
    return total
