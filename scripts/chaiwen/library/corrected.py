"""Summaries as they were before the author's corrections rewrote them."""

from pathlib import Path

from chaiwen.library.files import STATE, digest, read_file, read_state, write_state


def _note(root: Path, chapter: int) -> Path:
    return root / STATE / "corrected" / f"{chapter}.json"


def uncorrected(root: Path, chapter: int, path: Path) -> str | None:
    """None unless the file is still as a correction left it."""
    kept = read_state(_note(root, chapter))
    return str(kept["original"]) if kept and digest(read_file(path)) in kept["rewritten"] else None


def note_rewriting(root: Path, chapter: int, original: str, before: str, after: str) -> None:
    """Both texts are known, since the run may end before the file is written."""
    write_state(_note(root, chapter), {"original": original, "rewritten": [digest(before), digest(after)]})
