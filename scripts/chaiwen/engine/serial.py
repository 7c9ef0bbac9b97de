"""The serial runner: whoever calls `next` reads a job from a file, and hands the answer in through `submit`."""

from dataclasses import dataclass
from pathlib import Path

from chaiwen.engine.runner import CallFailed, Reply, Request, Waiting
from chaiwen.library.files import STATE, digest, write_atomic


@dataclass(frozen=True)
class Handout:
    prompt: Path
    """The same file for all jobs of a kind, so that it need be read only once."""
    packet: Path
    answer: Path


def _folder(root: Path) -> Path:
    return root.resolve() / STATE / "jobs"


def _packet_path(root: Path, job_id: str) -> Path:
    return _folder(root) / f"{job_id}.md"


def answer_path(root: Path, job_id: str) -> Path:
    return _folder(root) / f"{job_id}.answer.txt"


def hand_out(root: Path, request: Request) -> Handout:
    prompt = _folder(root) / f"prompt-{digest(request.prompt)[:8]}.md"
    write_atomic(prompt, request.prompt)
    write_atomic(_packet_path(root, request.job_id), request.packet)
    return Handout(prompt, _packet_path(root, request.job_id), answer_path(root, request.job_id))


class Submission:
    """Gives one answer to one job, and only if the packet that was handed out is still the question."""

    def __init__(self, root: Path, job_id: str, text: str) -> None:
        self._packet, self._job_id, self._text = _packet_path(root, job_id), job_id, text

    async def answer(self, request: Request) -> Reply:
        if request.job_id != self._job_id:
            raise Waiting
        if not self._packet.is_file() or self._packet.read_bytes() != request.packet.encode("utf-8"):
            raise Waiting
        self._packet.unlink()
        if not self._text.strip():
            raise CallFailed("回答是空的")
        return Reply(self._text)
