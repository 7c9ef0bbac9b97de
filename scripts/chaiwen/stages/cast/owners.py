"""Whose each name is in each chapter, from the answers about all stretches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from chaiwen.evidence.wording import folded
from chaiwen.stages.cast.forms import Alias, Identities
from chaiwen.stages.cast.sightings import Sightings
from chaiwen.stages.stretches import in_runs

Verdict = tuple[Collection[int], Identities]
"""The chapters of a stretch, and the answer about them."""


@dataclass(frozen=True)
class _Claim:
    name: str
    owner: str
    chapters: Collection[int]
    everywhere: bool
    """Whether it holds beyond `chapters` too, as long as nobody else claims the name."""


def _claims(names: Sightings, stretch: Collection[int], answer: Identities) -> Iterator[_Claim]:
    def among(name: str, runs: str) -> list[int]:
        return [sighting.chapter for sighting in names.get(name, ()) if in_runs(sighting.chapter, runs)]

    def open_ended(aliases: Sequence[Alias]) -> set[str]:
        return {folded(alias.name) for alias in aliases if not alias.chapters}

    wanted = Counter(name for p in answer.people for name in open_ended(p.aliases) | {folded(p.name)})
    for person in answer.people:
        if person.namesake:
            yield _Claim(folded(person.name), person.key, among(folded(person.name), person.namesake.chapters), False)
        for alias in person.aliases:
            if not alias.sure or (name := folded(alias.name)) == folded(person.name):
                continue
            if alias.chapters:
                yield _Claim(name, person.key, among(name, alias.chapters), False)
            elif wanted[name] == 1:
                yield _Claim(name, person.key, stretch, alias.kind != "姓氏称呼" or alias.chapters is None)


class Owners:
    """A name that two people claim in a chapter is neither's there. Names that are `apart` never come together."""

    def __init__(self, names: Sightings, verdicts: Sequence[Verdict], apart: Sequence[Collection[str]]) -> None:
        self._apart, self._parents = apart, dict[str, str]()
        self._members: dict[str, set[str]] = defaultdict(set)
        self._local: dict[tuple[str, int], set[str]] = defaultdict(set)
        left: dict[str, list[_Claim]] = defaultdict(list)
        for verdict in verdicts:
            for claim in _claims(names, *verdict):
                left[claim.name].append(claim)
        while agreed := [name for name, claims in left.items() if self._agree(claims)]:
            for name in agreed:
                root, owner = self.root(name), self.root(left.pop(name)[0].owner)
                if root != owner and self._admit(owner, {root, *self._members[root]}):
                    self._parents[root] = owner
        for claim in (claim for claims in left.values() for claim in claims):
            if self._admit(owner := self.root(claim.owner), {claim.name}):
                for chapter in claim.chapters:
                    self._local[claim.name, chapter].add(owner)

    def _agree(self, claims: Sequence[_Claim]) -> bool:
        others = {self.root(claim.owner) for claim in claims}
        return len(others) == 1 and any(claim.everywhere for claim in claims)

    def _admit(self, owner: str, names: set[str]) -> bool:
        together = {owner, *self._members[owner], *names}
        if any(len(together.intersection(group)) > 1 for group in self._apart):
            return False
        self._members[owner] = together
        return True

    def root(self, key: str) -> str:
        while key in self._parents:
            key = self._parents[key]
        return key

    def of(self, name: str, chapter: int) -> str:
        claimants = self._local.get((name, chapter), set())
        return next(iter(claimants)) if len(claimants) == 1 else self.root(name)
