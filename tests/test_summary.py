"""The extractor's answers, their checks, and the summary file."""

import re
from dataclasses import astuple, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from chaiwen.library.book import Paragraph
from chaiwen.stages.job import Faults
from chaiwen.stages.summary import model
from chaiwen.stages.summary.checks import grep_faults, summary_faults
from chaiwen.stages.summary.document import read_document, summary_page
from chaiwen.stages.summary.job import accept_summary
from chaiwen.stages.summary.model import Expansion, Formula, Mention, Point, Summary
from chaiwen.stages.summary.patch import LINE_REPAIR

TEXTS = [
    "有個船夫，姓卞，名叫阿橹，人稱卞老橹。",
    "盧照水付了船錢，掌柜和先生看著。",
    "“這錢不對。”他追上岸去。" * 2,
    "鐲子裡刻著一個小名。",
]
PARAGRAPHS = [Paragraph(number, text, True, False) for number, text in enumerate(TEXTS, 1)]
ANSWER = """点|1-2|付船钱|卢照水付了船钱|卢照水,掌柜|渡口|无|无|行动|金钱|轻松|慢铺垫|无
点|3-4|追上岸|卞阿橹追上岸，看见镯子里的小名|卞阿橹|无|镯子|无|冲突|悬念|紧张|快冲突|4
人物|卞阿橹|major|卞老橹,卞大侠,盧公子,先生|追讨船钱
人物|掌柜|minor|无|旁观
概要|船夫追讨船钱。
事件|追讨船钱
技法|钱不对|先付后追|延迟揭示|好奇|先放过再回头
情绪|平|疑|急|惊
结构|付钱（接触） + 追（冲突）
技巧|事后才发现
卡点|小名是谁的
伏笔|镯子"""


SHORT = """点|1-2|付船钱|卢照水付了船钱||渡口||三更|行金轻慢|
点*|3-4|追上岸|卞老橹追上岸，看见镯子里的小名|卢照水|同|镯子|同|冲悬紧快|4
人物|卞阿橹|主|卞老橹|追讨船钱
人物|卢照水|次||付钱
""" + ANSWER[ANSWER.index("概要") :].replace("事件|追讨船钱\n", "")


def render(summary):
    return summary_page(1, "夜渡", summary).render()


def stacked(document):
    return "\n".join(sorted(document.splitlines(), key=lambda line: line.startswith("主题标签")))


def test_code_supplies_quotes_shares_and_the_books_own_spelling():
    summary = accept_summary(ANSWER, PARAGRAPHS)
    assert [(point.span, point.quote, point.people) for point in summary.points] == [
        ((1, 2), "", ("盧照水",)),
        ((3, 4), TEXTS[3], ("卞阿橹",)),
    ]
    assert summary.formula.rhythm == "慢铺垫 49% / 快冲突 51% / 爽点爆发 0% / 悬念留白 0%"
    assert summary.cast == (Mention("卞阿橹", "major", ("卞老橹",), "追讨船钱"),)
    assert (
        "P1 **付船钱**：类型行动 | 卢照水付了船钱 | 涉及盧照水 | 地点渡口 | 物品无 | 时间无\n<!-- ¶1-2 -->\n"
        in render(summary)
    )


def test_code_spells_out_the_short_form():
    summary = accept_summary(SHORT, PARAGRAPHS)
    assert [(p.people, p.place, p.time, p.kind, p.theme, p.tone) for p in summary.points] == [
        (("盧照水",), "渡口", "三更", "行动", "金钱", "轻松"),
        (("卞阿橹", "盧照水"), "渡口", "三更", "冲突", "悬念", "紧张"),
    ]
    assert summary.events == ("卞老橹追上岸，看见镯子里的小名",)
    assert [mention.importance for mention in summary.cast] == ["major", "minor"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("行金轻慢|", "行金轻慢"),
        ("行金轻慢", "行动、金钱、轻松、慢铺垫"),
        ("冲悬紧快|4", "衝 懸 緊 快|4|"),
        ("点*", "點＊"),
        ("行金轻慢", "动钱轻铺"),
        ("|同|镯子", "|同上|镯子"),
    ],
)
def test_the_short_form_may_drift(old, new):
    assert accept_summary(SHORT.replace(old, new), PARAGRAPHS) == accept_summary(SHORT, PARAGRAPHS)


@pytest.mark.parametrize(
    ("tags", "fault"), [("行金轻", "四个首字"), ("金行轻慢", "类型「金」"), ("行温轻慢", "主题「温」")]
)
def test_initials_are_never_guessed_at(tags, fault):
    with pytest.raises(Faults, match=fault):
        accept_summary(SHORT.replace("行金轻慢", tags), PARAGRAPHS)


