"""All that is known about a book so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chaiwen.library.book import Book
from chaiwen.stages.cast import Person
from chaiwen.stages.job import Failure
from chaiwen.stages.opening import Preview
from chaiwen.stages.outline import Outline
from chaiwen.stages.profiles import Profile
from chaiwen.stages.relations import Relations
from chaiwen.stages.report import Report
from chaiwen.stages.setting import Setting
from chaiwen.stages.story import Story
from chaiwen.stages.structure import Structure


@dataclass(frozen=True)
class Analysis:
    """A part is None or empty if its job is still to do, was skipped, or has another tool's file in its place."""

    book: Book
    story: Story
    """The chapters that have a summary."""
    outline: Outline | None
    preview: Preview | None
    structure: Structure | None
    setting: Setting | None
    cast: Sequence[Person]
    profiles: Mapping[Person, Profile]
    relations: Relations | None
    report: Report | None
    failures: Sequence[Failure]
