"""What setup has put in a folder, so that it upgrades and removes only what is its own."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from chaiwen.errors import InputError
from chaiwen.library.files import read_state, write_state

RECORD = Path(".claude", "chaiwen.json")


class Record(BaseModel, frozen=True):
    agents: dict[str, str] = {}
    """The fingerprint of each file as we wrote it, by name."""
    rules: tuple[str, ...] = ()


def read_record(folder: Path) -> Record:
    try:
        return Record.model_validate(read_state(folder / RECORD))
    except ValidationError:
        raise InputError(f"记录文件「{folder / RECORD}」已损坏。请删除它再运行一次。") from None


def update_record(folder: Path, **changes: object) -> None:
    before = read_record(folder)
    after = before.model_copy(update=changes)
    if after == Record():
        (folder / RECORD).unlink(missing_ok=True)
    elif after != before:
        write_state(folder / RECORD, after.model_dump())
