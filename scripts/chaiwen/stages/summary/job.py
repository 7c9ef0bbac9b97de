"""The extractor's jobs for one chapter. An oversized chapter is read in parts, which code joins."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, groupby

from chaiwen.library.book import Book, Chapter, Paragraph
from chaiwen.stages.job import EXTRACTOR, Faults, Job, refuse
from chaiwen.stages.markdown import unfenced
from chaiwen.stages.packets import packet, within
from chaiwen.stages.summary.checks import POINT_LINE, summary_faults
from chaiwen.stages.summary.compact import label_of, read_compact
from chaiwen.stages.summary.document import read_document
from chaiwen.stages.summary.fields import length
from chaiwen.stages.summary.json_form import is_json, read_json
from chaiwen.stages.summary.mend import mend
from chaiwen.stages.summary.model import Summary, wanted_points
from chaiwen.stages.summary.patch import LINE_REPAIR

PART = 24_000
"""The most characters of numbered text in one job."""
DECLINED = "模型拒绝处理这一章"
_DECLINING = re.compile(r'抱歉|对不起|无法|不能|不便|"error"|sorry|can(?:no|.)t|unable', re.IGNORECASE)


def _line(paragraph: Paragraph) -> str:
    return f"¶{paragraph.number} {paragraph.text}"


def parts_of(paragraphs: Sequence[Paragraph]) -> list[list[Paragraph]]:
    """Runs of nearly equal length."""
    ends = list(accumulate(len(_line(paragraph)) + 1 for paragraph in paragraphs))
    count = -(-ends[-1] // PART)
    runs = groupby(zip(paragraphs, ends, strict=True), lambda pair: (pair[1] - 1) * count // ends[-1])
    return [[paragraph for paragraph, _ in run] for _, run in runs]


def _read(answer: str, paragraphs: Sequence[Paragraph]) -> tuple[Summary, list[str]]:
    if is_json(answer):
        return read_json(answer), []
    if POINT_LINE.search(answer):
        return read_document(answer), []
    if "点" in map(label_of, answer.splitlines()):
        return read_compact(answer, paragraphs)
    raise Faults([DECLINED if _DECLINING.search(answer[:200]) else "回答里没有任何情节点，不是要求的格式"])


def accept_summary(answer: str, paragraphs: Sequence[Paragraph], parts: int = 1) -> Summary:
    """All faults are named at once, since there is only one chance to repair them."""
    summary, unreadable = _read(unfenced(answer), paragraphs)
    summary = mend(summary, "".join(paragraph.text for paragraph in paragraphs))
    refuse([*unreadable, *summary_faults(summary, paragraphs, parts)])
    return summary


def summary_jobs(book: Book, chapter: Chapter) -> list[Job[Summary]]:
    parts = parts_of(book.paragraphs(chapter))
    low, high = (max(1, count // len(parts)) for count in wanted_points(chapter.chars))
    high = min(high, low + 2)  # A model takes the top of any range, and the format's lower density is enough.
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
        jobs.append(Job(job_id, "2", label, text, accept, chapter.digest, EXTRACTOR, LINE_REPAIR))
    return jobs
