"""The subagent runner's tasks. The main conversation passes a task's path, and hooks do the carrying.

A task is a file that holds all that its agent needs, so an agent that no hook has served can read it for itself.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from chaiwen.engine.retries import REPAIR_HEADING
from chaiwen.engine.runner import Request
from chaiwen.engine.serial import JOB_ID, hand_in, hand_out, jobs_folder, packet_path
from chaiwen.library.book import TABLE, open_book
from chaiwen.library.files import digest, write_atomic, writing
from chaiwen.stages.job import Job

RECEIPT = "回执"
_ASK = "读完这份文件，按它作答："
_NAME = re.compile(rf"({JOB_ID})\.([a-z]+)\.([0-9a-f]{{8}})\.task\.md")
_LOCK_WAIT = 240
"""Seconds. A whole batch of agents may end at once, and each analyst's submission walks the graph."""


@dataclass(frozen=True)
class Task:
    root: Path
    job_id: str
    model: str
    stamp: str
    """Of the packet, so that a slow agent's answer is never taken for the answer to a later one."""

    @property
    def path(self) -> Path:
        return jobs_folder(self.root) / f"{self.job_id}.{self.model}.{self.stamp}.task.md"

    @property
    def ticket(self) -> str:
        """The whole prompt that the main conversation gives the agent."""
        return f"{_ASK}{self.path.as_posix()}"

    @property
    def is_open(self) -> bool:
        packet = packet_path(self.root, self.job_id)
        return self.path.is_file() and packet.is_file() and _stamp(packet.read_bytes().decode("utf-8")) == self.stamp

    def awaits(self, message: str) -> bool:
        """An agent's receipt is no answer, even if its task has been given out again meanwhile."""
        return self.path.is_file() and not message.lstrip().startswith(RECEIPT)

    def briefing(self) -> str:
        """The prompt that takes the ticket's place. It still holds the ticket, by which the answer is filed."""
        return f"{self.ticket}\n文件的全文就在下面，不必再读。\n\n{self.path.read_text('utf-8')}"


def _stamp(packet: str) -> str:
    return digest(packet.partition(REPAIR_HEADING)[0])[:8]


def assign(root: Path, job: Job[object], request: Request) -> Task:
    """For a request that has been handed out. The agent's own definition is its system prompt already."""
    from chaiwen.stages.prompts import method

    task = Task(root, job.id, request.model, _stamp(request.packet))
    write_atomic(task.path, f"{method(job.agent, job.kind)}\n{request.packet}".lstrip())
    return task


def close(root: Path, job_id: str) -> None:
    for path in jobs_folder(root).glob(f"{job_id}.*.task.md"):
        path.unlink()


def collect(task: Task, answer: str) -> tuple[str, Sequence[str]]:
    """Submits an agent's answer. Returns a receipt, or else the faults that this same agent should repair."""
    with writing(task.root, wait=_LOCK_WAIT):
        tally = hand_in(open_book(task.root), task.job_id, answer, repairable=True) if task.is_open else None
        last = tally.latest.get(task.job_id) if tally else None
        if tally and last and last.outcome == "sent_back":
            hand_out(task.root, next(request for job, request in tally.waiting if job.id == task.job_id))
            return "", last.faults
        task.path.unlink(missing_ok=True)
    verdict = "任务已失效" if last is None else "没有通过检查" if last.faults else "已收下"
    return f"{RECEIPT}：{task.job_id} {verdict}", ()


def find_task(prompt: str) -> Task | None:
    """A model wrote the prompt, so its path counts only if it leads to a task's place in a library."""
    found = re.search(rf"{_ASK}\s*([^\n\0]{{1,1000}}?\.task\.md)", prompt)
    if not found or not (named := _NAME.fullmatch((path := Path(found[1]).resolve()).name)):
        return None
    task = Task(path.parent.parent.parent, *named.groups())
    return task if task.path == path and (task.root / TABLE).is_file() else None
