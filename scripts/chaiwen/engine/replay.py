"""The replay runner: recorded answers, for the one book that they were given for."""

import json
from pathlib import Path

from chaiwen.engine.runner import Reply, Request
from chaiwen.errors import Halt, InputError
from chaiwen.library.book import Book
from chaiwen.library.files import write_atomic
from chaiwen.library.results import Results

MANIFEST = "replay.json"


def _answer_name(job_id: str, attempt: int) -> str:
    return f"{job_id}.txt" if attempt == 1 else f"{job_id}.{attempt}.txt"


def record(book: Book, folder: Path, model: str) -> None:
    """Refused answers are kept too, so that a replay takes the same retries."""
    for job_id, attempts in Results(book.root).everything():
        for number, attempt in enumerate((a for a in attempts if a.outcome in ("accepted", "check_failed")), 1):
            write_atomic(folder / _answer_name(job_id, number), attempt.answer)
    manifest = {"book": book.text_digest, "title": book.title, "model": model}
    write_atomic(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1) + "\n")


class Replay:
    def __init__(self, folder: Path, text_digest: str) -> None:
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            book, self.title, self.model = manifest["book"], manifest["title"], manifest["model"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"「{folder}」不是一份录好的回答：里面没有可用的 {MANIFEST}。") from None
        if book != text_digest:
            raise InputError(
                f"这份回答是为《{self.title}》录的，不能用在别的书或改动过的文本上。拆自己的书请去掉 --replay。"
            )
        self._folder = folder

    async def answer(self, request: Request) -> Reply:
        path = self._folder / _answer_name(request.job_id, request.attempt)
        if not path.is_file():
            raise Halt(f"录好的回答里没有 {path.name}，回放到此为止。去掉 --replay 可以让模型接着做。")
        return Reply(path.read_text("utf-8"))
