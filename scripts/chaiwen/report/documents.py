"""The library's own Markdown as it is on disk, with edits and other tools' files, and what `verify` said of it."""

from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.evidence.address import Address
from chaiwen.library.files import read_file
from chaiwen.stages.summary.document import FILE_NAME
from chaiwen.verify.outcome import GROUPS, Row, last_outcome, page_names


def _text(path: Path) -> str:
    try:
        return read_file(path) if path.stat().st_size else ""
    except InputError:
        return "这个文件不是可以识别的文本，无法显示。请用 UTF-8 编码重新保存它。"


def documents(root: Path) -> list[tuple[str, str]]:
    """Each file's name and text. Summaries are shown beside their chapters instead."""
    names = (name for name in page_names(root) if not name.startswith("_") and not FILE_NAME.search(name))
    return [(name, _text(root / name)) for name in names]


def _row(row: Row) -> dict[str, str | None]:
    at = str(Address(row.source.chapter, paragraph=row.source.paragraph)) if row.source else None
    return {"file": row.file, "claim": row.claim, "fact": row.fact, "reason": row.reason, "at": at}


def verified(root: Path) -> dict[str, object] | None:
    """The last outcome, and the files that it no longer speaks for."""
    if not (outcome := last_outcome(root)):
        return None
    groups = [
        {"id": group, "name": GROUPS[group], "count": count, "rows": list(map(_row, outcome.rows.get(group, ())))}
        for group, count in outcome.counts.items()
    ]
    return {"date": outcome.date, "groups": groups, "changed": outcome.changed(root)}
