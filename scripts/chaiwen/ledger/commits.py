"""The commits: a file for each revision of each chapter, written once and never changed.

A name says chapter, revision and status, so one listing of the folder tells what the projections should hold.
The merges of entities lie among them: a file for each decision, holding all that were then in force.
"""

import os
import re
import zlib
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

from chaiwen.ledger.home import COMMITS, FORMAT, Json, dumps, read_stored

ACCEPTED, REJECTED = "accepted", "rejected"
_NAME = re.compile(rf"(\d{{6}})-(\d{{4,}})-({ACCEPTED}|{REJECTED})-[0-9a-f]{{8}}\.json")
_MERGES = re.compile(r"merges-\d{4,}-[0-9a-f]{8}\.json")


def listing(root: Path) -> list[str]:
    return sorted(os.listdir(root / COMMITS)) if (root / COMMITS).is_dir() else []  # noqa: PTH208 (five times quicker)


def latest(names: Iterable[str], status: str = "") -> dict[int, str]:
    """Each chapter's last revision with this status, or with any."""
    found = filter(None, map(_NAME.fullmatch, names))
    return {int(name[1]): name[0] for name in found if status in ("", name[3])}


def revisions(names: list[str], chapter: int) -> list[str]:
    """`names` is a listing. Oldest first."""
    first, last = (bisect_left(names, f"{chapter:06}{end}") for end in "-.")
    return list(filter(_NAME.fullmatch, names[first:last]))


def merges(names: list[str]) -> list[str]:
    return list(filter(_MERGES.fullmatch, names[bisect_left(names, "merges") :]))


def read(root: Path, name: str) -> Json:
    return read_stored(root / COMMITS / name)


def append(root: Path, commit: Json) -> int:
    """Gives the revision's number. The caller holds the lock."""
    chapter = commit["chapter"]
    return _write(root, commit, revisions(listing(root), chapter), f"{chapter:06}", commit["status"])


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
