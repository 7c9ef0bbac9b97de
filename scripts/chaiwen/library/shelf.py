"""The readable files of a library, and whose they are.

Files are published in groups. A group's stamp holds the hash of each file as we wrote it, so a file that differs is
the author's: it is never overwritten or removed, and a newer rendering goes beside it.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chaiwen.library.book import Chapter
from chaiwen.library.files import STATE, digest, read_state, write_atomic, write_state
from chaiwen.source.text import normalise

BESIDE = ".新版.md"
PROGRESS = "_progress.md"
SYNOPSIS = "概要.md"
BACKUPS = "_备份"


def text_hash(path: Path) -> str | None:
    """Saving a file again with a BOM or other line ends does not make it the author's."""
    return digest(normalise(path.read_bytes().decode("utf-8", "replace"))) if path.is_file() else None


def _beside(name: str) -> str:
    return name.removesuffix(".md") + BESIDE


class Shelf:
    def __init__(self, root: Path) -> None:
        self.root = root

    def _stamp_path(self, group: str) -> Path:
        return self.root / STATE / "written" / f"{group}.json"

    def _ours(self, stamp: Mapping[str, Any]) -> dict[str, str]:
        """Hashes are noted before the files are written, so those of an interrupted publishing are known too."""
        intended = (
            (path, wanted) for name, wanted in stamp.get("intended", {}).items() for path in (name, _beside(name))
        )
        written = {name: wanted for name, wanted in intended if text_hash(self.root / name) == wanted}
        return dict(stamp.get("files", {})) | written

    def basis(self, group: str) -> str | None:
        """What the group was last made from, or None if we never published it."""
        return read_state(self._stamp_path(group)).get("basis")

    def summary_is_outdated(self, chapter: Chapter) -> bool:
        """Whether it was made from, or first seen with, another text of the chapter."""
        return self.basis(f"summary-{chapter.number}") not in (None, chapter.digest)

    def is_foreign(self, group: str, name: str) -> bool:
        """Whether there is such a file, with something in it, and we never wrote it."""
        path = self.root / name
        if not path.is_file() or not path.stat().st_size:
            return False
        return name not in self._ours(read_state(self._stamp_path(group)))

    def discard(self, group: str) -> None:
        self._stamp_path(group).unlink(missing_ok=True)

    def publish(self, group: str, texts: Mapping[str, str], basis: str = "", clear: bool = True) -> None:
        """With `clear`, files that the group no longer has are removed if they are still ours."""
        stamp = read_state(self._stamp_path(group))
        before = self._ours(stamp)
        intended = {name: digest(text) for name, text in texts.items()}
        if any(wanted not in (before.get(name), before.get(_beside(name))) for name, wanted in intended.items()):
            stamp = {"basis": stamp.get("basis"), "files": before, "intended": intended}
            write_state(self._stamp_path(group), stamp)
        after: dict[str, str] = {}
        for name, text in texts.items():
            after |= self._place(name, text, before)
        for name in before.keys() - after.keys():
            if not clear:
                after[name] = before[name]
            elif text_hash(self.root / name) == before[name]:
                (self.root / name).unlink()
        if "intended" in stamp or (after, basis) != (before, stamp.get("basis")):
            write_state(self._stamp_path(group), {"basis": basis, "files": after})

    def _place(self, name: str, text: str, before: Mapping[str, str]) -> dict[str, str]:
        """Writes one file, and returns the hashes to remember for it."""
        path, wanted = self.root / name, digest(text)
        found = text_hash(path)
        if found not in (None, wanted, before.get(name)):
            if name == PROGRESS or (name == SYNOPSIS and name not in before):
                write_atomic(self.root / BACKUPS / f"{path.stem}.{found[:8]}.md", path.read_bytes())
            elif before.get(name) == wanted:
                return {name: wanted}
            else:
                kept = {name: before[name]} if name in before else {}
                beside = _beside(name)
                offered = before.get(beside) == wanted  # If it is gone, the author has dealt with it.
                return kept | ({beside: wanted} if offered else self._place(beside, text, before))
        if found != wanted:
            write_atomic(path, text)
        return {name: wanted}

    def newer_renderings(self) -> list[str]:
        return sorted(path.relative_to(self.root).as_posix() for path in self.root.rglob(f"*{BESIDE}"))
