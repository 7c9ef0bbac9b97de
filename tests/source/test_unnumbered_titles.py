import re

import pytest
from made_up import TITLES, Novel, heads, prose, rows_of

from chaiwen.errors import InputError
from chaiwen.source.outline import outline_of

SERIES = [f"{world}（{n}）" for world in ("豪门替身", "末世求生", "冷宫弃妃") for n in "一二三四"]
FRAMED = heads("〔{t}〕")


def uneven(titles, **how):
    book = Novel(**how)
    for index, title in enumerate(titles):
        book.add(title, paragraphs=(12, 50, 12, 3)[index % 4])
    return book


def suggestion(book):
    with pytest.raises(InputError) as refusal:
        outline_of(book.text)
    return next(iter(re.findall("--pattern '(.+)'", str(refusal.value))), None)


@pytest.mark.parametrize("indent", ["", "　　"])
@pytest.mark.parametrize("form", ["{t}", "　　{t}", "**{t}**", "〔{t}〕", "◆ {t}", "{t}（{h}）", "1-{n} {t}"])
def test_evenly_spaced_titles_are_chapters(form, indent):
    book = Novel(indent=indent).add(*heads(form))
    outline = outline_of(book.text)
    assert rows_of(outline.sections) == book.rows
    assert all(title in section.title for title, section in zip(TITLES, outline.sections, strict=True))
    assert ["请看一眼章节表" in warning for warning in outline.warnings] == [True]


LAYOUTS = {
    "front matter": Novel(indent="").aside("渡口往事", "作者：佚名", "简介", "一个故事。" * 25).add(*TITLES),
    "contents": Novel().aside("目录", *TITLES).add(*TITLES),
    "prologue, notice and extra": Novel()
    .add("楔子", kind="prologue")
    .add(*SERIES[:6])
    .aside("请假条", "　　明天补更。")
    .add(*SERIES[6:])
    .add("番外 现实世界", kind="extra"),
    "volumes": Novel()
    .aside("第一卷 风起")
    .add(*TITLES[:6], paragraphs=20)
    .aside("第二卷 云涌")
    .add(*TITLES[6:], paragraphs=20),
    "short lines in indented story": Novel().add(*TITLES[:5], "他来了！", *TITLES[6:], inside=["三天后"]),
    "a line that every chapter has": Novel(indent="").add(*TITLES, inside=["与此同时"]),
    "scene breaks": Novel(indent="").add(*TITLES[:5]).add(TITLES[5], inside=["＊＊＊"]).add(*TITLES[6:]),
    "a poem's name": Novel(indent="").add(*TITLES[:5]).add(TITLES[5], inside=["纸上写着：", "静夜思"]),
    "lists in the story": Novel().add(*FRAMED, inside=["1、干粮", "2、清水", "3、火折"]),
    "a contract in the story": Novel().add(*FRAMED[:5]).add(FRAMED[5], inside=["第一章 总则"]).add(*FRAMED[6:]),
    "a series of uneven chapters": uneven(SERIES, indent=""),
    "a series without brackets": uneven([f"{world}{n:02}" for world in ("豪门", "末世") for n in range(1, 5)]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    assert rows_of(outline_of(LAYOUTS[name].text).sections) == LAYOUTS[name].rows


@pytest.mark.parametrize(
    "book",
    [
        uneven(FRAMED),
        uneven(heads("**{t}**"), indent=""),
        uneven(TITLES, indent=""),
        Novel().aside("渡口往事", "简介", "　　一个故事。").add(*TITLES[:3]),
    ],
)
def test_doubtful_titles_are_refused_with_a_pattern_that_works(book):
    assert rows_of(outline_of(book.text, suggestion(book)).sections) == book.rows


def test_titles_that_begin_late_are_doubtful():
    assert suggestion(Novel().aside(*prose(Novel(1).rng, 20)).add(*FRAMED))


def test_one_numbered_heading_over_a_whole_book_is_refused():
    assert suggestion(Novel().add("第1章 雪夜", *FRAMED[1:], paragraphs=50))


@pytest.mark.parametrize("seed", range(20))
def test_short_lines_scattered_through_a_story_are_not_titles(seed):
    book = Novel(seed)
    book.lines = prose(book.rng, 200)
    for title in TITLES:
        book.lines.insert(book.rng.randrange(200), f"【{title}】")
    with pytest.raises(InputError, match="没能认出"):
        outline_of(book.text)


def test_no_pattern_is_offered_where_none_fits():
    assert suggestion(Novel().aside("雪夜", *prose(Novel(1).rng, 60))) is None
