"""A Markdown file as numbered lines of plain text, with the rows of its tables and its fenced excerpts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chaiwen.stages.markdown import cells, unescape

_FENCE = re.compile(r"`{3,}")
_RULE = re.compile(r"[-|:\s]*")
_LEAD = re.compile(r"^(?:#+\s+|>\s*|[-*+]\s+|\d+[.、)]\s+)+")


@dataclass(frozen=True)
class Line:
    number: int
    raw: str
    cells: tuple[str, ...]
    """Without markup. Outside a table there is one."""
    columns: tuple[str, ...] = ()
    heading: str = ""
    """The last one above it."""
    fenced: bool = False

    def cell(self, *columns: str) -> str:
        """The first cell under a column that starts with one of these words."""
        return next(
            (cell for name, cell in zip(self.columns, self.cells, strict=False) if name.startswith(columns)), ""
        )


def _plain(text: str) -> str:
    return unescape(text.replace("**", "")).strip()


def read_lines(text: str) -> Iterator[Line]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    columns: tuple[str, ...] = ()
    heading = ""
    for number, raw in lines:
        columns = columns if raw.startswith("|") else ()
        if fence := _FENCE.match(raw):
            for inside, inner in lines:
                if inner.startswith(fence[0]):
                    break
                yield Line(inside, "", (inner,), heading=heading, fenced=True)
        elif _RULE.fullmatch(raw):
            continue
        elif not raw.startswith("|"):
            heading = raw.lstrip("# ") if raw.startswith("#") else heading
            yield Line(number, raw, (_plain(_LEAD.sub("", raw)),), heading=heading)
        elif columns:
            yield Line(number, raw, tuple(map(_plain, cells(raw.strip("|")))), columns, heading)
        else:
            columns = tuple(map(_plain, cells(raw.strip("|"))))
