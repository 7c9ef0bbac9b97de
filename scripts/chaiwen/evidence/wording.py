"""Comparing wordings, whatever the script and the punctuation."""

import re
from functools import lru_cache

from chaiwen.evidence.names import VARIANTS, simplified

_VARIANTS = str.maketrans(VARIANTS[0] + "０１２３４５６７８９", VARIANTS[1] + "0123456789")
_MARKS = re.compile(r"[\W_]+")
_PAIRS = re.compile(r"(?=(\w\w))")
_LETTER = re.compile(r"[^\W_]")
QUOTATION = re.compile(r"「[^「」]*」|“[^“”]*”|\"[^\"]*\"|『[^『』]*』")
CLAUSE_ENDS = "，。；：！？、→（）,;:|\n"
_CLAUSE_END = re.compile(f"[{CLAUSE_ENDS}]")


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = simplified(chr(code)).translate(_VARIANTS)
        return self[code]


_FOLDING = _Folding()


@lru_cache(maxsize=64)
def folded(text: str) -> str:
    """One spelling for what editions spell differently. Positions stay as they were."""
    return text.translate(_FOLDING)


def bare(text: str) -> str:
    return _MARKS.sub("", text)


def has_words(text: str) -> bool:
    return bool(_LETTER.search(text))


def pairs(text: str) -> set[str]:
    """Neighbouring characters, which stand in for words."""
    return set(_PAIRS.findall(text))


@lru_cache(maxsize=8192)
def clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before and after a stretch, within its clause."""
    return _CLAUSE_END.split(text[max(0, start - 40) : start])[-1], _CLAUSE_END.split(text[end : end + 40])[0]


def same_setting(ours: tuple[str, str], theirs: tuple[str, str]) -> int:
    """How many characters two stretches have in common on either side."""
    (before, after), (other_before, other_after) = ours, theirs
    left = right = 0
    while left < len(before) and left < len(other_before) and before[~left] == other_before[~left]:
        left += 1
    while right < len(after) and right < len(other_after) and after[right] == other_after[right]:
        right += 1
    return left + right


def shared(wanted: set[str], text: str) -> int:
    """How many of these pairs the text has."""
    return sum(map(text.__contains__, wanted))
