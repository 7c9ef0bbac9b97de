"""Where the ledger stands against the manuscript."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import commits, revisions
from chaiwen.ledger.committing import objections
from chaiwen.ledger.continuity import overdue
from chaiwen.ledger.home import LAST_CHAPTER, Json
from chaiwen.ledger.prose import by_chapter, manuscript
from chaiwen.ledger.resolving import last_attempt
from chaiwen.ledger.revisions import committed
from chaiwen.ledger.schema import DISAMBIGUATION

_MOST_FILES = 20


def ranges(chapters: Iterable[int]) -> list[str]:
    runs = ([chapter for _, chapter in run] for _, run in groupby(enumerate(sorted(chapters)), lambda p: p[1] - p[0]))
    return [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]


def edited(root: Path, db: Connection, first: int = 0, last: int = LAST_CHAPTER) -> list[int]:
    return [finding.here.chapter for finding in revisions.edited(root, db, first, last)]


def missing(db: Connection, written: Iterable[int]) -> set[int]:
    """Chapters whose facts are in the ledger though their prose is gone."""
    return {chapter for (chapter,) in db.execute("SELECT chapter FROM chapters WHERE hash IS NOT NULL")} - {*written}


def questions(db: Connection) -> list[Json]:
    """The pending names that were set aside."""
    rows = db.execute("SELECT chapter, questions FROM chapters WHERE questions IS NOT NULL")
    return [item | {"chapter": chapter} for chapter, items in rows for item in json.loads(items)]


def preflight(root: Path, db: Connection) -> Json:
    documents, done = list(manuscript(root)), committed(db)
    files = by_chapter(documents)
    names = commits.listing(root)
    tried = commits.chapters_of(name for name in names if commits.REJECTED in name) & files.keys()
    failed = [chapter for chapter in sorted(tried) if commits.REJECTED in commits.revisions(names, chapter)[-1]]
    rejected = [one for chapter in failed if (one := last_attempt(root, chapter)) and one["status"] == commits.REJECTED]
    waiting = {one["chapter"] for one in rejected}
    held_up = [item | {"chapter": one["chapter"]} for one in rejected for item in one[DISAMBIGUATION]["pending"]]
    return {
        "project_root": str(root.resolve()),
        "committed": ranges(done),
        "uncommitted": ranges(files.keys() - done),
        "edited": ranges(files.keys() & edited(root, db)),
        "missing": ranges(missing(db, files)),
        "rejected": [
            {"chapter": one["chapter"], "reasons": objections(one) or ["导入之前就没有通过"]} for one in rejected
        ],
        "pending": [item for item in questions(db) if item["chapter"] not in waiting] + held_up,
        "duplicate_files": sorted(file for same in files.values() if same[1:] for file in same),
        "unnumbered_files": sorted(file for chapter, file in documents if chapter is None)[:_MOST_FILES],
    }


def all_findings(root: Path, db: Connection, first: int, last: int) -> list[Json]:
    chapters = [chapter for chapter in committed(db) if first <= chapter <= last]
    late = overdue(db, chapters[-1], most=-1) if chapters else ()
    findings = *revisions.findings_of(db, chapters), *late, *revisions.edited(root, db, first, last)
    return [finding.cited(db) for finding in findings]
