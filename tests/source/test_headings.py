import re

import pytest
from cn2an import an2cn
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import TITLES, Novel, heads, novel, prose, rows_of

from chaiwen.errors import InputError
from chaiwen.source.numerals import value_of
from chaiwen.source.outline import outline_of

FORMS = [
    "第{n}章 {t}",
    "第{h}章{t}",
    "第 {n} 章 {t}",
    "第{n:04}章：{t}",
    "第{h}回　{t}",
    "第{n}话 {t}",
    "第{h}節 {t}",
    "第{h}幕 {t}",
    "第{h}夜 {t}",
    "第{h}个故事 {t}",
    "{h}章 {t}",
    "章{h} {t}",
    "{n:03} {t}",
    "{n:03}{t}",
    "{n}、{t}",
    "{n}. {t}",
    "{h}、{t}",
    "（{h}）{t}",
    "【{n}】{t}",
    "Chapter {n} {t}",
    "chapter.{n:03} {t}",
    "【第{h}章】{t}",
    "【第{h}章 {t}】",
    "## 第{n}章 {t}",
    "## {n}. {t}",
    "**第{n}章 {t}**",
    "=== 第{n}章 {t} ===",
    "☆、第{n}章 {t}",
    "正文 第{n}章 {t}",
    "　　第{n}章 {t}",
    "第一卷 风起 第{n}章 {t}",
    "第一卷风起第{n}章{t}",
    "渡口往事 第{n}章 {t}",
    "{n}.第{n}章 {t}",
    "第{n}章 第{h}章 {t}",
    "第{n}章 {t}\n　　第{n}章 {t}",
    "第{n}章 {t}\n{n}、{t}",
    "第{n}章\n{t}",
    "第{n}章，{t}",
    "{n}，{t}",
    "{t} 第{n}章",
    "卷一 风起 章{h} {t}",
    "\ufeff第{n}章\xa0{t}",
]
SIX = heads(numbers=range(1, 7))
TWELVE = heads()


def with_lines(*lines, form="第{n}章 {t}", at=4):
    names = heads(form)
    return Novel().add(*names[:at]).add(names[at], inside=lines).add(*names[at + 1 :])


def with_heading(heading, form="第{n}章 {t}", at=5, **how):
    names = heads(form)
    return Novel().add(*names[:at]).add(heading, **how).add(*names[at + 1 :])


def with_subsections(form):
    book = Novel()
    for heading in SIX:
        inside = [line for n in (1, 2, 3) for line in (form.format(n=n), *prose(book.rng, 6))]
        book.add(heading, inside=inside, paragraphs=2)
    return book


def long_chapter(*lines):
    return [piece for line in lines for piece in (line, *prose(Novel(9).rng, 1))]


