"""What the engine needs from whoever answers jobs."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Request:
    job_id: str
    attempt: int
    """Counts from 1."""
    model: str
    prompt: str
    """The instructions. Identical for all jobs of a kind, so that they cache."""
    packet: str


@dataclass(frozen=True)
class Reply:
    text: str
    usd: float = 0.0
    repairable: bool = False
    """Its writer is still there, and can be shown the faults."""


class CallFailed(Exception):
    """This call gave no answer: a crash, a time-out, a server error or an empty reply."""


class Waiting(Exception):
    """Nobody will answer this request in this run. Whatever needs its answer waits too, and the rest goes on."""


class Runner(Protocol):
    async def answer(self, request: Request) -> Reply:
        """Raises `CallFailed` if this call went wrong, `Halt` if no other call would fare better, or `Waiting`."""
