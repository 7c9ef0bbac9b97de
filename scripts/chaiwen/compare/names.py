"""Proper names of an analysed book that the draft uses too. A book that was only scanned has no list of names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chaiwen.compare.texts import Excerpt, Piece
from chaiwen.evidence.names import NARRATOR, is_generic
from chaiwen.library.book import Book
from chaiwen.search.codes import Finder, Offsets, plain
from chaiwen.search.notes import read_notes
from chaiwen.search.parsing import page_text
from chaiwen.search.people import people_of
from chaiwen.verify.lines import read_lines

_ROLES = (
    "人|者|汉|翁|妇|婆|女|男子|女子|孩|娃|少年|先生|小姐|姑娘|公子|夫人|太太|奶奶|娘子?|[爷爹妈哥姐姊妹弟兄叔伯舅姑姨嫂婶]"
    "|师[傅父]?|掌柜|东家|老板|伙计|[帮会店寨城宗家堂门]主|会首|长老|和尚|道[士长]|将军|大使|太[尊守尉监]|总|头|官|夫"
)
_COMMON = re.compile(rf".*(?:{_ROLES})|[老小阿].|.老?[大二三四五六七八九]|.*的.*")
"""A role, a relation or a rank in a family, with or without a surname. Any book may have a 王掌柜 or a 张三."""
_COMMON_PLACE = re.compile(r"..|.*(?:[省市县府州郡国司院部局]|衙门|码头|大?牢|客[店栈]|酒[楼店]|[铺庙家])")
_MAY_BE_WORDS = re.compile(r"..|[大小老].*")
_LEADING, _CONTEXT = 3, 20
_FEWEST_USES = {"地点": 5}
"""A place that the book hardly names is likely to be a real one."""


@dataclass(frozen=True)
class Borrowed:
    book: str
    name: str
    kind: str
    count: int
    """In the draft."""
    draft: Excerpt
    source: Excerpt


class _Name(NamedTuple):
    text: str
    kind: str
    uses: int = 1
    """How often a draft must use it. Once may be chance for a short name, a minor person's or a nickname."""


def _people(book: Book) -> Iterator[_Name]:
    """A leading character's name is the book's own, however plain. A short alias is too often a word."""
    for rank, person in enumerate(people_of(read_notes(book))):
        for name in person.names:
            main, recurs = name == person.names[0], person.chapters > 1
            if is_generic(name) or name == NARRATOR:
                continue
            if main and rank < _LEADING:
                yield _Name(name, "人物")
            elif (len(name) > 2 or (main and recurs)) and not _COMMON.fullmatch(plain(name)):
                yield _Name(name, "人物", 1 if len(name) > 2 and (rank < _LEADING or (main and recurs)) else 2)


def _things(book: Book) -> Iterator[_Name]:
    """Places come last, since a faction is often listed as one too."""
    places = []
    for path in sorted((book.root / "设定").rglob("*.md")):
        for line in read_lines(page_text(path)):
            places.append(line.cell("地点"))
            label, _, name = line.cells[0].partition("：")
            if label == "名称" and path.stem == "金手指":
                yield _Name(name, "金手指", 1 if len(name) > 2 else 2)
            elif label == "名称" and not _COMMON_PLACE.fullmatch(plain(name)):
                yield _Name(name, "势力")
    yield from (_Name(place, "地点", 2) for place in places if place and not _COMMON_PLACE.fullmatch(plain(place)))


class _Joined:
    def __init__(self, pieces: Sequence[Piece], finder: Finder) -> None:
        self._pieces, self._finder = pieces, finder
        self.text = "。".join(piece.body for piece in pieces)
        self._ends = np.cumsum([len(piece.body) + 1 for piece in pieces])
        self.found = finder(self.text)

    def first(self, word: str) -> Excerpt:
        piece = self._pieces[int(self._ends.searchsorted(self.found[word][0], "right"))]
        texts = [paragraph.text for paragraph in piece.paragraphs]
        at, ends = int(self._finder("".join(texts))[word][0]), np.cumsum(list(map(len, texts)))
        index = int(ends.searchsorted(at, "right"))
        at -= int(ends[index]) - len(texts[index])
        return piece.excerpt(index + 1, index + 1, texts[index][max(0, at - _CONTEXT) : at + len(word) + _CONTEXT])

    def stands_alone(self, offsets: Offsets) -> bool:
        """A short name may be ordinary words, as 小银子 is in 几个小银子. A name often opens a clause."""
        openings = sum(not self.text[at - 1 : at].isalpha() for at in offsets.tolist())
        return 5 * openings >= len(offsets)


def borrowed_names(draft: Sequence[Piece], book: Book, pieces: Sequence[Piece]) -> list[Borrowed]:
    """The most used first."""
    known = [
        name for name in (*_people(book), *_things(book)) if len(name.text) > 1 and not re.search(r"\s", name.text)
    ]
    names = {plain(name.text): name for name in reversed(known)}
    ours = _Joined(draft, Finder(list(names)))
    present = {word: at for word, at in ours.found.items() if len(at) >= names[word].uses}
    used = [word for word, at in present.items() if not _MAY_BE_WORDS.fullmatch(word) or ours.stands_alone(at)]
    if not used:
        return []
    theirs = _Joined(pieces, Finder(used))
    found = (
        Borrowed(book.title, *names[word][:2], len(ours.found[word]), ours.first(word), theirs.first(word))
        for word in used
        if len(theirs.found[word]) >= _FEWEST_USES.get(names[word].kind, 1)
    )
    return sorted(found, key=lambda borrowed: (-borrowed.count, borrowed.name))
