"""The commits: a file for each revision of each chapter, written once and never changed.

A name says chapter, revision and status, so one listing of the folder tells what the projections should hold.
It also says whether the commit holds decisions of the author's.
The merges of entities lie among them: a file for each decision, holding all that were then in force.
"""

import os
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

from chaiwen.ledger.home import COMMITS, FORMAT, LAST_CHAPTER, Json, dumps, read_stored

ACCEPTED, REJECTED, DROPPED = "accepted", "rejected", "dropped"
_SETTLED = "settled"
_NAME = re.compile(rf"(\d{{6}})-(\d{{4,}})-({ACCEPTED}|{REJECTED}|{DROPPED})(?:-{_SETTLED})?-[0-9a-f]{{8}}\.json")
_MERGES = re.compile(r"merges-\d{4,}-[0-9a-f]{8}\.json")


def listing(root: Path) -> list[str]:
    return sorted(os.listdir(root / COMMITS)) if (root / COMMITS).is_dir() else []  # noqa: PTH208 (five times quicker)


def chapters_of(names: Iterable[str]) -> set[int]:
    return {int(name[1]) for name in map(_NAME.fullmatch, names) if name}


def _between(names: list[str], first: int, last: int) -> list[str]:
    return names[bisect_left(names, f"{max(first, 0):06}-") : bisect_left(names, f"{min(last, LAST_CHAPTER):06}.")]


def revisions(names: list[str], chapter: int) -> list[str]:
    """`names` is a listing. Oldest first."""
    return list(filter(_NAME.fullmatch, _between(names, chapter, chapter)))


def standing(revised: list[str]) -> str | None:
    """Of one chapter's revisions, the last accepted one, unless the chapter was dropped since."""
    last = next((name for name in reversed(revised) if REJECTED not in name), "")
    return last if ACCEPTED in last else None


def with_decisions(names: list[str], first: int, last: int) -> list[str]:
    return [name for name in _between(names, first, last) if _SETTLED in name and _NAME.fullmatch(name)]


def merges(names: list[str]) -> list[str]:
    return list(filter(_MERGES.fullmatch, names[bisect_left(names, "merges") :]))


def read(root: Path, name: str) -> Json:
    return read_stored(root / COMMITS / name)


def append(root: Path, commit: Json) -> int:
    """Gives the revision's number. The caller holds the lock."""
    chapter, tail = commit["chapter"], [commit["status"], *[_SETTLED] * bool(commit.get("decisions"))]
    return _write(root, commit, revisions(listing(root), chapter), f"{chapter:06}", *tail)


def append_merges(root: Path, merged: Json) -> None:
    _write(root, {"merged": merged}, merges(listing(root)), "merges")


def _write(root: Path, content: Json, earlier: list[str], head: str, *tail: str) -> int:
    from datetime import UTC, datetime

    from chaiwen.library.files import write_atomic

    revision = 1 + max((int(name.split("-")[1]) for name in earlier), default=0)
    stamp = {"format": FORMAT, "revision": revision, "time": datetime.now(UTC).isoformat(timespec="seconds")}
    data = dumps(content | stamp).encode("utf-8")
    write_atomic(root / COMMITS / "-".join([head, f"{revision:04}", *tail, f"{zlib.crc32(data):08x}.json"]), data)
    return revision
