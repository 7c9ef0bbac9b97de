"""What one walk through the job graph has met so far. Nothing here is stored: each walk finds it on disk again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chaiwen.engine.runner import Request
from chaiwen.library.results import Attempt
from chaiwen.stages.job import Failure, Job

if TYPE_CHECKING:
    from chaiwen.stages.analysis import Analysis
    from chaiwen.stages.cast import Person
    from chaiwen.stages.plot.structure import QualityCheck


@dataclass
class Tally:
    met: Counter[str] = field(default_factory=Counter)
    """Jobs by stage. A later stage's jobs are met only once their inputs exist."""
    done: Counter[str] = field(default_factory=Counter)
    finished: set[str] = field(default_factory=set)
    """Stages with nothing left to try."""
    marks: dict[int, str] = field(default_factory=dict)
    """How each chapter got its summary, or that it was skipped."""
    failures: list[Failure] = field(default_factory=list)
    waiting: list[tuple[Job[object], Request]] = field(default_factory=list)
    latest: dict[str, Attempt] = field(default_factory=dict)
    """By job id, the last attempt made during this walk."""
    halt: str = ""
    quality: Sequence["QualityCheck"] = ()
    cast: Sequence["Person"] = ()
    analysis: "Analysis" = field(init=False)
    """Set when the walk ends."""

    def count(self, stage: str) -> None:
        """A job that was done as soon as it was met."""
        self.met[stage] += 1
        self.done[stage] += 1

    @property
    def failures_in_order(self) -> list[Failure]:
        """The same order whichever job happened to end first."""
        return sorted(self.failures, key=lambda failure: (failure.stage, len(failure.label), failure.label))
