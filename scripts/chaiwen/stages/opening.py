"""Stage 1: a close reading of each of the first three chapters, and the preview that judges them together."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.evidence.address import Address
from chaiwen.library.book import Book, Chapter, Paragraph
from chaiwen.stages.forms import Cited, Form, Name, Score, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.outline import Outline, book_lines
from chaiwen.stages.packets import paragraph_lines, title_line, within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.story import golden
from chaiwen.stages.summary.fields import length

PREVIEW = "快速预览.md"


class Hook(Form):
    type: Name
    method: Cited
    effect: Text


class Entrance(Form):
    name: Name
    method: Cited


class Section(Form):
    start: int
    role: Literal["铺垫", "释放", "其他"]
    function: Text


class Payoff(Form):
    type: Name
    analysis: Cited
    curve: Text


class Progression(Form):
    density: Cited
    escalation: Cited
    pace: Text
    payoff_gap: Text


class Impersonal(Form):
    """An antagonist that is no person: a disaster, an age, a rule."""

    front: Cited
    urgency: Cited
    escalation: Text
    substitute: Text


class Opening(Form):
    event: Cited
    hook: Hook
    entrances: list[Entrance]
    world: Text
    sections: Annotated[list[Section], Field(min_length=1)]
    payoff: Payoff | None = None
    reactions: Text
    ending: Hook
    takeaways: Annotated[list[Cited], Field(min_length=1)]
    progression: Progression | None = None
    impersonal: Impersonal | None = None


class Rating(Form):
    score: Score
    reason: Cited


class Preview(Form):
    hook: Rating
    protagonist: Rating
    payoff: Rating
    world: Rating
    suspense: Rating
    verdict: Cited
    takeaways: Annotated[list[Cited], Field(min_length=1)]
    worth: Text
    questions: list[Text]

    @property
    def ratings(self) -> list[tuple[str, Rating]]:
        labels = ("开篇钩子", "主角塑造", "爽点设计", "世界观铺设", "章尾悬念")
        return list(zip(labels, (self.hook, self.protagonist, self.payoff, self.world, self.suspense), strict=True))


def paragraph_addresses(book: Book, chapters: Sequence[Chapter]) -> list[Address]:
    return [Address(c.number, paragraph=p.number) for c in chapters for p in book.paragraphs(c)]


def opening_job(book: Book, chapter: Chapter) -> Job[Opening]:
    earlier = golden(book)[: golden(book).index(chapter)]
    paragraphs = book.paragraphs(chapter)

    def check(opening: Opening) -> Iterator[str]:
        starts = [section.start for section in opening.sections]
        if starts[0] != 1 or any(a >= b for a, b in pairwise([*starts, len(paragraphs) + 1])):
            yield f"sections 的 start 应从 1 起递增，且不超过 {len(paragraphs)}"
        if earlier and not opening.progression:
            yield "progression：材料里有前文，这一项不能是 null"

    sections = {
        "前文（供对照）": within(20_000, (line for c in earlier for line in paragraph_lines(c, book.paragraphs(c)))),
        "要拆解的一章": within(200, [title_line(chapter)]) + within(34_000, paragraph_lines(chapter, paragraphs)),
    }
    citable = paragraph_addresses(book, [*earlier, chapter])
    basis = " ".join(c.digest for c in (*earlier, chapter))
    label = f"第{chapter.number}章深度拆解"
    return form_job(f"opening-{chapter.number}", "1", label, Opening, sections, citable, check, basis)


def opening_name(chapter: Chapter) -> str:
    return f"章节/第{chapter.number}章_深度拆解.md"


def preview_job(
    book: Book, outline: Outline | None, openings: Mapping[Chapter, Opening], inherited: Mapping[Chapter, str]
) -> Job[Preview]:
    """`inherited` holds the text of close readings that another tool made."""
    readings = {c: text.splitlines() for c, text in inherited.items()} | {c: o.lines() for c, o in openings.items()}
    lines = (f"[{c.number}] {line}" for c in golden(book) for line in readings.get(c, ()) if line)
    sections = {"书": book_lines(book, outline), "开篇各章的拆解": within(30_000, lines)}
    return form_job("preview", "1", "快速预览", Preview, sections, paragraph_addresses(book, golden(book)))


def _opening_page(chapter: Chapter, paragraphs: Sequence[Paragraph], opening: Opening) -> Page:
    edges = pairwise([*(section.start for section in opening.sections), len(paragraphs) + 1])
    rows = [
        (section, start, stop - 1, length(paragraphs[start - 1 : stop - 1]))
        for section, (start, stop) in zip(opening.sections, edges, strict=True)
    ]
    setup, release = (sum(chars for section, *_, chars in rows if section.role == role) for role in ("铺垫", "释放"))
    return page("opening", chapter=chapter, opening=opening, rows=rows, setup=setup, release=release)


def opening_pages(
    book: Book, outline: Outline | None, openings: Mapping[Chapter, Opening], preview: Preview | None
) -> dict[str, Page]:
    pages = {opening_name(c): _opening_page(c, book.paragraphs(c), o) for c, o in openings.items()}
    if preview:
        pages[PREVIEW] = page("preview", book=book, outline=outline, preview=preview)
    return pages
