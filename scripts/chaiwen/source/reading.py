"""A file, a folder or pasted text, read and split."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.source.documents import read_document
from chaiwen.source.folder import files_in
from chaiwen.source.limits import LARGEST, check_size
from chaiwen.source.model import Original, Source
from chaiwen.source.outline import outline_of
from chaiwen.source.parts import Part, joined
from chaiwen.source.text import BLANKS, some
from chaiwen.source.title import title_of

PASTED = Path("-")
_MOST_DAMAGE = 0.02


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    originals: tuple[Original, ...]
    name: str
    title: str = ""
    warnings: tuple[str, ...] = ()


def read_source(path: Path, encoding: str | None = None, pattern: str | None = None) -> Source:
    return split(read_path(path, encoding), path, pattern)


def split(reading: Reading, path: Path, pattern: str | None) -> Source:
    outline = outline_of(reading.text, pattern)
    front = next((reading.text[: aside.end] for aside in outline.asides[:1] if aside.kind == "front"), "")
    if not (opening := outline.sections[0].span).body:  # A draft's first chapter has no heading.
        front = reading.text[: opening.end]
    return Source(
        title=reading.title or title_of(front, reading.name),
        text=reading.text,
        originals=reading.originals,
        outline=replace(outline, warnings=reading.warnings + outline.warnings),
        path=None if path == PASTED else path,
        pattern=pattern,
    )


def read_path(path: Path, encoding: str | None = None) -> Reading:
    try:
        reading = _read_folder(path, encoding) if path != PASTED and path.is_dir() else _read_file(path, encoding)
    except FileNotFoundError as error:
        raise InputError(f"找不到「{error.filename}」。请检查路径；路径里有空格时要加引号。") from None
    except OSError as error:
        raise InputError(
            f"打不开「{error.filename or path}」（{error.strerror}）。请确认它没有被别的程序占用。"
        ) from None
    name = reading.name if path == PASTED else path
    if not reading.text[:10_000].strip(BLANKS) and not reading.text.strip(BLANKS):
        raise InputError(f"「{name}」是空的，里面没有文字。请确认文件下载完整，而且不是纯图片。")
    if reading.text.count("\ufffd") > max(10, len(reading.text) * _MOST_DAMAGE):
        raise InputError(
            f"「{name}」读出来有大量乱码。请用 --encoding 换一种编码（如 gb18030、big5、utf-8），或重新下载。"
        )
    return reading


def _read_file(path: Path, encoding: str | None) -> Reading:
    if path == PASTED:
        name, original = "粘贴的文本", Original("粘贴的文本.txt", sys.stdin.buffer.read(LARGEST + 1))
        check_size(len(original.data), name)
    else:
        check_size(path.stat().st_size, path.name)
        name, original = path.stem, Original(path.name, path.read_bytes())
    text, title = read_document(original, encoding)
    return Reading(text, (original,), name, title)


def _read_folder(folder: Path, encoding: str | None) -> Reading:
    name = folder.resolve().name
    files, others = files_in(folder)
    if name == "原文":  # A library's folder holds the joined text beside the files that it was made from.
        files = [path for path in files if path.stem != "原文"] or files[:1]
    if not files:
        raise InputError(f"文件夹「{folder}」里没有能读的章节文件。可以读 TXT、Markdown、HTML、DOCX 和 EPUB。")
    check_size(sum(path.stat().st_size for path in files), name)
    originals = tuple(Original(f"{name}/{path.relative_to(folder).as_posix()}", path.read_bytes()) for path in files)
    texts = [read_document(original, encoding)[0] for original in originals]
    if len(files) == 1 and files[0].stem == "原文":
        return Reading(texts[0], originals, name)
    return Reading(joined(_parts(folder, files, texts)), originals, name, warnings=_unread(others))


def _parts(folder: Path, files: Sequence[Path], texts: Sequence[str]) -> list[Part]:
    """Each file under its name, and each subfolder as a volume if there are several."""
    volumes = len({path.parent for path in files} - {folder}) > 1
    parts = []
    parent = folder
    for path, text in zip(files, texts, strict=True):
        if volumes and path.parent not in (parent, folder):
            parts.append(Part(f"# {path.parent.name}", volume=True))
        parent = path.parent
        parts.append(Part(text, (path.stem,)))
    return parts


def _unread(others: Sequence[Path]) -> tuple[str, ...]:
    names = some([f"「{path.name}」" for path in others])
    return (f"文件夹里这些文件不是能读的格式，已跳过：{names}。如果它们是章节，请先转成 TXT。",) if others else ()
