"""The follow-up to an answer with facts that the book does not support: just those sentences go back, once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chaiwen.evidence.address import cited, without_citations
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.questions import Objection
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import clause_around, pairs, shared
from chaiwen.stages.forms import Form, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import size, within
from chaiwen.stages.statements import Statement

UNCLEAR = "原文未明确"
_SHOWN = 1_200
"""Characters of the book beside each sentence."""
_BUDGET = 50_000
_WHAT = {"amount": "数目", "rank": "等级", "quote": "原话", "speaker": "说话人", "name": "人物"}


class Correction(Form):
    number: int
    text: Text


class Corrections(Form):
    sentences: list[Correction]


@dataclass(frozen=True)
class Doubt:
    number: int
    """That of its statement."""
    text: str
    lines: Sequence[str]
    """What the model is shown of it."""


def _objected(statement: Statement, text: str, said: Objection, witness: Witness) -> Finding | None:
    """The objection, if `text` still has the statement's clause that it is about. A bare value falls as a whole."""
    words, before, after = statement.text, "", ""
    if not statement.lead:
        # Words that run across a citation or were not copied exactly fall from their first clause.
        words = said.words if said.words in statement.text else clause_around(said.words, 0, 0)[1]
        start = statement.text.find(words, max(0, statement.text.find(said.opening)))
        before, after = clause_around(statement.text, start, start + len(words))
    if not words or (at := text.find(before + words + after)) < 0:
        return None
    verdict: Verdict = "contradicted" if said.contradicted else "not_found"
    start = at + len(before)
    return Finding("reading", verdict, said.words, said.reason, said.passage(witness.book), start, start + len(words))


def _unsupported(statement: Statement, text: str, objections: Sequence[Objection], witness: Witness) -> list[Finding]:
    """What code is sure of in `text`, what a model contradicted, and what neither of them could find."""
    found = list(replace(statement, text=text).findings(witness))
    suspect = [finding for finding in found if finding.is_fault or finding.is_doubt]
    objected = filter(None, (_objected(statement, text, said, witness) for said in objections))
    upheld = (
        said
        for said in objected
        if said.verdict == "contradicted" or any(f.start < said.end and said.start < f.end for f in suspect)
    )
    return [*(finding for finding in found if finding.sure), *upheld]


def doubt_about(statement: Statement, objections: Sequence[Objection], witness: Witness) -> Doubt | None:
    if not (findings := _unsupported(statement, statement.text, objections, witness)):
        return None
    wanted, near = pairs(without_citations(statement.text)), witness.scene(statement.around).near
    likest = sorted(near, key=lambda passage: -shared(wanted, passage.folded))
    shown, room = [], _SHOWN
    for passage in dict.fromkeys([*(finding.passage for finding in findings if finding.passage), *likest]):
        if (room := room - len(passage.text)) >= 0:
            shown.append(passage)
    lines = [
        *([f"只填一个词，接在「{statement.lead}」后面"] if statement.lead else []),
        f"原句：{statement.text}",
        *within(600, (f"疑点：{finding.words}，{finding.reason}" for finding in findings)),
        *(f"> {passage.text}" for passage in sorted(shown, key=lambda passage: passage.address)),
    ]
    return Doubt(statement.number, statement.text, lines)


def recheck_job(job: Job[object], doubts: Sequence[Doubt]) -> Job[Corrections]:
    """Doubts that no longer fit into the packet are not asked about."""
    asked, room = {}, _BUDGET
    for doubt in doubts:
        if (room := room - size(doubt.lines) - 12) >= 0:
            asked[doubt.number] = doubt

    def check(answer: Corrections) -> Iterator[str]:
        if sorted(row.number for row in answer.sentences) != sorted(asked):
            yield f"number 应是 {sorted(asked)}，每个一条"
            return
        for row in answer.sentences:
            before, after = set(cited(asked[row.number].text)), set(cited(row.text))
            if not after <= before or (before and not after):
                yield f"第 {row.number} 句的地址要沿用原句的，不能新添，也不能全删"

    sections = {f"第 {number} 句": list(doubt.lines) for number, doubt in asked.items()}
    citable = cited(*(doubt.text for doubt in asked.values()))
    return form_job(f"recheck-{job.id}", job.stage, f"{job.label}的复核", Corrections, sections, citable, check)


def _withdrawn(text: str, findings: Sequence[Finding]) -> str:
    parts, done = [], 0
    for finding in sorted(findings, key=lambda finding: (finding.start, -finding.end)):
        if finding.start >= done:
            parts += [text[done : finding.start], f"（{_WHAT.get(finding.kind, '')}{UNCLEAR}）"]
        done = max(done, finding.end)
    return "".join(parts) + text[done:]


def settled(statement: Statement, objections: Sequence[Objection], answer: Corrections | None, witness: Witness) -> str:
    """The statement as corrected, without whatever is still unsupported."""
    rows = answer.sentences if answer else ()
    text = next((row.text for row in rows if row.number == statement.number), statement.text)
    findings = _unsupported(statement, text, objections, witness)
    if statement.lead:
        return UNCLEAR if findings else without_citations(text)
    return _withdrawn(text, findings)
