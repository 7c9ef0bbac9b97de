"""Sorting what came of a library's claims into groups: code's findings, and apart from them a model's verdicts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date

from chaiwen.evidence.finding import Finding
from chaiwen.evidence.passages import Passage, Passages
from chaiwen.stages.verdicts import Verdicts
from chaiwen.verify.library import Asked, Entry
from chaiwen.verify.outcome import BY_MODEL, GROUPS, LISTED, Outcome, Row, Source


def _source(passage: Passage | None) -> Source | None:
    return Source(passage.address.chapter, passage.address.paragraph, passage.text) if passage else None


def _group(finding: Finding) -> str:
    return "faults" if finding.is_fault else "doubts" if finding.is_doubt else finding.verdict


class Sorter:
    def __init__(self, by_model: bool, everything: bool) -> None:
        groups = [group for group in GROUPS if by_model or group not in BY_MODEL]
        self._counts = Counter(dict.fromkeys(groups, 0))
        self._rows: dict[str, list[Row]] = {group: [] for group in groups if everything or group in LISTED}
        self.unread: list[Asked] = []

    def take(self, entries: Iterable[Entry | Asked], verdicts: Verdicts, book: Passages) -> None:
        for entry in entries:
            if isinstance(entry, Entry):
                found = entry.finding
                self._counts[group := _group(found)] += 1
                if group in self._rows:
                    fact = found.kind, found.verdict, found.words, found.reason, _source(found.passage)
                    self._rows[group].append(Row(entry.file, entry.line, entry.claim, *fact))
            elif entry.question.key not in verdicts:
                self.unread.append(entry)
            elif objections := verdicts[entry.question.key]:
                for said in objections:
                    verdict = "contradicted" if said.contradicted else "not_found"
                    self._add("objections", entry, verdict, said.words, said.reason, said.passage(book))
            else:
                self._add("read", entry, "read", "", "模型对照原文读过，没有异议")

    def _add(
        self, group: str, asked: Asked, verdict: str, words: str, reason: str, passage: Passage | None = None
    ) -> None:
        self._counts[group] += 1
        if group in self._rows:
            fact = verdict, words, reason, _source(passage)
            self._rows[group].append(Row(asked.file, asked.line, asked.question.text, "reading", *fact))

    def take_unread(self, verdicts: Verdicts, book: Passages) -> None:
        waiting, self.unread = self.unread, []
        self.take(waiting, verdicts, book)

    def join(self, other: "Sorter") -> None:
        self._counts.update(other._counts)
        self.unread += other.unread
        for group, rows in other._rows.items():
            self._rows[group] += rows

    def outcome(self, files: Mapping[str, str]) -> Outcome:
        """Ends the sorting."""
        for asked in self.unread:
            self._add("unread", asked, "unread", "", "模型还没有读这一条")
        order = {name: position for position, name in enumerate(files)}
        for rows in self._rows.values():
            rows.sort(key=lambda row: (order.get(row.file, -1), row.line))
        return Outcome(date.today().isoformat(), dict(self._counts), self._rows, files)
