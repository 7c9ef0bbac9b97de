"""Cut a text into chapters and asides, so that every character is in exactly one of them."""

import re
from collections.abc import Sequence

from chaiwen.source import vocabulary as words
from chaiwen.source.candidates import candidates_in
from chaiwen.source.contents import without_lists
from chaiwen.source.convention import chapter_headings
from chaiwen.source.divisions import LONGEST_EPIGRAPH, all_headings
from chaiwen.source.heading import Heading
from chaiwen.source.model import Aside, AsideKind, Kind, Outline, Section, Span
from chaiwen.source.pattern import FORM, with_pattern
from chaiwen.source.refusal import is_credible, no_convention
from chaiwen.source.repeats import Piece, pieces_of
from chaiwen.source.text import BLANKS, Lines, fingerprint, squeeze
from chaiwen.source.warnings import warnings_for
from chaiwen.source.wrapping import whole_paragraphs

_LICENCE = re.compile(r"\n(?:\*\*\* ?END OF TH\w+ PROJECT GUTENBERG|End of (?:the )?Project Gutenberg)")
_EXTRA = re.compile(words.EXTRA)


def outline_of(text: str, pattern: str | None = None) -> Outline:
    candidates = candidates_in(text)
    pieces, left_out = boundaries(text, with_pattern(text, pattern, candidates) if pattern else candidates, pattern)
    sections, asides = _cut(text, pieces)
    if not any(section.chars for section in sections) or not (pattern or is_credible(sections, asides)):
        raise no_convention(text, candidates, pattern)
    rejoined = [piece.heading for piece in pieces if piece.rejoined]
    return Outline(tuple(sections), tuple(asides), tuple(warnings_for(text, sections, asides, rejoined, left_out)))


def boundaries(text: str, candidates: Sequence[Heading], pattern: str | None) -> tuple[list[Piece], list[Heading]]:
    """The text under each heading, and the candidates that were passed over."""
    licence = _LICENCE.search(text, max(0, len(text) - 30_000))
    story = text[: licence.start() + 1] if licence else text
    unlisted, contents = without_lists(story, [heading for heading in candidates if heading.end <= len(story)])
    chapters = (
        [heading for heading in unlisted if heading.form == FORM] if pattern else chapter_headings(story, unlisted)
    )
    if not chapters:
        return [], []
    headings = all_headings(story, chapters, unlisted)
    used = {heading.start for heading in headings}
    left_out = [heading for heading in unlisted if heading.form == chapters[0].form and heading.start not in used]
    return pieces_of(story, headings, len(story), contents), left_out


def _cut(text: str, pieces: Sequence[Piece]) -> tuple[list[Section], list[Aside]]:
    sections: list[Section] = []
    asides: list[Aside] = []
    lines = Lines(text)

    def set_aside(kind: AsideKind, start: int, end: int) -> None:
        if start < end:
            asides.append(Aside(kind, lines.at(start), len(squeeze(text[start:end])), start, end))

    set_aside("front", 0, pieces[0].heading.start if pieces else len(text))
    volume = ""
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        heading = piece.heading
        body = text[heading.end : piece.end]
        names_group = heading.role in ("extra", "prologue") and following and not body.strip(BLANKS)
        if piece.aside:
            set_aside(piece.aside, heading.start, piece.end)
        elif (heading.role == "volume" and len(body) <= LONGEST_EPIGRAPH) or names_group:
            volume = heading.title if heading.role == "volume" or _heads_count(following) else volume
            set_aside("volume", heading.start, piece.end)
        else:
            volume = heading.title if heading.role == "volume" else heading.volume or volume
            sections.append(
                Section(
                    author_number=heading.number if heading.role == "numbered" else None,
                    kind=_kind(heading, volume),
                    title=heading.title,
                    volume=volume,
                    start_line=lines.at(heading.start),
                    chars=len(squeeze(body)),
                    digest=fingerprint("\n".join(whole_paragraphs(body))),
                    span=Span(heading.start, heading.end, piece.end),
                )
            )
    if pieces:
        set_aside("back", pieces[-1].end, len(text))
    return sections, asides


def _heads_count(following: Piece | None) -> bool:
    """A bare 番外 over 第一章 names a volume of extras."""
    return following is not None and following.heading.role == "numbered" and following.heading.number == 1


def _kind(heading: Heading, volume: str) -> Kind:
    if heading.role == "prologue" or (heading.role == "numbered" and heading.number == 0):
        return "prologue"
    if heading.role == "extra" or re.match("番外(?!的)", heading.title) or "番外" in volume or _EXTRA.fullmatch(volume):
        return "extra"
    return "chapter"
