"""A job: one question for a model, and the check that its answer must pass."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)

EXTRACTOR = "chapter-extractor"
ANALYST = "story-analyst"

STAGES = {
    "0": "概要提取",
    "1": "黄金三章",
    "2": "逐章摘要",
    "3": "聚合分析",
    "4a": "设定",
    "4b": "角色档案",
    "4c": "角色关系",
    "5": "汇总报告",
    "6": "文风",
}
PREVIEW_STAGES = ("0", "1")
STYLE_STAGES = ("6",)


class Faults(Exception):
    """An answer was refused. Each fault is a sentence that both the model and the author can act on."""

    def __init__(self, faults: Iterable[str]) -> None:
        self.faults = tuple(dict.fromkeys(faults))
        super().__init__("；".join(self.faults))


def refuse(faults: Iterable[str]) -> None:
    """Raises `Faults` if there are any."""
    if found := list(faults):
        raise Faults(found)


@dataclass(frozen=True)
class Failure:
    """A job that was skipped after its retries."""

    stage: str
    label: str
    kind: str
    reason: str
    retries: str


@dataclass(frozen=True)
class Repair:
    """How the same model can put right part of a refused answer."""

    request: Callable[[str], str | None]
    """What to show the model of its answer, or None if that answer is past repair."""
    apply: Callable[[str, str], str]
    """The answer with the model's reply worked in."""


@dataclass(frozen=True)
class Job(Generic[T_co]):
    id: str
    """`kind` or `kind-part`, in ASCII. An analyst's instructions are the reference page named by the kind."""
    stage: str
    label: str
    """What the author calls this step."""
    packet: str
    accept: Callable[[str], T_co]
    """Reads an answer, or raises `Faults`."""
    basis: str
    """A stored answer stands for as long as this hash does."""
    agent: str = ANALYST
    repair: Repair | None = None
    light: bool = False
    """An analyst's job that reads and copies more than it judges, and so goes to the extractor's model."""
    reread: Callable[[str], T_co] | None = None
    """Reads a stored answer, if less is asked of that than of a new one."""

    @property
    def kind(self) -> str:
        return self.id.partition("-")[0]
