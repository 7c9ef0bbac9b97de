"""A small model reads claims beside their paragraphs, and names only those that the paragraphs do not bear out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, PlainValidator

from chaiwen.evidence.address import Address, read_span
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.questions import Objection, Question
from chaiwen.evidence.wording import clause_around
from chaiwen.library.files import digest
from chaiwen.stages.forms import Form, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.markdown import one_line

_BUDGET = 57_000
"""What is left of a packet's limit is for a retry's note."""
_HEADINGS = 40
_LONGEST_REASON = 120


def _paragraph(value: object) -> Address:
    if not isinstance(value, str) or not (address := read_span(value).first).paragraph:
        raise ValueError('应是加引号的段落地址，如 "3¶5"')
    return address


class Remark(Form):
    number: int
    paragraph: Annotated[Address, PlainValidator(_paragraph, json_schema_input_type=str)]
    book: Annotated[str, Field(min_length=1)]
    words: str
    verdict: Literal["矛盾", "未见"]


class Remarks(Form):
    problems: list[Remark]


@dataclass(frozen=True)
class Reading:
    questions: Sequence[Question]
    job: Job[Remarks]

    def objections(self, answer: Remarks) -> dict[str, list[Objection]]:
        """By the questions' keys. A place that code guessed need not show anything."""
        found = defaultdict(list)
        for remark in answer.problems:
            question, at = self.questions[remark.number - 1], remark.paragraph
            if (contradicted := remark.verdict == "矛盾") or question.cited:
                words = remark.words if remark.words and remark.words in question.text else question.text
                reason, opening = one_line(remark.book)[:_LONGEST_REASON], clause_around(question.text, 0, 0)[1]
                found[question.key].append(Objection(contradicted, words, reason, at.chapter, at.paragraph, opening))
        return dict(found)


def _passage_line(passage: Passage) -> str:
    return f"[{passage.address}] {passage.text}"


def _claim_line(number: int, question: Question) -> str:
    lead = f"〔{question.lead}〕" if question.lead else ""
    return f"{number}. {lead}{question.text} [{'' if question.cited else '约'}{question.places}]"


def _order(question: Question) -> Address:
    return question.passages[-1].address


def _packed(questions: Iterable[Question]) -> Iterator[list[Question]]:
    batch: list[Question] = []
    shown: set[Address] = set()

    def cost(question: Question) -> int:
        new = [passage for passage in question.passages if passage.address not in shown]
        chapters = {Address(passage.address.chapter) for passage in new} - shown
        lines = _claim_line(len(batch) + 1, question), *map(_passage_line, new)
        return sum(map(len, lines)) + len(lines) + _HEADINGS * len(chapters)

    room = _BUDGET
    for question in sorted({question.key: question for question in questions}.values(), key=_order):
        if cost(question) > room and batch:
            yield batch
            batch, shown, room = [], set(), _BUDGET
        room -= cost(question)
        batch.append(question)
        shown.update(at for passage in question.passages for at in (passage.address, Address(passage.address.chapter)))
    if batch:
        yield batch


def _reading(questions: Sequence[Question], stage: str, label: str, job_id: str) -> Reading:
    """Each chapter's paragraphs are followed by the claims that need no later ones."""
    passages = {passage.address: passage for question in questions for passage in question.passages}
    sections: dict[str, list[str]] = {}
    for address in sorted(passages):
        sections.setdefault(f"第{address.chapter}章的原文", []).append(_passage_line(passages[address]))
        sections.setdefault(f"第{address.chapter}章的说法", [])
    for number, question in enumerate(questions, 1):
        sections[f"第{_order(question).chapter}章的说法"].append(_claim_line(number, question))
    shown, count = frozenset(passages), len(questions)

    def check(answer: Remarks) -> Iterator[str]:
        for remark in answer.problems:
            if not 1 <= remark.number <= count:
                yield f"没有第 {remark.number} 条说法"
            if remark.paragraph not in shown:
                yield f"材料里没有段落 [{remark.paragraph}]"

    return Reading(questions, form_job(job_id, stage, label, Remarks, sections, (), check, light=True))


def readings(questions: Iterable[Question], stage: str, label: str, of: str = "") -> Iterator[Reading]:
    """Jobs are numbered after the job that they are `of`, or else named for what they ask."""
    for number, batch in enumerate(_packed(questions), 1):
        name = f"{of}-{number}" if of else digest("".join(question.key for question in batch))[:12]
        yield _reading(batch, stage, label, f"reading-{name}")
