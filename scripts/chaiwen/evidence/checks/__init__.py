"""Finding the hard facts in a claim and looking each of them up. A module for each kind of fact."""

from dataclasses import replace
from functools import lru_cache
from itertools import compress
from types import ModuleType

from chaiwen.evidence.checks import amounts, deeds, people, quotes, ranks, speakers
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.roster import Roster
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import QUOTATION

RULES = 2
"""Raise this with any change to what is beyond doubt: findings noted under another number are looked up again."""


@lru_cache(maxsize=16)
def kinds_in(text: str, roster: Roster) -> list[ModuleType]:
    """The checks that have anything to look at in this folded text."""
    named, stranger = roster.people_in(text), people.may_have_stranger(text, roster)
    present = amounts.stated(text), QUOTATION.search(text), named, roster.ranks_in(text), named, stranger
    return list(compress((amounts, quotes, speakers, ranks, deeds, people), present))


def examine(claim: Claim, witness: Witness) -> list[Finding]:
    if not (kinds := kinds_in(claim.folded, witness.roster)):
        return []
    scene = witness.scene(claim.spans)
    findings = [finding for kind in kinds for finding in kind.check(claim, scene, witness)]
    return [replace(finding, sure=False) if finding.sure and claim.guessed else finding for finding in findings]
