"""The name of a book."""

import re

_STATED = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^\W*(?:[书書]\s*名|作品名[称稱]?|小[说說]名[称稱]?|(?i:title))[】\]]?\s*[:：][^\S\n]*[\"'《]?([^\n》\"']{1,40})",
        r"^[\s#*]*《([^\n》]{1,40})》[^\n。，]{0,30}$",
        r"\A\s*# +(?!目录|.{0,4}[简簡]介)([^\n]{1,40})$",
    )
)
_BRACKETED = re.compile(r"[(（\[【][^)）\]】]*[)）\]】]")
_DOWNLOAD_NOISE = re.compile(
    r"[\s_-]*作者[:：\s].*|\s+by\s.*|(?:www\.)?[a-z0-9]+\.(?:com|net|org|cc|cn)\b|[\s_-]+\d+-\d+章?$"
    r"|(?:[\s_.-]*(?:txt|全本|全集|完本|完[结結]|精校|校[对對]|[无無]删[减減]|全文|下[载載]|[电電]子[书書]|最新章[节節]|副本)版?)+$",
    re.IGNORECASE,
)


def title_of(front_matter: str, file_name: str) -> str:
    """As the top of the text states it, or else the file's name without what download sites add."""
    top = front_matter[:1_000]
    if stated := next((match for pattern in _STATED if (match := pattern.search(top))), None):
        return re.sub(r"\s*作者[:：].*", "", stated[1]).strip() or file_name
    if quoted := re.search("《(.+?)》", file_name):
        return quoted[1]
    return _DOWNLOAD_NOISE.sub("", _BRACKETED.sub("", file_name).strip()).strip(" _-.") or file_name
