"""Stage 3: who is who. Code gathers the names and counts; a model judges which are one person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.evidence.address import Address
from chaiwen.evidence.names import simplified
from chaiwen.stages.forms import Cited, Form, Name, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import spread, within
from chaiwen.stages.story import Story

MERGE_CONFIDENCE = 0.85
MOST_CANDIDATES = 250
UNRESOLVED = "待确认的称呼"
"""The tier of a name that may be someone else's, but was not merged."""
_MERGEABLE = ("专名", "绰号", "姓氏称呼")
_ARC = 30
"""In a long book a share of chapters is judged where the person is active, but over no fewer chapters than this."""


class Alias(Form):
    name: Name
    kind: Literal["专名", "绰号", "姓氏称呼", "头衔", "描述"]
    confidence: Annotated[float, Field(ge=0, le=1)]
    evidence: Cited


class Identity(Form):
    name: Name
    role: Literal["主角", "反派", "配角"]
    subplot: bool
    aliases: list[Alias]


class Identities(Form):
    people: list[Identity]


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    tier: str
    merged: Sequence[Alias]
    unmerged: Sequence[Alias]
    points: Sequence[Address]

    @property
    def chapters(self) -> list[int]:
        return list(dict.fromkeys(address.chapter for address in self.points))

    @property
    def line(self) -> str:
        aliases = f"，又称{'、'.join(alias.name for alias in self.merged)}" if self.merged else ""
        return f"- {self.name}（{self.tier}{aliases}）"


def _appearances(story: Story) -> dict[str, list[Address]]:
    """Each name's points. Within a chapter, an alias that only one listed person has stands for that person."""
    found: dict[str, list[Address]] = defaultdict(list)
    for chapter, summary in story.entries:
        claims = Counter(name for mention in summary.cast for name in (mention.name, *mention.aliases))
        owner = {alias: m.name for m in summary.cast for alias in m.aliases if claims[alias] == 1}
        for point in summary.points:
            for name in dict.fromkeys(owner.get(name, name) for name in point.people):
                found[name].append(Address(chapter.number, point.number))
    return found


def cast_job(story: Story) -> Job[Identities] | None:
    appearances = _appearances(story)
    candidates = sorted(appearances, key=lambda name: -len(appearances[name]))[:MOST_CANDIDATES]
    if not candidates:
        return None
    called: dict[str, dict[str, int]] = defaultdict(dict)
    deeds: dict[str, list[str]] = defaultdict(list)
    for chapter, summary in story.entries:
        for mention in summary.cast:
            called[mention.name] = dict.fromkeys(mention.aliases, chapter.number) | called[mention.name]
            deeds[mention.name].append(f"[{chapter.number}]{mention.performance[:90]}")

    def line(name: str) -> str:
        chapters = {address.chapter for address in appearances[name]}
        aliases = "、".join(f"{alias}[{number}]" for alias, number in called[name].items()) or "无"
        return f"- {name}｜出场 {len(chapters)} 章｜别名：{aliases}｜{' '.join(spread(deeds[name], 4))}"

    def check(answer: Identities) -> Iterator[str]:
        offered = {simplified(word) for name in candidates for word in (name, *called[name])}
        given = [name for person in answer.people for name in (person.name, *(a.name for a in person.aliases))]
        yield from (f"名单里没有「{name}」" for name in given if simplified(name) not in offered)
        listed = Counter(simplified(person.name) for person in answer.people)
        yield from (f"「{name}」列了不止一次" for name, count in listed.items() if count > 1)

    sections = {"名单": within(50_000, map(line, candidates))}
    return form_job("cast", "3", "角色合并", Identities, sections, story.points, check)


def _tier(points: Sequence[Address], positions: Mapping[int, int], role: str = "配角", subplot: bool = False) -> str:
    active = sorted({positions[address.chapter] for address in points})
    share = len(active) / min(len(positions), max(_ARC, active[-1] - active[0] + 1))
    if role == "反派":
        return "反派"
    if role == "主角" and share >= 0.5:
        return "主角"
    return "核心配角" if share >= 0.2 or subplot or role == "主角" else "功能角色"


def merge_cast(story: Story, answer: Identities | None) -> list[Person]:
    """The people, busiest first. A name that two of them claim merges into neither."""
    identities = answer.people if answer else []
    claims = Counter(
        name for p in identities for name in {simplified(n) for n in (p.name, *(a.name for a in p.aliases))}
    )
    spellings: dict[str, str] = {}
    points: dict[str, list[Address]] = defaultdict(list)
    for name, addresses in _appearances(story).items():
        spellings.setdefault(simplified(name), name)
        points[simplified(name)] += addresses
    positions = {number: position for position, number in enumerate(story.chapters)}

    def merges(alias: Alias) -> bool:
        return alias.confidence >= MERGE_CONFIDENCE and alias.kind in _MERGEABLE and claims[simplified(alias.name)] == 1

    def take(identity: Identity) -> Iterator[Person]:
        key = simplified(identity.name)
        aliases = [alias for alias in identity.aliases if simplified(alias.name) != key]
        merged = [alias for alias in aliases if merges(alias)]
        keys = (key, *(simplified(alias.name) for alias in merged))
        if own := sorted({address for name in keys for address in points.pop(name, ())}, key=story.rank):
            unmerged = [alias for alias in aliases if alias not in merged]
            tier = _tier(own, positions, identity.role, identity.subplot)
            yield Person(spellings.get(key, identity.name), tier, merged, unmerged, own)

    people = [person for identity in identities for person in take(identity)]
    for name, own in points.items():
        own.sort(key=story.rank)
        people.append(Person(spellings[name], UNRESOLVED if claims[name] else _tier(own, positions), (), (), own))
    return sorted(people, key=lambda person: -len(person.points))
