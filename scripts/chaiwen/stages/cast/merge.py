"""The cast: the models' answers joined by code, and then the author's corrections."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from chaiwen.evidence.wording import folded
from chaiwen.stages.cast.doubts import is_title
from chaiwen.stages.cast.forms import Alias, Identity
from chaiwen.stages.cast.overruling import Overruled, overrule
from chaiwen.stages.cast.owners import Owners, Verdict
from chaiwen.stages.cast.person import FUNCTIONAL, UNRESOLVED, Person, tier
from chaiwen.stages.cast.sightings import Sighting, sightings
from chaiwen.stages.corrections.reading import Corrections
from chaiwen.stages.story import Story

_MOST_CALLED = 10


def _once(aliases: Iterable[Alias], but: Iterable[str]) -> list[Alias]:
    """Of several opinions about a name, the first."""
    found: dict[str, Alias | None] = dict.fromkeys(map(folded, but))
    for alias in aliases:
        found.setdefault(folded(alias.name), alias)
    return [alias for alias in found.values() if alias]


def _spelling(key: str, seen: Sequence[Sighting], opinions: Sequence[Identity], author: Overruled) -> str:
    spellings = (*(s.name for s in seen), *(opinion.full_name for opinion in opinions), *author.spellings, key)
    return next(name for name in spellings if folded(name) == key)


def _called(seen: Sequence[Sighting], exclusive: Container[str], known: str) -> list[str]:
    """The commonest first. No model judged these, so a short one must share a character with a `known` name."""
    spoken = Counter(word for sighting in seen for word in (sighting.name, *sighting.aliases))
    fitting = (word for word, _ in spoken.most_common() if folded(word) in exclusive and not is_title(folded(word)))
    return [word for word in fitting if word[2:] or not set(folded(word)).isdisjoint(known)][:_MOST_CALLED]


def merge_cast(
    story: Story, verdicts: Sequence[Verdict] | None, corrections: Corrections | None = None
) -> list[Person]:
    """The people, busiest first. Raises `Faults` for corrections about people who are not in the story."""
    verdicts, corrections = verdicts or (), corrections or Corrections()
    apart = [{folded(name) for name in line.names} for line in corrections.apart]
    names = sightings(story, {name for group in apart for name in group})
    owners = Owners(names, verdicts, apart)
    judged = {(name, s.chapter): owners.of(name, s.chapter) for name, seen in names.items() for s in seen}
    author = overrule(names, judged, corrections)
    seen: dict[str, list[Sighting]] = defaultdict(list)
    for name, own in names.items():
        for sighting in own:
            seen[author.owners[name, sighting.chapter]].append(sighting)
    opinions: dict[str, list[Identity]] = defaultdict(list)
    for identity in (identity for _, answer in verdicts for identity in answer.people):
        opinions[author.renamed(owners.root(identity.key))].append(identity)
    claimed = {folded(alias.name) for own in opinions.values() for opinion in own for alias in opinion.aliases}
    words = {key: {folded(word) for s in own for word in (s.name, *s.aliases)} for key, own in seen.items()}
    holders = Counter(word for own in words.values() for word in own)
    positions = {number: position for position, number in enumerate(story.chapters)}
    per_chapter = len(story.points) / max(1, len(positions))

    def person(key: str, own: list[Sighting]) -> Person:
        own.sort(key=lambda sighting: positions[sighting.chapter])
        name, said = _spelling(key, own, opinions[key], author), [a for o in opinions[key] for a in o.aliases]
        taken = {folded(sighting.name) for sighting in own}
        strangers = {word for group in apart if key in group for word in group}

        def merges(alias: Alias) -> bool:
            word = folded(alias.name)
            spoken_only = word not in names and word in words[key] and holders[word] == 1
            return alias.sure and (word in taken or (spoken_only and word not in strangers))

        merged = _once([*author.aliases(key, own), *filter(merges, said)], [name])
        unmerged = _once(said, [name, *(alias.name for alias in merged)])
        unsure = {key, *strangers, *(folded(alias.name) for alias in unmerged)}
        known = folded("".join([name, *(alias.name for alias in merged)]))
        called = _called(own, {word for word in words[key] - unsure if holders[word] == 1}, known)
        rank = tier(own, opinions[key], positions, per_chapter)
        if rank == FUNCTIONAL and key in claimed and not opinions[key] and not author.knows(key):
            rank = UNRESOLVED
        by_chapter: dict[int, list[str]] = defaultdict(list)
        for sighting in own:
            by_chapter[sighting.chapter].append(sighting.name)
        points = sorted({address for sighting in own for address in sighting.points}, key=story.rank)
        acting = list(dict.fromkeys(sighting.chapter for sighting in own if sighting.importance != "minor"))
        return Person(name, rank, merged, unmerged, points, called, by_chapter, acting)

    return sorted((person(*entry) for entry in seen.items()), key=lambda person: -len(person.points))
