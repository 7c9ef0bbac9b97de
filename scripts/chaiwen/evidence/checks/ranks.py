"""Ranks, and who holds them. That the word stands near the cited place is not enough."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.holders import holders_in, implied_holder, stated_holder
from chaiwen.evidence.names import NARRATOR
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.roster import Word
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import clause_around, pairs, same_setting, shared

_REACH = 25
"""Characters on either side of a rank that may be about it."""
_NEAREST = 8
_ANOTHER = "原文这里写的是另一个等级"


@dataclass(frozen=True)
class _Case:
    rank: Word
    claim: Claim
    scene: Scene
    witness: Witness

    @cached_property
    def here(self) -> Sequence[Passage]:
        return [passage for passage in self.scene.near if self.rank.text in passage.folded]

    @cached_property
    def gists(self) -> Sequence[Passage]:
        return self.scene.gists_besides(self.claim.folded)

    @cached_property
    def rival(self) -> Passage | None:
        """The nearby passage that has another rank in the likest setting."""
        best = max(self.scene.near, key=lambda passage: self.fit([passage], False), default=None)
        return best if best and self.fit([best], False) >= 0 else None

    def gists_anywhere(self, own: bool, most: int | None = _NEAREST) -> Iterator[Passage]:
        """Those with this rank, or with any other: for each rank, at `most` so many before and after the scene."""
        for rank, gists in self.witness.ranked_gists.items():
            if (self.rank.text in rank) == own:
                at = bisect_left(gists, self.scene.chapter or 0, key=lambda gist: gist.address.chapter)
                nearest = gists[max(0, at - most) : at + most] if most else gists
                yield from (gist for gist in nearest if self.claim.folded not in gist.folded)

    def finding(self, verdict: Verdict, reason: str, passage: Passage | None = None, sure: bool = False) -> Finding:
        start, end, _ = self.rank
        return Finding(
            "rank", verdict, self.claim.text[start:end], reason, passage, start, end, sure and self.claim.cited
        )

    @cached_property
    def setting(self) -> tuple[str, str]:
        return clause_around(self.claim.folded, self.rank.start, self.rank.end)

    @cached_property
    def topic(self) -> set[str]:
        return pairs(self.witness.roster.without_people(" ".join(self.setting)))

    def _mentions(self, passages: Iterable[Passage], own: bool) -> Iterator[tuple[str, Word]]:
        """Those of this rank, or of any other."""
        rank, ranks_in = self.rank.text, self.witness.roster.ranks_in
        texts = (passage.folded for passage in passages if not own or rank in passage.folded)
        return ((text, word) for text in texts for word in ranks_in(text) if (rank in word.text) == own)

    def fit(self, passages: Iterable[Passage], own: bool) -> int:
        """How many characters next to a mention are as in the claim. -1 if there is no mention."""
        settings = (clause_around(text, word.start, word.end) for text, word in self._mentions(passages, own))
        return max((same_setting(self.setting, setting) for setting in settings), default=-1)

    def likeness(self, passages: Iterable[Passage], own: bool) -> Iterator[int]:
        """Looser than `fit`: how much of the claim's clause stands within reach of a mention, in any order."""
        reaches = (
            text[max(0, word.start - _REACH) : word.end + _REACH] for text, word in self._mentions(passages, own)
        )
        return (shared(self.topic, reach) for reach in reaches)

    def holders(self, passages: Iterable[Passage], outright: bool = False) -> Iterator[tuple[Passage, str]]:
        for passage in passages:
            named = holders_in(passage, self.rank.text, self.witness.roster)
            yield from ((passage, name) for name, said in named if said or not outright)

    def giving(self, passages: Iterable[Passage], person: str, outright: bool = False) -> Passage | None:
        return next((p for p, name in self.holders(passages, outright) if self.witness.roster.same(person, name)), None)

    def ever_given(self, person: str, outright: bool = False) -> bool:
        everywhere = chain(self.gists_anywhere(True, None), self.witness.book.containing(self.rank.text))
        return bool(self.giving(everywhere, person, outright))


