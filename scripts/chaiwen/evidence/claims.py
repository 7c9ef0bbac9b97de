"""Cutting prose into sentences, and sentences into the stretches that each citation supports."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from chaiwen.evidence.address import CITATIONS, Span, cited_spans
from chaiwen.evidence.wording import QUOTATION, folded, has_words

_SENTENCE = re.compile(rf"(?:{QUOTATION.pattern}|[^。！？])+[。！？]*(?:{CITATIONS.pattern})?|[。！？]+")
_SUPPOSED = re.compile("比如|例如|譬如|假如|如果|要是|不妨|可以|可换|换成|换作|建议|你")


@dataclass(frozen=True)
class Claim:
    text: str
    start: int
    """Its offset in the sentence."""
    spans: tuple[Span, ...]
    cited: bool
    """False if the spans are only those of its surroundings."""
    subject: str = ""
    """Whom the page is about."""
    guessed_from: tuple[Span, ...] | None = None
    """If code chose the spans, by likeness to a plot point: those that the claim had before."""

    @property
    def guessed(self) -> bool:
        return self.guessed_from is not None

    @property
    def exact(self) -> bool:
        """Whether the analyst himself said where it is."""
        return self.cited and not self.guessed

    def cites(self, end: int) -> bool:
        """Whether the citation is surely meant for the words that end here. It may be for the last clause alone."""
        return self.exact and not re.search("[，；].", QUOTATION.sub("", self.folded[end:]))

    @property
    def folded(self) -> str:
        return folded(self.text)

    @cached_property
    def is_advice(self) -> bool:
        """Advice to the author may make up its own examples."""
        return not self.cited and bool(_SUPPOSED.search(QUOTATION.sub("", self.folded)))


def sentences(text: str) -> list[str]:
    """Joined, they are the text again."""
    return _SENTENCE.findall(text)


def claims_in(sentence: str, around: Sequence[Span] = (), exact: bool = False, subject: str = "") -> Iterator[Claim]:
    """What no citation follows is placed by those `around` it. With `exact`, they are as good as its own."""
    start = 0
    for found in CITATIONS.finditer(sentence):
        if has_words(text := sentence[start : found.start()]):
            yield Claim(text, start, tuple(cited_spans(found[0])), True, subject)
        start = found.end()
    if has_words(sentence[start:]):
        spans = tuple(dict.fromkeys([*cited_spans(sentence), *around]))
        yield Claim(sentence[start:], start, spans, exact and not start, subject)
