"""Questions that are not asked again for a little more material.

Twenty new chapters add a few points to everyone who is still in the story. So a question keeps the packet that it was
first asked with, for as long as the points in it read the same and its subject has not grown or shrunk by much.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import log

from chaiwen.evidence.address import Address, read_span
from chaiwen.library.files import digest
from chaiwen.stages.story import Story

SLACK = 0.25
Sections = dict[str, list[str]]
_SETTLED = 300
_GROWTH = 1.15


def settled_basis(story: Story) -> str | None:
    """For a judgement of a long book's manner: it changes only as the book grows by steps. None for a short book."""
    if len(story.entries) < _SETTLED:
        return None
    last_step = int(_GROWTH ** int(log(len(story.entries), _GROWTH)))
    return digest(" ".join(point.gist for _, summary in story.entries[:last_step] for point in summary.points))


@dataclass(frozen=True)
class Subject:
    key: str
    size: int
    """How much there is to know about it."""
    shown: Sequence[Address]
    """The points that a new question would rest on."""
    terms: str = ""
    """Any change to these makes it a new question."""


@dataclass(frozen=True)
class Mark:
    """A subject as it was when the question was put."""

    size: int
    shown: str
    digest: str


@dataclass(frozen=True)
class Question:
    index: int
    sections: Sections
    marks: Mapping[str, Mark]


def _digest(story: Story, addresses: Iterable[Address], terms: str) -> str:
    return digest("\n".join([terms, *(story.points[a].gist if a in story.points else "" for a in addresses)]))


def _stands(mark: Mark | None, subject: Subject, story: Story, slack: float) -> bool:
    if mark is None or abs(subject.size - mark.size) > slack * mark.size:
        return False
    return mark.digest == _digest(story, (read_span(word).first for word in mark.shown.split()), subject.terms)


def plan(
    earlier: Sequence[Question],
    subjects: Sequence[Subject],
    story: Story,
    slack: float,
    group: int,
    material: Callable[[Sequence[Subject]], Sections],
) -> list[tuple[Question, list[str]]]:
    """Each question, oldest first, with the keys of the subjects for which it stands. Some stand for none."""
    held: dict[int, list[str]] = {}
    new = []
    for subject in subjects:
        fitting = (q.index for q in reversed(earlier) if _stands(q.marks.get(subject.key), subject, story, slack))
        if index := next(fitting, None):
            held.setdefault(index, []).append(subject.key)
        else:
            new.append(subject)
    questions = {question.index: question for question in earlier}
    free = (index for index in count(1) if index not in held)
    for start, index in zip(range(0, len(new), group), free, strict=False):
        members = new[start : start + group]
        marks = {s.key: Mark(s.size, " ".join(map(str, s.shown)), _digest(story, s.shown, s.terms)) for s in members}
        questions.pop(index, None)
        questions[index], held[index] = Question(index, material(members), marks), list(marks)
    return [(question, held.get(index, [])) for index, question in questions.items()]
