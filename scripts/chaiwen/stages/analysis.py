"""All that is known about a book so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from chaiwen.stages.cast import Person
from chaiwen.stages.job import Failure
from chaiwen.stages.relations import Relations
from chaiwen.stages.report import Findings, Report


@dataclass(frozen=True)
class Analysis(Findings):
    """A part is None or empty if its job is still to do, was skipped, or has another tool's file in its place.

    The story has the chapters that have a summary.
    """

    cast: Sequence[Person]
    relations: Relations | None
    report: Report | None
    failures: Sequence[Failure]
