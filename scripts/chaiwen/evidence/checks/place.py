"""Where a claim belongs, judged by its likeness to the plot points: for claims with no citation or a wrong one."""

import re
from collections import Counter
from collections.abc import Iterator

from chaiwen.evidence.address import Address, Span
from chaiwen.evidence.checks import kinds_in
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.witness import TELLING, Scene, Witness
from chaiwen.evidence.wording import QUOTATION, pairs, shared

_FEWEST = 3
_MOST_GUESSES = 3
_CLAUSE = re.compile(rf"(?:{QUOTATION.pattern}|[^，；：→])+")


def _words(text: str, witness: Witness) -> set[str]:
    """Names are left out, since a wrong one must not lead the search."""
    return pairs(witness.roster.without_people(text))


def _likest(words: set[str], witness: Witness) -> list[tuple[Address, int]]:
    holders = (witness.notes_by_pair.get(pair, ()) for pair in sorted(words))
    return Counter(note.gist.address for notes in holders if len(notes) <= TELLING for note in notes).most_common(1)


def _likenesses(words: set[str], scene: Scene, witness: Witness) -> list[tuple[Address, int]]:
    """To the scene's plot points or, if it has none, to the likest in the book."""
    if len(words) < _FEWEST:
        return []
    return [(note.gist.address, shared(words, note.gist.folded)) for note in scene.notes] or _likest(words, witness)


def placed(claim: Claim, witness: Witness) -> Iterator[Claim]:
    """Of a claim without a citation, each clause with a fact comes back at the plot points that it plainly retells."""
    if claim.cited or claim.is_advice:
        yield claim
        return
    for clause in _CLAUSE.finditer(claim.text):
        if not kinds_in(text := claim.folded[slice(*clause.span())], witness.roster):
            continue
        words, scene = _words(text, witness), witness.scene(claim.spans)
        enough = max(_FEWEST, len(words) / 3)
        spans = tuple(Span(at, at) for at, count in _likenesses(words, scene, witness) if count >= enough)
        start = claim.start + clause.start()
        yield Claim(clause[0], start, spans or claim.spans, bool(spans), claim.subject, claim.spans if spans else None)


def retold(claim: Claim, witness: Witness) -> tuple[Span, ...]:
    """A looser guess than `placed`, for a reader who can tell a wrong one: each clause's likest plot point."""
    notes = witness.scene(claim.spans).notes
    found: Counter[Address] = Counter()
    for text in (claim.folded, *_CLAUSE.findall(claim.folded)):
        words = _words(text, witness)
        near = [(note.gist.address, shared(words, note.gist.folded) + 0.5) for note in notes]
        address, count = max([*near, *_likest(words, witness)], key=lambda like: like[1], default=(Address(0), 0))
        if count >= 2:
            found[address] += int(count)
    return tuple(Span(address, address) for address, _ in found.most_common(_MOST_GUESSES))


def misplaced(claim: Claim, witness: Witness) -> Finding | None:
    """Only if the claim shares next to nothing with the cited place, and much with a plot point elsewhere."""
    if not claim.cited or not (scene := witness.scene(claim.spans)).complete:
        return None
    there = " ".join([scene.text, *(note.gist.folded for note in scene.notes)])
    words, last = _words(claim.folded, witness), _words("".join(_CLAUSE.findall(claim.folded)[-1:]), witness)
    common = shared(words, there)
    if common > len(words) / 10 or shared(last, there) > 1:
        return None
    cited = {end.chapter for span in claim.spans for end in span}
    for address, count in _likest(words, witness):
        if count >= max(_FEWEST + 2 * common, len(words) / 6) and address.chapter not in cited:
            passage = witness.scene((Span(address, address),)).closest(claim.folded)
            labels = "；".join(span.label for span in claim.spans)
            return Finding("place", "doubtful", labels, f"所引之处看不到这件事，更像是{address.label}", passage)
    return None
