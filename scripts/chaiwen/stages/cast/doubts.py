"""Which names may be one person or two, and the passages of the book that would settle it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from chaiwen.evidence.names import is_generic
from chaiwen.evidence.passages import Passages
from chaiwen.evidence.wording import folded
from chaiwen.stages.cast.sightings import Sighting, Sightings, weight
from chaiwen.stages.packets import spread

_TITLES = (
    "老?爷|太?公|太尊|太守|太尉|抚台|宫保|员外|官人|教头|头领|帮主|宗主|家主|门主|城主|前辈|道友|真人|夫人|太太|奶奶"
    "|老儿|老头|老|氏|总|少|叔|伯|婶|姨|嫂|哥|姐|兄|妈"
)
_SHARED = re.compile(rf"[老小阿].|.{{1,2}}[大二三四五六七八九]|.{{1,2}}[大二三四五六七八九老]?(?:{_TITLES})")
_INTRODUCTION = re.compile("姓|名叫|名唤|叫做|唤做|唤作|人称|绰号|外号|表字|号|改名|便是|就是|正是|原来")
_BEFORE, _AFTER = 45, 65
_LONG_ABSENCE = 30
_MOST_KIN = 4


@dataclass(frozen=True)
class Doubt:
    urgency: int
    """Lower is more urgent."""
    name: str
    chapter: int
    kin: tuple[str, ...]
    """Other names, which make a passage worth more if it has them too."""


def is_shared(name: str) -> bool:
    """Whether it is a surname with a title or a birth order, which strangers often have in common."""
    return bool(_SHARED.fullmatch(name)) or (len(name) > 2 and is_generic(name[1:]))


def is_title(word: str) -> bool:
    """Whether anyone in that station could be called so."""
    return is_generic(word) or bool(re.fullmatch(f"[大二三四五六七八九老小]?(?:{_TITLES})", word))


def kinship(names: Sightings, among: Collection[str]) -> dict[str, list[str]]:
    """For each name `among` them, the others that it is part of, has as a part or shares an alias with."""
    words = {n: {n, *(folded(alias) for sighting in seen for alias in sighting.aliases)} for n, seen in names.items()}
    holders: dict[str, set[str]] = {word: set() for own in words.values() for word in own if not is_title(word)}
    for name, own in words.items():
        for part in {
            part for word in own for part in (word, word[:2], word[:3], word[-2:], word[-3:])
        } & holders.keys():
            holders[part].add(name)
    kin: dict[str, set[str]] = defaultdict(set)
    for group in holders.values():
        for name in group.intersection(among) if len(group) <= 2 * _MOST_KIN else ():
            kin[name] |= group - {name}
    weights = {name: weight(seen) for name, seen in names.items()}
    return {name: sorted(kin[name], key=lambda n: (-weights[n], n))[:_MOST_KIN] for name in among}


def _about(name: str, seen: Sequence[Sighting], kin: tuple[str, ...], start: int) -> Iterator[Doubt]:
    """`seen[start:]` are in the stretch that is judged."""
    here, shared = seen[start:], is_shared(name)
    if not start:
        yield Doubt(0 if kin or shared else 2, name, here[0].chapter, kin)
    joint = (s for s in here if any(folded(alias) in kin for alias in s.aliases))
    if sighting := next(joint, None):
        yield Doubt(1, name, sighting.chapter, kin)
    if shared:
        urgency = 1 if len(here) <= _MOST_KIN else 3
        yield from (Doubt(urgency, name, sighting.chapter, kin) for sighting in spread(here, _MOST_KIN))
    for at in range(max(start, 1), len(seen)):
        if seen[at].chapter - seen[at - 1].chapter > _LONG_ABSENCE:
            yield Doubt(0 if shared else 1, name, seen[at].chapter, kin)


def doubts(names: Sightings, here: Sightings, kin: Mapping[str, Sequence[str]]) -> list[Doubt]:
    """`names` runs from the start of the book to the end of the stretch `here`. The most urgent come first."""
    busiest = sorted(here, key=lambda name: -weight(here[name]))
    found = (d for n in busiest for d in _about(n, names[n], tuple(kin[n]), len(names[n]) - len(here[n])))
    return sorted(found, key=lambda doubt: doubt.urgency)


def _excerpt(doubt: Doubt, book: Passages) -> str | None:
    def worth(around: str) -> int:
        others = around.replace(doubt.name, " ")
        return 2 * any(name in others for name in doubt.kin) + bool(_INTRODUCTION.search(around))

    places = [
        (passage, slice(max(0, found.start() - _BEFORE), found.end() + _AFTER))
        for passage in book.chapter(doubt.chapter)
        for found in re.finditer(re.escape(doubt.name), passage.folded)
    ]
    if not places:
        return None
    passage, around = max(places, key=lambda place: worth(place[0].folded[place[1]]))
    return f"[{passage.address}] {' '.join(passage.text[around].split())}"


def excerpts(wanted: Sequence[Doubt], book: Passages, budget: int) -> dict[str, list[str]]:
    """By name, a line of the book for as many doubts as fit, at most one from a chapter."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for doubt in wanted:
        if budget < _BEFORE + _AFTER:
            break
        if doubt.chapter not in found[doubt.name] and (line := _excerpt(doubt, book)):
            found[doubt.name][doubt.chapter] = line
            budget -= len(line) + 3
    return {name: [lines[chapter] for chapter in sorted(lines)] for name, lines in found.items()}
