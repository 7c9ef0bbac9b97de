"""A question or a few words, as terms to look for. Chinese has no spaces, so pairs of characters stand in for words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chaiwen.errors import InputError
from chaiwen.search.codes import plain
from chaiwen.search.people import LEAD, Person
from chaiwen.source.text import squeeze

LONGEST = 200
_FIRST = "第一[次回]|头一[次回]|首次|最早"
_ASKING = re.compile(
    "[是在]?(?:为什么|为啥|什么样子?|什么时候|什么|怎么样|怎么|怎样|如何|哪[一几]?[里儿个些章段天次场回]?|是不是|有没有"
    f"|多少|几次|到底|究竟|请问|列出|找出|所有|每一?[次场]|那场戏|书[里中]|主角|男主|女主|谁|[吗呢]$|{_FIRST})"
)
_PARTICLES = frozenset("的了是在和与把被给对从向他她它我你们这那个一也都就又还会要着过得地之其")
_WORD = re.compile(r"[^\W_]+")
_LATIN = re.compile(r"([a-z0-9]+)")
_LETTER, _LOOSE_PAIR = 0.4, 0.25


@dataclass(frozen=True)
class Request:
    query: str = ""
    people: Sequence[str] = ()
    tones: Sequence[str] = ()
    kinds: Sequence[str] = ()
    chapters: range | None = None
    listing: bool = False
    """Exact words in reading order, instead of the best matches first."""
    top: int = 8

    @property
    def wants_first(self) -> bool:
        return not self.listing and bool(re.search(_FIRST, plain(self.query)))


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]
    """Any of them counts."""
    weight: float = 1.0
    telling: bool = True
    """A hit needs one telling term. The single characters of a longer word only help to order the hits."""
    needed: bool = False


class _Names:
    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._owners = {word: person for person in reversed(people) for word in person.words if word}

    def term(self, word: str) -> Term:
        """The word, or all the names of the person that it means."""
        if word == LEAD and (leads := [name for person in self._people if person.lead for name in person.words]):
            return Term(tuple(leads))
        return Term(self._owners[word].words if word in self._owners else (word,))

    def split(self, text: str) -> list[str]:
        """The stretches between names, with the names at the odd places."""
        present = sorted((word for word in self._owners if word in text), key=len, reverse=True)
        return re.split(f"({'|'.join(map(re.escape, present))})", text) if present else [text]


def _pieces(word: str) -> Iterator[Term]:
    if len(word) != 2:
        yield Term((word,), telling=word not in _PARTICLES)
    for at in range(len(word) - 1):
        loose = not _PARTICLES.isdisjoint(pair := word[at : at + 2])
        yield Term((pair,), _LOOSE_PAIR if loose else 1.0, not loose or len(word) == 2)
    if len(word) > 1:
        core = [letter for letter in word if letter not in _PARTICLES]
        yield from (Term((letter,), _LETTER, len(core) == 1 < len(word) - 1) for letter in core)


def _checked(query: str) -> str:
    if len(query) > LONGEST:
        raise InputError(f"要找的话太长了，最多 {LONGEST} 个字。请只留关键的几个词；比对整段文字请用 compare。")
    if query.strip() and not _WORD.search(query):
        raise InputError("要找的话里只有标点。请写出几个字，比如人名、物件或一句话。")
    return plain(query)


def _loose_terms(query: str, names: _Names) -> list[Term]:
    """For ranking: the more of them a place has, the better."""
    parts = names.split(_checked(query))
    terms = [names.term(name) for name in parts[1::2]]
    rest = " ".join(parts[::2])
    words = _WORD.findall(_ASKING.sub(" ", rest))
    words = [word for word in words if word not in _PARTICLES]
    for word in words if words or terms else _WORD.findall(rest):
        for index, part in enumerate(_LATIN.split(word)):
            terms += [Term((part,))] if index % 2 else _pieces(part) if part else []
    if not any(term.telling for term in terms):
        terms = [Term(term.words) for term in terms]
    return list({term.words: term for term in sorted(terms, key=lambda term: (term.telling, term.weight))}.values())


def _exact_terms(query: str, names: _Names) -> Iterator[Term]:
    """For listing: a place needs them all. `输/败` is either word."""
    for part in _checked(query).split():
        if words := [name for word in re.split("[/|]", part) if word for name in names.term(word).words]:
            yield Term(tuple(words), needed=True)


def terms_of(request: Request, people: Sequence[Person]) -> list[Term]:
    names = _Names(people)
    if not all(map(squeeze, request.people)):
        raise InputError("--person 后面要写人名，或者写「主角」。")
    filters = [names.term(squeeze(_checked(name))).words for name in request.people]
    # Only the line of a point has its tone and its type between bars.
    filters += [tuple(f"|{value}|" for value in values) for values in (request.tones, request.kinds) if values]
    asked = (_exact_terms if request.listing else _loose_terms)(request.query, names)
    return [*asked, *(Term(words, weight=0, telling=False, needed=True) for words in filters)]
