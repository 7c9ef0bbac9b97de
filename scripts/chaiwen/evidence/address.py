"""Addresses as models write them: `[3]` is a chapter, `[3.5]` one of its plot points, `[3¶5]` one of its paragraphs."""

import re
from functools import lru_cache
from typing import NamedTuple

_ONE = r"\d{1,6}(?:[.¶]\d{1,6})?"
_RUN = rf"{_ONE}(?:\s*[-–~]\s*{_ONE})?"
_INSIDE = rf"\s*{_RUN}(?:\s*[,，、;；]\s*{_RUN})*\s*"
CITATIONS = re.compile(rf"(?: \[|\[){_INSIDE}\](?: ?\[{_INSIDE}\])*")
"""It opens with fixed characters, which lets a search skip all others."""


class Address(NamedTuple):
    chapter: int
    point: int = 0
    paragraph: int = 0

    def __str__(self) -> str:
        return f"{self.chapter}{f'.{self.point}' if self.point else ''}{f'¶{self.paragraph}' if self.paragraph else ''}"

    @property
    def place(self) -> str:
        return f"P{self.point}" if self.point else f"¶{self.paragraph}" if self.paragraph else ""

    @property
    def label(self) -> str:
        return f"第{self.chapter}章 {self.place}".strip()


class Span(NamedTuple):
    first: Address
    last: Address

    @property
    def label(self) -> str:
        if self.first == self.last:
            return self.first.label
        if self.first.chapter == self.last.chapter:
            return f"{self.first.label}-{self.last.place[1:]}"
        if not self.first.place:
            return chapter_range(self.first.chapter, self.last.chapter)
        return f"{self.first.label} 至{self.last.label}"


def chapter_range(first: int, last: int) -> str:
    return f"第{first}章" if first == last else f"第{first}-{last}章"


def _address(text: str) -> Address:
    chapter, _, point = text.partition(".")
    chapter, _, paragraph = chapter.partition("¶")
    return Address(int(chapter), int(point or 0), int(paragraph or 0))


@lru_cache(maxsize=1024)
def read_span(text: str) -> Span:
    """Reads `3.5`, `3.5-4.2` or `3.5-9`, with or without brackets. Raises ValueError for anything else."""
    if not re.fullmatch(_RUN, bare := text.strip("[] ")):
        raise ValueError(f"「{text}」不是地址")
    ends = [_address(end) for end in re.findall(_ONE, bare)]
    first, last = ends[0], ends[-1]
    if first.place and not last.place:
        last = first._replace(point=last.chapter) if first.point else first._replace(paragraph=last.chapter)
    return Span(first, last)


def cited_spans(text: str) -> list[Span]:
    return [read_span(run) for group in CITATIONS.findall(text) for run in re.findall(_RUN, group)]


def cited(*texts: str) -> list[Address]:
    """Every address in the texts, both ends of each span, in order and once."""
    return list(dict.fromkeys(end for text in texts for span in cited_spans(text) for end in span))


def without_citations(text: str) -> str:
    return CITATIONS.sub("", text)


def spell_out(text: str) -> str:
    """Turns `[3.5][4.2]` into （第3章 P5；第4章 P2）."""
    return CITATIONS.sub(lambda group: f"（{'；'.join(span.label for span in cited_spans(group[0]))}）", text)
