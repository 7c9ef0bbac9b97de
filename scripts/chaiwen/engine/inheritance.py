"""Files that another tool or the author put in the library."""

from functools import cached_property

from chaiwen.library.book import Book
from chaiwen.library.files import read_file
from chaiwen.library.results import Results
from chaiwen.library.shelf import BESIDE, Shelf
from chaiwen.stages.job import PREVIEW_STAGES
from chaiwen.stages.story import readable
from chaiwen.stages.summary.document import summary_name

_MOSTLY = 0.9
"""An earlier run that summarised this share of the chapters, the last one included, has covered the book."""


class Inheritance:
    def __init__(self, book: Book) -> None:
        self._book, self._shelf, self._results = book, Shelf(book.root), Results(book.root)

    @cached_property
    def _covers_the_book(self) -> bool:
        numbers = [chapter.number for chapter in reversed(readable(self._book))]
        found = (self._shelf.is_foreign(f"summary-{number}", summary_name(number)) for number in numbers)
        return next(found) and 1 + sum(found) >= _MOSTLY * len(numbers)

    def stands(self, stage: str, job_id: str, name: str) -> bool:
        """Whether such a file does for the job. An analysis of the whole book does not once the book has grown."""
        if self._results.has(job_id) or not self._shelf.is_foreign(f"stage-{stage}", name):
            return False
        return stage in PREVIEW_STAGES or self._covers_the_book

    def text(self, name: str) -> str:
        return read_file(self._book.root / name)

    def notes(self, folder: str, *stages: str) -> dict[str, str]:
        """By name, the files in a folder that none of these stages wrote."""
        root = self._book.root
        names = (path.relative_to(root).as_posix() for path in sorted((root / folder).rglob("*.md")))
        foreign = (name for name in names if all(self._shelf.is_foreign(f"stage-{stage}", name) for stage in stages))
        return {name: self.text(name) for name in foreign if not name.endswith(BESIDE)}
