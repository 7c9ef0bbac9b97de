"""The extractor's jobs for one chapter. An oversized chapter is read in parts, which code joins."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby

from chaiwen.evidence.names import Spelling, bare_alias, is_generic
from chaiwen.library.book import Book, Chapter, Paragraph
from chaiwen.stages.job import EXTRACTOR, Job, refuse
from chaiwen.stages.markdown import unfenced
from chaiwen.stages.packets import packet, within
from chaiwen.stages.summary.checks import POINT_LINE, summary_faults
from chaiwen.stages.summary.compact import read_compact
from chaiwen.stages.summary.document import read_document
from chaiwen.stages.summary.fields import length
from chaiwen.stages.summary.json_form import read_json
from chaiwen.stages.summary.model import Summary, wanted_points

PART = 24_000
"""The most characters of numbered text in one job."""


def _line(paragraph: Paragraph) -> str:
    return f"¶{paragraph.number} {paragraph.text}"


def parts_of(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """Runs of nearly equal length."""
    ends = list(accumulate(len(_line(paragraph)) + 1 for paragraph in paragraphs))
    count = -(-ends[-1] // PART)
    runs = groupby(zip(paragraphs, ends, strict=True), lambda pair: (pair[1] - 1) * count // ends[-1])
    return [[paragraph for paragraph, _ in run] for _, run in runs]


def _mend(summary: Summary, spelling: Spelling) -> Summary:
    """Spells names as the chapter does, and drops forms of address and aliases that the chapter lacks."""

    def spelled(people: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(spelling.of(name) or name for name in people if not is_generic(name)))

    def aliases(name: str, given: Sequence[str]) -> tuple[str, ...]:
        found = spelled([bare_alias(alias) for alias in given if spelling.of(alias)])
        return tuple(alias for alias in found if alias not in ("", name))

    return replace(
        summary,
        cast=tuple(
            replace(mention, name=name, aliases=aliases(name, mention.aliases))
            for mention in summary.cast
            for name in spelled([mention.name])
        ),
        points=tuple(replace(point, people=spelled(point.people)) for point in summary.points),
    )


def accept_summary(answer: str, paragraphs: Sequence[Paragraph], parts: int = 1) -> Summary:
    answer = unfenced(answer)
    if answer.startswith("{"):
        summary = read_json(answer)
    elif POINT_LINE.search(answer):
        summary = read_document(answer)
    else:
        summary = read_compact(answer, paragraphs)
    summary = _mend(summary, Spelling("".join(paragraph.text for paragraph in paragraphs)))
    refuse(summary_faults(summary, paragraphs, parts))
    return summary


def summary_jobs(book: Book, chapter: Chapter) -> list[Job[Summary]]:
    parts = parts_of(book.paragraphs(chapter))
    low, high = (max(1, count // len(parts)) for count in wanted_points(chapter.chars))
    jobs = []
    for index, part in enumerate(parts, 1):
        job_id, label = f"summary-{chapter.number}", f"第{chapter.number}章"
        facts = [
            f"章节编号：{label}",
            *within(200, [f"章节标题：{chapter.title}"]),
            f"章节字数：{length(part)}",
            f"情节点数量：{low}-{high} 个",
            "OUTPUT_MODE: compact",
        ]
        if len(parts) > 1:
            job_id, label = f"{job_id}-{index}", f"{label}（{index}/{len(parts)}）"
            facts.append(f"本章太长，这是{label}。情节点不得多于 {high} 个，概要不超过 {300 // len(parts)} 字。")
        text = packet(job_id, {"章节": facts, "章节原文": [_line(paragraph) for paragraph in part]})
        accept = partial(accept_summary, paragraphs=part, parts=len(parts))
        jobs.append(Job(job_id, "2", label, text, accept, chapter.digest, EXTRACTOR))
    return jobs
