"""The people and the ranks that a book is known to have, and where a text mentions them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from chaiwen.evidence.names import NARRATOR
from chaiwen.evidence.wording import folded

_USUAL_RANKS = (
    "[少中上大][尉校]|[少中上]将(?![会要来军领])"
    "|(?:[炼练]气|筑基|金丹|结丹|元婴|化神|炼虚|大乘|渡劫)(?![丹诀])"
    "|斗[者师灵王皇宗尊圣帝]|大斗师|武[徒师宗尊帝]"
)
"""Those that many books share. A book's own come from its setting."""


class Word(NamedTuple):
    start: int
    end: int
    text: str


class Roster:
    def __init__(self, people: Iterable[tuple[str, Iterable[str]]] = (), ranks: Iterable[str] = ()) -> None:
        """`people` are names, each with its aliases. A name may come more than once."""
        self._owners: dict[str, set[str]] = defaultdict(set)
        for name, aliases in people:
            for word in (name, *aliases):
                if len(word) > 1 and word != NARRATOR:
                    self._owners[folded(word)].add(folded(name))
        own = sorted({folded(rank) for rank in ranks if len(rank) > 1}, key=lambda rank: (-len(rank), rank))
        self._ranks = re.compile("|".join([*map(re.escape, own), _USUAL_RANKS]))
        self.people_in = lru_cache(maxsize=4096)(self._people_in)
        self._distinct = lru_cache(maxsize=1024)(lambda text: set(self._matcher.find_matches_as_strings(text)))
        self.ranks_in = lru_cache(maxsize=4096)(self._ranks_in)

    @cached_property
    def _matcher(self) -> AhoCorasick:
        return AhoCorasick(list(self._owners), matchkind=MatchKind.LeftmostLongest)

    @cached_property
    def _full_names(self) -> dict[str, str]:
        """Names of three characters, under each of their spellings with one character open.

        老妇人 and the like are descriptions, which may be cut short.
        """
        main = (name for name, owners in self._owners.items() if name in owners)
        names = sorted(name for name in main if len(name) == 3 and name[0] not in "老小大")
        return {f"{name[:at]}?{name[at + 1 :]}": name for name in names for at in (1, 2)}

    @cached_property
    def _surname(self) -> re.Pattern[str]:
        return re.compile(f"[{re.escape(''.join({spelling[0] for spelling in self._full_names}))}\\0]")

    def near_misses(self, text: str) -> dict[int, str]:
        """By offset, the full names that the text has with at most one character changed."""
        found, names = {}, self._full_names
        for at in (surname.start() for surname in self._surname.finditer(text, 0, len(text) - 2)):
            if text[at : at + 3].isalpha():
                found[at] = names.get(f"{text[at]}?{text[at + 2]}") or names.get(f"{text[at : at + 2]}?", "")
        return {at: name for at, name in found.items() if name}

    def _people_in(self, text: str) -> Sequence[Word]:
        """`text` is folded, here and below."""
        return [Word(start, end, text[start:end]) for _, start, end in self._matcher.find_matches_as_indexes(text)]

    def _ranks_in(self, text: str) -> Sequence[Word]:
        """Not one that ends in the first character of a name, as 斗王 does in 合斗王矮虎."""
        ranks = (Word(*found.span(), found[0]) for found in self._ranks.finditer(text))
        return [rank for rank in ranks if all(name.start != rank.end - 1 for name in self.people_in(text))]

    def without_people(self, text: str) -> str:
        for name in self.people_in(text):
            text = text.replace(name.text, " ")
        return text

    def same(self, one: str, other: str) -> bool:
        """Whether two names can mean one person."""
        return one in other or other in one or not self._owners.get(one, set()).isdisjoint(self._owners.get(other, ()))

    def names(self, name: str, text: str) -> bool:
        """Whether the text mentions that person, under any name."""
        return name in text or any(self.same(name, word) for word in self._distinct(text))
