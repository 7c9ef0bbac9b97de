"""Stage 6: the book's voice. Code measures it and cuts the samples; a model chooses among them and explains."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Annotated

from pydantic import Field

from chaiwen.evidence.address import Address, Span
from chaiwen.library.book import Book, Chapter, Paragraph
from chaiwen.stages.forms import Cited, Form, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import paragraph_lines, within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.story import Story
from chaiwen.stages.style_figures import StyleFigures
from chaiwen.stages.summary.fields import length
from chaiwen.stages.summary.model import TONES, Point, Summary

STYLE = "文风.md"
SHORTEST, LONGEST = 300, 500
CANDIDATES = 16
FEWEST_SAMPLES, MOST_SAMPLES = 4, 6
LONGEST_PAGE = 4_000
_STRIDE = 0.618034
"""Steps of the golden ratio cover a book evenly, however few are taken."""


class Choice(Form):
    sample: int
    lesson: Text


class Style(Form):
    voice: Cited
    punctuation: Text
    paragraphs: Text
    dialogue: Annotated[list[Cited], Field(max_length=3)]
    alternation: Text
    techniques: Annotated[list[Cited], Field(min_length=1, max_length=4)]
    basic: Text
    advanced: Text
    avoid: Text
    choices: Annotated[list[Choice], Field(min_length=1, max_length=MOST_SAMPLES)]


@dataclass(frozen=True)
class Sample:
    chapter: Chapter
    tone: str
    paragraphs: Sequence[Paragraph]

    @property
    def addresses(self) -> list[Address]:
        return [Address(self.chapter.number, paragraph=paragraph.number) for paragraph in self.paragraphs]

    @property
    def source(self) -> str:
        return Span(self.addresses[0], self.addresses[-1]).label

    @property
    def text(self) -> str:
        return "".join(("" if p.continues else "\n") + p.text for p in self.paragraphs).strip()


def chapter_tone(summary: Summary) -> str:
    """The commonest tone; the earliest wins a tie."""
    return Counter(point.tone for point in summary.points).most_common(1)[0][0]


def _cut(book: Book, chapter: Chapter, point: Point, count: int) -> Sample | None:
    """Whole paragraphs from the point on. A point without an address is placed by its rank in the chapter."""
    paragraphs = book.paragraphs(chapter)
    start = point.span[0] - 1 if point.span else len(paragraphs) * (point.number - 1) // count
    run: list[Paragraph] = []
    for paragraph in paragraphs[start:]:
        if not paragraph.story or length(run) >= SHORTEST:
            break
        run.append(paragraph)
    return (
        Sample(chapter, point.tone if point.tone in TONES else "其他", run)
        if SHORTEST <= length(run) <= LONGEST
        else None
    )


def cut_samples(book: Book, story: Story) -> list[Sample]:
    """Passages of every tone in turn, from all over the book, none overlapping another."""
    by_tone: dict[str, list[tuple[Chapter, Point, int]]] = defaultdict(list)
    for chapter, summary in story.entries:
        for point in summary.points:
            by_tone[point.tone].append((chapter, point, len(summary.points)))
    samples: list[Sample] = []
    for step, points in zip(range(1, 20 * CANDIDATES), cycle(by_tone.values())):
        if len(samples) == CANDIDATES:
            break
        start = points[int(len(points) * (step * _STRIDE % 1))]
        if (sample := _cut(book, *start)) and not any(set(sample.addresses) & set(s.addresses) for s in samples):
            samples.append(sample)
    return samples


def style_job(story: Story, figures: StyleFigures, samples: Sequence[Sample]) -> Job[Style] | None:
    if not samples:
        return None

    def check(style: Style) -> Iterator[str]:
        chosen = [choice.sample for choice in style.choices]
        fewest = min(FEWEST_SAMPLES, len(samples))
        if len(chosen) < fewest or len({n for n in chosen if 1 <= n <= len(samples)}) < len(chosen):
            yield f"choices 应从 1-{len(samples)} 号片段里选至少 {fewest} 个不同的"

    sections = {
        "全书统计": [page("style_figures", figures=figures).render()],
        "各章主基调": within(3_000, (f"[{c.number}] {chapter_tone(s)}" for c, s in story.entries)),
    }
    for number, sample in enumerate(samples, 1):
        sections[f"片段 {number}"] = within(3_000, paragraph_lines(sample.chapter, sample.paragraphs))
    citable = [*story.points, *(address for sample in samples for address in sample.addresses)]
    return form_job("style", "6", "文风", Style, sections, citable, check)


def style_pages(book: Book, figures: StyleFigures, samples: Sequence[Sample], style: Style | None) -> dict[str, Page]:
    """Samples beyond the fourth are kept only while the page stays within its limit."""
    reason = "模型没有给出合格的文风分析，重新运行会再试" if samples else "原文里截不出足够长的连续片段"
    chosen = [(samples[choice.sample - 1], choice.lesson) for choice in style.choices] if style else []
    while True:
        result = page("style", book=book, figures=figures, style=style, chosen=chosen, reason=reason)
        if len(chosen) <= FEWEST_SAMPLES or len(result.render()) <= LONGEST_PAGE:
            return {STYLE: result}
        chosen = chosen[:-1]
