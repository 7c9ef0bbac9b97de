"""One line of what `setup` and `doctor` tell the author."""

from dataclasses import dataclass
from enum import Enum

RUN_SETUP = "运行 /story-setup"


class Level(Enum):
    FINE = "正常"
    NOTE = "提示"
    FAULT = "故障"


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str

    def __str__(self) -> str:
        return f"[{self.level.value}] {self.text}"


def fine(text: str) -> Finding:
    return Finding(Level.FINE, text)


def note(text: str) -> Finding:
    """Analysis works, but the author may want to act."""
    return Finding(Level.NOTE, text)


def fault(text: str) -> Finding:
    return Finding(Level.FAULT, text)
