"""What the engine needs from whoever answers jobs."""

from dataclasses import dataclass
from typing import Protocol

from chaiwen.errors import Halt


@dataclass(frozen=True)
class Request:
    job_id: str
    attempt: int
    """Counts from 1."""
    model: str
    prompt: str
    """The instructions. Identical for all jobs of a kind, so that they cache."""
    packet: str
    stage: str = ""
    effort: str = "low"

    @property
    def kind(self) -> str:
        return self.job_id.partition("-")[0]


@dataclass(frozen=True)
class Usage:
    """The tokens of one call, as the service counted them."""

    model: str = ""
    read: int = 0
    """Without those that came from the cache or went into it."""
    cache_read: int = 0
    cache_written: int = 0
    written: int = 0
    usd: float | None = None
    """What Claude Code says they cost, if it knows the model's price."""


@dataclass(frozen=True)
class Reply:
    text: str
    usd: float = 0.0
    repairable: bool = False
    """Its writer is still there, and can be shown the faults."""
    usage: Usage | None = None


class CallFailed(Exception):
    """This call gave no answer: a crash, a time-out, a server error or an empty reply. It may have been paid for."""

    def __init__(self, reason: str, usage: Usage | None = None) -> None:
        super().__init__(reason)
        self.usage = usage


class ServiceFailed(CallFailed):
    """A failure that an outage would cause too, so that the job may not be to blame."""


class Unavailable(Halt):
    """The service takes no calls now, but may later without the author doing anything."""

    def __init__(self, advice: str, reason: str, until: float | None = None) -> None:
        """`until` is a Unix time, if the service named one."""
        super().__init__(advice)
        self.reason, self.until = reason, until


class Waiting(Exception):
    """Nobody will answer this request in this run. Whatever needs its answer waits too, and the rest goes on."""


class Runner(Protocol):
    async def answer(self, request: Request) -> Reply:
        """Raises `CallFailed` if this call went wrong, `Halt` if no other call would fare better, or `Waiting`."""
