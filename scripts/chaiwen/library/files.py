"""Atomic writes, legal names and the one-writer lock."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pathvalidate import sanitize_filename

from chaiwen.errors import ChaiwenError

STATE = ".chaiwen"
"""The folder inside a library that holds everything not meant for reading."""


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:24]


def legal_name(text: str) -> str:
    """A single path component that Windows accepts and that is never hidden."""
    return sanitize_filename(text.strip(". ")[:60], replacement_text="_", platform="universal").strip(". ") or "未命名"


def write_atomic(path: Path, content: str | bytes) -> None:
    """Leave either the old file or the whole new one. The caller holds the library's lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode("utf-8") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(root: Path) -> Iterator[None]:
    """Be the library's only writer. The system frees the lock if the process dies."""
    (root / STATE).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(root / STATE / "lock").acquire(timeout=2)
    except Timeout:
        raise ChaiwenError(f"另一个拆解正在写入「{root}」。请等它结束后再试；查看进度可以用 status。") from None
    with held:
        yield
