"""Everything that is said of a draft beside some books."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from chaiwen.compare.letters import Letters
from chaiwen.compare.names import Borrowed, borrowed_names
from chaiwen.compare.similar import Similar, similar_passages
from chaiwen.compare.style import Difference, Figures, Style, differences
from chaiwen.compare.texts import Draft, Piece, pieces_of
from chaiwen.library.book import Book
from chaiwen.search.parsing import page_text
from chaiwen.verify.lines import read_lines

if TYPE_CHECKING:
    from chaiwen.compare.pace import Pace


@dataclass(frozen=True)
class Column:
    title: str
    chapters: int
    chars: int
    figures: Figures


@dataclass(frozen=True)
class Card:
    book: str
    name: str
    """With its id."""
    want: str
    file: str


@dataclass(frozen=True)
class Comparison:
    draft: Column
    books: list[Column] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    pace: list["Pace"] = field(default_factory=list)
    """The draft's and then the books', or none."""
    similar_passages: list[Similar] = field(default_factory=list)
    borrowed_names: list[Borrowed] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _column(title: str, style: Style) -> Column:
    return Column(title, len(style.lengths), sum(style.lengths), style.figures)


def _cards(book: Book) -> Iterator[Card]:
    """From the page, which is where an author corrects them."""
    path = book.root / "剧情" / "情绪模块.md"
    for line in read_lines(page_text(path)):
        if line.heading.startswith("EM-") and line.cells[0] == "读者想看什么":
            yield Card(book.title, line.heading, line.cells[-1], str(path))


def _pace(book: Book | None, pieces: Sequence[Piece], reach: int) -> "Pace | None":
    if not book or not (book.root / "剧情").is_dir():  # A walk takes seconds on a long book, and would find no plot.
        return None
    from chaiwen.compare.pace import pace_of
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.work import work

    analysis = work(book, Orders(writes=False)).analysis
    return pace_of(analysis, pieces, reach) if analysis else None


def _why_no_pace(draft: Draft) -> str:
    if draft.outdated:
        return f"草稿在拆解之后改过，没有比节奏。再对它做一次完整拆解即可，「{draft.outdated}」里没变的章不会重做。"
    return "草稿还没有拆到剧情，没有比钩子、爽点和人物出场。要比，先运行 analyze 草稿路径 --pattern draft --full。"


def compare(draft: Draft, books: list[Book]) -> Comparison:
    """Empties `books`, so that only one long text is in memory at a time."""
    style, letters = Style(draft.pieces), Letters(draft.pieces)
    result = Comparison(_column(draft.title, style))
    if own := _pace(draft.library, draft.pieces, result.draft.chars):
        result.pace.append(own)
    else:
        result.notes.append(_why_no_pace(draft))
    while books:
        book = books.pop(0)
        theirs = Style(pieces := pieces_of(book))
        result.books.append(_column(book.title, theirs))
        result.differences.extend(differences(style, theirs, book.title))
        result.similar_passages.extend(similar_passages(letters, Letters(pieces), book.title))
        result.borrowed_names.extend(borrowed_names(draft.pieces, book, pieces))
        result.cards.extend(_cards(book))
        if not any(book.root.glob("章节/*_摘要.md")):
            result.notes.append(f"《{book.title}》还没有章节摘要，没有查借用的名字。")
        if own and (pace := _pace(book, pieces, own.chars)):
            result.pace.append(pace)
        elif own:
            result.notes.append(f"《{book.title}》还没有拆到剧情，或者摘要改过之后还没有接着拆，没有比节奏。")
    return result