LAYOUTS = {
    "numbers alone": Novel().add(*heads("{n}")),
    "Chinese numbers alone": Novel().add(*heads("{h}")),
    "roman numerals": Novel().add(*(f"CHAPTER {n}" for n in ["I", "II", "III", "IV", "V"])),
    "numbers in English": Novel().add(*(f"Chapter {n}" for n in ["Nineteen", "Twenty", "Twenty-One"])),
    "volumes as the only division": Novel().add(*heads("卷{h} {t}")),
    "episodes": Novel().add(*heads("第{n}集 {t}")),
    "marked titles": Novel().aside("# 渡口", "作者：佚名", "## 简介", "一个故事。").add(*heads("## {t}")),
    "starred titles": Novel().add(*heads("☆、{t}")),
    "one chapter": Novel().add("第1章 雪夜"),
    "two chapters with a blurb": Novel().aside("《渡口》", "简介：一个故事。").add(*SIX[:2]),
    "an excerpt": Novel().add(*heads(numbers=[1, 2, 3, 150, 151, 900])),
    "titles that are sentences": Novel().add(*heads("第{n}章 {t}，他来了。")),
    "remarks in titles": Novel().add(*heads("第{n}章 {t}（今天还有一章，求月票！）")),
    "very short chapters": Novel().add(*TWELVE, paragraphs=1),
    "one huge chapter": with_heading(TWELVE[5], paragraphs=400),
    "contents first": Novel().aside("目录", *TWELVE, "").add(*TWELVE),
    "contents with page numbers": Novel().aside(*heads("第{n}章 {t}……{n}7"), "前言", "写在前面。").add(*TWELVE),
    "contents of a longer book": Novel().aside(*TWELVE, "这是试读本。" * 9).add(*SIX),
    "contents without titles": Novel().aside(*heads("第{n}章")).add(*TWELVE),
    "contents last": Novel().add(*TWELVE).aside(*TWELVE),
    "contents with everything": Novel()
    .aside("楔子", "第一卷 风起", *SIX, "番外 旧事", "后记")
    .add("楔子", kind="prologue")
    .aside("第一卷 风起")
    .add(*SIX)
    .add("番外 旧事", "后记", kind="extra"),
    "contents for each volume": Novel()
    .aside("第一卷 风起", *SIX)
    .add(*SIX)
    .aside("第二卷 云涌", *TWELVE[6:])
    .add(*TWELVE[6:]),
    "contents with synopses": Novel().aside(*(f"{h}\n{'这一章讲了一件事。' * 6}" for h in SIX)).add(*SIX),
    "contents of bare numbers": Novel().aside(*heads("{n}. {t}")).add(*heads("{n}. {t}")),
    "latest chapter named first": Novel().aside("最新章节：第12章 收网", "").add(*TWELVE),
    "volumes restart": Novel().aside("第一卷 风起").add(*SIX).aside("第二卷 云涌", "风从北方来。").add(*SIX),
    "short volumes": Novel().aside("上卷").add(*SIX[:2]).aside("中卷").add(*SIX[:2]).aside("下卷").add(*SIX[:2]),
    "restart without volumes": Novel().add(*SIX).add(*SIX),
    "bare numbers in volumes": Novel()
    .aside("第一部 风起")
    .add(*heads("{n}", range(1, 5)))
    .aside("第二部 云涌")
    .add(*heads("{n}", range(1, 5))),
    "marked volumes": Novel()
    .aside("# 渡口", "## 风起")
    .add(*heads("### {t}")[:6])
    .aside("## 云涌")
    .add(*heads("### {t}")[6:]),
    "sections as chapters": Novel()
    .aside("第一章 风起")
    .add(*heads("第{h}节 {t}"), paragraphs=20)
    .aside("第二章 云涌")
    .add(*heads("第{h}节 {t}"), paragraphs=20),
    "sections inside chapters": with_subsections("第{n}节"),
    "numbers inside chapters": with_subsections("{n}"),
    "contents on one line": Novel().aside(" ".join(TWELVE)).add(*TWELVE),
    "spaced-out numerals": Novel().add(*(f"第 {' '.join(an2cn(n))} 章" for n in range(8, 24))),
    "two chapters in one, and a half": Novel().add(*SIX[:4], "第5-6章 合章", "第7章 夜审", "第7.5章 间奏", *TWELVE[7:]),
    "a character's extra": Novel().add(*SIX).add("沈砚番外 旧事", kind="extra"),
    "a prologue on its volume's line": Novel().add("第一卷 风起 楔子", kind="prologue").add(*SIX),
    "a sentence after a chapter number": with_lines("第十三章 是他最怕的一章，他不敢看。", at=11),
    "speech names a chapter past the end": with_lines("第十三章他还没读过……", at=11),
    "one heading without its space": with_heading("第6章当票，当票！"),
    "gap": Novel().add(*heads(numbers=[1, 2, 3, 4, 5, 8, 9, 10])),
    "number used twice": with_heading("第5章 当票"),
    "untitled number used twice": with_heading("第5章", "第{n}章"),
    "number mistyped": with_heading("第66章 当票"),
    "bare number mistyped": with_heading("66、当票", "{n}、{t}"),
    "last number mistyped": with_heading("第2章 收网", at=11),
    "unit mistyped": with_heading("第6张 当票"),
    "unit left out": with_heading("第六 当票"),
    "one bare number": with_heading("6.当票"),
    "one title like prose": with_heading("第六章的卢马", "第{h}章{t}"),
    "halves": Novel().add(*SIX[:4], "第5章 来客（上）", "第5章 来客（下）", SIX[5]),
    "swapped": Novel().add(*heads(numbers=[1, 2, 3, 5, 4, 6, 7])),
    "newest first": Novel().add(*reversed(TWELVE)),
    "form changes": Novel().add(*SIX, *heads("{n:03} {t}")[6:]),
    "form changes to the usual one": Novel().add(*heads("{n}、{t}")[:6], *TWELVE[6:]),
    "form changes and restarts": Novel().add(*SIX).aside("第二卷 云涌").add(*heads("{n}、{t}")[:6]),
    "glued to the text before": with_heading(TWELVE[5], glue=("", "\n")),
    "glued to the text after": with_heading(TWELVE[5], glue=("\n", "")),
    "last one glued": with_heading(TWELVE[11], at=11, glue=("", "\n")),
    "all glued before": Novel().add(*TWELVE, glue=("", "\n")),
    "all glued on both sides": Novel().add(*TWELVE, glue=("", "")),
    "prologue, ending and extras": Novel()
    .add("序章 风起", kind="prologue")
    .add(*SIX, "尾声")
    .add("番外一 旧事", "番外之重逢", "完本感言", "附录：人物表", kind="extra"),
    "chapter zero": Novel().add("第0章 缘起", kind="prologue").add(*SIX),
    "extra between chapters": Novel().add(*SIX).add("番外 中秋", kind="extra").add(*TWELVE[6:]),
    "numbered extras": Novel().add(*SIX).add("第7章 番外 旧事", "番外 第一章 重逢", kind="extra"),
    "a volume of extras": Novel().add(*SIX).aside("番外").add(*SIX[:3], kind="extra"),
    "volume without a chapter heading": Novel().add(*SIX).add("第二卷 云涌").add(*TWELVE[7:]),
    "unnumbered among marked": Novel().add(*heads("## 第{n}章 {t}")[:6], "## 雨停", *heads("## 第{n}章 {t}")[6:]),
    "prose names the next chapter": with_lines("第六章的内容他早已背熟，此刻却一个字也想不起来。"),
    "prose names a chapter past the end": with_lines("第十三章写的是他自己。", at=11),
    "prose in a book without spaces": with_lines("第六章他还没读过……", form="第{h}章{t}"),
    "prose names a missing chapter": Novel()
    .add(*SIX[:4])
    .add(SIX[4], inside=["第六章的内容他早已背熟。"])
    .add(*TWELVE[6:]),
    "prose with other units": with_lines(
        "第九部队已经过了河。", "第一封信", "第六回合", "第二天", "第三节课", "第一卷 完"
    ),
    "prose with special words": with_lines("尾声", "引子是三钱甘草。", "序号", "后记得带伞", "结局"),
    "a contract in the story": with_lines(*long_chapter("第一章 总则", "第二章 义务", "第三章 罚则")),
    "a book's contents in the story": with_lines("第一章 炼气", "第二章 筑基", "第三章 结丹"),
    "a list in the story": with_lines(*(f"{n}、带上干粮" for n in range(1, 9)), form="{n}、{t}"),
    "a loose list in the story": with_lines(*long_chapter("1、干粮", "2、清水", "3、火折"), form="{n}、{t}"),
    "figures in the story": with_lines("6岁那年，他头一回进城。", "2008年", "6:30", "6.5折", "6", form="{n} {t}"),
    "links between chapters": with_lines("下一章：第6章 当票", "上一章 第4章 试刀"),
    "running headers": with_lines("第5章 来客", *prose(Novel(3).rng, 3), "第5章 来客 (第3/3页)"),
    "a licence at the end": Novel().add(*SIX).aside("End of the Project Gutenberg EBook", "1.A. Terms", "1.B. Terms"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_numbers_titles_and_bodies(form):
    book = novel(form=form)
    outline = outline_of(book.text)
    assert rows_of(outline.sections) == book.rows
    assert [(section.author_number, section.title) for section in outline.sections] == list(enumerate(TITLES, 1))
    assert outline.warnings == ()


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    assert rows_of(outline_of(LAYOUTS[name].text).sections) == LAYOUTS[name].rows


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gap", "第6至7章"),
        ("number used twice", "重复.*第5章 当票"),
        ("swapped", "比前一章小.*第4章"),
        ("restart without volumes", "从头数起"),
        ("one huge chapter", "特别长.*第6章"),
        ("a contract in the story", "已当作正文.*第一章 总则"),
        ("running headers", "页眉.*第5章"),
    ],
)
def test_oddities_are_reported(name, words):
    assert re.search(words, "\n".join(outline_of(LAYOUTS[name].text).warnings))


