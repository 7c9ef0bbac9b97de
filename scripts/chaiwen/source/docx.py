"""The text of a Word document, with tracked changes accepted. Headings keep their level as Markdown marks."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from chaiwen.source.text import normalise

DOCUMENT = "word/document.xml"
_STYLES = "word/styles.xml"
_SIGNS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_UNSHOWN = {"pPr", "del", "moveFrom", "Fallback", "rt"}


def read_docx(archive: ZipFile) -> str:
    styles = ElementTree.fromstring(archive.read(_STYLES)).findall("{*}style") if _STYLES in archive.namelist() else []
    levels = {_attribute(style, "styleId"): _level(style) for style in styles}
    lines = []
    for paragraph in _paragraphs(ElementTree.fromstring(archive.read(DOCUMENT))):
        text = "".join(_words(paragraph))
        style = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        level = _level(paragraph) or levels.get(style, 0)
        lines.append(f"{'#' * level} {' '.join(text.split())}" if level and text.strip() else text)
    return normalise("\n".join(lines) + "\n")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str:
    return next((value for key, value in element.items() if _local(key) == name), "") if element is not None else ""


def _level(element: Element) -> int:
    """The heading level of a style or a paragraph, or 0."""
    if named := re.fullmatch("heading ([1-6])", _attribute(element.find("{*}name"), "val").lower()):
        return int(named[1])
    outline = _attribute(element.find("{*}pPr/{*}outlineLvl"), "val")
    return int(outline) + 1 if re.fullmatch("[0-5]", outline) else 0


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if _local(child.tag) == "p":
            yield child
        else:
            yield from _paragraphs(child)


def _words(element: Element) -> Iterator[str]:
    for child in element:
        tag = _local(child.tag)
        if tag == "t":
            yield child.text or ""
        elif tag not in _UNSHOWN:
            yield _SIGNS.get(tag, "")
            yield from _words(child)
