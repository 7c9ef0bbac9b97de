"""What was parsed from a library's files. Each row is held against its file at every use, and redone if it differs."""

import os
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from chaiwen.errors import InputError

CACHE = ".chaiwen/search.db"
FORMAT = 1
"""Raise it whenever a file would be parsed or indexed differently."""
_SETTLED = 2.0
"""Seconds. A younger file could change again without its time changing."""
_CODEC = "utf-16"
"""For Chinese it is smaller than UTF-8, and quicker to read."""


def stamp_of(file: os.DirEntry[str] | Path, basis: str = "") -> str | None:
    """What changes when the file or its basis does. None matches nothing."""
    stat = file.stat()
    settled = abs(time.time() - stat.st_mtime) > _SETTLED
    return f"{basis} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}" if settled else None


def refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT:
        raise InputError(f"「{path}」是更新版本的 chaiwen 写的。请先升级 chaiwen，或删除这个缓存文件。")


def _through(path: Path, stamps: Mapping[str, str | None], parse: Callable[[str], str]) -> dict[str, str]:
    with closing(sqlite3.connect(path)) as db:
        (version,) = db.execute("pragma user_version").fetchone()
        refuse_newer(version, path)
        if version < FORMAT:
            db.executescript(
                "begin immediate; drop table if exists files; create table files (name primary key, stamp, parsed);"
                f"pragma user_version = {FORMAT}; commit"
            )
        rows = db.execute("select * from files")
        parsed = {name: data.decode(_CODEC) for name, stamp, data in rows if stamp and stamp == stamps.get(name)}
        fresh = {name: parse(name) for name in stamps if name not in parsed}
        new_rows = ((name, stamps[name], text.encode(_CODEC)) for name, text in fresh.items())
        with db:
            db.executemany("replace into files values (?, ?, ?)", new_rows)
    return parsed | fresh


def cached(root: Path, stamps: Mapping[str, str | None], parse: Callable[[str], str]) -> dict[str, str]:
    """`parse` of each file that is named."""
    try:
        return _through(root / CACHE, stamps, parse) if stamps else {}
    except sqlite3.Error:  # It is damaged, busy or on a disk that cannot be written. That costs only time.
        with suppress(OSError):
            (root / CACHE).unlink()
        return {name: parse(name) for name in stamps}
