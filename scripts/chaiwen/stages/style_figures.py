"""How a text is written, in figures that need no model."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from chaiwen.library.book import Paragraph
from chaiwen.source.text import squeeze

_SENTENCE = re.compile(r"[^。．！？!?\n]+")
_NOT_A_WORD = re.compile(r"[^\w。．！？!?\n]+")
_SPEECH = re.compile(r"[“「][^”」\n]*|\"[^\"\n]*\"")
_MARKS = {"逗号": "，,", "句号": "。．", "问号": "？?", "感叹号": "！!", "省略号": ["……"], "破折号": ["——", "──"]}


@dataclass(frozen=True)
class StyleFigures:
    chars: int
    sentence_length: float
    """In characters, without punctuation."""
    short: float
    medium: float
    long: float
    """The shares of sentences under 15, from 15 to 30, and over 30 characters."""
    paragraph_length: float
    speech: float
    marks: dict[str, float]
    """Per thousand characters."""


def measure(chapters: Iterable[Iterable[Paragraph]]) -> StyleFigures:
    lengths: Counter[int] = Counter()
    marks: Counter[str] = Counter()
    chars = paragraphs = speech = 0
    for chapter in chapters:
        text = "".join(("" if p.continues else "\n") + squeeze(p.text) for p in chapter if p.story)
        paragraphs += text.count("\n")
        chars += len(text) - text.count("\n")
        speech += sum(map(len, _SPEECH.findall(text)))
        stopped = text.replace("…”", "。").replace("…」", "。")
        lengths.update(map(len, _SENTENCE.findall(_NOT_A_WORD.sub("", stopped))))
        marks.update({name: sum(map(text.count, spellings)) for name, spellings in _MARKS.items()})
    sentences, whole = lengths.total() or 1, chars or 1

    def share(low: int, high: int) -> float:
        return sum(count for length, count in lengths.items() if low <= length <= high) / sentences

    return StyleFigures(
        chars=chars,
        sentence_length=sum(length * count for length, count in lengths.items()) / sentences,
        short=share(1, 14),
        medium=share(15, 30),
        long=share(31, whole),
        paragraph_length=chars / (paragraphs or 1),
        speech=speech / whole,
        marks={name: 1000 * count / whole for name, count in marks.items()},
    )
