"""What a model is asked to read: a stretch of prose, with the paragraphs that it is about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from chaiwen.evidence.address import Address, Span, without_citations
from chaiwen.evidence.amounts import amounts_in
from chaiwen.evidence.checks.place import retold
from chaiwen.evidence.claims import Claim, claims_in, sentences
from chaiwen.evidence.passages import Passage, Passages
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import QUOTATION, bare, folded, pairs, shared
from chaiwen.source.text import fingerprint

_MOST_SHOWN = 15_000
"""Characters of the book for one question."""
_MOST_PLACES = 3
_LONGEST = 2_000
_LONGEST_TOPIC = 24
_LEAD = 28
_STOPS = tuple("，；、。：！？")
_BROKEN = re.compile("^[^，；。：]{0,16}[，；。：]")
_PRONOUN = re.compile("[他她]")
_SHORTEST = 4


@dataclass(frozen=True)
class Question:
    text: str
    lead: str
    """Whom or what it is about, and the words before it."""
    passages: tuple[Passage, ...]
    cited: bool
    """Whether its writer said that it is in just these paragraphs. Otherwise they can only contradict it."""

    @property
    def places(self) -> str:
        """As in `3¶5-9,4¶1`."""
        runs = groupby(enumerate(self.passages), lambda p: (p[1].address.chapter, p[1].address.paragraph - p[0]))
        ends = ([passage.address for _, passage in run] for _, run in runs)
        return ",".join(f"{run[0]}-{run[-1].paragraph}" if run[1:] else str(run[0]) for run in ends)

    @cached_property
    def key(self) -> str:
        """A verdict stands for as long as this hash does."""
        parts = self.text, self.lead, str(self.cited), self.places, *(passage.text for passage in self.passages)
        return fingerprint("\n".join(parts))[:16]


@dataclass(frozen=True)
class Objection:
    contradicted: bool
    """Otherwise the cited place does not show it."""
    words: str
    """Always a part of the claim."""
    reason: str
    chapter: int
    paragraph: int
    opening: str
    """The claim's first clause, which tells it from others in its sentence."""

    def passage(self, book: Passages) -> Passage | None:
        return next(iter(book.chapter(self.chapter)[self.paragraph - 1 :]), None)


def has_fact(words: str, witness: Witness) -> bool:
    text, roster = folded(words), witness.roster
    counted = (amount for amount in amounts_in(text) if not amount.vague and amount.value > (1 if amount.unit else 10))
    return bool(roster.people_in(text) or roster.ranks_in(text) or QUOTATION.search(text) or any(counted))


def topics(titles: Iterable[str], witness: Witness) -> Iterator[str]:
    """Those that tell whom or which rank the prose under them is about."""
    roster, short = witness.roster, (title for title in titles if len(title) <= _LONGEST_TOPIC)
    return (title for title in short if roster.people_in(folded(title)) or roster.ranks_in(folded(title)))


def _place(claim: Claim, witness: Witness, chapter: int | None, plain: bool) -> tuple[tuple[Span, ...], bool]:
    if claim.cited and all(span.first.place and span.first.chapter == span.last.chapter for span in claim.spans):
        return claim.spans, True
    if not (claim.cited or has_fact(claim.text, witness) or (plain and not claim.is_advice)):
        return (), False
    if chapter is not None and all(end.chapter == chapter for span in claim.spans for end in span):
        return claim.spans or (Span(Address(chapter), Address(chapter)),), False
    narrow = claim.cited or len(claim.spans) == 1 or all(span.first.place for span in claim.spans)
    return retold(claim, witness) or (claim.spans[:_MOST_PLACES] if narrow else ()), False


def _shown(text: str, near: Sequence[Passage]) -> list[Passage]:
    """All of them, or the likest that fit."""
    if sum(len(passage.text) for passage in near) <= _MOST_SHOWN:
        return list(near)
    wanted, room, kept = pairs(text), _MOST_SHOWN, []
    for passage in sorted(near, key=lambda passage: -shared(wanted, passage.folded)):
        if len(passage.text) <= room:
            room -= len(passage.text)
            kept.append(passage)
    return kept


def _leans(text: str, witness: Witness) -> bool:
    """Whether it takes the words before to tell whom this is about."""
    return bool(_PRONOUN.search(text)) or all(name.start for name in witness.roster.people_in(folded(text)))


def _tail(text: str) -> str:
    """The last few clauses."""
    text = " ".join(without_citations(text).split())
    return (text if len(text) <= _LEAD else _BROKEN.sub("", text[-_LEAD:])).strip("".join(_STOPS))


def questions_in(
    text: str,
    witness: Witness,
    around: Sequence[Span] = (),
    exact: bool = False,
    topic: str = "",
    before: str = "",
    chapter: int | None = None,
    plain: bool = False,
) -> Iterator[Question]:
    """One for each run of claims about the same place.

    Those without a citation or a known fact are left out, unless `plain`: a book's own ranks may not be known yet.
    `around` and `exact` are as for `claims_in`. `chapter` is given for a page that is all about one.
    """
    claims = (claim for sentence in sentences(text) for claim in claims_in(sentence, around, exact))
    for (spans, cited), run in groupby(claims, lambda claim: _place(claim, witness, chapter, plain)):
        whole = "".join(claim.text for claim in run)
        words = " ".join(whole.split()).strip("，；、。：→ ")
        scene = witness.scene(spans)
        for start in range(0, len(words) if len(bare(words)) >= _SHORTEST else 0, _LONGEST):
            part = words[start : start + _LONGEST]
            if shown := sorted(_shown(part, scene.near), key=lambda passage: passage.address):
                lead = "：".join(filter(None, (topic, _tail(before) if _leans(part, witness) else "")))
                whole_scene = scene.complete and len(shown) == len(scene.near)
                yield Question(part, lead, tuple(shown), cited and whole_scene)
        before += whole if whole.startswith(_STOPS) or before.endswith(_STOPS) else f"。{whole}"
