"""Opening the ledger. The index is first brought up to the commits, so no reader sees it stale, even after a kill."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from chaiwen.ledger import commits
from chaiwen.ledger.home import PROJECTIONS, Refusal, require

INDEX = PROJECTIONS / "index.db"
STATE = PROJECTIONS / "state.json"
SUMMARIES = PROJECTIONS / "summaries"
VERSION = 4
"""Raise this when the projections change: those of any other version are rebuilt."""
_WAIT = 120


def signature(names: list[str]) -> str:
    return f"{len(names)} {zlib.crc32('/'.join(names).encode(errors='replace'))}"


def locked(root: Path) -> AbstractContextManager[None]:
    from chaiwen.library.files import writing

    return writing(root, _WAIT)


def _connect(root: Path) -> sqlite3.Connection:
    db = sqlite3.connect(root / INDEX, timeout=_WAIT, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def _held(root: Path) -> str | None:
    """The signature of the commits that are projected. None if a part is missing, damaged or another version's."""
    if all((root / part).exists() for part in (INDEX, STATE, SUMMARIES)):
        with suppress(sqlite3.DatabaseError), closing(_connect(root)) as db:
            for row in db.execute("SELECT signature FROM held WHERE version = ?", (VERSION,)).fetchall():
                return str(row[0])
    return None


@contextmanager
def _connected(root: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_connect(root)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        advice = "已提交的章节都还在。请确认磁盘还有空间，再运行 projections retry。"
        raise Refusal("PROJECTION_FAILED", f"账本的索引读写失败（{error}）。{advice}") from None


@contextmanager
def updating(root: Path, afresh: bool = False) -> Iterator[sqlite3.Connection]:
    """Be the only writer. Whoever appends a commit calls `project` afterwards."""
    from chaiwen.ledger.projecting import clear, project

    require(root)
    with locked(root):
        if afresh or _held(root) is None:
            clear(root)
        with _connected(root) as db:
            project(root, db)
            yield db


@contextmanager
def reading(root: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view. It takes the lock only if the projections are behind."""
    require(root)
    if _held(root) != signature(commits.listing(root)):
        with updating(root) as db:
            yield db
    else:
        with _connected(root) as db:
            db.execute("BEGIN")
            yield db
