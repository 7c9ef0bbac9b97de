"""Chapter numbers in the ways that authors write them."""

import re

HAN = "零〇○一二两兩三四五六七八九十百千万萬廿卅壹贰貳叁參肆伍陆陸柒捌玖拾佰仟"
NUMERAL = rf"(?:\d{{1,6}}|[{HAN}][{HAN}0OＯ０]{{0,11}})"

_SPELLED = ("零〇○0OＯ０", "一壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖")
_DIGITS = {character: digit for digit, characters in enumerate(_SPELLED) for character in characters}
_PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1_000, "仟": 1_000, "万": 10_000, "萬": 10_000}
_TERM = re.compile(f"([^{''.join(_PLACES)}]*)([{''.join(_PLACES)}]|$)")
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
    return _han(numeral.replace("廿", "二十").replace("卅", "三十"), expected)


def _han(numeral: str, expected: int | None) -> int | None:
    total, above = 0, 100_000
    for digits, place in _TERM.findall(numeral):
        value = int("".join(str(_DIGITS[digit]) for digit in digits) or bool(place))
        size = _PLACES.get(place, 1)
        if size >= above and (digits or place):
            return None
        if total and not place and len(digits) == 1:
            readings = (total + value * above // 10, total + value)
            return min(readings, key=lambda reading: abs(reading - expected)) if expected else readings[0]
        total, above = total + (value or bool(place)) * size, size
    return total


def _latin(numeral: str) -> int:
    words = re.split("[- ]", numeral.lower())
    if words[0] in _WORDS:
        return sum(_WORDS[word] for word in words)
    values = [_ROMAN[letter] for letter in numeral.upper()]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
