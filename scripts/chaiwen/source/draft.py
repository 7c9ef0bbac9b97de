"""An author's own draft, which may have no heading at all, or none over its first chapter."""

from dataclasses import replace

from chaiwen.source.model import Kind, Outline, Section, Span
from chaiwen.source.text import fingerprint, squeeze
from chaiwen.source.wrapping import whole_paragraphs

DRAFT = "draft"
"""Given in place of a pattern: by the headings if there are any, and otherwise as one chapter."""
_SHORTEST_OPENING = 300


def _headless(body: str, following: int | None = None) -> Section:
    """`following` is the number over the next chapter."""
    kind: Kind = "prologue" if following == 1 else "chapter"
    number = following - 1 if following and following > 1 else None
    digest = fingerprint("\n".join(whole_paragraphs(body)))
    return Section(number, kind, "", "", 1, len(squeeze(body)), digest, Span(0, 0, len(body)))


def as_draft(text: str, outline: Outline | None) -> Outline:
    """`outline` is None if no headings were recognised."""
    if outline is None:
        return Outline((_headless(text),), (), ("没有认出章节标题，整篇当作一章。",))
    front = next(iter(outline.asides), None)
    if not front or front.kind != "front" or front.chars < _SHORTEST_OPENING:
        return outline
    opening = _headless(text[: front.end], outline.sections[0].author_number)
    return replace(outline, sections=(opening, *outline.sections), asides=outline.asides[1:])
