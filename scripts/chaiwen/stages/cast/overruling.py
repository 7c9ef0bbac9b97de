"""The author's word on who is who, laid over the models'. It changes no question about names, so it buys none again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from chaiwen.evidence.wording import folded
from chaiwen.stages.cast.forms import BY_THE_AUTHOR, Alias
from chaiwen.stages.cast.sightings import Sighting, Sightings
from chaiwen.stages.corrections.reading import Corrections, Line
from chaiwen.stages.job import refuse
from chaiwen.stages.pages import Prose
from chaiwen.stages.stretches import in_runs, runs_text


@dataclass
class Overruled:
    owners: dict[tuple[str, int], str]
    """By folded name and chapter, the key of the person."""
    spellings: list[str] = field(default_factory=list)
    """The names as the author wrote them."""
    renamings: dict[str, str] = field(default_factory=dict)
    given: list[tuple[str, str]] = field(default_factory=list)
    """Names that the author gave to a person, each with that person's key."""

    def renamed(self, key: str) -> str:
        return self.renamings.get(key, key)

    def knows(self, key: str) -> bool:
        return key in map(folded, self.spellings)

    def aliases(self, key: str, seen: Sequence[Sighting]) -> Iterator[Alias]:
        for name, owner in self.given:
            if self.renamed(owner) == key:
                own = (word for s in seen for word in (s.name, *s.aliases) if folded(word) == folded(name))
                evidence = Prose(BY_THE_AUTHOR)
                yield Alias.model_construct(name=next(own, name), kind="专名", confidence=1.0, evidence=evidence)

    def bearer(self, name: str) -> str:
        """The person who has that name, if only one has."""
        key = folded(name)
        bearers = {owner for (word, _), owner in self.owners.items() if word == key}
        return bearers.pop() if len(bearers) == 1 else self.renamed(key)

    def join(self, names: Sequence[str]) -> None:
        """The first name is kept."""
        target, words = folded(names[0]), set(map(folded, names))
        people = words | set(map(self.bearer, names))
        self.owners = {at: target if at[0] in words or old in people else old for at, old in self.owners.items()}
        self.renamings = {old: target if new in people else new for old, new in self.renamings.items()}
        self.renamings |= dict.fromkeys(people, target)
        self.given += [(name, target) for name in names[1:]]

    def assign(self, line: Line) -> None:
        name, target = folded(line.names[0]), self.bearer(line.names[1])
        for (word, chapter), owner in self.owners.items():
            if name in (word, owner) and in_runs(chapter, line.chapters):
                self.owners[word, chapter] = target
        self.given.append((line.names[0], target))


def _faults(names: Sightings, owners: Mapping[tuple[str, int], str], corrections: Corrections) -> Iterator[str]:
    known = {*names, *owners.values(), *(folded(a) for seen in names.values() for s in seen for a in s.aliases)}
    known |= {folded(line.names[1]) for line in corrections.assigned}
    for line in (*corrections.joined, *corrections.apart, *corrections.assigned):
        for name in line.names:
            if folded(name) not in known:
                near = "".join(f"，是不是「{n}」" for n in get_close_matches(folded(name), sorted(known), 1, 0.5))
                yield f"第 {line.number} 行：已拆的章节里没有叫「{name}」的人{near}"
    for line in corrections.assigned:
        name = folded(line.names[0])
        chapters = {chapter for (word, chapter), owner in owners.items() if name in (word, owner)}
        if name in known and not any(in_runs(chapter, line.chapters) for chapter in chapters):
            where = f"，他出现在第 {runs_text(chapters)[:60]} 章" if chapters else ""
            yield f"第 {line.number} 行：这几章的情节点里没有「{line.names[0]}」{where}"


def overrule(names: Sightings, owners: Mapping[tuple[str, int], str], corrections: Corrections) -> Overruled:
    lines = (*corrections.joined, *corrections.apart, *corrections.assigned)
    result = Overruled(dict(owners), [name for line in lines for name in line.names])
    if lines:
        refuse(_faults(names, owners, corrections))
    for line in corrections.joined:
        result.join(line.names)
    for line in corrections.assigned:
        result.assign(line)
    return result
