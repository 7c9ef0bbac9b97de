"""What the author planned for a chapter."""

import re
from pathlib import Path

from chaiwen.ledger.decoding import surely_decoded
from chaiwen.ledger.prose import CHAPTER, is_text
from chaiwen.source.numerals import NUMERAL, value_of

FOLDER = "大纲"
_LONGEST = 3_000
_ENTRY = re.compile(
    rf"(?P<marks>#*)[\s*|【\[>+-]*(?:\d+[.、]\s*)?{CHAPTER.pattern}(?!\s*[-~～—–至到]\s*第?{NUMERAL}\s*章)"
)
_HEADING = re.compile(r"(#+)\s|[\s*|【\[>+-]*第(?:\S{1,6}卷|\S{1,6}[-~～—–至到]\S{1,7}章)")


def planned(root: Path, chapter: int) -> str:
    """A file named after the chapter, or else the fullest entry for it in any outline."""
    entries = [""]
    for path in sorted((root / FOLDER).rglob("*")):
        title = CHAPTER.match(path.name)
        if not is_text(path.name) or not path.is_file():
            continue
        if not title or _ENTRY.match(path.name) is None:
            entries += _entries(surely_decoded(path.read_bytes(), path.name), chapter)
        elif value_of(title[1]) == chapter:
            return surely_decoded(path.read_bytes(), path.name).strip()[:_LONGEST]
    return max(entries, key=len)[:_LONGEST]


def _entries(text: str, chapter: int) -> list[str]:
    """An entry under a heading runs to the next heading of its level; any other, to the next entry or heading."""
    entries: list[list[str]] = []
    level: int | None = None
    for line in map(str.strip, text.split("\n")):
        entry, heading = _ENTRY.match(line), _HEADING.match(line)
        if level and not (heading and (entry or len(heading[1] or "") <= level)):
            entries[-1].append(line)
        elif entry and value_of(entry[2]) == chapter:
            level = len(entry["marks"])
            entries.append([line])
        elif entry or heading:
            level = None
        elif level is not None:
            entries[-1].append(line)
    return ["\n".join(filter(None, lines)) for lines in entries]
