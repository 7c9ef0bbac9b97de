"""The book as something to look things up in. Each index is built when it is first needed."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from chaiwen.evidence.address import Address
from chaiwen.evidence.amounts import Amount, amounts_in
from chaiwen.evidence.wording import bare, folded
from chaiwen.source.model import Paragraph

_RECENT = 8192
_NEAREST = 12
"""A long book has every small number somewhere, so only so many other places are heard."""


class Passage:
    """A long book has a few hundred thousand, so each is kept small."""

    __slots__ = ("address", "folded", "text")

    def __init__(self, address: Address, text: str) -> None:
        simple = folded(text)
        self.address, self.text, self.folded = address, text, text if simple == text else simple

    @property
    def bare(self) -> str:
        return _bare(self)

    @property
    def amounts(self) -> Sequence[Amount]:
        return _amounts(self)


@lru_cache(maxsize=_RECENT)
def _bare(passage: Passage) -> str:
    return bare(passage.folded)


@lru_cache(maxsize=_RECENT)
def _amounts(passage: Passage) -> Sequence[Amount]:
    return tuple(amounts_in(passage.folded))


def _unit(amount: Amount) -> str:
    return "" if amount.is_count else amount.unit


class Passages:
    def __init__(self, numbers: Sequence[int], read: Callable[[int], Sequence[Paragraph]]) -> None:
        self.numbers, self._read = numbers, read
        self.positions = {number: position for position, number in enumerate(numbers)}
        self._chapters: dict[int, Sequence[Passage]] = {}
        self._found: dict[str, Sequence[Passage]] = {}
        self._first: dict[str, Passage | None] = {}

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
        ends = array("l", accumulate(len(bare(passage.folded)) for passage in self._all))
        chapters = ("".join(passage.folded for passage in self.chapter(number)) for number in self.numbers)
        return "".join(map(bare, chapters)), ends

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

    def first_with(self, words: str) -> Passage | None:
        if words not in self._first:
            self._first[words] = next(self._occurrences(words), None)
        return self._first[words]

    @cached_property
    def _amounts(self) -> dict[str, dict[float, list[Passage]]]:
        """By unit and value."""
        index: dict[str, dict[float, list[Passage]]] = defaultdict(lambda: defaultdict(list))
        for passage in self._all:
            for amount in amounts_in(passage.folded):
                index[_unit(amount)][amount.value].append(passage)
        return index

    def giving(self, amount: Amount, chapter: int | None) -> Sequence[tuple[Passage, Amount]]:
        """The places nearest to a chapter at which the book has this amount."""
        unit, here = _unit(amount), self.positions.get(chapter, 0) if chapter is not None else 0
        by_value, found = self._amounts[unit], list[tuple[Passage, Amount]]()
        for value in by_value if amount.rough else by_value.keys() & {amount.value}:
            if amount.agrees(amount._replace(value=value)):
                places = by_value[value]
                middle = bisect_left(places, here, key=lambda passage: self.positions[passage.address.chapter])
                for passage in dict.fromkeys(places[max(0, middle - _NEAREST) : middle + _NEAREST]):
                    found += [(passage, told) for told in passage.amounts if (told.value, _unit(told)) == (value, unit)]
        return found