def test_volumes_are_named_and_raise_no_warning():
    outline = outline_of(LAYOUTS["volumes restart"].text)
    assert [section.volume for section in outline.sections] == ["第一卷 风起"] * 6 + ["第二卷 云涌"] * 6
    assert outline.warnings == ()


@pytest.mark.parametrize("place", [3, 4, 6])
@pytest.mark.parametrize("banner", ["", "\n请记住本站网址"])
def test_a_second_copy_is_set_aside(place, banner):
    book = novel(6)
    book.lines = chapters_of(book)
    book.lines.insert(place, book.lines[2] + banner)
    outline = outline_of(book.text)
    assert rows_of(outline.sections) == book.rows
    assert [aside.kind for aside in outline.asides] == ["duplicate"]
    assert "不止一次" in outline.warnings[0]


def chapters_of(book):
    return re.split(r"\n(?=第)", book.text.rstrip())


@pytest.mark.parametrize("newest", [[12, 11, 10], [10, 11, 12], [12]])
@pytest.mark.parametrize("blurb", [[], ["《渡口》", "简介：" + "一个账房先生的复仇。" * 15]])
def test_the_copies_in_sequence_are_kept(newest, blurb):
    chapters = chapters_of(novel())
    outline = outline_of("\n".join([*(chapters[n - 1] for n in newest), *blurb, *chapters]))
    assert rows_of(outline.sections) == novel().rows
    assert ["不止一次" in warning for warning in outline.warnings] == [True]


