"""The sentences of an analyst's answer, and the same answer with some of them changed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import Any

from chaiwen.evidence.address import Address, Span, cited_spans
from chaiwen.evidence.checks import examine
from chaiwen.evidence.claims import claims_in, sentences
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.questions import Question, has_fact, questions_in, topics
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import folded
from chaiwen.stages.forms import F, Form
from chaiwen.stages.packets import size
from chaiwen.stages.pages import Prose
from chaiwen.stages.profiles import Profile

_FEW_PARAGRAPHS = 1_500


@dataclass(frozen=True)
class Statement:
    number: int
    """Counts from 1 through the whole answer."""
    text: str
    around: tuple[Span, ...]
    subject: str
    lead: str = ""
    """For a bare value, the words before it that make it a sentence."""
    titles: tuple[str, ...] = ()
    """The names and labels that stand beside it in the form."""
    before: str = ""

    def findings(self, witness: Witness) -> Iterator[Finding]:
        """Offsets are in `text`."""
        for claim in claims_in(self.lead + self.text, self.around, bool(self.lead), folded(self.subject)):
            shift = claim.start - len(self.lead)
            own = (finding for finding in examine(claim, witness) if finding.start + shift >= 0)
            yield from (replace(finding, start=finding.start + shift, end=finding.end + shift) for finding in own)

    def questions(self, witness: Witness) -> Iterator[Question]:
        topic = "" if self.lead else " → ".join(topics(self.titles, witness))
        text = self.lead + self.text
        return questions_in(text, witness, self.around, bool(self.lead), topic, self.before, plain=True)


def _rewritten(form: F, change: Callable[[Statement], str], numbers: Iterator[int]) -> F:
    points = tuple(Span(value, value) for _, value in form if isinstance(value, Address))
    subject = form.name if isinstance(form, Profile) else ""
    titles = tuple(value for _, value in form if type(value) is str)

    def visit(value: Any, field: str) -> Any:
        if isinstance(value, Form):
            return _rewritten(value, change, numbers)
        if isinstance(value, list):
            return [visit(item, field) for item in value]
        if isinstance(value, Prose):
            around, parts = (*cited_spans(value), *points), pairwise(["", *sentences(value)])
            told = (Statement(next(numbers), text, around, subject, "", titles, before) for before, text in parts)
            return Prose("".join(map(change, told)))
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


def worth_reading(form: Form, witness: Witness) -> list[tuple[int, Question]]:
    """With their statements' numbers. None unless a hard fact is cited closely, or code suspects one.

    Whole chapters, and the paragraphs next to the cited ones, are brought only for what code suspects.
    """
    asked, worth_a_call, narrow = [], False, replace(witness, margin=0)
    for statement in statements(form):
        suspect = any(found.is_fault or found.is_doubt for found in statement.findings(witness))
        for question in statement.questions(witness if suspect else narrow):
            worth_a_call = worth_a_call or suspect or (question.cited and has_fact(question.text, witness))
            if suspect or question.cited or size(passage.text for passage in question.passages) <= _FEW_PARAGRAPHS:
                asked.append((statement.number, question))
    return asked if worth_a_call else []


def with_texts(form: F, texts: Mapping[int, str]) -> F:
    """`texts` holds new wordings by the statements' numbers."""
    return _rewritten(form, lambda statement: texts.get(statement.number, statement.text), count(1))
