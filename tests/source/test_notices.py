import pytest
from made_up import Novel, heads, prose, rows_of

from chaiwen.source.outline import outline_of
from chaiwen.source.paragraphs import paragraphs_of

TWELVE = heads()
THANKS = "　　谢谢大家，明天见。"


def assert_set_aside(book, count=1, pattern=None):
    outline = outline_of(book.text, pattern)
    assert rows_of(outline.sections) == book.rows
    assert [aside.kind for aside in outline.asides] == ["notice"] * count
    assert ["作者的通知或感言" in warning for warning in outline.warnings] == [True]


@pytest.mark.parametrize("name", ["上架感言", "请假条", "单章", "请个假，明天补", "开个单章", "停更通知"])
@pytest.mark.parametrize("form", ["{}", "7.{}", "【{}】", "## {}", "第6.5章 {}"])
def test_a_notice_is_no_part_of_a_chapter(name, form):
    assert_set_aside(Novel().add(*TWELVE[:6]).aside(form.format(name), THANKS).add(*TWELVE[6:]))


@pytest.mark.parametrize("form", ["第{n}章 {t}", "{n}、{t}", "## {t}", "☆、{t}"])
@pytest.mark.parametrize("name", ["请假条", "求月票！", "通知"])
def test_a_notice_that_is_headed_like_a_chapter_leaves_no_gap(form, name):
    names = heads(form)
    assert_set_aside(Novel().add(*names[:6]).aside(form.format(n=7, t=name), THANKS).add(*names[7:]))


def test_notices_in_a_row_and_at_the_end():
    book = Novel().add(*TWELVE[:6]).aside("请假条", THANKS, "上架感言", *prose(Novel(1).rng))
    assert_set_aside(book.add(*TWELVE[6:]).aside("单章", THANKS), 3)


def test_an_indented_notice_is_known_by_its_words_to_readers():
    assert_set_aside(Novel().add(*TWELVE[:6]).aside("　　请假条", "　　卡文了，明天补更。").add(*TWELVE[6:]))


def test_notices_are_found_under_a_pattern_too():
    book = Novel().add(*TWELVE[:6]).aside("7.请假条", THANKS).add(*TWELVE[6:])
    assert_set_aside(book, pattern="^第.+章")


@pytest.mark.parametrize("indent", ["", "　　"])
@pytest.mark.parametrize(
    ("lines", "before"),
    [
        (["请假条", "老师，我病了。"], 6),
        (["他写道：", "请假条"], 12),
        (["【公告】北门已经失守"], 12),
        (["上架感言在后面", "新书感言：多谢"], 0),
    ],
)
def test_story_after_a_line_like_a_notice_stays_story(indent, lines, before):
    body = [*prose(Novel(1).rng, before), *lines, *prose(Novel(2).rng, 13 - before)]
    book = Novel(indent=indent).add(*TWELVE[:4]).add(TWELVE[4], inside=body, paragraphs=0).add(*TWELVE[5:])
    assert rows_of(outline_of(book.text).sections) == book.rows
    assert paragraphs_of("\n".join(body))[-1].story


@pytest.mark.parametrize("form", ["第{n}章 {t}", "## {t}"])
def test_a_whole_chapter_may_be_called_after_a_notice(form):
    book = Novel().add(*heads(form)[:6], form.format(n=7, t="请假条"), *heads(form)[7:])
    assert rows_of(outline_of(book.text).sections) == book.rows
