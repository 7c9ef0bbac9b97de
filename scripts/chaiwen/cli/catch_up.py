"""`catch-up`: commits every chapter that is new or changed, through headless workers."""

import asyncio
import sys
from pathlib import Path

import click

from chaiwen.cli.common import budget_option, interruptible
from chaiwen.cli.envelope import first_option, in_project, last_option
from chaiwen.engine.budget import Metered
from chaiwen.engine.patience import Patient
from chaiwen.engine.pool import Pool
from chaiwen.engine.settings import LARGE
from chaiwen.engine.settings_file import read_settings
from chaiwen.engine.usage import UsageLog
from chaiwen.engine.window import Window
from chaiwen.errors import ChaiwenError
from chaiwen.ledger import survey
from chaiwen.ledger.catching_up import STAGE, TYPICAL, CatchUp, outstanding
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.index import reading
from chaiwen.ledger.prose import chapter_files

_MOST = 30
"""Of each kind of remark. A conversation pays for every one that it reads."""


@click.command()
@first_option
@last_option
@click.option("--unattended", is_flag=True, help="不停下来问：待定的叫法和漏写的情节点先搁置，做不成的章先跳过。")
@click.option("--again", is_flag=True, help="已入账而且没改过的章也重做。")
@budget_option
@in_project
def catch_up(root: Path, first: int, last: int, unattended: bool, again: bool, budget: float | None) -> object:
    """把还没入账和改过的章按顺序入账。会调用模型；再次运行会接着做。"""
    chapters, settings = outstanding(root, first, last, again), read_settings(root)
    metered = Metered(Pool(1, settings.timeout), UsageLog(root), settings, budget)
    runner = Patient(
        metered, Window(settings), settings.wait, lambda pause: _say(pause or "模型服务恢复了，继续入账。")
    )
    work = CatchUp(root, runner, settings, unattended, again, _progress)
    if chapters:
        model = settings.model(STAGE, LARGE)
        usd = len(chapters) * settings.price(STAGE, model).of(TYPICAL)
        _say(f"有 {len(chapters)} 章要入账，将用你的 Claude Code 账号在后台逐章调用 {model}，粗估 {usd:.2f} 美元。")
    stopped = ""
    try:
        with interruptible("已停止。入了账的章都在，再运行一次会接着做。"):
            asyncio.run(work.run(chapters))
    except ChaiwenError as error:
        stopped = str(error)
    done = [outcome["chapter"] for outcome in work.done]
    with reading(root) as db:
        pending = [item for item in survey.questions(db) if first <= item["chapter"] <= last]
        missing = survey.ranges(survey.missing(db, chapter_files(root)))
    data = {
        "committed": survey.ranges(done),
        "left": survey.ranges(set(chapters) - set(done)),
        "usd": round(metered.usd, 2),
    }
    data |= {"missing": missing} if missing else {}
    data |= _some("findings", _findings(work.done)) | _some("set_aside", pending)
    data |= _some("warnings", [f"第{one['chapter']}章：{warning}" for one in work.done for warning in one["warnings"]])
    if work.refused:
        refusal = work.refused.popitem()[1]
        others = _some("skipped", [str(skipped) for skipped in work.refused.values()])
        raise Refusal(refusal.code, str(refusal), **refusal.details, **data, **others)
    if stopped:
        raise Refusal("STOPPED", stopped, **data)
    return data


def _say(line: str) -> None:
    click.echo(line, err=True)


def _progress(line: str) -> None:
    """Only on a terminal, so that a conversation does not pay to read it."""
    if sys.stderr.isatty():
        _say(line)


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
