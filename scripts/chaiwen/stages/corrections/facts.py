"""Putting the author's wording in place of a wrong one, in summaries and in answers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from chaiwen.evidence.address import CITATIONS, Address, cited
from chaiwen.evidence.claims import sentences
from chaiwen.evidence.wording import folded
from chaiwen.source.text import squeeze
from chaiwen.stages.corrections.reading import Line
from chaiwen.stages.forms import F, Form
from chaiwen.stages.stretches import in_runs
from chaiwen.stages.summary.model import Summary

_NOT_FACTS = ("quote", "locator", "kind", "theme", "tone", "effect", "importance")
"""In a summary: the book's own words, and values from fixed lists."""
_FIGURES = r"\d零一二两三四五六七八九十百千万"


def _pattern(words: str) -> str:
    """Addresses may stand between the characters. A number is never taken for part of a longer one."""
    words = squeeze(folded(words))
    figure = re.compile(f"[{_FIGURES}]")
    before, after = (
        f"(?{look}![{_FIGURES}])" if figure.match(c) else "" for look, c in (("<", words[0]), ("", words[-1]))
    )
    return before + rf"(?:{CITATIONS.pattern})?\s*".join(map(re.escape, words)) + after


class Amender:
    def __init__(self, facts: Sequence[Line]) -> None:
        self._facts = sorted(facts, key=lambda line: (-len(line.names[0]), not line.chapters))
        self._patterns = {words: re.compile(_pattern(words)) for line in facts for words in line.names}
        self.used: set[int] = set()
        """The numbers of the lines that have changed something."""

    def _text(self, text: str, chapters: Collection[int]) -> str:
        """Words that are right already are left alone, so a second pass changes nothing."""
        plain, changes = folded(text), list[tuple[int, int, str]]()
        addresses = [found.span() for found in CITATIONS.finditer(plain)]
        for line in self._facts:
            if line.chapters and not any(in_runs(chapter, line.chapters) for chapter in chapters):
                continue
            wrong, right = line.names
            settled = [found.span() for found in self._patterns[right].finditer(plain)] if right[len(wrong) :] else []
            for found in self._patterns[wrong].finditer(plain):
                start, end = found.span()
                inside = any(a <= start and end <= b for a, b in settled) or any(a <= start < b for a, b in addresses)
                if not inside and all(end <= a or b <= start for a, b, _ in changes):
                    changes.append((start, end, right + "".join(CITATIONS.findall(found[0]))))
                    self.used.add(line.number)
        for start, end, words in sorted(changes, reverse=True):
            text = text[:start] + words + text[end:]
        return text

    def summary(self, summary: Summary, chapter: int) -> Summary:
        def visit(value: Any) -> Any:
            if is_dataclass(value) and not isinstance(value, type):
                names = (field.name for field in fields(value) if field.name not in _NOT_FACTS)
                return replace(value, **{name: visit(getattr(value, name)) for name in names})
            if isinstance(value, tuple):
                return tuple(map(visit, value))
            return self._text(value, [chapter]) if isinstance(value, str) else value

        amended: Summary = visit(summary) if self._facts else summary
        return amended

    def form(self, form: F) -> F:
        """A sentence is in the chapters that it cites, or else in those of the row that it belongs to."""
        if not self._facts:
            return form
        row = [value.chapter for _, value in form if isinstance(value, Address)]

        def visit(value: Any) -> Any:
            if isinstance(value, Form):
                return self.form(value)
            if isinstance(value, list):
                return list(map(visit, value))
            if not isinstance(value, str):
                return value
            whole = self._text(value, ())
            scoped = (self._text(s, [a.chapter for a in cited(s)] or row) for s in sentences(value))
            return type(value)("".join(scoped) if any(line.chapters for line in self._facts) else whole)

        free = (name for name, field in type(form).model_fields.items() if "Literal" not in str(field.annotation))
        return form.model_copy(update={name: visit(getattr(form, name)) for name in free})
