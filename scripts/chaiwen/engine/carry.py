"""Answers that release 0.1 stored. Its packets differ from today's, so no basis matches, yet nobody should pay twice.

The first walk notes what the summaries then were. While they all stay so, the old answers stand and the kinds of job
that came later are left out. After that, the old plot units still stand in each window whose summaries are untouched.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from chaiwen.errors import InputError
from chaiwen.evidence.address import cited
from chaiwen.library.book import Book, Chapter
from chaiwen.library.corrected import uncorrected
from chaiwen.library.files import STATE, digest, read_if_present, read_state, write_state
from chaiwen.library.results import Attempt, Results
from chaiwen.library.shelf import Shelf, text_hash
from chaiwen.stages.corrections.reading import CORRECTIONS, read_corrections
from chaiwen.stages.job import Faults, Job
from chaiwen.stages.story import readable
from chaiwen.stages.summary.document import summary_name

FORMER_WINDOW = 48_000
_REWORKED = ("3", "4a", "4b", "4c", "5", "6")
_COPYING = 120
"""Seconds by which copying a folder may put its files out of order."""


class Carry:
    def __init__(self, book: Book, writes: bool, answers: bool) -> None:
        """`answers` says whether this walk makes up the summaries that are missing."""
        self._book, self._results, self._answers = book, Results(book.root), answers
        path = book.root / STATE / "carried.json"
        self._note = read_state(path)
        if not self._note:
            self._note = self._first_sight()
            if writes:
                write_state(path, self._note)

    def _first_sight(self) -> dict[str, Any]:
        if not self._results.has("plot-1"):
            return {"bases": {}, "summaries": {}}
        bases = {job_id: basis for job_id, basis in self._results.bases().items() if not job_id.startswith("summary")}
        ended = self._results.saved_at("report") + _COPYING if "report" in bases else float("inf")
        paths = {number: self._book.root / summary_name(int(number)) for number, now in self._now.items() if now}
        return {"bases": bases, "summaries": {n: self._now[n] for n, p in paths.items() if p.stat().st_mtime <= ended}}

    def _hash(self, chapter: Chapter) -> str | None:
        """Corrected facts do not count, since they are put into old answers too."""
        root = self._book.root
        path = root / summary_name(chapter.number)
        if not path.is_file() or Shelf(root).summary_is_outdated(chapter):
            return None
        return digest(original) if (original := uncorrected(root, chapter.number, path)) else text_hash(path)

    @cached_property
    def _now(self) -> dict[str, str | None]:
        """By chapter, the hash of its summary, or None if that is missing or is of an earlier text."""
        return {str(chapter.number): self._hash(chapter) for chapter in readable(self._book)}

    @property
    def has_windows(self) -> bool:
        """Then the borders must stay where that release put them."""
        return bool(self._note["bases"])

    def _corrects_people(self) -> bool:
        with suppress(Faults, InputError):  # The walk itself reports a file that it cannot read.
            found = read_corrections(read_if_present(self._book.root / CORRECTIONS))
            return bool(found.joined or found.apart or found.assigned)
        return False

    @cached_property
    def _untouched(self) -> bool:
        if "report" not in self._note["bases"] or self._corrects_people():
            return False
        present = {number: now for number, now in self._now.items() if now or self._answers}
        return bool(present == self._note["summaries"])

    def _stored(self, job: Job[object]) -> list[Attempt]:
        """One answer of that release held both steps of a window."""
        job_id = job.id.replace("beats-", "plot-", 1) if job.kind == "beats" else job.id
        basis = None if job.kind == "recheck" else self._note["bases"].get(job_id)
        return self._results.attempts(job_id, basis) if basis else []

    def attempts(self, job: Job[object]) -> Sequence[Attempt]:
        if not self.has_windows or job.stage not in _REWORKED:
            return []
        if self._untouched:
            return self._stored(job)
        chapters = {str(address.chapter) for address in cited(job.packet)} if job.kind in ("plot", "seam") else ()
        same = chapters and all(self._note["summaries"].get(number, "") == self._now.get(number) for number in chapters)
        return self._stored(job) if same else []

    def leaves_out(self, job: Job[object]) -> bool:
        wanted = self.has_windows and job.stage in _REWORKED and self._untouched
        return wanted and not self._stored(job) and not self._results.attempts(job.id, job.basis)