def _by_holder(case: _Case, person: str, stated: bool) -> Finding | None:
    """Whether the rank is this person's. Where the claim only implies the person, a mismatch is just a doubt."""
    claim, scene, rank = case.claim, case.scene, case.rank.text
    there = [*case.here, *case.gists]
    if case.giving(there, person):
        anothers = next(case.holders(there, True), None)
        if anothers and stated and not case.ever_given(person, True):
            return case.finding("doubtful", f"这里的{rank}像是{anothers[1]}", next(iter(case.here), None))
        passage = case.giving(case.here, person)
        return case.finding("checked", "出处附近，这个等级和此人写在一起", passage) if passage else None
    if claim.is_advice:
        return None
    ever, held = case.ever_given(person), case.ever_given(person, True)
    placed = scene.complete and (claim.cites(case.rank.end) or (claim.cited and not held))
    verdict: Verdict = "contradicted" if stated else "doubtful"
    named = f"{scene.text} {' '.join(note.people for note in scene.notes)}"
    present = not scene.notes or NARRATOR in named or case.witness.roster.names(person, named)  # Perhaps as 他 or 我.
    said, beside = next(case.holders(there, True), None), next(case.holders(there), None)
    if placed and case.here and (other := said or (None if held or present else beside)):
        sure = stated and not held and not (ever and present)
        passage = other[0] if other[0] in case.here else case.here[0]
        return case.finding(
            verdict if sure or other[0] in case.here else "doubtful", f"原文这里的{rank}是{other[1]}", passage, sure
        )
    if placed and not case.here and case.rival:
        absent = rank not in scene.chapter_text and case.fit(case.gists, True) < 0
        return case.finding(
            verdict, _ANOTHER, case.rival, stated and (not ever or (absent and not held and claim.cites(case.rank.end)))
        )
    if not ever or (stated and not held and next(case.holders(case.gists_anywhere(True), True), None)):
        verdict = "not_found" if stated and placed and not ever else "doubtful"
        return case.finding(verdict, "没找到原文把这个等级给此人", scene.closest(claim.folded))
    return None


def _by_setting(case: _Case, person: str | None) -> Finding | None:
    """Whether another rank stands among the same words."""
    claim, scene = case.claim, case.scene
    support, against = (case.fit([*scene.near, *case.gists], own) for own in (True, False))
    absent = scene.complete and support < 0 and case.rank.text not in scene.chapter_text
    if case.rival and against >= max(2, support + 2):
        vouched = person and case.here and case.giving(case.gists, person)
        firm = (
            claim.cited and not vouched and case.fit(chain(scene.chapters, case.gists_anywhere(True)), True) < against
        )
        sure = firm and scene.complete and support < 0 and claim.cites(case.rank.end)
        sure = sure and (absent or case.fit(scene.near, False) >= 2)
        return case.finding("contradicted" if firm else "doubtful", _ANOTHER, case.rival, sure)
    if (
        case.rival
        and scene.complete
        and support < 0
        and (against > 0 or claim.cites(case.rank.end) or (absent and not claim.exact))
    ):
        return case.finding("doubtful", _ANOTHER, case.rival)
    if claim.is_advice or support >= 2:
        return None

    def likeness(own: bool) -> Iterator[int]:
        return case.likeness(chain(scene.chapters, case.gists_anywhere(own)), own)

    ours = max(likeness(True), default=0) if len(case.topic) >= 2 else 0
    if len(case.topic) >= ours + 2 and any(theirs >= ours + 2 for theirs in likeness(False)):
        return case.finding("doubtful", "写这件事的地方用的是另一个等级", case.rival)
    if absent and claim.cites(case.rank.end):
        return case.finding("doubtful", "所引的章里没有这个等级", scene.closest(claim.folded))
    return None


def _judge(case: _Case) -> Finding:
    claim, roster = case.claim, case.witness.roster
    stated = stated_holder(claim.folded, case.rank, roster)
    person = stated or implied_holder(claim.folded, case.rank, roster, claim.subject)
    if not case.here and not case.witness.book.first_with(case.rank.text):
        if claim.is_advice or not (person or claim.cited):
            return case.finding("uncheckable", "可能是分析者举的例子")
        nearest = case.rival or case.scene.closest(claim.folded)
        return case.finding("not_found", "原文里没有这个等级", nearest, bool(stated))
    if found := (_by_holder(case, person, bool(stated)) if person else None) or _by_setting(case, person):
        return found
    if case.here and not person:
        return case.finding("checked", "出处附近有这个等级", max(case.here, key=lambda p: case.fit([p], True)))
    return case.finding("uncheckable", "原文有这个等级，但看不出这里是不是说它", case.here[0] if case.here else None)


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    return (_judge(_Case(rank, claim, scene, witness)) for rank in witness.roster.ranks_in(claim.folded))
