"""The text of an EPUB, in reading order."""

import posixpath
from collections import defaultdict
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from chaiwen.errors import InputError
from chaiwen.source.decoding import decode
from chaiwen.source.markup import text_of_html
from chaiwen.source.parts import Part, joined

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(archive: ZipFile, name: str, encoding: str | None) -> tuple[str, str]:
    """The text and the title."""
    location = _xml(archive, CONTAINER).findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _xml(archive, location)
    items = {item.attrib["id"]: item for item in package.findall(".//{*}manifest/{*}item")}
    paths = {key: _resolve(location, item.attrib["href"]) for key, item in items.items()}
    navigation = [
        paths[key]
        for key, item in items.items()
        if "nav" in item.get("properties", "").split() or "dtbncx" in item.get("media-type", "")
    ]
    spine = [reference.attrib["idref"] for reference in package.findall(".//{*}spine/{*}itemref")]
    pages = [
        paths[key] for key in spine if paths[key] not in navigation and "image" not in items[key].get("media-type", "")
    ]
    if _encrypted(archive) & set(pages):
        raise InputError(f"「{name}」加了密（DRM），读不出正文。请换用没有加密的 EPUB 或 TXT。")
    names = next(filter(None, (_names(archive, path) for path in navigation)), {})
    parts = [
        Part(text_of_html(decode(archive.read(page), name, encoding)), tuple(names.get(page, ()))) for page in pages
    ]
    return joined(parts), package.findtext(".//{*}metadata//{*}title", "").strip()


def _xml(archive: ZipFile, path: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(path).lstrip())


def _resolve(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link.partition("#")[0])))


def _encrypted(archive: ZipFile) -> set[str]:
    """Many open books list their fonts here, so the list alone is no lock."""
    if _ENCRYPTION not in archive.namelist():
        return set()
    return {_resolve("", entry.get("URI", "")) for entry in _xml(archive, _ENCRYPTION).findall(".//{*}CipherReference")}


def _names(archive: ZipFile, path: str) -> dict[str, list[str]]:
    """What a contents list calls each page, leaving out the volumes that other entries are nested in."""
    names: dict[str, list[str]] = defaultdict(list)
    try:
        contents = _xml(archive, path)
    except (KeyError, ElementTree.ParseError):
        return names  # The pages can be read without it.
    for point in contents.findall(".//{*}navPoint"):
        if point.find("{*}navPoint") is None and (target := point.find("{*}content")) is not None:
            names[_resolve(path, target.get("src", ""))].append(point.findtext("{*}navLabel/{*}text", ""))
    for entry in (entry for nav in contents.findall(".//{*}nav")[:1] for entry in nav.findall(".//{*}li")):
        if entry.find("{*}ol") is None and (link := entry.find("{*}a")) is not None:
            names[_resolve(path, link.get("href", ""))].append("".join(link.itertext()))
    return names
