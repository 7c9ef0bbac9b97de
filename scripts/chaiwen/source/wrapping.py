"""Rejoin lines that were broken at a fixed width.

Each chapter is judged alone, so that its paragraphs stay the same when the rest of the book changes.
"""

from itertools import pairwise

from chaiwen.source.text import BLANKS, CLOSERS, STOPS

_ENDINGS = frozenset(STOPS + CLOSERS + "：:.—～~")
_NARROWEST, _WIDEST = 18, 130
"""Characters to a wrapped line. Shorter lines of one length are verse."""
_SLACK = 7
"""Columns by which a full line may fall short, since punctuation is kept off the start of the next."""


def whole_paragraphs(body: str) -> list[str]:
    """The paragraphs as the author wrote them, stripped and not empty."""
    lines = body.split("\n")
    filled = [bare for line in lines if line and (bare := line.strip(BLANKS))]
    width = _wrap_width(filled)
    return _rejoined(lines, width) if width else filled


def _columns(line: str) -> int:
    return len(line.rstrip(BLANKS).encode("gbk", "replace"))


def _wrap_width(filled: list[str]) -> int | None:
    """The width at which many lines break off in mid-sentence and which hardly any line passes."""
    broken = [line for line in filled if line[-1] not in _ENDINGS and _NARROWEST <= len(line) <= _WIDEST]
    enough = max(3, len(filled) // 8)
    if len(broken) < enough:
        return None
    inside_clause = sorted(_columns(line) for line in broken if line[-1].isalnum())
    if len(inside_clause) < 2:
        return None
    width = inside_clause[len(inside_clause) // 2]
    full = sum(abs(_columns(line) - width) <= _SLACK for line in broken)
    longer = sum(_columns(line) > width + 2 * _SLACK for line in filled)
    return width if full >= max(enough, len(broken) / 2) and longer <= full // 5 else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(BLANKS))


def _rejoined(lines: list[str], width: int) -> list[str]:
    paragraphs: list[list[str]] = []
    margin = min(_indent(line) for line in lines if line.strip(BLANKS))
    double_spaced = not any(a.strip(BLANKS) and b.strip(BLANKS) for a, b in pairwise(lines))
    blanks_tell = not double_spaced or all(_indent(line) == margin for line in lines if line.strip(BLANKS))
    full = False
    blank_between = False
    for line in lines:
        bare = line.strip(BLANKS)
        if not bare:
            blank_between = True
            continue
        last = paragraphs[-1][-1][-1] if paragraphs else ""
        opens = (blank_between and blanks_tell) or _indent(line) > margin
        broken = bool(paragraphs) and last not in _ENDINGS and len(paragraphs[-1][-1]) >= _NARROWEST
        if (full and not (opens and last in _ENDINGS)) or (broken and not opens):
            between_words = last.isascii() and bare[0].isascii() and bare[0].isalpha()
            paragraphs[-1].append(" " + bare if between_words else bare)
        else:
            paragraphs.append([bare])
        full = _columns(line) >= width - _SLACK and _columns(bare) <= width + 2 * _SLACK
        blank_between = False
    return ["".join(pieces) for pieces in paragraphs]
