"""Keeping the standing questions of a kind from one walk to the next."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from chaiwen.engine.desk import Desk
from chaiwen.library.files import STATE, read_state, write_state
from chaiwen.stages.standing import SLACK, Mark, Question, Sections, Subject, plan
from chaiwen.stages.story import Story
from chaiwen.stages.stretches import is_long


class Questions:
    def __init__(self, desk: Desk, kind: str) -> None:
        self._desk, self._path = desk, desk.book.root / STATE / "questions" / f"{kind}.json"
        self.earlier = [
            Question(row["index"], row["sections"], {key: Mark(**mark) for key, mark in row["marks"].items()})
            for row in read_state(self._path).get("questions", ())
        ]

    def about(
        self,
        subjects: Sequence[Subject],
        story: Story,
        material: Callable[[Sequence[Subject]], Sections],
        group: int = 1,
    ) -> list[tuple[Question, list[str]]]:
        """The questions to ask, each with its subjects' keys. A short book is cheap, so there any growth counts."""
        planned = plan(self.earlier, subjects, story, SLACK if is_long(self._desk.book) else 0, group, material)
        if self._desk.orders.writes and (questions := [question for question, _ in planned]) != self.earlier:
            write_state(self._path, {"questions": list(map(asdict, questions))})
        return [(question, keys) for question, keys in planned if keys]
