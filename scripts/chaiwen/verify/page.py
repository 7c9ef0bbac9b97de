"""Which parts of a page are prose, names or excerpts, and what place in the book each is about."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from chaiwen.evidence.address import Address, Span, spell_out
from chaiwen.evidence.checks import examine
from chaiwen.evidence.checks.people import listed
from chaiwen.evidence.checks.place import misplaced, placed
from chaiwen.evidence.checks.quotes import verbatim
from chaiwen.evidence.claims import claims_in, sentences
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.names import NARRATOR
from chaiwen.evidence.questions import Question, questions_in, topics
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import bare, folded
from chaiwen.stages.recheck import UNCLEAR
from chaiwen.stages.setting import promotion
from chaiwen.stages.summary.fields import names
from chaiwen.stages.summary.model import Point, Summary
from chaiwen.verify.figures import check_figures
from chaiwen.verify.lines import Line
from chaiwen.verify.references import as_cited, check_addresses, check_ids, is_only_addresses, spans_in

_POINT = re.compile(r"P(\d{1,6})")
_NAME_COLUMNS = {"角色", "人物", "别名", "合并前", "合并后", "主体 → 客体"}
_NAME_LIST = re.compile(r"(?:核心人物|主要人物|主角|反派|核心配角|别名)[：|](.{1,400})")
_NOT_PROSE = ("标题", "字数", "序号", "次数", "评分", "置信度", "体量", "起始行", "篇幅", "出场章数")
_MEASURED = re.compile(
    "书名|总?字数|总章数|节奏配比|句长分布|每千字|段落平均|数字由程序|已拆解|剧情单元：|爽点频率|铺放比|出场："
)
_COUNTS = re.compile(r"[\d二两兩三四五六七八九十百千]")
_NUMBERING = re.compile(r"^[A-Z]+-\d+\W*")
_SHORTEST_JUDGEMENT = 8

Checked = tuple[str, Finding | Question]
"""A claim, and what came of one fact in it or what a model could be asked about it."""


@dataclass(frozen=True)
class PageCheck:
    witness: Witness
    ids: Collection[str]
    chars: Mapping[int, int]
    chapter: int | None = None
    """The chapter that the page is about."""
    summary: Summary | None = None
    subject: str = ""
    asks: bool = False
    """Whether to put questions, besides looking facts up."""

    def lines(self, lines: Iterable[Line]) -> Iterator[tuple[int, str, Finding | Question]]:
        before: Sequence[Span] = ()
        quote = ""
        points = {point.number: point for point in self.summary.points} if self.summary else {}
        for line in lines:
            text = "|".join(line.cells)
            found: Iterable[Checked]
            if line.fenced:
                is_excerpt = line.heading.startswith("片段") and bare(text)
                found = [(text, verbatim(text, self.witness.scene(tuple(before)), self.witness))] if is_excerpt else []
            elif (head := _POINT.match(text)) and (point := points.get(int(head[1]))):
                quote = point.quote
                found = self._point(point, text)
            elif quote and (words := bare(text)) and words in bare(quote):
                found = [(text, verbatim(text, self.witness.scene(self._whole()), self.witness))]
            else:
                before = spans_in(text) if text.startswith("出处") else () if line.raw.startswith("#") else before
                found = self._line(line, text)
            yield from ((line.number, claim, finding) for claim, finding in found)

    def _whole(self, point: int = 0) -> tuple[Span, ...]:
        return () if self.chapter is None else (Span(*[Address(self.chapter, point)] * 2),)

    def _point(self, point: Point, text: str) -> Iterator[Checked]:
        here = self._whole(point.number)
        yield from self._prose(point.gist, here, True)
        yield from self._names(point.people, here, text)
        labels = (point.title if point.event else "", point.item, point.time)
        for label in (*labels, point.place if _COUNTS.search(point.place) else ""):
            yield from (found for found in self._prose(label, here, False) if found[1].kind != "judgement")
        yield from self._questions(point.gist, here, True)
        yield from self._questions("；".join(filter(_COUNTS.search, labels)), here, False)

    def _line(self, line: Line, text: str) -> Iterator[Checked]:
        references = *check_addresses(text, self.chapter, self.witness), *check_ids(text, self.ids)
        yield from ((text, finding) for finding in (*references, *check_figures(line, self.chapter, self.chars)))
        if line.raw.startswith("# ") and self.subject:
            yield from self._names([self.subject], (), text)
        if line.raw.startswith(("#", "<!--", "主题标签")) or _MEASURED.match(text):
            return
        around = spans_in(text, self.chapter) or self._whole()
        own_chapter = self._whole() if self.summary else ()
        if (found := _NAME_LIST.fullmatch(text)) and not re.search("[。：；|]", found[1]):
            yield from self._names(names(found[1]), own_chapter, text)
        elif rank := line.cell("晋升为"):
            yield from self._prose(step := promotion(line.cell("人物")) + rank, around, True)
            yield from self._questions(step, around, True)
        else:
            addressed = any(map(is_only_addresses, line.cells))
            for column, cell in zip(line.columns or ("",), line.cells, strict=False):
                if column in _NAME_COLUMNS and len(cell) <= 40:
                    yield from self._names(names(cell.replace("→", "、")), own_chapter, text)
                elif not column.startswith(_NOT_PROSE):
                    exact = addressed and column in ("描述", "关键信息")
                    if not (exact and self._is_a_point(cell, around)):
                        yield from self._prose(cell, around, exact)
                    if self.asks:
                        yield from self._questions(cell, around, exact, "" if exact else self._topic(line, cell))

    def _is_a_point(self, text: str, around: Sequence[Span]) -> bool:
        """An index copies plot points, whose facts are looked up in their own summaries."""
        chapter, point, _ = around[0].first if len(around) == 1 else Address(0)
        note = self.witness.notes.get(chapter, {}).get(point)
        return bool(note and note.gist.text == text)

    def _topic(self, line: Line, cell: str) -> str:
        """A profile is about its person. A row or a section may be about the person or the rank that it opens with."""
        titles = (*line.cells[:2], line.heading if self.chapter is None else "")
        others = (_NUMBERING.sub("", title) for title in titles if title != cell)
        return self.subject or next(topics(others, self.witness), "")

    def _questions(self, text: str, around: Sequence[Span], exact: bool, topic: str = "") -> Iterator[Checked]:
        if self.asks:
            asked = questions_in(as_cited(text, self.chapter), self.witness, around, exact, topic, chapter=self.chapter)
            yield from ((text, question) for question in asked)

    def _names(self, listing: Iterable[str], spans: Sequence[Span], claim: str) -> Iterator[Checked]:
        for entry in listing:
            name = re.sub(r"[（(].*|\[.*?\]|等 ?\d+ ?人$", "", entry).strip()
            if bare(name) and name not in (NARRATOR, UNCLEAR):
                yield claim, listed(name, self.witness.scene(tuple(spans)), self.witness)

    def _prose(self, text: str, around: Sequence[Span], exact: bool) -> Iterator[tuple[str, Finding]]:
        for sentence in sentences(as_cited(text, self.chapter)) if text else ():
            shown = spell_out(sentence).strip()
            for claim in claims_in(sentence, around, exact, folded(self.subject)):
                findings = [finding for part in placed(claim, self.witness) for finding in examine(part, self.witness)]
                if stray := not self.summary and misplaced(claim, self.witness):
                    findings.append(stray)
                if not findings and len(bare(claim.text)) >= _SHORTEST_JUDGEMENT:
                    findings = [Finding("judgement", "uncheckable", claim.text, "没有能查的名字、数目或引文")]
                yield from ((shown, finding) for finding in findings)
