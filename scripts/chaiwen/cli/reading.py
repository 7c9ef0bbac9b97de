"""The options of `verify` that have a model read. All is said on standard error, which leaves the findings apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.common import interruptible
from chaiwen.cli.messages import basis

if TYPE_CHECKING:
    from chaiwen.engine.settings import Settings
    from chaiwen.engine.tally import Tally
    from chaiwen.evidence.questions import Question
    from chaiwen.library.book import Book
    from chaiwen.stages.reading import Reading

_say = partial(click.echo, err=True)


@dataclass(frozen=True)
class Asking:
    price: bool
    jobs: int | None
    budget: float | None
    serial: bool
    replay: Path | None

    def _by_workers(self, book: "Book", asked: Sequence["Reading"], settings: "Settings") -> "Tally":
        from chaiwen.engine.reading import have_read
        from chaiwen.engine.workers import Workers

        tally = have_read(book, asked, workers := Workers(book.root, settings, self.budget, _say), settings)
        if workers.usd:
            _say(f"本次用量约合 {workers.usd:.2f} 美元。")
        return tally

    def ask(self, book: "Book", questions: Sequence["Question"]) -> str:
        """Says the price, then asks. Gives the reason if some were left unread."""
        from chaiwen.engine.reading import STAGE, ByFiles, have_read, price_of
        from chaiwen.engine.replay import Replay
        from chaiwen.engine.settings_file import read_settings
        from chaiwen.engine.stopping import STOPPED
        from chaiwen.library.files import writing
        from chaiwen.stages.reading import readings

        settings = read_settings(book.root).capped(self.jobs) if self.jobs else read_settings(book.root)
        recording, files = Replay(self.replay, book.text_digest) if self.replay else None, ByFiles(book.root)
        if not (asked := list(readings(questions, STAGE, "对读"))):
            _say("没有需要模型再读的说法，不花钱。")
        elif recording:
            _say(f"这是回放：回答由 {recording.model} 事先给出，现在不调用模型，也不花钱。")
        else:
            cost = f"{basis(settings)}粗估约 {max(0.01, price_of(asked, settings)):.2f} 美元"
            _say(f"有 {len(questions)} 条说法要请模型对读，分 {len(asked)} 项任务，{cost}。")
        if self.price or not asked:
            return ""
        with interruptible(STOPPED), writing(book.root):
            if recording or self.serial:
                tally = have_read(book, asked, recording or files, settings)
            else:
                tally = self._by_workers(book, asked, settings)
        if files.handed:
            tasks = (f"要求：{job.prompt}\n材料：{job.packet}\n把回答写入：{job.answer}" for job in files.handed)
            return "\n".join([*tasks, "写好回答后，再运行同一条命令。"])
        if tally.failures and not tally.halt:
            return f"有 {len(tally.failures)} 项对读没做成（{tally.failures[0].reason}）。再运行一次会重试它们。"
        return tally.halt
