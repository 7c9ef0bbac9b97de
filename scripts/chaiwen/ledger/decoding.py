"""Bytes to text. What is read here is stored for good, so a reading that may be wrong is refused."""

import re
from typing import NoReturn

from chaiwen.ledger.home import Refusal
from chaiwen.source.decoding import detected
from chaiwen.source.text import normalise

_WORD = re.compile("[\u4e00-\u9fff]{2}")
_FOREIGN = re.compile("[^\x00-\x7f\u2000-\u2bff\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]")
_NUMBERED = re.compile("第.{1,8}章")
"""No misreading spells this."""
_FEWEST, _SURE = 8, 0.1
"""With fewer characters or less confidence, the detector takes GBK and Big5 for each other."""


def _refuse(name: str, cause: str) -> NoReturn:
    raise Refusal("BAD_ENCODING", f"「{name}」{cause}。请把它另存为「带 BOM 的 UTF-8」再试。")


def surely_decoded(data: bytes, name: str) -> str:
    """A word of GBK can be valid UTF-8 too: 小谢 then reads as two Cyrillic letters."""
    likeliest, confidence = detected(data)
    try:
        text = data.decode(encoding := likeliest or "utf-8")
    except UnicodeDecodeError:
        _refuse(name, "的文字编码认不出来，或者有损坏的字")
    if encoding == "utf-8" and not _WORD.search(text) and (odd := _FOREIGN.search(text)):
        _refuse(name, f"里的中文太少，分不清编码是 UTF-8 还是 GBK（按 UTF-8 读出了「{odd[0]}」）")
    sure = confidence >= _SURE and sum(c > "\x7f" for c in text) >= _FEWEST
    if not (encoding.startswith("utf") or sure or _NUMBERED.search(text)):
        _refuse(name, "里成句的中文太少，分不清编码是 GBK 还是 Big5")
    return normalise(text)
