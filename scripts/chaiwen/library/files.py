"""Atomic writes, legal names and the one-writer lock."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from chaiwen.errors import ChaiwenError, InputError
from chaiwen.source.decoding import decode
from chaiwen.source.text import fingerprint, normalise

STATE = ".chaiwen"
"""The folder inside a library that holds everything not meant for reading."""
STATE_FORMAT = 1


def digest(text: str) -> str:
    return fingerprint(text.encode("utf-8"))


def legal_name(text: str) -> str:
    """A single path component that Windows accepts and that is never hidden."""
    from pathvalidate import sanitize_filename

    return sanitize_filename(text.strip(". ")[:60], replacement_text="_", platform="universal").strip(". ") or "未命名"


def read_file(path: Path) -> str:
    """A file that the author or another tool may have saved, in whatever encoding."""
    data = path.read_bytes()
    with suppress(UnicodeDecodeError):  # Nearly all are ours, and detecting takes longer than parsing them.
        if b"\0" not in data:
            return normalise(data.decode("utf-8"))
    return decode(data, path.name)


def read_if_present(path: Path) -> str:
    return read_file(path) if path.is_file() else ""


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


def write_state(path: Path, state: dict[str, Any]) -> None:
    write_atomic(path, json.dumps({"format": STATE_FORMAT, **state}, ensure_ascii=False, indent=1))


def refuse_newer(number: int, path: Path) -> None:
    if number > STATE_FORMAT:
        raise InputError(f"「{path}」是更新版本的 chaiwen 写的，当前版本读不了。请先升级 chaiwen。")


def read_state(path: Path) -> dict[str, Any]:
    """What `write_state` stored there, or nothing if there is no such file."""
    try:
        state: dict[str, Any] = json.loads(path.read_bytes())
        refuse_newer(state["format"], path)
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"记录文件「{path}」已损坏。删除它再运行一次，只有它对应的那一步会重做。") from None
    return state


@contextmanager
def writing(root: Path, wait: float = 2) -> Iterator[None]:
    """Be the library's only writer. The system frees the lock if the process dies."""
    from filelock import FileLock, Timeout

    (root / STATE).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(root / STATE / "lock").acquire(timeout=wait)
    except Timeout:
        raise ChaiwenError(f"另一个拆解正在写入「{root}」。请等它结束后再试；查看进度可以用 status。") from None
    with held:
        yield
