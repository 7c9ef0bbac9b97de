"""Comparing wordings, whatever the script and the punctuation."""

import re
from os.path import commonprefix

from chaiwen.evidence.names import simplified

_VARIANTS = str.maketrans("著妳牠祂甚０１２３４５６７８９", "着你它他什0123456789")
_MARKS = re.compile(r"[\W_]+")
_WORDS = re.compile(r"\w+")
QUOTATION = re.compile(r"「[^「」]*」|“[^“”]*”|\"[^\"]*\"|『[^『』]*』")
CLAUSE_ENDS = "，。；：！？、→（）,;:|\n"
_CLAUSE_END = re.compile(f"[{CLAUSE_ENDS}]")


def folded(text: str) -> str:
    """One spelling for what editions spell differently. Positions stay as they were."""
    return simplified(text).translate(_VARIANTS)


def bare(text: str) -> str:
    return _MARKS.sub("", text)


def pairs(text: str) -> set[str]:
    """Neighbouring characters, which stand in for words."""
    return {word[at : at + 2] for word in _WORDS.findall(text) for at in range(len(word) - 1)}


def clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before and after a stretch, within its clause."""
    return _CLAUSE_END.split(text[max(0, start - 40) : start])[-1], _CLAUSE_END.split(text[end : end + 40])[0]


def same_setting(ours: tuple[str, str], theirs: tuple[str, str]) -> int:
    """How many characters two stretches have in common on either side."""
    return len(commonprefix([ours[0][::-1], theirs[0][::-1]])) + len(commonprefix([ours[1], theirs[1]]))  # noqa: RUF071
