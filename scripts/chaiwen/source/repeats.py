"""Chapters that a download holds twice, and headings that come again on every page."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from chaiwen.source.heading import PAGE, Heading, Piece, in_order
from chaiwen.source.text import squeeze

_STUB = 300
"""Under a heading that is found again over a whole chapter, this much is a synopsis or a failed download."""
_ALIKE = 0.7
"""A copy of this share of another's length is whole: the other has a blurb or a banner after it."""


def pieces_of(text: str, headings: Sequence[Heading], contents: Sequence[Heading]) -> list[Piece]:
    """A contents page between two chapters is cut out. One with story after it stays where it is."""
    starts = [heading.start for heading in headings] + [len(text)]
    pages = {
        page
        for page in contents
        if (index := bisect_left(starts, page.end))
        and starts[index] - page.end < 100
        and headings[index - 1].end <= page.start
    }
    headings = in_order([*headings, *pages])
    ends = [heading.start for heading in headings[1:]] + [len(text)]
    return [
        Piece(heading, end, "contents" if heading in pages else "notice" if heading.role == "notice" else None)
        for heading, end in zip(headings, ends, strict=True)
    ]


def with_copies_marked(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """Of two copies the fuller stays. If they are much alike, the one in sequence does, or else the first."""
    marked = list(pieces)
    in_sequence = list(_chapters_leading_up(pieces))
    seen: dict[object, list[int]] = {}
    for index, piece in enumerate(pieces):
        heading = piece.heading
        if heading.role == "volume" or piece.aside:
            continue
        earlier = seen.setdefault(heading.label if heading.number is None else heading.number, [])
        for other in earlier[-30:]:
            apart = index - other > 1 and pieces[index - 1].heading.label != heading.label
            adds_nothing = _holds(text, pieces[other], piece, apart)
            better_placed = in_sequence[index] > in_sequence[other] and piece.length >= pieces[other].length * _ALIKE
            if adds_nothing and not better_placed:
                marked[index] = replace(piece, aside="duplicate")
                break
            if adds_nothing or _holds(text, piece, pieces[other], apart):
                marked[other] = replace(pieces[other], aside="duplicate")
                earlier.remove(other)
        else:
            earlier.append(index)
    return marked


def _chapters_leading_up(pieces: Sequence[Piece]) -> Iterator[int]:
    """For each piece, the length of the longest run of rising numbers that it continues."""
    lowest_ends: list[int] = []
    for piece in pieces:
        if (number := piece.heading.number) is None or piece.heading.role != "numbered":
            yield len(lowest_ends)
        else:
            length = bisect_left(lowest_ends, number)
            lowest_ends[length : length + 1] = [number]
            yield length


def _holds(text: str, whole: Piece, part: Piece, apart: bool) -> bool:
    """Whether `part` adds next to nothing to `whole`. Copies from two sites differ in their banners."""
    same_title = whole.heading.label == part.heading.label
    if apart and same_title and whole.heading.title and part.length < min(_STUB, whole.length / 5):
        return True
    body, other = text[part.heading.end : part.end], text[whole.heading.end : whole.end]
    if not same_title:
        return body.strip() == other.strip() and len(body.strip()) > _STUB
    lines = body.split()
    known, other = set(other.split()), squeeze(other)
    new = sum(len(line) for line in lines if line not in known and (len(lines) > 500 or line not in other))
    return bool(lines) and new <= min(len(body) / 10, _STUB)


def with_pages_rejoined(pieces: Sequence[Piece]) -> list[Piece]:
    """Pages under one heading are one chapter, unless each is as long as a chapter of its own."""
    groups: list[list[Piece]] = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        if groups and _continues(groups[-1][-1], piece, following):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    usual = median(group[-1].end - group[0].heading.end for group in groups)
    kept: list[Piece] = []
    for group in groups:
        sizes = [piece.length for piece in group]
        if len(group) == 1 or (min(sizes) > usual * 0.6 and sum(sizes) > usual * 1.6):
            kept += (_unpaged(piece) if piece.heading.title[-2:-1] in ("页", "頁") else piece for piece in group)
        else:
            kept.append(_unpaged(replace(group[0], end=group[-1].end, rejoined=True)))
    return kept


def _unpaged(piece: Piece) -> Piece:
    return replace(piece, heading=replace(piece.heading, title=PAGE.sub("", piece.heading.title)))


def _continues(last: Piece, piece: Piece, following: Piece | None) -> bool:
    one, other = last.heading, piece.heading
    number_slipped = following and other.number is not None and following.heading.number == other.number + 2
    return (
        not (last.aside or piece.aside or number_slipped)
        and (one.role, one.number, one.volume) == (other.role, other.number, other.volume)
        and one.label == other.label
        and (other.number is not None or not other.mark)
        and other.role not in ("volume", "extra")
    )
