"""The serial runner: whoever calls `next` reads a job from a file, and hands the answer in through `submit`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from chaiwen.engine.runner import CallFailed, Reply, Request, Waiting
from chaiwen.errors import InputError
from chaiwen.library.book import Book
from chaiwen.library.files import STATE, digest, write_atomic

if TYPE_CHECKING:
    from chaiwen.engine.tally import Tally

JOB_ID = r"[a-z]+(?:-[a-z0-9]{1,20}){0,4}"


@dataclass(frozen=True)
class Handout:
    prompt: Path
    """The same file for all jobs of a kind, so that it need be read only once."""
    packet: Path
    answer: Path


def jobs_folder(root: Path) -> Path:
    return (root / STATE / "jobs").resolve()


def _job_file(root: Path, job_id: str, ending: str) -> Path:
    if not re.fullmatch(JOB_ID, job_id):
        raise InputError(f"没有「{job_id}」这项任务。任务编号请照 next 的输出写。")
    return jobs_folder(root) / f"{job_id}{ending}"


def packet_path(root: Path, job_id: str) -> Path:
    return _job_file(root, job_id, ".md")


def answer_path(root: Path, job_id: str) -> Path:
    return _job_file(root, job_id, ".answer.txt")


def hand_out(root: Path, request: Request) -> Handout:
    prompt = jobs_folder(root) / f"prompt-{digest(request.prompt)[:8]}.md"
    write_atomic(prompt, request.prompt)
    write_atomic(packet_path(root, request.job_id), request.packet)
    return Handout(prompt, packet_path(root, request.job_id), answer_path(root, request.job_id))


class Submission:
    """Gives one answer to one job, and only if the packet that was handed out is still the question."""

    def __init__(self, root: Path, job_id: str, text: str, repairable: bool) -> None:
        self._packet, self._job_id, self._text, self._repairable = packet_path(root, job_id), job_id, text, repairable

    async def answer(self, request: Request) -> Reply:
        if request.job_id != self._job_id:
            raise Waiting
        if not self._packet.is_file() or self._packet.read_bytes() != request.packet.encode("utf-8"):
            raise Waiting
        self._packet.unlink()
        if not self._text.strip():
            raise CallFailed("回答是空的")
        return Reply(self._text, repairable=self._repairable and request.attempt == 1)


def hand_in(book: Book, job_id: str, text: str, repairable: bool = False) -> "Tally":
    """The caller holds the library's lock. Only a job's first answer can be sent back for repair."""
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.work import work, work_on_summary
    from chaiwen.stages.story import readable

    orders = Orders(Submission(book.root, job_id, text, repairable))
    for chapter in readable(book):
        if f"{job_id}-".startswith(f"summary-{chapter.number}-"):
            return work_on_summary(book, orders, chapter)
    return work(book, orders)
