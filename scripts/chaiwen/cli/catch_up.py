"""`catch-up`: commits every chapter that is new or changed, through headless workers."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path

import click

from chaiwen.cli.envelope import first_option, in_project, last_option
from chaiwen.engine.pool import Pool
from chaiwen.ledger import survey
from chaiwen.ledger.catching_up import CatchUp, outstanding
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.index import reading

_MOST = 30
"""Of each kind of remark. A conversation pays for every one that it reads."""


@click.command()
@first_option
@last_option
@click.option("--unattended", is_flag=True, help="不停下来问：待定的叫法和漏写的情节点先搁置，做不成的章先跳过。")
@click.option("--again", is_flag=True, help="已入账而且没改过的章也重做。")
@click.option("--model", default="sonnet", show_default=True, help="用哪个模型。")
@in_project
def catch_up(root: Path, first: int, last: int, unattended: bool, again: bool, model: str) -> object:
    """把还没入账和改过的章按顺序入账。会调用模型；再次运行会接着做。"""
    chapters = outstanding(root, first, last, again)
    work = CatchUp(root, Pool(1), model, unattended, again, _progress)
    if chapters:
        click.echo(f"有 {len(chapters)} 章要入账，将用你的 Claude Code 账号在后台逐章调用 {model}。", err=True)
    with suppress(KeyboardInterrupt):
        asyncio.run(work.run(chapters))
    done = [outcome["chapter"] for outcome in work.done]
    with reading(root) as db:
        pending = [item for item in survey.questions(db) if first <= item["chapter"] <= last]
    data = {
        "committed": survey.ranges(done),
        "left": survey.ranges(set(chapters) - set(done)),
        "usd": round(work.usd, 2),
    }
    data |= _some("findings", _findings(work.done)) | _some("set_aside", pending)
    data |= _some("warnings", [f"第{one['chapter']}章：{warning}" for one in work.done for warning in one["warnings"]])
    if work.refused:
        refusal = work.refused.popitem()[1]
        others = _some("skipped", [str(skipped) for skipped in work.refused.values()])
        raise Refusal(refusal.code, str(refusal), **refusal.details, **data, **others)
    if data["left"]:
        raise Refusal("STOPPED", "已停止。入了账的章都在，再运行一次会接着做。", **data)
    return data


def _progress(line: str) -> None:
    """Only on a terminal, so that a conversation does not pay to read it."""
    if sys.stderr.isatty():
        click.echo(line, err=True)


def _findings(outcomes: list[Json]) -> list[Json]:
    """Those of a chapter that was done later in this run replace what an earlier one said about it."""
    done = {outcome["chapter"] for outcome in outcomes}
    return [
        finding
        for outcome in outcomes
        for finding in outcome["findings"]
        if (finding["chapter"] == outcome["chapter"] or finding["chapter"] not in done)
        and (finding["kind"] not in ("overdue", "prose_edited") or outcome is outcomes[-1])
    ]


def _some(name: str, items: list[Json] | list[str]) -> Json:
    return {name: items[:_MOST]} | ({f"more_{name}": len(items) - _MOST} if items[_MOST:] else {})
