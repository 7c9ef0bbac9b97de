"""Chapter numbers in the ways that authors write them."""

import re
from functools import lru_cache

HAN = "零〇○一二两兩三四五六七八九十百千万萬廿卅壹贰貳叁參肆伍陆陸柒捌玖拾佰仟"
NUMERAL = rf"(?:\d{{1,6}}|[{HAN}][{HAN}0OＯ０]{{0,11}})"

_SPELLINGS = str.maketrans(
    dict(
        zip(
            "〇○0OＯ０两兩萬壹贰貳叁參肆伍陆陸柒捌玖拾佰仟",
            "零零零零零零二二万一二二三三四五六六七八九十百千",
            strict=True,
        )
    )
    | {"廿": "二十", "卅": "三十"}
)
_BARE_TEN = re.compile("(?<=[百千零])十")
_CLIPPED = re.compile("(.*[百千])([一二三四五六七八九])")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_ENGLISH = (
    "one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ENGLISH.split(), 1)} | {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
LATIN_NUMERAL = rf"(?i:(?:{_WORD})(?:[- ](?:{_WORD}))?|[IVXLC]{{1,9}})(?![A-Za-z])"


def value_of(numeral: str, expected: int | None = None) -> int | None:
    """一百一 is 110 in speech and 101 in older books; the reading nearer to `expected` is taken."""
    if numeral.isdecimal():
        return int(numeral)
    if numeral.isascii():
        return _latin(numeral)
    spelled = _BARE_TEN.sub("一十", numeral.translate(_SPELLINGS))
    spoken = _han(spelled)
    if spoken and expected and (clipped := _CLIPPED.fullmatch(spelled)):
        return min(spoken, _han("零".join(clipped.groups())) or spoken, key=lambda value: abs(value - expected))
    return spoken


@lru_cache(maxsize=4096)
def _han(numeral: str) -> int | None:
    import cn2an

    try:
        return int(cn2an.cn2an(numeral, "normal"))
    except (ValueError, KeyError, IndexError):
        return None


def _latin(numeral: str) -> int:
    words = re.split("[- ]", numeral.lower())
    if words[0] in _WORDS:
        return sum(_WORDS[word] for word in words)
    values = [_ROMAN[letter] for letter in numeral.upper()]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
