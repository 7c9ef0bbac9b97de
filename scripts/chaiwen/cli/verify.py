"""`verify`: every checkable claim in a library against its book."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chaiwen.cli.common import PATH, budget_option, echo_json, json_option, library_argument
from chaiwen.cli.reading import Asking
from chaiwen.engine.settings import DEFAULT_JOBS, MOST_JOBS
from chaiwen.errors import ChaiwenError

if TYPE_CHECKING:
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
@click.option("--jobs", type=click.IntRange(1, MOST_JOBS), help=f"最多同时进行几项对读，默认 {DEFAULT_JOBS}。")
@budget_option
@click.option("--serial", is_flag=True, help="对读不用后台进程：把任务写成文件，由当前对话来回答。")
@click.option("--replay", metavar="ANSWERS", type=PATH, help="对读用录好的回答，不调用模型。")
@click.option("--all", "everything", is_flag=True, help="把已核对的和无法核对的也逐条列出。")
@json_option
def verify(root: Path, read: bool, everything: bool, as_json: bool, **options: Any) -> None:
    """拿原文核对拆文库里的名字、等级、数目、引文和出处。不加 --read 就不调用模型。不改动拆文的内容。"""
    from chaiwen.stages.verdicts import stored_verdicts
    from chaiwen.verify.library import book_of
    from chaiwen.verify.outcome import file_hashes
    from chaiwen.verify.shares import verified

    book, passages = book_of(root)
    files, asking, undone = file_hashes(root), Asking(**options), ""
    asks = read or asking.price or asking.serial or bool(asking.replay)
    sorter = verified(book, passages, asks, everything)
    if asks:
        undone = asking.ask(book, [asked.question for asked in sorter.unread])
        if asking.price and not as_json:
            return
        sorter.take_unread(stored_verdicts(root), passages)
    _keep(root, outcome := sorter.outcome(files))
    _show(outcome, as_json)
    if not (as_json or asks) and outcome.counts.get("unread", True):
        click.echo(_OFFER)
    if undone:
        raise ChaiwenError(undone)
    if outcome.counts["faults"] or any(row.verdict == "contradicted" for row in outcome.rows.get("objections", ())):
        raise SystemExit(1)
