"""The library's own Markdown, as it is on disk, so that the author's edits and other tools' files show too."""

from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.files import read_file
from chaiwen.stages.summary.document import FILE_NAME
from chaiwen.verify.library import page_names


def _text(path: Path) -> str:
    try:
        return read_file(path) if path.stat().st_size else ""
    except InputError:
        return "这个文件不是可以识别的文本，无法显示。请用 UTF-8 编码重新保存它。"


def documents(root: Path) -> list[tuple[str, str]]:
    """Each file's name and text. Summaries are shown beside their chapters instead."""
    names = (name for name in page_names(root) if not name.startswith("_") and not FILE_NAME.search(name))
    return [(name, _text(root / name)) for name in names]
