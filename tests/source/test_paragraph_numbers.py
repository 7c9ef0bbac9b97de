import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import prose, sentence

from chaiwen.source.paragraphs import paragraphs_of

STORY = prose(random.Random(1), 20)


def texts(body):
    return [paragraph.text for paragraph in paragraphs_of(body)]


def wrapped(paragraph, width):
    return [paragraph[start : start + width] for start in range(0, len(paragraph), width)]


@given(st.lists(st.sampled_from(["雪", "雨" * 140, "。", "。”", "，", " ", "　", "\n", "word ", "……"]), max_size=60))
def test_paragraphs_are_short_numbered_lines_that_lose_nothing(scraps):
    body = "".join(scraps)
    paragraphs = paragraphs_of(body)
    assert "".join("".join(p.text for p in paragraphs).split()) == "".join(body.split())
    assert [p.number for p in paragraphs] == list(range(1, len(paragraphs) + 1))
    assert all(0 < len(p.text) <= 300 and p.text == p.text.strip() and "\n" not in p.text for p in paragraphs)


def test_a_long_paragraph_is_divided_evenly_after_its_closing_quotes():
    rng = random.Random(2)
    paragraphs = paragraphs_of("".join(f"“{sentence(rng)}”" for _ in range(40)))
    assert [p.continues for p in paragraphs] == [False] + [True] * (len(paragraphs) - 1)
    assert all(p.text.endswith("。”") and len(p.text) > 150 for p in paragraphs)


@pytest.mark.parametrize("width", [24, 35, 40, 70])
@pytest.mark.parametrize(
    ("indent", "between_lines", "between_paragraphs"),
    [("　　", "\n", "\n"), ("", "\n", "\n\n"), ("　　", "\n\n", "\n\n")],
)
def test_wrapped_lines_are_rejoined(width, indent, between_lines, between_paragraphs):
    body = between_paragraphs.join(between_lines.join(wrapped(indent + paragraph, width)) for paragraph in STORY)
    assert texts(body) == STORY


@pytest.mark.parametrize(
    "line", ["月落乌啼霜满天", "月落乌啼霜满天，江枫渔火对愁眠。", "姑苏城外寒山寺，夜半钟声到客船，又是一年"]
)
def test_verse_keeps_its_lines(line):
    lines = [*STORY[:6], *[line] * 12]
    assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "line",
    [
        "请记住本书首发域名：example.com",
        "（本章完）",
        "上一章 返回目录 下一章",
        "求月票，求推荐票！",
        "PS：明天请假。",
        "--------",
        "第5章 来客",
    ],
)
def test_banners_and_notes_stay_but_are_not_story(line):
    paragraphs = paragraphs_of("\n".join([STORY[0], line, *STORY[1:]]))
    assert [p.text for p in paragraphs if not p.story] == [line]


@pytest.mark.parametrize(
    "line",
    [
        "“去 example.com 看看最新章节。”她说。",
        "他把那本站在桌边看了很久的书放下。",
        "他翻开目录。",
        "列车在本站停靠三分钟。",
        "……",
    ],
)
def test_story_that_resembles_a_banner_is_story(line):
    assert all(p.story for p in paragraphs_of("\n".join([STORY[0], line, STORY[1]])))


def test_a_closing_note_takes_what_follows_it():
    paragraphs = paragraphs_of("\n".join([*STORY, "作者有话要说：", "今天写得很慢。"]))
    assert [p.story for p in paragraphs] == [True] * len(STORY) + [False, False]
