"""The replay runner: recorded answers, for the one book that they were given for."""

import json
from pathlib import Path

from chaiwen.engine.runner import Reply, Request
from chaiwen.errors import Halt, InputError

MANIFEST = "replay.json"


def answer_name(job_id: str, attempt: int) -> str:
    return f"{job_id}.txt" if attempt == 1 else f"{job_id}.{attempt}.txt"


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
        path = self._folder / answer_name(request.job_id, request.attempt)
        if not path.is_file():
            raise Halt(f"录好的回答里没有 {path.name}，回放到此为止。去掉 --replay 可以让模型接着做。")
        return Reply(path.read_text("utf-8"))
