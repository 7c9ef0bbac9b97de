"""The sentences of an analyst's answer, and the same answer with some of them changed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from chaiwen.evidence.address import Address, Span, cited_spans
from chaiwen.evidence.checks import examine
from chaiwen.evidence.claims import claims_in, sentences
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import folded
from chaiwen.stages.forms import F, Form
from chaiwen.stages.pages import Prose
from chaiwen.stages.profiles import Profile


@dataclass(frozen=True)
class Statement:
    number: int
    """Counts from 1 through the whole answer."""
    text: str
    around: tuple[Span, ...]
    subject: str
    lead: str = ""
    """For a bare value, the words before it that make it a sentence."""

    def unsupported(self, witness: Witness) -> list[Finding]:
        """Only what is beyond doubt. Offsets are in `text`."""
        found = []
        for claim in claims_in(self.lead + self.text, self.around, bool(self.lead), folded(self.subject)):
            shift = claim.start - len(self.lead)
            sure = (finding for finding in examine(claim, witness) if finding.sure and finding.start + shift >= 0)
            found += [replace(finding, start=finding.start + shift, end=finding.end + shift) for finding in sure]
        return found


def _rewritten(form: F, change: Callable[[Statement], str], numbers: Iterator[int]) -> F:
    points = tuple(Span(value, value) for _, value in form if isinstance(value, Address))
    subject = form.name if isinstance(form, Profile) else ""

    def visit(value: Any, field: str) -> Any:
        if isinstance(value, Form):
            return _rewritten(value, change, numbers)
        if isinstance(value, list):
            return [visit(item, field) for item in value]
        if isinstance(value, Prose):
            around = (*cited_spans(value), *points)
            return Prose("".join(change(Statement(next(numbers), text, around, subject)) for text in sentences(value)))
        if lead := form.implied(field):
            return change(Statement(next(numbers), value, points, subject, lead))
        return value

    return form.model_copy(update={field: visit(value, field) for field, value in form})


def statements(form: Form) -> list[Statement]:
    found: list[Statement] = []

    def note(statement: Statement) -> str:
        found.append(statement)
        return statement.text

    _rewritten(form, note, count(1))
    return found


def with_texts(form: F, texts: Mapping[int, str]) -> F:
    """`texts` holds new wordings by the statements' numbers."""
    return _rewritten(form, lambda statement: texts.get(statement.number, statement.text), count(1))
