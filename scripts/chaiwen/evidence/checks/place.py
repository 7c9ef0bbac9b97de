"""Where a claim belongs, judged by its likeness to the plot points: for claims with no citation or a wrong one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from chaiwen.evidence.address import Address, Span
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import QUOTATION, pairs

_TELLING = 40
"""A pair of characters that more plot points have than this tells none of them apart."""
_FEWEST = 3
_CLAUSE = re.compile(rf"(?:{QUOTATION.pattern}|[^，；：→])+")


def _words(text: str, witness: Witness) -> set[str]:
    """Names are left out, since a wrong one must not lead the search."""
    for name in witness.roster.people_in(text):
        text = text.replace(name.text, " ")
    return pairs(text)


def _likest(words: set[str], witness: Witness) -> list[tuple[Address, int]]:
    holders = (witness.notes_by_pair.get(pair, ()) for pair in sorted(words))
    return Counter(note.gist.address for notes in holders if len(notes) <= _TELLING for note in notes).most_common(1)


def placed(claim: Claim, witness: Witness) -> Iterator[Claim]:
    """A claim without a citation comes back clause by clause, each at the plot points that it plainly retells."""
    if claim.cited or claim.is_advice:
        yield claim
        return
    scene = witness.scene(claim.spans)
    for clause in _CLAUSE.finditer(claim.text):
        part = replace(claim, text=clause[0], start=claim.start + clause.start())
        words = _words(part.folded, witness)
        enough = max(_FEWEST, len(words) / 3)
        likely = [(note.gist.address, sum(pair in note.gist.folded for pair in words)) for note in scene.notes]
        spans = tuple(Span(address, address) for address, count in likely if count >= enough)
        yield replace(part, spans=spans, cited=True, guessed=True) if spans else part


def misplaced(claim: Claim, witness: Witness) -> Finding | None:
    """Only if the claim shares next to nothing with the cited place, and much with a plot point elsewhere."""
    scene = witness.scene(claim.spans)
    if not claim.cited or not scene.complete:
        return None
    words, gists = _words(claim.folded, witness), " ".join(note.gist.folded for note in scene.notes)
    shared = sum(pair in scene.text or pair in gists for pair in words)
    if shared > len(words) / 10:
        return None
    cited = {end.chapter for span in claim.spans for end in span}
    for address, count in _likest(words, witness):
        if count >= max(_FEWEST + 2 * shared, len(words) / 5) and address.chapter not in cited:
            passage = witness.scene((Span(address, address),)).closest(claim.folded)
            labels = "；".join(span.label for span in claim.spans)
            return Finding("place", "not_found", labels, f"所引之处看不到这件事，更像是{address.label}", passage)
    return None
