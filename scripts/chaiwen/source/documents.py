"""One file's bytes to text, whatever its format."""

import io
import zlib
from pathlib import PurePosixPath

from chaiwen.errors import InputError
from chaiwen.source.decoding import decode
from chaiwen.source.limits import check_format, check_size
from chaiwen.source.markup import looks_like_html, text_of_html
from chaiwen.source.model import Original

_PAGES = {".html", ".htm", ".xhtml"}
SUFFIXES = {".txt", ".text", ".md", ".markdown", ".docx", ".epub", *_PAGES}


def read_document(original: Original, encoding: str | None) -> tuple[str, str]:
    """The text, and the title if the format records one. The content decides the format, since names often lie."""
    check_format(original.data, original.name)
    if original.data.startswith(b"PK\x03\x04"):
        return _read_archive(original, encoding)
    text = decode(original.data, original.name, encoding)
    page = PurePosixPath(original.name).suffix.lower() in _PAGES
    if page or looks_like_html(text):
        return text_of_html(text, keep_lines=not (page and looks_like_html(text))), ""
    return text, ""


def _read_archive(original: Original, encoding: str | None) -> tuple[str, str]:
    from xml.etree.ElementTree import ParseError
    from zipfile import BadZipFile, ZipFile

    from chaiwen.source import docx, epub

    name = original.name
    try:
        with ZipFile(io.BytesIO(original.data)) as archive:
            check_size(sum(entry.file_size for entry in archive.infolist()), name)
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise InputError(f"「{name}」加了密码，读不出正文。请换用没有加密的文件。")
            if epub.CONTAINER in archive.namelist():
                return epub.read_epub(archive, name, encoding)
            if docx.DOCUMENT in archive.namelist():
                return docx.read_docx(archive), ""
    except (BadZipFile, ParseError, LookupError, ValueError, EOFError, NotImplementedError, zlib.error):
        raise InputError(f"「{name}」已损坏或没有下载完整，打不开。请重新下载，或者转成 TXT 再试。") from None
    raise InputError(f"「{name}」是 ZIP 压缩包，不是 EPUB 或 DOCX。请先解压，再指定里面的文件或文件夹。")
