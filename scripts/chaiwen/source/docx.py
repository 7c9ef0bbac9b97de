"""The text of a Word document, with tracked changes accepted. Headings keep their level as Markdown marks."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from chaiwen.source.text import normalise
from chaiwen.source.vocabulary import CHAPTER_UNITS, SECTION_UNITS, VOLUME_UNITS

DOCUMENT = "word/document.xml"
_DIVISION = re.compile(rf"第\s*%\d\s*[{CHAPTER_UNITS}{SECTION_UNITS}{VOLUME_UNITS}]")
_SIGNS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_UNSHOWN = {"pPr", "del", "moveFrom", "Fallback", "rt"}


def read_docx(archive: ZipFile) -> str:
    styles = _part(archive, "word/styles.xml").findall("{*}style")
    levels = {_attribute(style, "styleId"): _level(style) for style in styles}
    numbering = _Numbering(archive, styles)
    lines = []
    for paragraph in _paragraphs(ElementTree.fromstring(archive.read(DOCUMENT))):
        style = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        text = numbering.label(paragraph, style) + "".join(_words(paragraph))
        level = _level(paragraph) or levels.get(style, 0)
        lines.append(f"{'#' * level} {' '.join(text.split())}" if level and text.strip() else text)
    return normalise("\n".join(lines) + "\n")


class _Numbering:
    """Word draws an automatic 第一章 without storing it in the paragraph. Other automatic numbers are left out."""

    def __init__(self, archive: ZipFile, styles: list[Element]) -> None:
        part = _part(archive, "word/numbering.xml")
        schemes = {_attribute(s, "abstractNumId"): s.findall("{*}lvl") for s in part.findall("{*}abstractNum")}
        self._levels = {
            (_attribute(number, "numId"), _attribute(level, "ilvl")): level
            for number in part.findall("{*}num")
            for level in schemes.get(_attribute(number.find("{*}abstractNumId"), "val"), [])
        }
        self._of_style = {_attribute(style, "styleId"): style.find("{*}pPr/{*}numPr") for style in styles}
        self._counts: dict[tuple[str, str], int] = {}

    def label(self, paragraph: Element, style: str) -> str:
        own = paragraph.find("{*}pPr/{*}numPr")
        if (place := self._of_style.get(style) if own is None else own) is None:
            return ""
        key = _attribute(place.find("{*}numId"), "val"), _attribute(place.find("{*}ilvl"), "val") or "0"
        level = self._levels.get(key)
        if level is None or not _DIVISION.match(form := _attribute(level.find("{*}lvlText"), "val")):
            return ""
        count = self._counts.get(key, int(_attribute(level.find("{*}start"), "val") or 1))
        self._counts = {other: n for other, n in self._counts.items() if other[0] != key[0] or other < key}
        self._counts[key] = count + 1
        return re.sub(r"%\d", str(count), form) + " "


def _part(archive: ZipFile, name: str) -> Element:
    return ElementTree.fromstring(archive.read(name)) if name in archive.namelist() else Element("absent")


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
