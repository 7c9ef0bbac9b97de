"""Whether a deed is that person's. Books tell deeds under pronouns and roles, so this can only raise doubts."""

from collections.abc import Iterable, Iterator

from chaiwen.evidence.address import Address, Span
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.roster import Roster, Word
from chaiwen.evidence.witness import Note, Scene, Witness
from chaiwen.evidence.wording import clause_around, pairs, same_setting, shared

_FEWEST = 2
"""Pairs of characters that two wordings must share to be about the same deed."""


def _parts(gist: str, roster: Roster) -> Iterator[tuple[Word, str]]:
    """Each person in a plot point, with the words up to the next clause that someone else opens."""
    names = roster.people_in(gist)
    openers = [name for name in names if not clause_around(gist, name.start, name.end)[0]]
    for name in names:
        others = (o.start for o in openers if o.start > name.start and not roster.same(o.text, name.text))
        yield name, gist[name.start - len(clause_around(gist, name.start, name.end)[0]) : next(others, None)]


def _objection(name: Word, claim: Claim, scene: Scene, witness: Witness) -> str:
    roster, (before, after) = witness.roster, clause_around(claim.folded, name.start, name.end)
    deed = pairs(roster.without_people(f"{before} {after}"))
    gists = [gist.folded for gist in scene.gists_besides(claim.folded)]

    def fits(texts: Iterable[str], own: bool) -> Iterator[int]:
        """How well the plot points tell this deed of this person, or of another in the same role."""
        for gist in (gist for gist in texts if shared(deed, gist)):
            for other, part in _parts(gist, roster):
                if roster.same(name.text, other.text) == own:
                    theirs = clause_around(gist, other.start, other.end)
                    setting = same_setting((before, after), theirs)
                    if own or setting >= 3 or not (before or theirs[0]):
                        yield shared(deed, part)

    def around() -> list[Note]:
        chapters = dict.fromkeys(Address(passage.address.chapter) for passage in scene.near)
        wider = witness.scene((*(Span(at, at) for at in chapters), *(claim.guessed_from or ())))
        return [note for note in wider.notes if claim.folded not in note.gist.folded]

    def beside_him(notes: Iterable[Note]) -> int:
        """How much of the deed stands beside the name, in a nearby paragraph or one of these plot points."""
        texts = [*(p.folded for p in scene.near), *(f"{note.gist.folded} {note.people}" for note in notes)]
        return max((shared(deed, text) for text in texts if roster.names(name.text, text)), default=0)

    enough = max(_FEWEST, len(deed) / 2)
    rival = max(fits((gist for gist in gists if shared(deed, gist) >= enough), False), default=0)
    if rival >= enough and rival > max([beside_him(()), *fits((note.gist.folded for note in around()), True)]):
        return "相应的情节点里，这件事说的是另一个人"
    people = " ".join(note.people for note in scene.notes)
    if before or after.startswith("的") or not scene.complete:
        return ""
    if not claim.cited or roster.names(name.text, " ".join([people, *gists])):
        return ""
    retold = claim.exact and len(gists) < len(scene.notes)  # The claim is the plot point itself, or a copy.
    if people and (retold or claim.cites(name.end)):
        return "所引的情节点里没有此人"
    if roster.names(name.text, scene.text) or beside_him(around()) >= _FEWEST:
        return ""
    told_here = shared(deed, " ".join([scene.text, *gists])) >= max(1, len(deed) / 3)
    if told_here or (claim.exact and not roster.names(name.text, scene.chapter_text)):
        return "原文写这件事的地方没有此人"
    return ""


def _judge(name: Word, claim: Claim, scene: Scene, witness: Witness) -> Finding:
    verdict: Verdict
    if reason := _objection(name, claim, scene, witness):
        verdict, passage = "doubtful", scene.closest(claim.folded)
    elif passage := next((p for p in scene.near if witness.roster.names(name.text, p.folded)), None):
        verdict, reason = "checked", "出处附近有此人"
    else:
        verdict, reason = "uncheckable", "出处附近没有直接写出这个名字"
    return Finding("name", verdict, claim.text[name.start : name.end], reason, passage, name.start, name.end)


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    return (_judge(name, claim, scene, witness) for name in witness.roster.people_in(claim.folded))
