"""A comparison as rows of words, which the terminal and the page both show."""

from typing import TYPE_CHECKING

from chaiwen.compare.comparison import Comparison
from chaiwen.compare.style import shown

if TYPE_CHECKING:
    from chaiwen.compare.pace import Beat

Table = list[list[str]]
"""The first row heads the columns."""


def style_table(comparison: Comparison) -> Table:
    columns = [comparison.draft, *comparison.books]
    return [
        ["文风", "草稿", *(f"《{book.title}》" for book in comparison.books)],
        ["篇幅", *(f"{column.chapters} 章 {column.chars} 字" for column in columns)],
        *([name, *(shown(name, column.figures[name]) for column in columns)] for name in comparison.draft.figures),
    ]


def _when(beat: "Beat | None") -> str:
    return f"第 {beat.at + 1} 字（{beat.place.address}）" if beat else "没有"


def pace_table(comparison: Comparison) -> Table:
    if not (paces := comparison.pace):
        return []
    return [
        ["节奏", "草稿", *(f"《{pace.title}》" for pace in paces[1:])],
        ["第一个钩子", *(_when(pace.first_hook) for pace in paces)],
        ["第一个爽点", *(_when(pace.first_payoff) for pace in paces)],
        ["以下只算开头", *(f"{pace.chars} 字" for pace in paces)],
        ["爽点", *(f"{len(pace.payoffs)} 个" for pace in paces)],
        ["爽点间隔中位数", *("—" if pace.payoff_gap is None else f"{pace.payoff_gap} 字" for pace in paces)],
        ["最长一段没有爽点", *(f"{pace.longest_wait} 字" for pace in paces)],
        ["每万字新人物", *(f"{10_000 * len(pace.newcomers) / pace.chars:.1f}" for pace in paces)],
    ]
