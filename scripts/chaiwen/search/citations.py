"""Holding an answer's citations against the books: each must lead somewhere, and its quote must stand there."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from chaiwen.evidence.address import Span
from chaiwen.evidence.wording import bare
from chaiwen.library.book import Book, Paragraph
from chaiwen.search.codes import plain
from chaiwen.search.notes import Point, read_notes
from chaiwen.verify.references import spans_in

DRAFT = "草稿"
_QUOTE = r"「(?:[^「」]|「[^「」]*」)*」"
_TOKEN = re.compile(
    rf"(?P<quote>{_QUOTE}|“[^“”]*”(?=\W{{0,3}}[（(]))|[（(](?P<places>(?:《[^》]*》|[^（()）])*)[）)]|$"
)
_TITLE = re.compile(rf"(《[^》]*》|{DRAFT})")
_GAPS = re.compile(r"…+|\.{3,}")
_NOT_TOLD = re.compile("[没未]有?(?:写|交代|找到|提|明说)")
_SHORTEST = 4
"""Fewer characters than this could stand anywhere."""


@dataclass(frozen=True)
class Text:
    """Something that can be cited."""

    paragraphs: Callable[[int], Sequence[Paragraph]]
    chapters: frozenset[int]
    points: Callable[[int], Sequence[Point]] = lambda _: ()


@dataclass(frozen=True)
class Verdict:
    line: int
    citation: str
    fault: str = ""


def text_of(book: Book) -> Text:
    notes = cache(lambda: read_notes(book))
    return Text(
        lambda number: book.paragraphs(book.chapter(number)),
        frozenset(chapter.number for chapter in book.chapters),
        lambda number: notes().points_in(number),
    )


def _bare(paragraphs: Sequence[Paragraph]) -> str:
    return bare(plain("".join(paragraph.text for paragraph in paragraphs)))


def _cited(span: Span, text: Text) -> Sequence[Paragraph]:
    """Raises LookupError, with the reason, if the address leads nowhere."""
    if missing := [end.chapter for end in span if end.chapter not in text.chapters]:
        raise LookupError(f"没有第{missing[0]}章")
    first, last = span
    paragraphs = text.paragraphs(first.chapter)
    ends = [first.paragraph or 1, last.paragraph or len(paragraphs)]
    if first.point:
        points = {int(point.number): point for point in text.points(first.chapter)}
        if missing := [end.point for end in span if end.point not in points]:
            raise LookupError(f"第{first.chapter}章的摘要里没有 P{missing[0]}")
        ends = [int(points[first.point].first or 1), int(points[last.point].last or len(paragraphs))]
    if not ends[0] <= ends[1] <= len(paragraphs):
        raise LookupError(f"第{first.chapter}章的段落是 ¶1 到 ¶{len(paragraphs)}")
    return paragraphs[ends[0] - 1 : ends[1]]


def _dead_end(span: Span, text: Text) -> str:
    try:
        _cited(span, text)
    except LookupError as error:
        return str(error)
    return ""


def _holds(words: str, quote: str) -> bool:
    """Whether the quote's parts stand in the words, in their order."""
    at = 0
    for part in _GAPS.split(quote):
        if (at := words.find(wanted := bare(plain(part)), at)) < 0:
            return False
        at += len(wanted)
    return True


def _misquoted(quote: str, places: Sequence[tuple[Span, Text]]) -> str:
    for span, text in places:
        for paragraph in text.paragraphs(span.first.chapter):
            if _holds(_bare([paragraph]), quote):
                return f"{quote}不在所引的段落里，在第{span.first.chapter}章 ¶{paragraph.number}"
    return f"所引的段落里没有{quote}。引文要逐字照抄，跳过的地方写……"


def _places(inside: str, texts: Mapping[str, Text]) -> Iterator[tuple[Span, Text]]:
    """A title holds for the addresses after it, and may be left out where there is only one book."""
    by_title = {plain(title): text for title, text in texts.items()}
    books = [text for title, text in texts.items() if title != DRAFT]
    parts, chapter = ["", *_TITLE.split(inside)], None
    for title, addresses in zip(parts[::2], parts[1::2], strict=True):
        text = by_title.get(plain(title.strip("《》"))) if title else books[0] if len(texts) == 1 else None
        for address in re.split("[；;]|[，,、](?=\\s*¶)", addresses):
            for span in spans_in(address, chapter):
                if not text:
                    raise LookupError(f"没有{title}这本书" if title else "要写明是哪本书，如（《书名》第3章 ¶5）")
                chapter = span.first.chapter
                yield span, text


def _fault(inside: str, quotes: Sequence[str], texts: Mapping[str, Text]) -> str:
    try:
        places = list(_places(inside, texts))
        cited = [_bare(_cited(span, text)) for span, text in places]
    except LookupError as error:
        return str(error)
    for quote in quotes:
        if not any(_holds(words, quote) for words in cited):
            return _misquoted(quote, places)
    for (span, _), words in zip(places, cited, strict=True):
        if span.first.place and not any(
            len(bare(q)) >= min(_SHORTEST, len(words)) and _holds(words, q) for q in quotes
        ):
            return f"{span.label} 没有引文，无从核对。请在出处前用「」照抄那里的一句原文，至少 {_SHORTEST} 个字"
    return ""


def check_answer(answer: str, texts: Mapping[str, Text]) -> list[Verdict]:
    """`texts` are by title. A verdict for each citation, and one for each fault outside them.

    An address in running prose, as in 把第3章 ¶2 改短, need only exist.
    """
    verdicts = []
    for number, line in enumerate(answer.splitlines(), 1):
        quotes: list[str] = []
        for token in _TOKEN.finditer(line):
            if token["quote"]:
                quotes.append(token["quote"])
            elif not token[0]:
                verdicts += [Verdict(number, quote, "这句引文后面没有出处。不是原文就不要用「」") for quote in quotes]
            elif spans_in(token["places"], 0):
                verdicts.append(Verdict(number, token[0], _fault(token["places"], quotes, texts)))
                quotes = []
        for span in spans_in(_TOKEN.sub("", line)):
            if all(reasons := [_dead_end(span, text) for text in texts.values()]):
                verdicts.append(Verdict(number, span.label, reasons[0]))
    if not verdicts and not _NOT_TOLD.search(answer):
        return [Verdict(1, "", "回答里没有一处出处。书里没写，就直说没有找到")]
    return verdicts
