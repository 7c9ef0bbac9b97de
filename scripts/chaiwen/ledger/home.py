"""Where a project keeps its ledger, and how the ledger says no."""

import json
from pathlib import Path
from typing import Any

from chaiwen.errors import ChaiwenError

Json = dict[str, Any]

FORMAT = 1
LAST_CHAPTER = 999_999
MARKER = Path(".chaiwen", "ledger.json")
COMMITS = Path(".chaiwen", "commits")
PROJECTIONS = Path(".chaiwen", "projections")
RUNS = Path(".chaiwen", "runs.jsonl")
ARTIFACTS = Path(".webnovel", "tmp")


class Refusal(ChaiwenError):
    """`code` is for programs, and the message for the author. `details` go beside them."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code, self.details = code, details


def dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def worded(value: object) -> str:
    return value if isinstance(value, str) else dumps(value)


def read_stored(path: Path) -> Json:
    try:
        stored: Json = json.loads(path.read_bytes())
        newer = stored["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise Refusal("DAMAGED", f"账本文件「{path}」已损坏。请从备份恢复它，或把它移走后重新提交。") from None
    if newer:
        raise Refusal("NEWER_FORMAT", f"「{path}」是更新版本的 chaiwen 写的，当前版本读不了。请先升级 chaiwen。")
    return stored


def require_folder(root: Path) -> None:
    if not root.is_dir():
        raise Refusal("NOT_FOUND", f"找不到项目目录「{root}」。请检查 --project-root；开新书请先建好它的文件夹。")


def require(root: Path) -> None:
    """Only this very folder counts: looking in its parents could find another book."""
    require_folder(root)
    if not (root / MARKER).is_file():
        raise Refusal("NOT_FOUND", f"「{root}」里还没有账本。如果这确实是书的目录（里面有 正文/），请先运行 init。")
    read_stored(root / MARKER)


def create(root: Path) -> None:
    from chaiwen.library.files import write_atomic, writing

    with writing(root):
        (root / COMMITS).mkdir(exist_ok=True)
        if not (root / MARKER).exists():
            write_atomic(root / MARKER.with_name(".gitignore"), f"{PROJECTIONS.name}/\nlock\n")
            write_atomic(root / MARKER, dumps({"format": FORMAT}))
    (root / ARTIFACTS).mkdir(parents=True, exist_ok=True)
