"""What the last `verify` found, kept so that it can be shown without verifying again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from chaiwen.library.backup import FOLDER
from chaiwen.library.files import STATE, read_state, write_state
from chaiwen.library.shelf import BESIDE, PROGRESS
from chaiwen.source.text import fingerprint

GROUPS = {
    "faults": "与原文不符或找不到",
    "objections": "模型对读后有异议",
    "doubts": "存疑",
    "checked": "已核对",
    "read": "模型读过、没有异议",
    "unread": "模型还没读",
    "uncheckable": "无法核对",
}
BY_MODEL = ("objections", "read", "unread")
"""These count claims, and exist once a model has been asked. The others count the facts that code looked up."""
LISTED = ("faults", "objections", "doubts")
_FILE = f"{STATE}/verified.json"
_NOT_ABOUT_THE_BOOK = ("选题决策.md", "待裁定.md")


@dataclass(frozen=True, slots=True)
class Source:
    chapter: int
    paragraph: int
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    line: int
    claim: str
    kind: str
    verdict: str
    fact: str
    reason: str
    source: Source | None


@dataclass(frozen=True)
class Outcome:
    date: str
    counts: Mapping[str, int]
    """By group, in the order of `GROUPS`."""
    rows: Mapping[str, Sequence[Row]]
    """By group. Only those in `LISTED` are stored."""
    files: Mapping[str, str]
    """The hash of each page and of the book's files."""

    def changed(self, root: Path) -> list[str]:
        """The files that were edited, added or removed since. If there are none, the outcome still holds."""
        now = file_hashes(root)
        return sorted(name for name in now.keys() | self.files.keys() if now.get(name) != self.files.get(name))


def page_names(root: Path) -> list[str]:
    """Not the book itself, backups, working files or the author's own inputs."""
    tops = [path for path in root.iterdir() if path.name == PROGRESS or not path.name.startswith((".", "_", FOLDER))]
    paths = (path for top in tops for path in (top, *top.rglob("*.md")) if path.suffix == ".md" and path.is_file())
    found = (path.relative_to(root).as_posix() for path in paths)
    pages = (name for name in found if not name.endswith((BESIDE, *_NOT_ABOUT_THE_BOOK)))
    return sorted(pages, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(6), name))


def file_hashes(root: Path) -> dict[str, str]:
    """Without the progress file, which every run writes anew."""
    book = (path.relative_to(root).as_posix() for path in sorted((root / FOLDER).glob("*")) if path.is_file())
    return {name: fingerprint((root / name).read_bytes()) for name in (*book, *page_names(root)) if name != PROGRESS}


def store_outcome(root: Path, outcome: Outcome) -> None:
    """The caller holds the library's lock."""
    rows = {group: list(map(asdict, rows)) for group, rows in outcome.rows.items() if group in LISTED}
    write_state(root / _FILE, {"date": outcome.date, "counts": outcome.counts, "rows": rows, "files": outcome.files})


def last_outcome(root: Path) -> Outcome | None:
    """None if the library was never verified."""
    if not (stored := read_state(root / _FILE)):
        return None
    rows = {
        group: [Row(**row | {"source": row["source"] and Source(**row["source"])}) for row in listed]
        for group, listed in stored["rows"].items()
    }
    return Outcome(stored["date"], stored["counts"], rows, stored["files"])
