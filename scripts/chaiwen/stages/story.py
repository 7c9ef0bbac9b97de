"""The summaries of a run of chapters, as the later stages read them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from chaiwen.errors import InputError
from chaiwen.evidence.address import Address
from chaiwen.library.book import Book, Chapter
from chaiwen.stages.packets import spread, within
from chaiwen.stages.summary.model import Point, Summary

Preference = Callable[[Point], bool]


def _turning(point: Point) -> bool:
    return point.kind in ("转折点", "解决", "信息揭示", "铺垫")


def with_text(book: Book) -> list[Chapter]:
    """A heading with no text under it has nothing to analyse."""
    return [chapter for chapter in book.chapters if chapter.chars]


def readable(book: Book) -> list[Chapter]:
    """The chapters to analyse: all, unless the author chose a range."""
    first, last = book.scope
    if not (chapters := [chapter for chapter in with_text(book) if first <= chapter.number <= last]):
        raise InputError("先前选的章节范围里已经没有正文了。请给 scan 或 analyze 加上新的范围，如 --chapters 全部。")
    return chapters


def golden(book: Book) -> list[Chapter]:
    return ([chapter for chapter in with_text(book) if chapter.kind == "chapter"] or with_text(book))[:3]


def point_line(address: Address, point: Point) -> str:
    return f"[{address}] {point.kind}·{point.tone} {point.gist}"


@dataclass(frozen=True)
class Story:
    entries: tuple[tuple[Chapter, Summary], ...]
    """In reading order. A chapter whose summary failed is absent."""

    @cached_property
    def chapters(self) -> dict[int, Chapter]:
        return {chapter.number: chapter for chapter, _ in self.entries}

    @cached_property
    def points(self) -> dict[Address, Point]:
        return {Address(c.number, point.number): point for c, summary in self.entries for point in summary.points}

    @cached_property
    def chars_per_point(self) -> dict[int, float]:
        return {chapter.number: chapter.chars / len(summary.points) for chapter, summary in self.entries}

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {number: position for position, number in enumerate(self.chapters)}

    @cached_property
    def _order(self) -> list[Address]:
        return [Address(c.number, n) for c, s in self.entries for n in (0, *(p.number for p in s.points))]

    @cached_property
    def _ranks(self) -> dict[Address, int]:
        return {address: rank for rank, address in enumerate(self._order)}

    @cached_property
    def _lines(self) -> dict[Address, str]:
        return {address: point_line(address, point) for address, point in self.points.items()}

    def rank(self, address: Address) -> int:
        """Where an address stands in reading order, which chapter numbers need not follow."""
        return self._ranks[address]

    def between(self, first: Address, last: Address) -> list[Address]:
        """The points from one address to another. A chapter's address stands for all of its points."""
        end = self.rank(last) + (0 if last.point else len(self.entries[self._positions[last.chapter]][1].points))
        return [address for address in self._order[self.rank(first) : end + 1] if address.point]

    def stretch(self, addresses: Iterable[Address]) -> list[Chapter]:
        """The chapters from the earliest address to the latest."""
        positions = [self._positions[address.chapter] for address in addresses]
        return [chapter for chapter, _ in self.entries[min(positions) : max(positions) + 1]]

    def mostly_among(self, addresses: Iterable[Address]) -> list[int]:
        """The chapters that have over half of their points among these."""
        held = Counter(address.chapter for address in addresses)
        return [n for n, count in held.items() if 2 * count > len(self.entries[self._positions[n]][1].points)]

    def synopsis_lines(self, budget: int) -> list[str]:
        return within(budget, (f"[{c.number}] {c.title}：{s.synopsis}" for c, s in self.entries))

    def choose(self, budget: int, among: Iterable[Address], preferred: Preference = _turning) -> list[Address]:
        """About as many points as fit: the preferred first, each sort taken evenly from the start to the end."""
        sizes = {a: len(self._lines[a]) + 1 for a in sorted(among, key=self.rank)}
        if sum(sizes.values()) <= budget:
            return list(sizes)
        chosen: list[Address] = []
        for wanted in (True, False):
            tier = [address for address in sizes if preferred(self.points[address]) == wanted]
            room = max(0, budget - sum(map(sizes.__getitem__, chosen)))
            chosen += spread(tier, len(tier) * room // max(1, sum(map(sizes.__getitem__, tier))))
        return sorted(chosen, key=self.rank)

    def point_lines(
        self, budget: int, among: Iterable[Address] | None = None, preferred: Preference = _turning
    ) -> list[str]:
        chosen = self.choose(budget, self.points if among is None else among, preferred)
        return within(budget, (self._lines[address] for address in chosen))
