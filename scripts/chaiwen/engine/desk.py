"""Where every job is asked: a stored answer if one stands, else the runner, the check and the retries."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from chaiwen.engine import retries
from chaiwen.engine.carry import Carry
from chaiwen.engine.inheritance import Inheritance
from chaiwen.engine.runner import CallFailed, Request, Runner, Waiting
from chaiwen.engine.settings import Settings
from chaiwen.engine.tally import Tally
from chaiwen.errors import Halt
from chaiwen.evidence.passages import Passages
from chaiwen.library.book import Book
from chaiwen.library.files import STATE, digest, read_state, write_state
from chaiwen.library.results import Attempt, Results
from chaiwen.library.shelf import Shelf
from chaiwen.stages.job import STAGES, Faults, Job
from chaiwen.stages.pages import Page
from chaiwen.stages.witness import passages_of

T = TypeVar("T")

MOST_SKIPS_IN_A_ROW = 6
"""So many new failures with no success between them are the model's fault or the service's, and not the chapters'."""


@dataclass(frozen=True)
class Orders:
    runner: Runner | None = None
    """Without one, jobs that lack an answer wait."""
    stages: Collection[str] = tuple(STAGES)
    """Jobs of other stages wait."""
    retry_skipped: bool = False
    writes: bool = True
    window: int = 1
    """Chapters in hand at once. Keeping the rest out of the runner's queue lets retries and later stages go first."""
    on_change: Callable[[Tally], None] = lambda tally: None
    settings: Settings = field(default_factory=Settings)
    most_skips: int | None = MOST_SKIPS_IN_A_ROW
    """None where the answers have been paid for already."""


@dataclass(frozen=True)
class Accepted(Generic[T]):
    value: T
    mark: str


async def settle(*awaitables: Awaitable[object]) -> None:
    """Lets all of them go as far as they can, and only then passes on that one is waiting."""

    async def waits(awaitable: Awaitable[object]) -> bool:
        with suppress(Waiting):
            await awaitable
            return False
        return True

    if any(await asyncio.gather(*map(waits, awaitables))):
        raise Waiting


async def together(*awaitables: Awaitable[T]) -> list[T]:
    futures = [asyncio.ensure_future(awaitable) for awaitable in awaitables]
    await settle(*futures)
    return [future.result() for future in futures]


class Desk:
    def __init__(self, book: Book, orders: Orders) -> None:
        self.book, self.orders, self.tally = book, orders, Tally()
        self.results, self.shelf, self.old = Results(book.root), Shelf(book.root), Inheritance(book)
        self.carry = Carry(book, orders.writes, answers=orders.retry_skipped)
        self._window = asyncio.Semaphore(orders.window)
        self._skips_in_a_row = 0

    @cached_property
    def passages(self) -> Passages:
        """All jobs of a walk share the book's indexes."""
        return passages_of(self.book)

    async def ask(self, job: Job[T] | None) -> T | None:
        """The job's result, or None if it was skipped or there was nothing to ask. Raises `Waiting`."""
        if job is None or self.carry.leaves_out(job):
            return None
        self.tally.met[job.stage] += 1
        accepted = await self.answer(job)
        self.tally.done[job.stage] += accepted is not None
        self.orders.on_change(self.tally)
        return accepted.value if accepted else None

    async def answer(self, job: Job[T], afresh: bool = False) -> Accepted[T] | None:
        attempts = [] if afresh else self.results.attempts(job.id, job.basis)
        stored = attempts or self.carry.attempts(job)
        if stored and stored[-1].outcome == "accepted":
            with suppress(Faults):  # An answer that cites what a corrected summary no longer has is asked again.
                return Accepted((job.reread or job.accept)(retries.whole_answer(job, stored)), retries.mark(stored))
            attempts = []
        skipped_before = retries.next_request(job, attempts) is None
        if skipped_before and self.orders.retry_skipped and job.stage in self.orders.stages:
            attempts = []
            self.results.save(job.id, job.basis, attempts)
        async with self._window if job.stage == "2" else nullcontext():
            while request := retries.next_request(job, attempts):
                attempt, value = await self._attempt(job, self.orders.settings.applied(job.stage, request), attempts)
                attempts.append(attempt)
                self.tally.latest[job.id] = attempt
                self.results.save(job.id, job.basis, attempts)
                if value is not None:
                    self._skips_in_a_row = 0
                    return Accepted(value, retries.mark(attempts))
            self.tally.failures.append(failure := retries.failure(job, attempts))
            self._skips_in_a_row += not skipped_before
            if self._skips_in_a_row == self.orders.most_skips:
                self.tally.halt = (
                    f"连续 {self._skips_in_a_row} 项任务重试后仍然失败（最近一次：{failure.reason}），"
                    "为免白花钱，先停下了。请检查 Claude Code 所用的模型和服务是否正常，再重新运行。"
                )
        return None

    def inherits(self, stage: str, job_id: str, name: str) -> bool:
        """Whether another tool's file stands in for the job, which then counts as done."""
        if found := self.old.stands(stage, job_id, name):
            self.tally.count(stage)
        return found

    def adopt(self, job: Job[T], answer: str) -> T | None:
        """Takes an answer that code made from another tool's file."""
        value = job.accept(answer)
        self.tally.count(job.stage)
        if self.orders.writes:
            self.results.save(job.id, job.basis, [Attempt("inherited", "accepted", answer)])
        return value

    async def _attempt(self, job: Job[T], request: Request, earlier: Sequence[Attempt]) -> tuple[Attempt, T | None]:
        try:
            if not self.orders.runner or self.tally.halt or job.stage not in self.orders.stages:
                raise Waiting
            reply = await self.orders.runner.answer(request)
        except CallFailed as error:
            return Attempt(request.model, "call_failed", faults=(str(error),)), None
        except (Halt, Waiting) as stop:
            self.tally.halt = self.tally.halt or str(stop)
            self.tally.waiting.append((job, request))
            raise Waiting from None
        attempt = Attempt(request.model, "accepted", reply.text)
        try:
            return attempt, job.accept(retries.whole_answer(job, [*earlier, attempt]))
        except Faults as error:
            refused = replace(attempt, outcome="check_failed", faults=error.faults)
        first = all(attempt.outcome == "call_failed" for attempt in earlier)
        repairable = first and (reply.repairable or retries.repair_note(job, refused))
        return replace(refused, outcome="sent_back") if repairable else refused, None

    def noted(self, name: str, basis: str, find: Callable[[], Any]) -> Any:
        """What `find` gave for this basis, as JSON. It saves a walk over finished work from reading the whole book."""
        path = self.book.root / STATE / "facts" / f"{name}.json"
        if (note := read_state(path)).get("basis") != digest(basis):
            note = {"basis": digest(basis), "found": find()}
            if self.orders.writes:
                write_state(path, note)
        return note["found"]

    def publish(self, group: str, pages: Mapping[str, Page], basis: str = "", clear: bool = True) -> None:
        if self.orders.writes:
            self.shelf.publish(group, {name: page.render() for name, page in pages.items()}, basis, clear)

    def finish(self, stage: str, pages: Mapping[str, Page]) -> None:
        """Files from an earlier run are cleared away only while no analysis has failed."""
        self.publish(f"stage-{stage}", pages, clear=all(failure.stage == "2" for failure in self.tally.failures))
        self.tally.finished.add(stage)
        self.orders.on_change(self.tally)
