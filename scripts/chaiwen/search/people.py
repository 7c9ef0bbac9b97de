"""Which names mean one person: as the cast's table says, and failing that as the summaries do."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from chaiwen.evidence.names import NARRATOR, is_generic
from chaiwen.search.codes import plain
from chaiwen.search.notes import Notes

LEAD = "主角"


@dataclass(frozen=True)
class Person:
    names: list[str]
    """As the library spells them, the main one first."""
    chapters: int
    lead: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(plain("\n".join(self.names)).split()))


def people_of(notes: Notes) -> list[Person]:
    """Those in most chapters first. A name that two people claim joins neither."""
    chapters: Counter[str] = Counter()
    claims: dict[str, set[str]] = defaultdict(set)
    for line, count in Counter(notes.mentions).items():
        name, *aliases = line.split("、")
        chapters[name] += count
        for alias in aliases:
            claims[alias].add(name)
    listed = [line.split("、") for line in notes.cast]
    groups = {row[1]: [row[1], *(alias for alias in row[2:] if len(alias) > 1)] for row in listed}
    owners = {name: main for main, names in groups.items() for name in names}
    for name in sorted(chapters.keys() | claims.keys(), key=lambda name: (-chapters[name], name)):
        if name in owners or len(name) < 2:
            continue
        claimants = {owners.get(claimant, claimant) for claimant in claims[name]}
        if len(claimants) == 1 and claimants <= groups.keys() and not is_generic(name):
            groups[main := claimants.pop()].append(name)
            owners[name] = main
        elif chapters[name]:
            groups[name], owners[name] = [name], name
    counts = {main: sum(chapters[name] for name in names) for main, names in groups.items()}
    order = sorted(groups, key=lambda main: -counts[main])
    leads = {row[1] for row in listed if row[0] == LEAD} or ({NARRATOR} & set(order[:3])) or set(order[:1])
    return [Person(groups[main], counts[main], main in leads) for main in order]
