"""Stage 6: the book's voice. Code measures it and cuts the samples; a model chooses among them and explains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.evidence.address import Address, Span
from chaiwen.library.book import Book, Chapter, Paragraph
from chaiwen.stages.forms import Cited, Form, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import paragraph_lines, within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.story import Story, readable
from chaiwen.stages.style_figures import StyleFigures
from chaiwen.stages.summary.fields import length
from chaiwen.stages.summary.model import TONES, Summary

STYLE = "文风.md"
SHORTEST, LONGEST = 300, 500
CANDIDATES = 16
FEWEST_SAMPLES, MOST_SAMPLES = 4, 6
LONGEST_PAGE = 4_000
_STRIDE = 0.618034
"""Steps of the golden ratio cover a book evenly, however few are taken."""
Tone = Literal["紧张", "轻松", "悲伤", "热血", "爽", "甜", "温馨", "恐怖", "压抑", "其他"]


class Choice(Form):
    sample: int
    tone: Tone = "其他"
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
    """Empty if there are no summaries to tell it."""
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


def _cut(book: Book, chapter: Chapter, tone: str, paragraph: int, share: Fraction) -> Sample | None:
    """Whole paragraphs from that one on or, without its number, from that share of the chapter on."""
    paragraphs = book.paragraphs(chapter)
    run: list[Paragraph] = []
    for following in paragraphs[paragraph - 1 if paragraph else int(len(paragraphs) * share) :]:
        if not following.story or length(run) >= SHORTEST:
            break
        run.append(following)
    return Sample(chapter, tone, run) if SHORTEST <= length(run) <= LONGEST else None


def cut_samples(book: Book, story: Story) -> list[Sample]:
    """Passages of every tone in turn, from all over the book, none overlapping another. `story` may be empty."""
    by_tone: dict[str, list[tuple[Chapter, str, int, Fraction]]] = defaultdict(list)
    for chapter, summary in story.entries:
        for point in summary.points:
            tone, share = point.tone if point.tone in TONES else "其他", Fraction(point.number - 1, len(summary.points))
            by_tone[point.tone].append((chapter, tone, point.span[0] if point.span else 0, share))
    starts = by_tone.values() or [[(c, "", 0, Fraction(n, 10)) for c in readable(book) for n in range(10)]]
    samples: list[Sample] = []
    for step, places in zip(range(1, 20 * CANDIDATES), cycle(starts)):
        if len(samples) == CANDIDATES:
            break
        start = places[int(len(places) * (step * _STRIDE % 1))]
        if (sample := _cut(book, *start)) and not any(set(sample.addresses) & set(s.addresses) for s in samples):
            samples.append(sample)
    return samples


def style_job(
    story: Story, figures: StyleFigures, samples: Sequence[Sample], chapters: Iterable[Chapter] = ()
) -> Job[Style] | None:
    """`chapters` may be cited even if they have no summary."""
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
    citable = [
        *(Address(c.number) for c in (*story.chapters.values(), *chapters)),
        *(a for sample in samples for a in sample.addresses),
    ]
    return form_job("style", "6", "文风", Style, sections, citable, check)


def style_pages(book: Book, figures: StyleFigures, samples: Sequence[Sample], style: Style | None) -> dict[str, Page]:
    """Samples beyond the fourth are kept only while the page stays within its limit."""
    reason = "模型没有给出合格的文风分析，重新运行会再试" if samples else "原文里截不出足够长的连续片段"
    chosen = [(samples[choice.sample - 1], choice) for choice in style.choices] if style else []
    while True:
        result = page("style", book=book, figures=figures, style=style, chosen=chosen, reason=reason)
        if len(chosen) <= FEWEST_SAMPLES or len(result.render()) <= LONGEST_PAGE:
            return {STYLE: result}
        chosen = chosen[:-1]
