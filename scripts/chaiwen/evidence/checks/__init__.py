"""Finding the hard facts in a claim and looking each of them up. A module for each kind of fact."""

from dataclasses import replace

from chaiwen.evidence.checks import amounts, people, quotes, ranks, speakers
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.witness import Witness


def examine(claim: Claim, witness: Witness) -> list[Finding]:
    scene = witness.scene(claim.spans)
    kinds = amounts, quotes, speakers, ranks, people
    findings = [finding for kind in kinds for finding in kind.check(claim, scene, witness)]
    return [replace(finding, sure=False) for finding in findings] if claim.guessed else findings
