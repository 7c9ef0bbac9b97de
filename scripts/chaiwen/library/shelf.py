"""The readable files of a library, and whose they are.

Files are published in groups. A group's stamp holds the hash of each file as we wrote it, so a file that differs is
the author's: it is never overwritten or removed, and a newer rendering goes beside it.
"""

from collections.abc import Mapping
from pathlib import Path

from chaiwen.library.files import STATE, digest, read_state, write_atomic, write_state
from chaiwen.source.text import normalise

BESIDE = ".新版.md"
PROGRESS = "_progress.md"
SYNOPSIS = "概要.md"


def _fingerprint(path: Path) -> str | None:
    """Saving a file again with a BOM or other line ends does not make it the author's."""
    return digest(normalise(path.read_bytes().decode("utf-8", "replace"))) if path.is_file() else None


class Shelf:
    def __init__(self, root: Path) -> None:
        self.root = root

    def _stamp_path(self, group: str) -> Path:
        return self.root / STATE / "written" / f"{group}.json"

    def basis(self, group: str) -> str | None:
        """What the group was last made from, or None if we never published it."""
        return read_state(self._stamp_path(group)).get("basis")

    def discard(self, group: str) -> None:
        self._stamp_path(group).unlink(missing_ok=True)

    def publish(self, group: str, texts: Mapping[str, str], basis: str = "", clear: bool = True) -> None:
        """With `clear`, files that the group no longer has are removed if they are still ours."""
        stamp = read_state(self._stamp_path(group))
        before: dict[str, str] = stamp.get("files", {})
        after: dict[str, str] = {}
        for name, text in texts.items():
            after |= self._place(name, text, before)
        for name in before.keys() - after.keys():
            if not clear:
                after[name] = before[name]
            elif _fingerprint(self.root / name) == before[name]:
                (self.root / name).unlink()
        if (after, basis) != (before, stamp.get("basis")):
            write_state(self._stamp_path(group), {"basis": basis, "files": after})

    def _place(self, name: str, text: str, before: Mapping[str, str]) -> dict[str, str]:
        """Writes one file, and returns the hashes to remember for it."""
        path, wanted = self.root / name, digest(text)
        found = _fingerprint(path)
        if found not in (None, wanted, before.get(name)):
            if name == PROGRESS or (name == SYNOPSIS and name not in before):
                write_atomic(self.root / "_备份" / f"{path.stem}.{found[:8]}.md", path.read_bytes())
            elif before.get(name) == wanted:
                return {name: wanted}
            else:
                kept = {name: before[name]} if name in before else {}
                beside = name.removesuffix(".md") + BESIDE
                offered = before.get(beside) == wanted  # If it is gone, the author has dealt with it.
                return kept | ({beside: wanted} if offered else self._place(beside, text, before))
        if found != wanted:
            write_atomic(path, text)
        return {name: wanted}

    def newer_renderings(self) -> list[str]:
        return sorted(path.relative_to(self.root).as_posix() for path in self.root.rglob(f"*{BESIDE}"))
