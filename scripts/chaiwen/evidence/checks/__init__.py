"""Finding the hard facts in a claim and looking each of them up. A module for each kind of fact."""

from dataclasses import replace

from chaiwen.evidence.checks import amounts, deeds, people, quotes, ranks, speakers
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.witness import Witness

RULES = 2
"""Raise this with any change to what is beyond doubt: findings noted under another number are looked up again."""


def examine(claim: Claim, witness: Witness) -> list[Finding]:
    scene = witness.scene(claim.spans)
    kinds = amounts, quotes, speakers, ranks, deeds, people
    findings = [finding for kind in kinds for finding in kind.check(claim, scene, witness)]
    return [replace(finding, sure=False) if finding.sure and claim.guessed else finding for finding in findings]
