"""`backfill`, and the same step as it runs by itself after a report is made."""

from collections.abc import Iterator
from pathlib import Path

import click

from chaiwen.cli.common import library_argument
from chaiwen.errors import InputError
from chaiwen.library.backfill import DECISIONS, Decisions, Topic


def _fill(decisions: Decisions, topic: Topic) -> str:
    decisions.fill(topic)
    return f"已把本书的拆解结论填入 {DECISIONS} 的选题 {topic.number}「{topic.name}」。"


def backfill_by_genre(root: Path) -> Iterator[str]:
    """Says nothing if there is no such file, or no topic of this genre."""
    try:
        decisions = Decisions(root)
    except InputError:
        return
    topics, sure = decisions.candidates()
    if topics and sure:
        yield _fill(decisions, topics[0])
    elif topics:
        options = "；".join(f"{topic.number}. {topic.name}" for topic in topics)
        yield f"这本书对应 {DECISIONS} 里的哪个方向？{options}。选好后运行：backfill '{root}' --topic 编号"


@click.command()
@library_argument
@click.option("--topic", "number", type=int, required=True, metavar="N", help="选题的编号。")
def backfill(root: Path, number: int) -> None:
    """把拆解结论填入 选题决策.md 的某个选题。"""
    decisions = Decisions(root)
    topic = next((topic for topic in decisions.topics if topic.number == number and topic.mark is not None), None)
    if topic is None:
        raise InputError(
            f"没有可填的选题 {number}：需要这本书的拆文报告，且「{decisions.path}」里它仍标着「待拆文验证」。"
        )
    click.echo(_fill(decisions, topic))
