"""The book as something to look things up in. Each index is built when it is first needed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from chaiwen.evidence.address import Address
from chaiwen.evidence.amounts import Amount, amounts_in
from chaiwen.evidence.wording import bare, folded
from chaiwen.source.model import Paragraph

_NEAREST = 12
"""A long book has every small number somewhere, so only so many other places are heard."""


@dataclass(frozen=True, eq=False)
class Passage:
    address: Address
    text: str

    @cached_property
    def folded(self) -> str:
        return folded(self.text)

    @cached_property
    def bare(self) -> str:
        return bare(self.folded)

    @cached_property
    def amounts(self) -> Sequence[Amount]:
        return tuple(amounts_in(self.folded))


class Passages:
    def __init__(self, numbers: Sequence[int], read: Callable[[int], Sequence[Paragraph]]) -> None:
        self.numbers, self._read = numbers, read
        self.positions = {number: position for position, number in enumerate(numbers)}
        self._chapters: dict[int, Sequence[Passage]] = {}
        self._found: dict[str, Sequence[Passage]] = {}

    def chapter(self, number: int) -> Sequence[Passage]:
        """Empty if the book has no such chapter."""
        if number not in self._chapters:
            paragraphs = self._read(number) if number in self.positions else ()
            self._chapters[number] = [Passage(Address(number, paragraph=p.number), p.text) for p in paragraphs]
        return self._chapters[number]

    @cached_property
    def _all(self) -> Sequence[Passage]:
        return [passage for number in self.numbers for passage in self.chapter(number)]

    @cached_property
    def _joined(self) -> tuple[str, Sequence[int]]:
        texts = [passage.bare for passage in self._all]
        return "".join(texts), list(accumulate(map(len, texts)))

    def _occurrences(self, words: str) -> Iterator[Passage]:
        text, ends = self._joined
        at = text.find(words) if words else -1
        while at >= 0:
            yield self._all[index := bisect_right(ends, at)]
            at = text.find(words, ends[index])

    def containing(self, words: str) -> Sequence[Passage]:
        """`words` are folded and bare. They may run on into the next paragraph."""
        if words not in self._found:
            self._found[words] = list(self._occurrences(words))
        return self._found[words]

    @cached_property
    def _amounts(self) -> dict[tuple[float, str], list[tuple[Passage, Amount]]]:
        index = defaultdict(list)
        for passage in self._all:
            for amount in passage.amounts:
                index[amount.value, "" if amount.is_count else amount.unit].append((passage, amount))
        return index

    def giving(self, amount: Amount, chapter: int | None) -> Sequence[tuple[Passage, Amount]]:
        """The places nearest to a chapter at which the book has this amount."""
        unit = "" if amount.is_count else amount.unit
        keys = [key for key in self._amounts if key[1] == unit] if amount.rough else [(amount.value, unit)]
        found: list[tuple[Passage, Amount]] = []
        for places in (self._amounts.get(key) for key in keys):
            if places and amount.agrees(places[0][1]):
                here = self.positions.get(chapter, 0) if chapter is not None else 0
                middle = bisect_left(places, here, key=lambda place: self.positions[place[0].address.chapter])
                found += places[max(0, middle - _NEAREST) : middle + _NEAREST]
        return found
