"""Ranks, and who holds them. That the word stands near the cited place is not enough."""

import re
from collections.abc import Iterable, Iterator

from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.roster import Roster, Word
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import clause_around, same_setting

_BECOMES = (
    "(?:[已只才也就都还又便仍却乃本原现]|已经|终于|如今|当时|开篇|最后|最终|一举|成功)*"
    "(?:是|身为|为|成[为了]?|晋?升[到为至任了成]?|晋[级阶]?[为到]?|突破[到至]?|踏入|达到|[考获取换]?得[到了]?|拿到)"
    "了?(?:一?[个名位])?"
)
_HOLDS = re.compile(f"(?:的(?:修为|境界|军衔|等级))?{_BECOMES}")
_IMPLIED = re.compile(f"[他她]?{_BECOMES}")
_TITLE = re.compile("(?:[初中后]?期|境|级|巅峰)?(?:修士|强者|高手)?的?")
_MOST_PLACES = 2_000


def _titled(text: str, rank: Word, names: Iterable[Word]) -> str | None:
    """As in 筑基期的赵虎."""
    return next((n.text for n in names if n.start >= rank.end and _TITLE.fullmatch(text, rank.end, n.start)), None)


def _stated_holder(text: str, rank: Word, roster: Roster) -> str | None:
    names = roster.people_in(text)
    before = (n.text for n in names if n.end <= rank.start and _HOLDS.fullmatch(text, n.end, rank.start))
    return _titled(text, rank, names) or next(before, None)


def _holders(passage: Passage, rank: str, roster: Roster) -> Iterator[tuple[str, bool]]:
    """Everyone whom the passage may give the rank to, and whether it says so outright."""
    text = passage.folded
    for word in roster.ranks_in(text) if rank in text else ():
        if rank in word.text:
            stated = _stated_holder(text, word, roster)
            yield from [(stated, True)] if stated else ((name.text, False) for name in roster.people_in(text))


def _judge(rank: Word, claim: Claim, scene: Scene, witness: Witness) -> Finding:
    roster, setting = witness.roster, clause_around(claim.folded, rank.start, rank.end)
    words = claim.text[rank.start : rank.end]

    def finding(verdict: Verdict, reason: str, passage: Passage | None = None, sure: bool = False) -> Finding:
        return Finding("rank", verdict, words, reason, passage, rank.start, rank.end, sure and claim.cited)

    def giving(passages: Iterable[Passage], person: str) -> Passage | None:
        return next(
            (p for p in passages if any(roster.same(person, n) for n, _ in _holders(p, rank.text, roster))), None
        )

    def fit(passage: Passage, wanted: bool) -> int:
        ranks = (word for word in roster.ranks_in(passage.folded) if (rank.text in word.text) == wanted)
        return max((same_setting(setting, clause_around(passage.folded, *word[:2])) for word in ranks), default=-1)

    gists = [note.gist for note in scene.notes]
    here = [passage for passage in scene.near if rank.text in passage.folded]
    rival = max(scene.near, key=lambda passage: fit(passage, False), default=None)
    rival = rival if rival and fit(rival, False) >= 0 else None
    stated = _stated_holder(claim.folded, rank, roster)
    person = stated or (claim.subject if _IMPLIED.fullmatch(setting[0]) else "")
    if not here and not witness.book.containing(rank.text):
        if claim.is_advice or not (person or claim.cited):
            return finding("uncheckable", "可能是分析者举的例子")
        return finding("not_found", "原文里没有这个等级", rival or scene.closest(claim.folded), bool(stated))
    if person and (passage := giving(here, person)):
        return finding("checked", "出处附近，这个等级和此人写在一起", passage)
    if person and claim.cited and scene.complete and not giving(gists, person):
        ever = giving(witness.book.containing(rank.text)[:_MOST_PLACES], person)
        others = [(p, name) for p in here for name, outright in _holders(p, rank.text, roster) if outright]
        if others:
            return finding(
                "contradicted", f"原文这里的{words}是{others[0][1]}", others[0][0], bool(stated and not ever)
            )
        if not here and rival:
            return finding("contradicted", "原文这里写的是另一个等级", rival, bool(stated and not ever))
        if not ever:
            return finding("not_found", "原文没有把这个等级和此人写在一起", scene.closest(claim.folded))
    support, against = (max((fit(p, wanted) for p in (*scene.near, *gists)), default=-1) for wanted in (True, False))
    absent = support < 0 and scene.complete and (against > 0 or (claim.cited and rank.text not in scene.chapter_text))
    if rival and (absent or against >= max(2, support + 2)):
        return finding("contradicted", "原文这里写的是另一个等级", rival)
    if here and not person:
        return finding("checked", "出处附近有这个等级", max(here, key=lambda passage: fit(passage, True)))
    return finding("uncheckable", "原文有这个等级，但看不出这里是不是说它", here[0] if here else None)


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    return (_judge(rank, claim, scene, witness) for rank in witness.roster.ranks_in(claim.folded))
