"""HTML to lines of text. Headings keep their level as Markdown marks."""

import re
from html.parser import HTMLParser

from chaiwen.source.text import BLANKS, normalise

_BLOCKS = {"p", "div", "li", "tr", "dd", "dt", "section", "article", "blockquote", "pre", "hr", "br", "body", "nav"}
_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_UNSHOWN = {"script", "style", "title", "rt", "rp", "svg"}
_TAG = re.compile(r"</?(?:p|br|div|h[1-6]|html|body)\b[^<>]*>", re.IGNORECASE)
_SOURCE_BREAK = re.compile(r"[ \t]*\n[ \t\n]*+(?![\u3000\xa0])")


def looks_like_html(text: str) -> bool:
    """Sites often save tagged paragraphs under the name .txt."""
    opening = text[:5_000]
    return len(_TAG.findall(opening)) >= max(2, len([line for line in opening.split("\n") if line.strip()]) / 2)


def text_of_html(html: str, *, keep_lines: bool = False) -> str:
    reader = _Reader(keep_lines)
    reader.feed(html)
    reader.close()
    reader.end_block()
    return normalise("".join(f"{line}\n" for line in reader.lines))


class _Reader(HTMLParser):
    def __init__(self, keep_lines: bool) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._keep_lines = keep_lines
        self._pieces: list[str] = []
        self._mark = ""
        self._preformatted = False
        self._hidden_by: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSHOWN:
            self._hidden_by = self._hidden_by or tag
        elif tag in _HEADINGS:
            self.end_block()
            self._mark = _HEADINGS[tag]
        elif tag == "td" or (tag == "br" and self._mark):
            self._pieces.append(" ")
        elif tag in _BLOCKS:
            self.end_block()
            self._preformatted |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by or (tag == "ruby" and self._hidden_by in ("rt", "rp")):
            self._hidden_by = None
        elif tag in _HEADINGS or (tag in _BLOCKS and tag != "br"):
            self.end_block()
            self._preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._pieces.append(data)

    def end_block(self) -> None:
        block = "".join(self._pieces).strip(" \t\n")
        if block.strip(BLANKS):
            if self._mark:
                block = self._mark + " ".join(block.split())
            elif not (self._preformatted or self._keep_lines):
                block = _SOURCE_BREAK.sub(_closed_up, block)
            self.lines.append(block)
        self._pieces, self._mark = [], ""


def _closed_up(gap: re.Match[str]) -> str:
    """A line break in the source is a space between Latin words, and nothing between Chinese characters."""
    return " " if gap.string[gap.start() - 1 : gap.end() + 1].isascii() else ""
