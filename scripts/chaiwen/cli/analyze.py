"""`analyze`: answers every job that is left, by headless workers or from a recording."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.backfill import backfill_by_genre
from chaiwen.cli.common import PATH, book_arguments, full_option, read_source
from chaiwen.cli.messages import about_book, outcome, price
from chaiwen.engine.quote import DEFAULT_JOBS, quote
from chaiwen.errors import ChaiwenError
from chaiwen.stages.job import PREVIEW_STAGES, STAGES

if TYPE_CHECKING:
    from chaiwen.engine.tally import Tally


@contextmanager
def _progress_bars(stages: Collection[str]) -> Iterator[Callable[["Tally"], None]]:
    """A bar for each stage. They show only on a terminal, so a conversation does not pay to read them."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bars = {stage: progress.add_task(STAGES[stage], total=None, start=False) for stage in stages}

        def show(tally: "Tally") -> None:
            for stage, bar in bars.items():
                if tally.met[stage]:
                    progress.start_task(bar)
                    progress.update(bar, completed=tally.done[stage], total=tally.met[stage])

        yield show


@click.command()
@book_arguments
@full_option
@click.option("--jobs", type=click.IntRange(1, 64), default=DEFAULT_JOBS, help="同时进行的任务数。", show_default=True)
@click.option("--replay", metavar="ANSWERS", type=PATH, help="回放录好的回答，不调用模型。")
def analyze(
    path: Path, out: Path | None, encoding: str | None, pattern: str | None, full: bool, jobs: int, replay: Path | None
) -> None:
    """拆解一本书，默认拆完黄金三章就停。再次运行会接着做。"""
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.pool import Pool
    from chaiwen.engine.replay import Replay
    from chaiwen.engine.status import status_of
    from chaiwen.engine.stopping import STOPPED, Stoppable
    from chaiwen.engine.work import work
    from chaiwen.library.book import text_digest
    from chaiwen.library.files import writing
    from chaiwen.library.intake import take_in

    source, root = read_source(path, out, encoding, pattern)
    recording = Replay(replay, text_digest(source.text)) if replay else None
    stages = tuple(STAGES) if full else PREVIEW_STAGES
    with writing(root):
        book = take_in(source, root)
        click.echo("\n".join(about_book(book)))
        if recording:
            click.echo(f"这是回放：回答由 {recording.model} 事先给出，现在不调用模型，也不花钱。")
        else:
            cost = quote(book, jobs)
            estimate = price(cost.full if full else cost.preview)
            click.echo(
                f"将用你的 Claude Code 账号在后台调用模型。从头做起按 API 标价粗估{estimate}，已完成的不再重做。"
            )
        try:
            with _progress_bars(stages) as show:
                runner = recording or Stoppable(Pool(jobs), root)
                tally = work(book, Orders(runner, stages, retry_skipped=True, window=jobs, on_change=show))
        except KeyboardInterrupt:
            raise ChaiwenError(STOPPED) from None
    status = status_of(book, tally)
    click.echo("\n".join(outcome(book, status)))
    if full and "5" in tally.finished:
        click.echo("".join(f"{line}\n" for line in backfill_by_genre(root)), nl=False)
    if tally.usd:
        click.echo(f"Claude Code 报告的本次用量约合 {tally.usd:.2f} 美元。")
    if not tally.finished.issuperset(stages):
        raise ChaiwenError(tally.halt or "缺少可用的章节摘要，后面的分析做不了。请先看上面没做成的原因，再重新运行。")
    if any(failure.stage in stages for failure in status.failures):
        raise SystemExit(1)
