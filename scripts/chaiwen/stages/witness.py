"""A book and its summaries, in the shape in which claims are checked against them."""

from collections.abc import Iterable

from chaiwen.evidence.address import Address
from chaiwen.evidence.passages import Passage, Passages
from chaiwen.evidence.roster import Roster
from chaiwen.evidence.witness import Note, Witness
from chaiwen.evidence.wording import folded
from chaiwen.library.book import Book
from chaiwen.stages.summary.model import Summary


def passages_of(book: Book) -> Passages:
    return Passages([chapter.number for chapter in book.chapters], lambda number: book.paragraphs(book.chapter(number)))


def witness_of(
    passages: Passages,
    summaries: Iterable[tuple[int, Summary]],
    ranks: Iterable[str] = (),
    aliases: Iterable[tuple[str, Iterable[str]]] = (),
) -> Witness:
    """`summaries` come with their chapters' numbers, and are gone through once."""
    people: set[tuple[str, Iterable[str]]] = set()
    notes = {}
    for number, summary in summaries:
        people |= {(mention.name, mention.aliases) for mention in summary.cast}
        people |= {(name, ()) for point in summary.points for name in point.people}
        notes[number] = {
            p.number: Note(Passage(Address(number, p.number), p.gist), folded(" ".join(p.people)), p.span)
            for p in summary.points
        }
    return Witness(passages, Roster([*people, *aliases], ranks), notes)
