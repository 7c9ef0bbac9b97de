"""`analyze`: answers every job that is left, by headless workers or from a recording."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.common import (
    PATH,
    book_arguments,
    budget_option,
    chapters_option,
    echo_lines,
    full_option,
    interruptible,
    read_source,
    shelved,
    stages_of,
    style_option,
    tell,
)
from chaiwen.cli.ending import wrap_up
from chaiwen.cli.messages import NO_SUMMARIES, about_book, basis, outcome, price, unpriced
from chaiwen.engine.settings import DEFAULT_JOBS, MOST_JOBS
from chaiwen.errors import ChaiwenError
from chaiwen.stages.job import STAGES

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
@chapters_option
@style_option
@click.option("--jobs", type=click.IntRange(1, MOST_JOBS), help=f"最多同时进行几项任务，默认 {DEFAULT_JOBS}。")
@budget_option
@click.option("--replay", metavar="ANSWERS", type=PATH, help="回放录好的回答，不调用模型。")
def analyze(
    path: Path,
    out: Path | None,
    encoding: str | None,
    pattern: str | None,
    full: bool,
    chapters: str | None,
    style: bool,
    jobs: int | None,
    budget: float | None,
    replay: Path | None,
) -> None:
    """拆解一本书，默认拆完黄金三章就停。再次运行会接着做。"""
    from chaiwen.engine.batch.journal import refuse_to_buy_twice
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.quote import quote
    from chaiwen.engine.replay import Replay
    from chaiwen.engine.settings_file import read_settings
    from chaiwen.engine.status import status_of
    from chaiwen.engine.stopping import STOPPED
    from chaiwen.engine.work import work
    from chaiwen.engine.workers import Workers
    from chaiwen.library.book import text_digest
    from chaiwen.library.files import writing

    source, root = read_source(path, out, encoding, pattern)
    recording = Replay(replay, text_digest(source.text)) if replay else None
    settings = read_settings(root).capped(jobs) if jobs else read_settings(root)
    stages = stages_of(full, style)
    with interruptible(STOPPED), writing(root):
        refuse_to_buy_twice(root)
        book = shelved(source, root, chapters)
        click.echo("\n".join(about_book(book)))
        if recording:
            click.echo(f"这是回放：回答由 {recording.model} 事先给出，现在不调用模型，也不花钱。")
        else:
            cost = quote(book, settings)
            estimate = (
                f"{basis(settings)}，从头做起粗估{price(cost.full if full else cost.style if style else cost.preview)}"
            )
            click.echo(f"将用你的 Claude Code 账号在后台调用模型。{estimate}，已完成的不再重做。")
            echo_lines(unpriced(cost.unpriced_models))
        runner = recording or Workers(root, settings, budget, tell)
        with _progress_bars(stages) as show:
            orders = Orders(
                runner, stages, retry_skipped=True, window=settings.jobs("2"), on_change=show, settings=settings
            )
            tally = work(book, orders)
    if isinstance(runner, Workers) and runner.usd:
        click.echo(f"本次用量约合 {runner.usd:.2f} 美元，各阶段的明细可以用 status 查看。")
    status = status_of(book, tally)
    click.echo("\n".join([*outcome(book, status, stages), *wrap_up(tally, full)]))
    if not tally.finished.issuperset(stages):
        raise ChaiwenError(tally.halt or NO_SUMMARIES)
    if any(failure.stage in stages for failure in status.failures):
        raise SystemExit(1)
