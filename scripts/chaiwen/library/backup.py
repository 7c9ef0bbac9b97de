"""Keep the author's files byte for byte, beside the text that everything else reads."""

from pathlib import Path, PurePosixPath

from chaiwen.errors import ChaiwenError
from chaiwen.library.files import legal_name, write_atomic
from chaiwen.source.model import Original
from chaiwen.source.text import fingerprint

FOLDER = "原文"
TEXT_NAMES = ("原文.txt", "原文.md")
_BLOCK = 2**20


def holds(path: Path, data: bytes) -> bool:
    if not path.is_file() or path.stat().st_size != len(data):
        return False
    with path.open("rb") as file:
        return all(file.read(_BLOCK) == data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))


def write_verified(path: Path, data: bytes) -> None:
    """Does nothing if the file is already so."""
    try:
        if holds(path, data):
            return
        write_atomic(path, data)
        problem = None if holds(path, data) else "写入后读回的内容不一致"
    except OSError as error:
        problem = error.strerror
    if problem:
        raise ChaiwenError(f"没能保存「{path}」（{problem}）。请检查磁盘空间和权限，关掉打开着它的程序，再试一次。")


def keep(original: Original, root: Path) -> None:
    """An earlier file of the same name stays, and this one gets its fingerprint added to its name."""
    name = PurePosixPath(original.name)
    folder = root.joinpath(FOLDER, "原始", *map(legal_name, name.parent.parts))
    stem, suffix = legal_name(name.stem), f".{legal_name(name.suffix)}" if name.suffix else ""
    path = folder / f"{stem}{suffix}"
    if path.exists() and not holds(path, original.data):
        path = folder / f"{stem}.{fingerprint(original.data)[:12]}{suffix}"
    write_verified(path, original.data)
