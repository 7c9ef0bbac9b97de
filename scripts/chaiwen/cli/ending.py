"""What every way of running an analysis does when it has gone as far as it can."""

from contextlib import suppress
from typing import TYPE_CHECKING

from chaiwen.cli.backfill import backfill_by_genre
from chaiwen.errors import InputError
from chaiwen.stages.job import PREVIEW_STAGES

if TYPE_CHECKING:
    from chaiwen.engine.tally import Tally


def wrap_up(tally: "Tally", full: bool) -> list[str]:
    """Writes the page, fills in the topic list, and returns what the author should hear of both."""
    from chaiwen.report.writing import write_report
    from chaiwen.search.book import read_text
    from chaiwen.search.notes import read_notes

    notes = []
    if tally.finished.issuperset(PREVIEW_STAGES):
        notes.append(f"网页版（双击打开，每条结论都能点回原文）：{write_report(tally.analysis)}")
        with suppress(InputError):  # It spares the first search a wait, and that search will say what is wrong.
            read_notes(tally.analysis.book)
            read_text(tally.analysis.book)
    if full and "5" in tally.finished:
        notes += backfill_by_genre(tally.analysis.book.root)
    return notes
