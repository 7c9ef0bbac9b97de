"""Having a finished library read by a model. The jobs are outside the graph, and pass the same desk."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from chaiwen.engine.desk import Desk, Orders, settle
from chaiwen.engine.runner import CallFailed, Reply, Request, Runner, Usage, Waiting
from chaiwen.engine.serial import Handout, answer_path, hand_out
from chaiwen.engine.settings import SMALL, Settings
from chaiwen.engine.tally import Tally
from chaiwen.library.book import Book
from chaiwen.library.files import read_file
from chaiwen.stages.prompts import instructions
from chaiwen.stages.reading import Reading
from chaiwen.stages.verdicts import store_verdicts

STAGE = "verify"
_WRITTEN = 1_000
"""Tokens of an answer: about a dozen objections."""


def price_of(readings: Sequence[Reading], settings: Settings) -> float:
    """In US dollars, at a token a character."""
    jobs = [reading.job for reading in readings]
    read = sum(len(instructions(job.agent, job.kind).prompt) + len(job.packet) for job in jobs)
    return settings.price(STAGE, settings.model(STAGE, SMALL)).of(Usage(read=read, written=_WRITTEN * len(jobs)))


class ByFiles:
    """A runner without workers: it takes the answers that lie ready, and hands out the other jobs."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.handed: list[Handout] = []

    async def answer(self, request: Request) -> Reply:
        path = answer_path(self._root, request.job_id)
        if not path.is_file():
            self.handed.append(hand_out(self._root, request))
            raise Waiting
        text = read_file(path) if path.stat().st_size else ""
        path.unlink()
        if not text.strip():
            raise CallFailed("回答是空的")
        return Reply(text)


def have_read(book: Book, readings: Sequence[Reading], runner: Runner, settings: Settings) -> Tally:
    """Stores each job's verdicts as they arrive. The caller holds the library's lock."""
    desk = Desk(book, Orders(runner, (STAGE,), retry_skipped=True, settings=settings))

    async def read(reading: Reading) -> None:
        if answer := await desk.ask(reading.job):
            keys = (question.key for question in reading.questions)
            store_verdicts(book.root, reading.job.id, keys, reading.objections(answer))

    async def read_all() -> None:
        with suppress(Waiting):
            await settle(*map(read, readings))

    asyncio.run(read_all())
    return desk.tally
