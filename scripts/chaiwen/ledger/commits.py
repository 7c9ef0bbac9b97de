"""The commits: a file for each revision of each chapter, written once and never changed.

A name says chapter, revision and status, so one listing of the folder tells what the projections should hold.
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


def read(root: Path, name: str) -> Json:
    return read_stored(root / COMMITS / name)


def append(root: Path, commit: Json) -> int:
    """Gives the revision's number. The caller holds the lock."""
    from datetime import UTC, datetime

    from chaiwen.library.files import write_atomic

    revision = 1 + max((int(name.split("-")[1]) for name in revisions(listing(root), commit["chapter"])), default=0)
    stamp = {"format": FORMAT, "revision": revision, "time": datetime.now(UTC).isoformat(timespec="seconds")}
    data = dumps(commit | stamp).encode("utf-8")
    name = f"{commit['chapter']:06}-{revision:04}-{commit['status']}-{zlib.crc32(data):08x}.json"
    write_atomic(root / COMMITS / name, data)
    return revision
