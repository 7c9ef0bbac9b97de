"""Bytes to text."""

from chaiwen.errors import InputError
from chaiwen.source.text import normalise

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")


def detected(data: bytes) -> tuple[str | None, float]:
    """The likeliest encoding, if any fits, and how sure that is."""
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding=None, compat_names=False)
    return found["encoding"], found["confidence"]


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Damaged bytes become U+FFFD, which the caller reports."""
    encoding = encoding or detected(data)[0]
    if encoding is None:
        raise InputError(
            f"认不出「{name}」的文字编码：它可能有损坏，或者不是文本文件。"
            "如果它在记事本里能正常打开，请用 --encoding 指定编码（常见的有 utf-8、gb18030、big5、utf-16）。"
        )
    try:
        return normalise(data.decode(encoding, "replace"))
    except (LookupError, UnicodeError):
        raise InputError(f"没有「{encoding}」这种文字编码。常见的有 utf-8、gb18030、big5、utf-16。") from None
