"""`verify`: every checkable claim in a library against its book."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.common import PATH, echo_json, json_option, library_argument
from chaiwen.engine.quote import DEFAULT_JOBS
from chaiwen.errors import ChaiwenError

if TYPE_CHECKING:
    from chaiwen.evidence.questions import Question
    from chaiwen.library.book import Book
    from chaiwen.verify.outcome import Outcome, Row

_CAUTION = (
    "「存疑」只是字面上对不上，多半没有错，有空时可以对照原文看一眼。"
    "「已核对」只表示这些名字、数目、引文和出处确实存在，不表示句子里的理解和评价是对的。"
)
_MODEL_CAUTION = "模型的异议是它的判断，可能看错，请以所附的原文为准；它没有异议，也不等于一定没错。"
_OFFER = "意思写反、张冠李戴、出处标错，光对字面查不出来。加上 --read 可以请模型对读，加上 --price 先看价钱。"
_WIDTH = 160


def _short(text: str, width: int = _WIDTH) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[:width]}…"


def _described(row: "Row") -> str:
    reason = f"{_short(row.fact, 30)}：{row.reason}" if row.fact else row.reason
    lines = [f"{row.file}:{row.line}  {reason}", f"  库里：{_short(row.claim)}"]
    if source := row.source:
        lines.append(f"  原文：{source.text}（第{source.chapter}章 ¶{source.paragraph}）")
    return "\n".join(lines)


def _show(outcome: "Outcome", as_json: bool) -> None:
    from chaiwen.verify.outcome import GROUPS

    counts = outcome.counts
    note = _CAUTION + (_MODEL_CAUTION if counts.get("read") or counts.get("objections") else "")
    if as_json:
        echo_json({"counts": counts, **{g: list(map(asdict, rows)) for g, rows in outcome.rows.items()}, "note": note})
        return
    for group, rows in outcome.rows.items():
        if rows:
            click.echo("\n".join([f"== {GROUPS[group]} ==", *map(_described, rows), ""]))
    click.echo("；".join(f"{GROUPS[group]} {count} 处" for group, count in counts.items()) + f"。\n{note}")


def _have_read(
    book: "Book", questions: Sequence["Question"], only_price: bool, serial: bool, replay: Path | None, jobs: int
) -> str:
    """Says the price, then asks. Gives the reason if some were left unread. Standard output is left to the findings."""
    from chaiwen.engine.pool import Pool
    from chaiwen.engine.reading import STAGE, ByFiles, have_read, price_of
    from chaiwen.engine.replay import Replay
    from chaiwen.engine.stopping import STOPPED, Stoppable
    from chaiwen.library.files import writing
    from chaiwen.stages.reading import readings

    recording, files = Replay(replay, book.text_digest) if replay else None, ByFiles(book.root)
    asked = list(readings(questions, STAGE, "对读"))
    cost = f"按 API 标价粗估约 {max(0.01, price_of(asked)):.2f} 美元"
    if not asked:
        click.echo("没有需要模型再读的说法，不花钱。", err=True)
    elif recording:
        click.echo(f"这是回放：回答由 {recording.model} 事先给出，现在不调用模型，也不花钱。", err=True)
    else:
        click.echo(f"有 {len(questions)} 条说法要请模型对读，分 {len(asked)} 项任务，{cost}。", err=True)
    if only_price or not asked:
        return ""
    try:
        with writing(book.root):
            tally = have_read(book, asked, recording or (files if serial else Stoppable(Pool(jobs), book.root)))
    except KeyboardInterrupt:
        raise ChaiwenError(STOPPED) from None
    if tally.usd:
        click.echo(f"Claude Code 报告的本次用量约合 {tally.usd:.2f} 美元。", err=True)
    if files.handed:
        tasks = (f"要求：{job.prompt}\n材料：{job.packet}\n把回答写入：{job.answer}" for job in files.handed)
        return "\n".join([*tasks, "写好回答后，再运行同一条命令。"])
    if tally.failures and not tally.halt:
        return f"有 {len(tally.failures)} 项对读没做成（{tally.failures[0].reason}）。再运行一次会重试它们。"
    return tally.halt


def _keep(root: Path, outcome: "Outcome") -> None:
    """Another tool's library is left as it is, and one that cannot be written to can still be verified."""
    from chaiwen.library.files import STATE, writing
    from chaiwen.verify.outcome import store_outcome

    try:
        if (root / STATE).is_dir():
            with writing(root, 0):
                store_outcome(root, outcome)
    except (ChaiwenError, OSError):
        click.echo("拆文库正被占用或不能写入，这次的结果没有存下，报告页上不会显示。", err=True)


@click.command()
@library_argument
@click.option("--read", is_flag=True, help="再请模型逐条对照原文读一遍。要花钱，读过的不再读。")
@click.option("--price", is_flag=True, help="只报 --read 的价钱，不调用模型。")
@click.option("--jobs", type=click.IntRange(1, 64), default=DEFAULT_JOBS, help="同时进行的对读数。", show_default=True)
@click.option("--serial", is_flag=True, help="对读不用后台进程：把任务写成文件，由当前对话来回答。")
@click.option("--replay", metavar="ANSWERS", type=PATH, help="对读用录好的回答，不调用模型。")
@click.option("--all", "everything", is_flag=True, help="把已核对的和无法核对的也逐条列出。")
@json_option
def verify(
    root: Path, read: bool, price: bool, jobs: int, serial: bool, replay: Path | None, everything: bool, as_json: bool
) -> None:
    """拿原文核对拆文库里的名字、等级、数目、引文和出处。不加 --read 就不调用模型。不改动拆文的内容。"""
    from chaiwen.stages.verdicts import stored_verdicts
    from chaiwen.verify import library
    from chaiwen.verify.outcome import file_hashes
    from chaiwen.verify.sorting import Sorter

    book, passages = library.book_of(root)
    files, verdicts, undone = file_hashes(root), stored_verdicts(root), ""
    asks = read or price or serial or bool(replay)
    sorter = Sorter(passages, by_model := asks or bool(verdicts), everything)
    sorter.take(library.verify(book, passages, by_model), verdicts)
    if asks:
        undone = _have_read(book, [asked.question for asked in sorter.unread], price, serial, replay, jobs)
        sorter.take_unread(stored_verdicts(root))
    _keep(root, outcome := sorter.outcome(files))
    _show(outcome, as_json)
    if not (as_json or asks) and outcome.counts.get("unread", True):
        click.echo(_OFFER)
    if undone:
        raise ChaiwenError(undone)
    if outcome.counts["faults"] or any(row.verdict == "contradicted" for row in outcome.rows.get("objections", ())):
        raise SystemExit(1)
