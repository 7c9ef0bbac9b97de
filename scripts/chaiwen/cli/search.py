"""`search`: passages and plot points with their addresses, and the check of an answer that cites them."""

import atexit
import gc
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.common import PATH, echo_json, echo_lines, json_option, library_argument
from chaiwen.errors import InputError
from chaiwen.library.scope import typed_range
from chaiwen.stages.summary.model import KINDS, TONES

if TYPE_CHECKING:
    from chaiwen.search.book import Search
    from chaiwen.search.chapter import Hit
    from chaiwen.search.citations import Text

_LONGEST_HIT = 600
_MOST_RUNS = 60

check_option = click.option("--check", "answer", metavar="FILE", type=PATH, help="改为核对这份回答里的引文和出处。")


def _chapters(text: str | None) -> range | None:
    if text is None:
        return None
    if found := typed_range(text):
        return range(found[0], found[1] + 1)
    raise InputError(f"看不懂章节范围「{text}」。请写成 12、1-30 或 100- 这样，小的章号在前。")


def _labels(option: str, given: Sequence[str], allowed: Sequence[str]) -> list[str]:
    from chaiwen.search.codes import plain

    values = [plain(value) for text in given for value in re.findall(r"\w+", text)]
    if unknown := [value for value in values if value not in allowed]:
        raise InputError(f"{option} 没有「{unknown[0]}」这一项。可以选：{'、'.join(allowed)}。")
    return values


def _record(hit: "Hit") -> dict[str, object]:
    point, numbers = hit.point, list(hit.paragraphs)
    about = point and {
        "number": int(point.number),
        "title": point.title,
        "type": point.kind,
        "tone": point.tone,
        "people": point.people.split("、") if point.people else [],
        "event": point.event,
    }
    return {
        "book": hit.book,
        "address": hit.label,
        "chapter": hit.chapter.number,
        "title": hit.chapter.title,
        "paragraphs": numbers and [numbers[0], numbers[-1]],
        "text": "\n".join(hit.paragraphs.values()),
        "point": about,
        "score": round(hit.score, 3),
    }


def _described(hit: "Hit", titled: bool) -> str:
    lines = [f"{f'《{hit.book}》' * titled}{hit.label}　{hit.chapter.title}"]
    if point := hit.point:
        lines.append(f"  摘要 P{point.number}（{point.kind}·{point.tone}）：{point.event or point.title}")
    room = _LONGEST_HIT
    for number, text in hit.paragraphs.items():
        if room < 0:
            return "\n".join([*lines, f"  （¶{number} 起从略）"])
        lines.append(f"  ¶{number} {text}")
        room -= len(text)
    return "\n".join(lines)


def _remaining(title: str, numbers: Sequence[int]) -> str:
    """Neighbours are given as a range."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = "、".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RUNS])
    return f"《{title}》没有列完，后面还有 {len(numbers)} 章可能有：{listed}{' 等' * (len(runs) > _MOST_RUNS)}。"


def _coverage(search: "Search") -> str:
    done, total = search.notes.summaries, sum(bool(chapter.chars) for chapter in search.book.chapters)
    if done >= total:
        return ""
    state = f"只有 {done}/{total} 章有摘要，其余各章" if done else "还没有章节摘要，"
    return f"《{search.book.title}》{state}只查了原文，用不上别名、基调和类型。"


def check_citations(answer: Path, texts: Mapping[str, "Text"], as_json: bool) -> None:
    from chaiwen.search.citations import check_answer
    from chaiwen.source.reading import read_path

    verdicts = check_answer(read_path(answer).text, texts)
    faults = [verdict for verdict in verdicts if verdict.fault]
    if as_json:
        echo_json({"checked": len(verdicts) - len(faults), "faults": list(map(asdict, faults))})
    else:
        echo_lines(f"第 {v.line} 行 {v.citation}：{v.fault}" for v in faults)
        click.echo(f"{len(verdicts) - len(faults)} 处出处核对无误，{len(faults)} 处要改。")
    if faults:
        raise SystemExit(1)


@click.command()
@library_argument
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--person", "people", metavar="NAME", multiple=True, help="要有这个人；可以写别名或「主角」。")
@click.option("--tone", "tones", metavar="TONE", multiple=True, help=f"情节点的基调：{'、'.join(TONES)}。")
@click.option("--type", "kinds", metavar="TYPE", multiple=True, help=f"情节点的类型：{'、'.join(KINDS)}。")
@click.option("--chapters", metavar="A-B", help="只找这些章，如 12、1-30、100-。")
@click.option("--in-order", "listing", is_flag=True, help="按先后每章列一处。各词都要照字面出现，甲/乙 表示任一。")
@click.option("--top", metavar="N", type=click.IntRange(1, 500), default=8, help="最多列几处，默认 8。")
@check_option
@json_option
def search(
    root: Path,
    words: Sequence[str],
    people: Sequence[str],
    tones: Sequence[str],
    kinds: Sequence[str],
    chapters: str | None,
    listing: bool,
    top: int,
    answer: Path | None,
    as_json: bool,
) -> None:
    """在一本书或整个拆文库里找段落和情节点。不调用模型。"""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Starting numpy's threads is a tenth of a search.
    gc.set_threshold(100_000)  # So is looking for garbage among the modules, now and on leaving.
    atexit.register(gc.freeze)
    from chaiwen.search.book import Search
    from chaiwen.search.libraries import open_books
    from chaiwen.search.query import Request

    books, query = open_books([root]), " ".join(words).strip()
    if answer:
        from chaiwen.search.citations import text_of

        check_citations(answer, {book.title: text_of(book) for book in books}, as_json)
        return
    tones, kinds = _labels("--tone", tones, TONES), _labels("--type", kinds, KINDS)
    if not (query or people or tones or kinds):
        raise InputError("请写出要找什么，比如一个问题或几个词；也可以只用 --person、--tone、--type 筛选。")
    request = Request(query, people, tones, kinds, _chapters(chapters), listing or not query, top)
    notes: list[str] = []
    hits, more, several = [], {}, len(books) > 1
    while books:  # One at a time, since a shelf of long books would not fit in memory.
        one = Search(books.pop(0), request)
        hits += (found := one.hits())
        notes += filter(None, [_coverage(one)])
        if request.listing and len(found) == top:
            later = one.candidates[one.candidates.index(found[-1].chapter) + bool(query) :]
            if numbers := [chapter.number for chapter in later]:
                more[one.book.title] = numbers
                notes.append(_remaining(one.book.title, numbers))
    if not request.listing:
        hits = sorted(hits, key=lambda hit: -hit.score)[:top]
    if as_json:
        echo_json({"query": query, "results": list(map(_record, hits)), "more": more, "notes": notes})
        return
    click.echo("\n\n".join(_described(hit, several) for hit in hits) or "没有找到。可以换成书里会用的说法再试。")
    click.echo("".join(f"\n{note}" for note in notes), nl=bool(notes))