@pytest.mark.parametrize("volume", ["", "第一卷 风起"])
def test_misplaced_chapters_are_not_called_missing(volume):
    outline = outline_of(Novel().add(*TWELVE[:8:-1]).aside(volume).add(*TWELVE[:4], *TWELVE[5:9]).text)
    assert re.findall("没有找到(.*?)。", "".join(outline.warnings)) == ["第5章"]


@pytest.mark.parametrize("joined", ["第4-6章", "第4、5、6章", "第四至六章", "第4，5，6章", "第4章-第6章"])
def test_joined_chapters_use_up_their_numbers(joined):
    book = Novel().add(*SIX[:3], f"{joined} 试刀", *TWELVE[6:9], *TWELVE[10:])
    outline = outline_of(book.text)
    assert rows_of(outline.sections) == book.rows
    assert outline.sections[3].title == "试刀"
    assert re.findall("没有找到(.*?)。", "".join(outline.warnings)) == ["第10章"]


@pytest.mark.parametrize(("suffix", "pages"), [(" (第{p}/3页)", 3), ("（{p}/2）", 2), ("(第{p}/1页)", 1)])
def test_page_numbers_leave_the_title(suffix, pages):
    book = Novel().add(*(heading + suffix.format(p=p + 1) for heading in TWELVE for p in range(pages)))
    assert [section.title for section in outline_of(book.text).sections] == TITLES


def test_a_fraction_stays_in_the_title_of_a_whole_chapter():
    assert outline_of(with_heading("第6章 加更（1/3）").text).sections[5].title == "加更（1/3）"


@pytest.mark.parametrize(
    ("indent", "lead", "rest"), [("　　", "他翻开书。", 1), ("", "书上写着：", 1), ("", "他翻开书。", 7)]
)
def test_the_next_heading_quoted_in_the_story_does_not_divide_it(indent, lead, rest):
    quoting = [*prose(Novel(5).rng, 11 - rest), lead, TWELVE[5], *prose(Novel(6).rng, rest)]
    book = Novel(indent=indent).add(*TWELVE[:4]).add(TWELVE[4], inside=quoting, paragraphs=0).add(*TWELVE[5:])
    outline = outline_of(book.text)
    assert rows_of(outline.sections) == book.rows
    assert re.search("已当作正文.*第6章 当票", outline.warnings[0])


def test_a_lone_chapter_in_two_pages_is_no_quotation():
    book = Novel(indent="").add(*TWELVE[:5]).add(TWELVE[5], inside=[TWELVE[5]]).add(*TWELVE[6:])
    assert rows_of(outline_of(book.text).sections) == book.rows


def test_a_book_pasted_twice_is_one_book():
    assert rows_of(outline_of(novel().text * 2).sections) == novel().rows