def test_without_marks_the_key_events_are_the_points_that_turn_or_settle():
    summary = accept_summary(SHORT.replace("点*", "点").replace("行金轻慢", "解金轻慢"), PARAGRAPHS)
    assert summary.events == ("卢照水付了船钱",)


@pytest.mark.parametrize(
    "drift",
    [
        lambda text: f"```text\n{text}\n```",
        lambda text: f"好的，结果如下：\n\n{text}",
        lambda text: text.replace("|", " ｜ ").replace("\n", "\r\n"),
        lambda text: "\n".join(text.splitlines()[1::-1] + text.splitlines()[2:]),
        lambda text: text.replace("点|", "點|").replace("|冲突|悬念|紧张|快冲突", "|衝突|懸念|緊張|快衝突"),
        lambda text: text.replace("|悬念|紧张|", "|紧张|悬念|").replace("|major|", "|Major|"),
        lambda text: text.replace("|金钱|", "|金钱/日常|").replace("|渡口|无|无|行动", "|{渡口}|—|未知|{行动}"),
        lambda text: render(accept_summary(text, PARAGRAPHS)),
        lambda text: render(accept_summary(text, PARAGRAPHS)).replace(TEXTS[3], "镯子里刻著一个小名。"),
        lambda text: stacked(render(accept_summary(text, PARAGRAPHS))),
        lambda text: render(accept_summary(text, PARAGRAPHS)).replace("P2 **", "- P2：**"),
    ],
)
def test_harmless_differences_give_the_same_summary(drift):
    assert accept_summary(drift(ANSWER), PARAGRAPHS) == accept_summary(ANSWER, PARAGRAPHS)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("|金钱|", "|温馨|", "主题「温馨」"),
        ("|紧张|", "|悬念|", "基调「悬念」"),
        ("|冲突|", "|打斗|", "类型「打斗」"),
        ("|快冲突|", "|飞快|", "节奏「飞快」"),
        ("|延迟揭示|", "|草蛇灰线|", "扩写技法"),
        ("|好奇|", "|震撼|", "情绪作用"),
        ("|major|", "|主角|", "重要性"),
        ("|卞阿橹|无|镯子", "|林动山|无|镯子", "林动山"),
        ("点|3-4", "点|3-9", "段落范围"),
        ("快冲突|4", "快冲突|1", "不在它的段落范围"),
        ("|付船钱|", f"|{'长' * 16}|", "标题"),
        ("卢照水付了船钱", "付船钱", "重复"),
        ("卢照水付了船钱", "通过对话得知船钱", "通过对话"),
        ("|渡口|", "|", "应有 9 栏"),
        ("\n伏笔|镯子", "", "缺少「伏笔」"),
        ("船夫追讨船钱。", "因为冷所以走，" * 3, "因为"),
    ],
)
def test_a_fault_is_named(old, new, fault):
    with pytest.raises(Faults, match=fault):
        accept_summary(ANSWER.replace(old, new), PARAGRAPHS)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("抱歉，我无法处理这类内容。", "拒绝"),
        ('{"error": "内容不适"}', "拒绝"),
        (ANSWER[: ANSWER.index("先付后追")], "截断"),
    ],
)
def test_declined_and_truncated_answers_are_recognised(answer, fault):
    with pytest.raises(Faults, match=fault):
        accept_summary(answer, PARAGRAPHS)


def test_faults_of_every_sort_are_named_at_once():
    with pytest.raises(Faults, match=r"(?s)应有 4 栏.*段落范围.*主题「温馨」"):
        accept_summary(
            ANSWER.replace("|金钱|", "|温馨|").replace("点|3-4", "点|3-9").replace("|无|旁观", ""), PARAGRAPHS
        )


LINES = ANSWER.splitlines()


@pytest.mark.parametrize(
    ("faulty", "reply"),
    [
        (ANSWER.replace("|金钱|", "|温馨|"), f"改|1|{LINES[0]}"),
        ("\n".join([LINES[0], "点|多余", *LINES[1:]]), "```\n删|2\n```"),
        ("\n".join(LINES[1:]), LINES[0]),
        ("\n".join([LINES[0], LINES[1][:9]]), "\n".join([f"改|2|{LINES[1]}", *LINES[2:]])),
        (LINES[0], "\n".join(LINES[1:])),
        (LINES[0], ANSWER),
        (ANSWER.replace("|金钱|", "|温馨|"), ANSWER),
    ],
)
def test_a_repair_changes_only_the_lines_that_it_names(faulty, reply):
    assert f"1：{faulty.splitlines()[0]}" in LINE_REPAIR.request(faulty)
    assert accept_summary(LINE_REPAIR.apply(faulty, reply), PARAGRAPHS) == accept_summary(ANSWER, PARAGRAPHS)


