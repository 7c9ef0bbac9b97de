"""Stage 6. It needs only the book; summaries, where there are any, add the tones."""

from collections.abc import Awaitable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from chaiwen.engine.desk import Desk
from chaiwen.engine.runner import Waiting
from chaiwen.engine.steps.facts import supported
from chaiwen.evidence.address import read_span
from chaiwen.library.book import Book
from chaiwen.library.files import STATE, digest, read_state, write_state
from chaiwen.stages.job import STYLE_STAGES, Job
from chaiwen.stages.standing import SLACK
from chaiwen.stages.story import Story, readable
from chaiwen.stages.stretches import is_long
from chaiwen.stages.style import STYLE, Sample, Style, cut_samples, style_job, style_pages
from chaiwen.stages.style_figures import StyleFigures, measure


def _sample(book: Book, tone: str, run: str) -> Sample:
    first, last = read_span(run)
    chapter = book.chapter(first.chapter)
    return Sample(chapter, tone, book.paragraphs(chapter)[first.paragraph - 1 : last.paragraph])


def _question_path(book: Book) -> Path:
    return book.root / STATE / "questions" / "style.json"


def _question(desk: Desk, story: Story, figures: StyleFigures) -> tuple[Job[Style] | None, Sequence[Sample]]:
    """A voice outlasts a few more chapters and any edit of a summary, so the samples and the basis are kept."""
    book, path = desk.book, _question_path(desk.book)
    chapters, kept = readable(book), read_state(path)
    digests = [chapter.digest for chapter in chapters]
    if (
        kept
        and kept["text"] == digest("".join(digests[: kept["chapters"]]))
        and len(digests) <= kept["chapters"] * (1 + SLACK * is_long(book))
        and (kept["summaries"] or not story.entries)
    ):
        samples = [_sample(book, *sample) for sample in kept["samples"]]
        job = style_job(story, figures, samples, chapters)
        return job and replace(job, basis=kept["basis"]), samples
    samples = cut_samples(book, story)
    job = style_job(story, figures, samples, chapters)
    if job and desk.orders.writes:
        runs = [(sample.tone, f"{sample.addresses[0]}-{sample.addresses[-1]}") for sample in samples]
        terms = {"chapters": len(digests), "text": digest("".join(digests)), "summaries": bool(story.entries)}
        write_state(path, terms | {"basis": job.basis, "samples": runs})
    return job, samples


async def style(desk: Desk, whole: Awaitable[Story]) -> None:
    book, pages = desk.book, {}
    try:
        story = await whole
    except Waiting:
        if tuple(desk.orders.stages) != STYLE_STAGES and read_state(_question_path(book)).get("summaries", True):
            raise
        story = Story(())
    if not desk.inherits("6", "style", STYLE):
        chapters = readable(book)
        basis = " ".join(chapter.digest for chapter in chapters)
        figures = StyleFigures(**desk.noted("figures", basis, lambda: asdict(measure(map(book.paragraphs, chapters)))))
        job, samples = _question(desk, story, figures)
        answer = await supported(desk, job, story)
        if answer or not job or not (book.root / STYLE).exists():  # A failure does not replace an earlier success.
            pages = style_pages(book, figures, samples, answer)
    desk.finish("6", pages)
