"""All that a claim is held against, and the part of it that lies at the cited place."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from chaiwen.evidence.address import Address, Span
from chaiwen.evidence.amounts import Amount
from chaiwen.evidence.passages import Passage, Passages
from chaiwen.evidence.roster import Roster
from chaiwen.evidence.wording import pairs, shared

_MARGIN = 120
"""Characters on either side of the cited paragraphs that still count as near."""
_WIDEST = 6
"""A range of more chapters than this points at nothing in particular."""
TELLING = 40
"""A pair of characters that more plot points have than this tells none of them apart."""


@dataclass(frozen=True, slots=True)
class Note:
    """A plot point. It is a model's word: it can lead to a passage or clear a claim, but never confirms one."""

    gist: Passage
    people: str
    span: tuple[int, int] | None


@dataclass(frozen=True)
class Scene:
    near: Sequence[Passage]
    chapters: Sequence[Passage]
    """The whole of the chapters that `near` lies in."""
    notes: Sequence[Note]
    complete: bool
    """False if some of what was cited could not be brought."""

    @property
    def chapter(self) -> int | None:
        return self.near[0].address.chapter if self.near else None

    @cached_property
    def text(self) -> str:
        return "\n".join(passage.folded for passage in self.near)

    @cached_property
    def chapter_text(self) -> str:
        return "\n".join(passage.folded for passage in self.chapters)

    @cached_property
    def bare_chapters(self) -> str:
        return "".join(passage.bare for passage in self.chapters)

    @cached_property
    def amounts(self) -> Sequence[tuple[Passage, Amount]]:
        return [(passage, amount) for passage in self.near for amount in passage.amounts]

    @cached_property
    def retold_amounts(self) -> Sequence[tuple[Passage, Amount]]:
        return [(note.gist, amount) for note in self.notes for amount in note.gist.amounts]

    def gists_besides(self, text: str) -> list[Passage]:
        """A plot point cannot speak for itself, or for a copy of itself."""
        return [note.gist for note in self.notes if text not in note.gist.folded]

    def closest(self, text: str) -> Passage | None:
        wanted = pairs(text)
        return max(self.near, key=lambda passage: shared(wanted, passage.folded), default=None)


def _widened(passages: Sequence[Passage], first: int, last: int, margin: int) -> Sequence[Passage]:
    def reach(outward: Sequence[Passage]) -> int:
        count = chars = 0
        while count < len(outward) and chars < margin:
            count, chars = count + 1, chars + len(outward[count].text)
        return count

    start = max(0, first - 1)
    return passages[start - reach(passages[:start][::-1]) : last + reach(passages[last:])]


@dataclass(frozen=True)
class Witness:
    book: Passages
    roster: Roster
    notes: Mapping[int, Mapping[int, Note]]
    """By chapter and point."""
    margin: int = _MARGIN
    _recent: dict[tuple[Span, ...], Scene] = field(default_factory=dict, init=False)

    @cached_property
    def notes_by_pair(self) -> Mapping[str, Sequence[Note]]:
        """Each list ends once it is longer than `TELLING`."""
        index: dict[str, list[Note]] = defaultdict(list)
        for note in (note for notes in self.notes.values() for note in notes.values()):
            for pair in pairs(note.gist.folded):
                if len(holders := index[pair]) <= TELLING:
                    holders.append(note)
        return index

    @cached_property
    def ranked_gists(self) -> Mapping[str, Sequence[Passage]]:
        """The plot points that mention each rank, by chapter number."""
        index = defaultdict(list)
        for note in (note for number in sorted(self.notes) for note in self.notes[number].values()):
            for rank in {word.text for word in self.roster.ranks_in(note.gist.folded)}:
                index[rank].append(note.gist)
        return index

    def _pieces(self, span: Span) -> Iterator[tuple[Address, Address]]:
        """The span, a chapter at a time. Nothing if it is too wide or leads nowhere."""
        first, last = (self.book.positions.get(end.chapter) for end in span)
        if first is not None and first == last:
            yield span
        elif first is not None and last is not None and last - first < _WIDEST:
            yield from ((Address(number), Address(number)) for number in self.book.numbers[first : last + 1])

    def _at(self, first: Address, last: Address) -> tuple[Sequence[Passage], list[Note]]:
        passages, notes = self.book.chapter(first.chapter), self.notes.get(first.chapter, {})
        if first.paragraph:
            start, end = first.paragraph, last.paragraph or first.paragraph
            retold = [note for note in notes.values() if note.span and note.span[0] <= end and start <= note.span[1]]
            return _widened(passages, start, end, self.margin), retold
        cited = [note for number, note in notes.items() if not first.point or first.point <= number <= last.point]
        ends = [end for note in cited for end in note.span or (1, len(passages))]
        return _widened(passages, min(ends), max(ends), self.margin) if first.point and ends else passages, cited

    def scene(self, spans: tuple[Span, ...]) -> Scene:
        if spans not in self._recent:
            if len(self._recent) > 100:
                self._recent.clear()
            pieces = [list(self._pieces(span)) for span in spans]
            found = [self._at(*piece) for run in pieces for piece in run]
            numbers = dict.fromkeys(first.chapter for run in pieces for first, _ in run)
            self._recent[spans] = Scene(
                near=list(dict.fromkeys(chain.from_iterable(passages for passages, _ in found))),
                chapters=list(chain.from_iterable(map(self.book.chapter, numbers))),
                notes=[note for _, notes in found for note in notes],
                complete=bool(pieces) and all(pieces) and all(passages for passages, _ in found),
            )
        return self._recent[spans]