def test_locked_chapters_are_rows_with_a_warning():
    book = Novel().add(*SIX[:2]).add(*SIX[2:5], paragraphs=0).add(SIX[5])
    outline = outline_of(book.text)
    assert rows_of(outline.sections) == book.rows
    assert re.search("没有正文.*第3章.*第5章", outline.warnings[0])


def test_a_long_text_before_the_first_heading_is_reported():
    outline = outline_of(Novel().add("", *TWELVE[1:], paragraphs=20).text)
    assert "不属于任何一章" in outline.warnings[0]


def test_a_pattern_can_name_number_and_title():
    book = Novel().add("楔子", kind="prologue").add(*heads("  {t}／其{h}"))
    sections = outline_of(book.text, "^(?P<title>..)／其(?P<number>.+)").sections
    assert [(section.author_number, section.title) for section in sections] == [(None, "楔子"), *enumerate(TITLES, 1)]


@pytest.mark.parametrize(("pattern", "words"), [("第(", "不是有效的"), ("^卷", "没有切出")])
def test_a_useless_pattern_is_refused(pattern, words):
    with pytest.raises(InputError, match=words):
        outline_of(novel().text, pattern)


@pytest.mark.parametrize(
    ("numeral", "expected", "value"),
    [
        ("两百二十一", None, 221),
        ("一○三", None, 103),
        ("一二零", None, 120),
        ("一百十八", None, 118),
        ("壹佰零贰", None, 102),
        ("廿三", None, 23),
        ("１２", None, 12),
        ("一千零十", None, 1010),
        ("一百0五", None, 105),
        ("一百一", 101, 101),
        ("一百一", 110, 110),
        ("XIV", None, 14),
        ("千万百", None, None),
    ],
)
def test_numerals(numeral, expected, value):
    assert value_of(numeral, expected) == value


def test_numerals_agree_with_cn2an():
    assert all(value_of(an2cn(n, style)) == n for n in range(0, 12_000, 7) for style in ("low", "up", "direct"))


_SCRAPS = [
    *SIX,
    *heads("{n}、{t}")[:4],
    "第一卷 风起",
    "# 渡口",
    "## 雨停",
    "楔子",
    "番外",
    "尾声",
    "目录",
    "",
    "　　",
    "第2章",
    "第",
    "他走了。第3章 渡口",
    "第4章 试刀　他来了。天黑了。",
    "End of Project Gutenberg",
    *prose(Novel().rng, 4),
    "天" * 600 + "。",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_SCRAPS) | st.text(max_size=5), max_size=40), st.sampled_from([None, None, "章|、"]))
def test_every_character_is_in_exactly_one_place(lines, pattern):
    text = "\n".join(lines)
    try:
        outline = outline_of(text, pattern)
    except InputError:
        return
    spans = [(section.span.start, section.span.end) for section in outline.sections]
    assert "".join(text[a:b] for a, b in sorted(spans + [(aside.start, aside.end) for aside in outline.asides])) == text
    for section in outline.sections:
        assert section.span.start < section.span.body <= section.span.end
        assert section.start_line == text.count("\n", 0, section.span.start) + 1


@settings(max_examples=150)
@given(
    form=st.sampled_from(FORMS[:32]),
    sizes=st.lists(st.integers(6, 20), min_size=5, max_size=12),
    indent=st.sampled_from(["", "　　", "    "]),
    extras=st.sets(st.sampled_from(["contents", "prologue", "volumes", "list", "lookalike", "extra"])),
)
def test_faults_in_combination(form, sizes, indent, extras):
    names = heads(form, range(1, len(sizes) + 1))
    book = Novel(indent=indent)
    if "contents" in extras:
        book.aside("目录", *names)
    if "prologue" in extras:
        book.add("楔子", kind="prologue")
    inside = ["1、干粮", "2、清水", "3、火折"] * ("list" in extras) + ["第四章的内容他早已背熟。"] * (
        "lookalike" in extras
    )
    for volume in ("第一卷 风起", "第二卷 云涌") if "volumes" in extras else ("",):
        book.aside(volume)
        for index, (name, size) in enumerate(zip(names, sizes, strict=True)):
            book.add(name, paragraphs=size, inside=inside * (index == 2))
    if "extra" in extras:
        book.add("番外 旧事", kind="extra")
    assert rows_of(outline_of(book.text).sections) == book.rows
