"""Reading and composing single fields, the same way for every form of a summary."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from chaiwen.library.book import Paragraph
from chaiwen.source.text import squeeze
from chaiwen.stages.summary.model import NOTHING, PACES

_EMPTY = {NOTHING, "無", "—", "——", "-", "未知", "未明确", "null"}


def optional(text: str) -> str:
    """Without the braces of a template that was copied too faithfully, and empty if it says "none"."""
    text = text[1:-1].strip() if text.startswith("{") and text.endswith("}") else text
    return "" if text in _EMPTY else text


@lru_cache(maxsize=1024)
def names(text: str) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(name for part in re.split("[,，、]", optional(text)) if (name := optional(part.strip())))
    )


def emotion_flow(steps: Sequence[str]) -> str:
    return " → ".join(f"{label}：{step}" for label, step in zip("起承转合", steps, strict=True))


def rhythm(weights: Sequence[float]) -> str:
    """Whole percentages that add up to 100."""
    total = sum(weights) or 1
    edges = [round(100 * sum(weights[:count]) / total) for count in range(len(weights) + 1)]
    return " / ".join(f"{pace} {edges[index + 1] - edges[index]}%" for index, pace in enumerate(PACES))


def rhythm_shares(text: str) -> list[int]:
    """The percentages that stand after each pace's name, for those that are there."""
    return [int(found[1]) for pace in PACES if (found := re.search(rf"{pace}\s*(\d{{1,3}})\s*[%％]", text))]


def length(paragraphs: Iterable[Paragraph]) -> int:
    return sum(len(squeeze(paragraph.text)) for paragraph in paragraphs)
