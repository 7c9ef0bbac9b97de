"""The question about one stretch's names. It rests on no later chapter and on no other answer."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from chaiwen.evidence.address import Address, cited
from chaiwen.evidence.wording import folded
from chaiwen.stages.cast.doubts import Doubt, doubts, is_shared, kinship
from chaiwen.stages.cast.forms import Identities
from chaiwen.stages.cast.sightings import Sighting, Sightings, weight
from chaiwen.stages.forms import form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import size, spread, within
from chaiwen.stages.story import Story
from chaiwen.stages.stretches import in_runs, runs_text
from chaiwen.stages.windows import span_label

Excerpts = Callable[[Sequence[Doubt], int], Mapping[str, Sequence[str]]]
"""Finds passages for doubts, within a budget."""

_ALONE, _ONE_OF_MANY = 24_000, 15_000
"""The usual room for names and passages together: the first stretch has more, since every name in it is new."""
_MOST_FOR_NAMES, _LEAST_FOR_PASSAGES = 42_000, 5_000
_RECALLED = 12
_DESCRIBED = 110
"""Beyond so many names, one that resembles no other is only listed."""


def _line(seen: Sequence[Sighting], start: int, doubtful: bool) -> str:
    """`seen[start:]` are in the stretch."""
    name, here = seen[0].name, seen[start:]
    chapters = runs_text(sighting.chapter for sighting in here)
    if len(chapters) > 40:
        chapters = f"{here[0].chapter} 到 {here[-1].chapter} 之间的 {len(here)}"
    aliases = Counter(alias for sighting in here for alias in sighting.aliases)
    shown = spread(here, 3 if len(here) > 5 or is_shared(folded(name)) else 1)
    parts = [f"- {name}", f"{chapters} 章"]
    parts += [f"又称{'、'.join(alias for alias, _ in aliases.most_common(8))}"] if aliases else []
    parts += [f"此前[{seen[start - 1].chapter}]{seen[start - 1].deed[:24]}"] if start else []
    width = 40 if doubtful or len(here) > 2 else 24
    return "｜".join([*parts, " ".join(f"[{s.chapter}]{s.deed[:width]}" for s in shown)])


def _check(everyone: Sightings, answer: Identities) -> Iterator[str]:
    offered = {folded(alias) for seen in everyone.values() for sighting in seen for alias in sighting.aliases}
    for person in answer.people:
        for name in (person.name, *(alias.name for alias in person.aliases)):
            if folded(name) not in everyone and folded(name) not in offered:
                yield f"名单里没有「{name}」"
        seen = everyone.get(folded(person.name), ())
        if person.namesake and not any(in_runs(sighting.chapter, person.namesake.chapters) for sighting in seen):
            yield f"「{person.name}」没有在第 {person.namesake.chapters} 章出场"
    listed = Counter(person.key for person in answer.people)
    yield from (f"「{name}」列了不止一次，同名的人要填 namesake" for name, count in listed.items() if count > 1)


def cast_job(job_id: str, story: Story, everyone: Sightings, part: Story, find: Excerpts) -> Job[Identities] | None:
    """`part` is the stretch of `story`, and `everyone` holds the whole story's names."""
    if not part.entries:
        return None
    positions = {number: position for position, number in enumerate(story.chapters)}
    end = positions[part.entries[-1][0].number]
    names = {n: so_far for n, seen in everyone.items() if (so_far := [s for s in seen if positions[s.chapter] <= end])}
    here = {n: inside for n, seen in names.items() if (inside := [s for s in seen if s.chapter in part.chapters])}
    if not here:
        return None
    kin = kinship(names, here)
    order = sorted(here, key=lambda name: -weight(here[name]))
    doubtful = {name for name in here if kin[name] or is_shared(name)}
    described = {n: here[n] for place, n in enumerate(order) if place < _DESCRIBED or n in doubtful}
    lines = [_line(names[n], len(names[n]) - len(here[n]), n in doubtful) for n in described]
    absent = sorted((name for name in names if name not in here), key=lambda name: -weight(names[name]))
    recalled = dict.fromkeys([*(n for name in order for n in kin[name] if n not in here), *absent[:_RECALLED]])
    sections = {
        "名单": within(_MOST_FOR_NAMES, lines),
        "其余的龙套": within(3_000, (f"{here[n][0].name}[{here[n][0].chapter}]" for n in order if n not in described)),
        "此前出场过的人": within(4_000, (_line(names[name][-1:], 0, False) for name in recalled)),
    }
    room = _ALONE if end < len(part.entries) else _ONE_OF_MANY
    found = find(doubts(names, described, kin), max(_LEAST_FOR_PASSAGES, room - sum(map(size, sections.values()))))
    sections["原文"] = [line for n in order if found.get(n) for line in (f"- {here[n][0].name}", *found[n])]
    paragraphs = (address for address in cited(*sections["原文"]) if address.chapter in part.chapters)
    citable = [*map(Address, story.chapters), *paragraphs]
    label = f"角色合并（{span_label(part)}）"
    return form_job(job_id, "3", label, Identities, sections, citable, lambda answer: _check(everyone, answer))
