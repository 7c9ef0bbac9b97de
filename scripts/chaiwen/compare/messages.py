"""A comparison in the terminal: what an author, or a model that advises one, needs and no more."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from chaiwen.compare.comparison import Comparison
from chaiwen.compare.style import shown
from chaiwen.compare.tables import pace_table, style_table
from chaiwen.compare.texts import Excerpt

if TYPE_CHECKING:
    from chaiwen.compare.pace import Pace

_LISTED, _WIDTH = 8, 160


def _quoted(owner: str, excerpt: Excerpt | None) -> Iterator[str]:
    if excerpt:
        text = excerpt.text.replace("\n", " / ")
        yield f"  {owner}{excerpt.address}：{text[:_WIDTH]}{'……' * (len(text) > _WIDTH)}"


def _too_close(comparison: Comparison) -> Iterator[str]:
    passages, names = comparison.similar_passages, comparison.borrowed_names
    if not passages and not names:
        yield "没有发现雷同的段落或借用的名字。情节是否相似不在检查之列。"
        return
    yield f"== 太像了：雷同 {len(passages)} 处，借用的名字 {len(names)} 个 =="
    for one in sorted(passages, key=lambda one: -one.shared)[:_LISTED]:
        yield f"{one.shared} 字相同，相似度 {one.similarity:.0%}"
        yield from (*_quoted("草稿 ", one.draft), *_quoted(f"《{one.book}》", one.source))
    for name in names[:_LISTED]:
        yield f"{name.name}（{name.kind}），草稿里用了 {name.count} 次"
        yield from (*_quoted("草稿 ", name.draft), *_quoted(f"《{name.book}》", name.source))
    if max(len(passages), len(names)) > _LISTED:
        yield f"两类各只列了最重的 {_LISTED} 条，其余见页面（--page）或 --json。"


def _beats(owner: str, pace: "Pace") -> Iterator[str]:
    firsts = ("第一个钩子", pace.first_hook), ("第一个爽点", pace.first_payoff)
    for label, beat in (*firsts, *(("之后的爽点", beat) for beat in pace.payoffs[1:3])):
        if beat:
            yield f"{owner}{label}（{beat.label}）：{beat.event}"
            yield from _quoted(owner, beat.place)
    yield f"{owner}章尾钩子：{'、'.join(f'第{b.place.chapter}章 {b.label}' for b in pace.hooks[:30]) or '无'}"


def described(comparison: Comparison) -> Iterator[str]:
    yield from _too_close(comparison)
    yield from ("", *map(" | ".join, style_table(comparison)), "")
    yield "== 文风上最大的差别 ==" if comparison.differences else "文风上看不出明显的差别。"
    for one in comparison.differences:
        yield f"{one.measure}：草稿 {shown(one.measure, one.draft)}，《{one.book}》{shown(one.measure, one.source)}"
        yield from (*_quoted("草稿 ", one.draft_example), *_quoted(f"《{one.book}》", one.source_example))
    if comparison.pace:
        yield from ("", *map(" | ".join, pace_table(comparison)), "", *_beats("草稿 ", comparison.pace[0]))
    for pace in comparison.pace[1:]:
        yield from _beats(f"《{pace.title}》", pace)
    for file, cards in groupby(comparison.cards, lambda card: card.file):
        yield from ("", f"== 模块卡，全文在 {file} ==", *(f"{card.name}：{card.want}" for card in cards))
    yield from ("", *comparison.notes) if comparison.notes else ()