def test_too_few_points_and_an_unread_ending_are_faults():
    longer = PARAGRAPHS + [Paragraph(number, "水" * 200, True, False) for number in range(5, 11)]
    with pytest.raises(Faults) as refused:
        accept_summary(ANSWER, longer)
    assert refused.value.faults == ("情节点有 2 个，应在 10-40 个之间", "第 5-10 段没有被任何情节点覆盖")


def test_a_spliced_quote_is_a_fault():
    summary = read_document(render(accept_summary(ANSWER, PARAGRAPHS)).replace(TEXTS[3], TEXTS[0] + TEXTS[3]))
    assert list(summary_faults(summary, PARAGRAPHS)) == ["P2 的引用在本章原文里找不到逐字相同的一段"]
    assert accept_summary(render(summary), PARAGRAPHS).points[1].quote == ""


def test_another_tools_drift_is_read_but_reported():
    text = """<!-- made elsewhere -->
**概要**：船夫追讨船钱。
P1 **追上岸**：类型：冲突 | 卞阿橹追上岸 | 涉及卞阿橹、盧照水 | 地点— | 主题标签：悬念 | 基调：紧张
P2 **认字**：类型{信息揭示} | 涉及卞阿橹
> 鐲子裡刻著一個小名。
主题标签悬念 | 基调:压抑"""
    assert read_document(text).points == (
        Point(1, "追上岸", "冲突", "卞阿橹追上岸", ("卞阿橹", "盧照水"), "", "", "", "悬念", "紧张"),
        Point(2, "认字", "信息揭示", "", ("卞阿橹",), "", "", "", "悬念", "压抑", quote=TEXTS[3]),
    )
    assert len(list(grep_faults(text))) == 2


PIECES = [
    *"|\\*_`<>&#[]-+=~!$. 1甲乙",
    "P1 ",
    "基调：",
    "类型：",
    "主题标签",
    "**概要**",
    "---",
    "&#65;",
    "原文定位：",
    "<!-- ¶1 -->",
    "1. ",
]
texts = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6)
    .map("".join)
    .map(str.strip)
    .filter(lambda t: t not in ("", "-"))
)
points = st.builds(
    Point,
    number=st.just(1),
    title=texts,
    kind=st.sampled_from(model.KINDS),
    event=texts | texts.map("涉及".__add__),
    people=st.lists(texts, max_size=2, unique=True).map(tuple),
    place=texts,
    item=st.just(""),
    time=texts,
    theme=st.sampled_from(model.THEMES),
    tone=st.sampled_from(model.TONES),
    span=st.none() | st.tuples(st.integers(1, 3), st.integers(3, 5)),
    quote=texts | st.just(""),
    locator=texts | st.just(""),
)
summaries = st.builds(
    Summary,
    synopsis=texts,
    events=st.tuples(texts),
    expansions=st.tuples(st.builds(Expansion, *[texts] * 5)),
    formula=st.builds(Formula, *[texts] * 5),
    cast=st.tuples(st.builds(Mention, texts, texts, st.tuples(texts), texts)),
    points=st.tuples(points, points.map(lambda point: replace(point, number=2))),
    skipped=st.integers(0, 2),
)


@given(summaries)
def test_rendering_then_reading_loses_nothing_and_fools_no_grep(summary):
    text = render(summary)
    assert read_document(text) == summary
    assert list(grep_faults(text)) == []
    assert len(re.findall(r"^\*\*概要\*\*", text, re.MULTILINE)) == 1


@given(summaries)
def test_a_markdown_viewer_shows_the_text_as_it_is(summary):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(render(summary))
    shown = ["".join(c.content for c in t.children if c.type == "text") for t in tokens if t.type == "inline"]
    wanted = [*summary.events, *astuple(summary.expansions[0]), *(p.quote for p in summary.points if p.quote)]
    assert set(wanted) <= set(shown)


@given(
    st.lists(st.sampled_from([*ANSWER.splitlines(), *render(accept_summary(ANSWER, PARAGRAPHS)).splitlines()])),
    st.data(),
)
def test_a_mangled_answer_is_refused_or_valid(lines, data):
    text = "\n".join(lines)
    cut = data.draw(st.integers(0, len(text)))
    try:
        summary = accept_summary(text[:cut] + data.draw(st.sampled_from(["", *PIECES])) + text[cut + 2 :], PARAGRAPHS)
    except Faults:
        return
    assert list(summary_faults(read_document(render(summary)), PARAGRAPHS)) == []
