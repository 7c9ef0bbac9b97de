"""Where the work stands, and its view `_progress.md`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from chaiwen.engine.pause import pause_of
from chaiwen.engine.tally import Tally
from chaiwen.errors import InputError
from chaiwen.library.book import Book
from chaiwen.library.files import read_file
from chaiwen.library.results import Results
from chaiwen.library.shelf import PROGRESS, Shelf
from chaiwen.stages.job import PREVIEW_STAGES, STAGES, Failure
from chaiwen.stages.pages import page
from chaiwen.stages.story import readable

_NOT_YET = "待处理"
_PAUSED = re.compile(r"最终状态\W+paused_after_stage1")
"""In a library where we have done nothing yet, another tool's word for this is kept."""


@dataclass(frozen=True)
class StageStatus:
    id: str
    name: str
    state: str
    done: int
    total: int
    skipped: int


@dataclass(frozen=True)
class Status:
    state: str
    stages: Sequence[StageStatus]
    blocks: Sequence[tuple[int, int, str]]
    """Runs of chapters with the same mark: the first, the last and the mark."""
    failures: Sequence[Failure]
    last_chapter: str
    current_stage: str
    next_step: str


def _stage(stage: str, tally: Tally) -> StageStatus:
    skipped = sum(failure.stage == stage for failure in tally.failures)
    if stage in tally.finished:
        state = "有失败" if skipped else "完成"
    else:
        state = "未完成" if tally.done[stage] or skipped else "未开始"
    return StageStatus(stage, STAGES[stage], state, tally.done[stage], tally.met[stage], skipped)


def _progress_text(book: Book) -> str:
    with suppress(FileNotFoundError, InputError):
        return read_file(book.root / PROGRESS)
    return ""


def status_of(book: Book, tally: Tally) -> Status:
    left = [f"Stage {stage} {name}" for stage, name in STAGES.items() if stage not in tally.finished]
    previewed = tally.finished.issuperset(PREVIEW_STAGES) and tally.done["1"]
    if not left:
        state = "completed_with_errors" if tally.failures else "completed"
    elif not tally.marks and (previewed or (Results(book.root).is_empty() and _PAUSED.search(_progress_text(book)))):
        state = "paused_after_stage1"
    else:
        state = "pending"
    numbers = [chapter.number for chapter in readable(book)]
    runs = ((mark, list(run)) for mark, run in groupby(numbers, lambda number: tally.marks.get(number, _NOT_YET)))
    blocks = [(run[0], run[-1], mark) for mark, run in runs]
    return Status(
        state=state,
        stages=[_stage(stage, tally) for stage in STAGES],
        blocks=blocks,
        failures=tally.failures_in_order,
        last_chapter=next((f"第{last}章" for _, last, mark in reversed(blocks) if mark != _NOT_YET), "无"),
        current_stage=left[0] if left else "已结束",
        next_step=left[0] if left else "重新运行以补做失败项" if tally.failures else "无",
    )


def _first_left(tally: Tally) -> str | None:
    return next((stage for stage in STAGES if stage not in tally.finished), None)


def write_progress(book: Book, tally: Tally) -> None:
    earlier = re.search(r"开始[：:]\s*(\d{4}-\d\d-\d\d)", _progress_text(book))
    status = status_of(book, tally)
    if pause := pause_of(book.root):
        rows = (
            replace(row, state=f"等待中：{pause}") if row.id == _first_left(tally) else row for row in status.stages
        )
        status = replace(status, stages=list(rows))
    view = page(
        "progress",
        book=book,
        folder=book.root.resolve().name,
        started=earlier[1] if earlier else date.today(),
        status=status,
        quality=tally.quality,
        cast=tally.cast,
    )
    Shelf(book.root).publish("progress", {PROGRESS: view.render()})
