"""Cut a text into chapters and asides, so that every character is in exactly one of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from chaiwen.errors import InputError
from chaiwen.source import vocabulary as words
from chaiwen.source.candidates import candidates_in
from chaiwen.source.contents import without_lists
from chaiwen.source.convention import chapter_headings
from chaiwen.source.divisions import LONGEST_EPIGRAPH, all_headings
from chaiwen.source.draft import DRAFT, as_draft
from chaiwen.source.heading import Heading, Piece, Rank
from chaiwen.source.model import Aside, AsideKind, Kind, Outline, Section, Span
from chaiwen.source.notices import with_notices
from chaiwen.source.pattern import FORM, with_pattern
from chaiwen.source.quotations import without_quotations
from chaiwen.source.refusal import is_credible, no_convention
from chaiwen.source.repeats import pieces_of, with_copies_marked, with_pages_rejoined
from chaiwen.source.shapes import best_shape
from chaiwen.source.text import BLANKS, Lines, fingerprint, squeeze
from chaiwen.source.warnings import BY_SHAPE, warnings_for
from chaiwen.source.wrapping import whole_paragraphs

_LICENCE = re.compile(r"\n(?:\*\*\* ?END OF TH\w+ PROJECT GUTENBERG|End of (?:the )?Project Gutenberg)")
_EXTRA = re.compile(words.EXTRA)
_LONGEST_EPISODE = 8_000


def outline_of(text: str, pattern: str | None = None) -> Outline:
    """By the author's pattern, or else by the book's numbers and marks, or else by the shape of its titles."""
    if pattern == DRAFT:
        try:
            return as_draft(text, outline_of(text))
        except InputError:
            return as_draft(text, None)
    candidates = candidates_in(text)
    pieces, left_out = boundaries(text, candidates, pattern)
    outline = _outline(text, pieces, left_out)
    if outline and (pattern or (is_credible(outline) and not _may_be_volumes(pieces))):
        return outline
    shape = best_shape(text, candidates)
    if shape and shape.convincing and not pattern:
        by_shape = _outline(text, *boundaries(text, candidates, shape.pattern))
        if by_shape and is_credible(by_shape):
            return replace(by_shape, warnings=(BY_SHAPE, *by_shape.warnings))
    if outline and is_credible(outline):
        return outline
    raise no_convention(text, candidates, pattern, shape)


def boundaries(text: str, candidates: Sequence[Heading], pattern: str | None) -> tuple[list[Piece], list[Heading]]:
    """The text under each heading, and the candidates that were passed over."""
    if pattern:
        candidates = with_pattern(text, pattern, candidates)
    licence = _LICENCE.search(text, max(0, len(text) - 30_000))
    story = text[: licence.start() + 1] if licence else text
    unlisted, contents = without_lists(story, [heading for heading in candidates if heading.end <= len(story)])
    chapters = [h for h in unlisted if h.form == FORM] if pattern else chapter_headings(story, unlisted)
    if not chapters:
        return [], []
    headings = with_notices(story, all_headings(story, chapters, unlisted), unlisted)
    pieces = without_quotations(story, with_copies_marked(story, pieces_of(story, headings, contents)))
    used = {piece.heading.start for piece in pieces}
    left_out = [heading for heading in unlisted if heading.form == chapters[0].form and heading.start not in used]
    return list(_in_volumes(story, with_pages_rejoined(pieces))), left_out


def _may_be_volumes(pieces: Sequence[Piece]) -> bool:
    """Long divisions such as 第一卷 or 第一个世界 are the chapters only if the book has no finer ones."""
    unusual = all(piece.heading.rank == Rank.OTHER and not piece.heading.mark for piece in pieces)
    return unusual and median(piece.length for piece in pieces) > _LONGEST_EPISODE


def _in_volumes(text: str, pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Each piece with the name of its volume, and the headings that only name one set aside."""
    volume = ""
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        heading, aside = piece.heading, piece.aside
        if heading.role == "volume" and not aside:
            volume = heading.title
            aside = "volume" if piece.length <= LONGEST_EPIGRAPH else None
        elif not aside:
            volume = heading.volume or volume
            if heading.role in ("extra", "prologue") and following and not text[heading.end : piece.end].strip(BLANKS):
                volume = heading.title if _heads_count(following) else volume
                aside = "volume"
        yield piece if not (volume or aside) else replace(piece, heading=replace(heading, volume=volume), aside=aside)


def _outline(text: str, pieces: Sequence[Piece], left_out: Sequence[Heading]) -> Outline | None:
    """None if no chapter has any text."""
    if not pieces:
        return None
    lines = Lines(text)
    sections: list[Section] = []
    asides: list[Aside] = []

    def set_aside(kind: AsideKind, start: int, end: int) -> None:
        if start < end:
            asides.append(Aside(kind, lines.at(start), len(squeeze(text[start:end])), start, end))

    set_aside("front", 0, pieces[0].heading.start)
    for piece in pieces:
        if piece.aside:
            set_aside(piece.aside, piece.heading.start, piece.end)
        else:
            sections.append(_section(text, piece, lines.at(piece.heading.start)))
    set_aside("back", pieces[-1].end, len(text))
    if not any(section.chars for section in sections):
        return None
    return Outline(tuple(sections), tuple(asides), tuple(warnings_for(text, sections, asides, pieces, left_out)))


def _section(text: str, piece: Piece, line: int) -> Section:
    heading = piece.heading
    body = text[heading.end : piece.end]
    return Section(
        author_number=heading.number if heading.role == "numbered" else None,
        kind=_kind(heading),
        title=heading.title,
        volume=heading.volume,
        start_line=line,
        chars=len(squeeze(body)),
        digest=fingerprint("\n".join(whole_paragraphs(body))),
        span=Span(heading.start, heading.end, piece.end),
    )


def _heads_count(following: Piece) -> bool:
    """A bare 番外 over 第一章 names a volume of extras."""
    return following.heading.role == "numbered" and following.heading.number == 1


def _kind(heading: Heading) -> Kind:
    volume = heading.volume
    if heading.role == "prologue" or (heading.role == "numbered" and heading.number == 0):
        return "prologue"
    if heading.role == "extra" or re.match("番外(?!的)", heading.title) or "番外" in volume or _EXTRA.fullmatch(volume):
        return "extra"
    return "chapter"
