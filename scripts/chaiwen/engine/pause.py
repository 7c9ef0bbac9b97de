"""Why a running analysis is waiting, kept where `status` and `_progress.md` can show it."""

from pathlib import Path

from chaiwen.engine.stopping import is_free
from chaiwen.library.files import STATE, read_state, write_state


def _path(root: Path) -> Path:
    return root / STATE / "pause.json"


def note_pause(root: Path, sentence: str) -> None:
    """An empty sentence ends the pause."""
    if sentence:
        write_state(_path(root), {"sentence": sentence})
    else:
        _path(root).unlink(missing_ok=True)


def pause_of(root: Path) -> str:
    """A note that a killed run left behind means nothing."""
    sentence: str = read_state(_path(root)).get("sentence", "")
    return "" if not sentence or is_free(root, 0) else sentence
