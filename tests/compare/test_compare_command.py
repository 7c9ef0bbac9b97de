"""`compare` on drafts as authors keep them."""

import json
import zipfile

import pytest
from lifting import CHANGES, lifted_draft, recalled
from opencc import OpenCC
from playwright.sync_api import expect

from browsing import chromium, visit
from chaiwen.evidence.address import Address
from chaiwen.library.book import open_book
from making import EXAMPLE, analyse, chapter_text, shelve, write_book
from standin.answers import answer

STOCK = (
    "他不由得倒吸一口凉气，脸上露出难以置信的神色。",
    "说时迟，那时快，只见一道寒光闪过。",
    "三十年河东，三十年河西，莫欺少年穷！",
    "欲知后事如何，且听下回分解。",
    "哈" * 60,
    "请记住本站网址 www.example.com ，最新章节第一时间更新，手机用户请到本站阅读，求月票求推荐票求收藏。",
)
OWN = "\n".join(chapter_text(99).splitlines()[1:])
LIFTED = "七年前他饿昏在窑棚外头，师父拿一碗糖水把他灌醒。他问甜不甜是不是要钱，师父说不要。往后每年生日，师父都买这个"
PAYOFFS = (2, 3, 9)
TAG = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    (path := tmp_path_factory.mktemp("书") / "书.txt").write_bytes(EXAMPLE.read_bytes())
    return shelve(path)


@pytest.fixture
def compared(chaiwen, tmp_path, example):
    def compare(draft, *others):
        if isinstance(draft, str):
            (tmp_path / "我的 稿.txt").write_text(draft, "utf-8")
            draft = "我的 稿.txt"
        status, output = chaiwen("compare", draft, *(others or [example.root]), "--json")
        assert status == 0, output
        return json.loads(output)

    return compare


@pytest.mark.parametrize("change", CHANGES)
def test_lifted_passages_are_found_and_nothing_else(compared, example, change):
    draft, sources = lifted_draft(example, change)
    passages = compared(draft)["similar_passages"]
    assert recalled(passages, sources) == len(passages) >= 48


def test_a_passage_is_shown_beside_its_source_in_either_script(compared):
    (found,) = compared(f"{OWN}\n{OpenCC('s2t').convert(LIFTED)}。")["similar_passages"]
    assert (found["draft"]["address"], found["source"]["address"]) == ("第1章 ¶31", "第1章 ¶53")
    assert found["source"]["text"] == LIFTED.replace("窑", "井")


def test_a_copied_chapter_is_one_passage(compared, example):
    paragraphs = example.paragraphs(example.chapter(5))
    (found,) = compared("\n".join(p.text.replace("的", "").replace("了", "了呢") for p in paragraphs))[
        "similar_passages"
    ]
    assert found["source"]["paragraphs"] == [1, len(paragraphs)]


@pytest.mark.parametrize("heading", ["", "第9章 抄\n"])
def test_a_copy_that_crosses_chapters_is_found_in_each(compared, example, heading):
    parts = (example.paragraphs(example.chapter(number)) for number in (1, 2, 3))
    draft = "".join(
        heading.replace("9", str(n)) + "".join(f"{p.text}\n" for p in part) for n, part in enumerate(parts, 1)
    )
    found = compared(draft)["similar_passages"]
    assert [(passage["source"]["chapter"], passage["shared"] > 1900) for passage in found] == [
        (n, True) for n in (1, 2, 3)
    ]


def test_stock_phrases_and_banners_raise_nothing(compared, tmp_path):
    def text(seed, phrases):
        lines = chapter_text(seed).splitlines()[1:]
        return "第1章 起\n" + "\n".join(f"{line}\n{phrase}" for line, phrase in zip(lines, phrases * 5, strict=True))

    (path := tmp_path / "套话.txt").write_text(text(1, STOCK), "utf-8")
    assert compared(text(2, STOCK[::-1]), shelve(path).root)["similar_passages"] == []


def test_a_book_that_repeats_itself_is_still_matched(compared, tmp_path):
    (path := tmp_path / "重复.txt").write_text(
        "".join(chapter_text(n, 3) + LIFTED + "\n" for n in range(1, 60)), "utf-8"
    )
    assert len(compared(OWN + LIFTED, shelve(path).root)["similar_passages"]) == 1


def test_a_draft_is_read_in_any_form(compared, tmp_path):
    lines = [*OWN.split("\n"), LIFTED]
    expected = compared("\n".join(lines))
    assert (expected["draft"]["chapters"], len(expected["similar_passages"])) == (1, 1)
    (tmp_path / "甲.txt").write_text("\r\n\r\n".join(f"　　{line}" for line in lines), "gb18030", newline="")
    (tmp_path / "乙.html").write_text(f"<html><body><p>{'</p><p>'.join(lines)}</p></body></html>", "utf-8")
    with zipfile.ZipFile(tmp_path / "丙.docx", "w") as archive:
        body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
        names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        archive.writestr("word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>")
    (tmp_path / "丁").mkdir()
    (tmp_path / "丁" / "开头.md").write_text("\n\n".join(lines), "utf-8")
    for name in ("甲.txt", "乙.html", "丙.docx", "丁"):
        result = compared(tmp_path / name)
        assert result["draft"]["figures"] == expected["draft"]["figures"]
        assert result["similar_passages"] == expected["similar_passages"]


def test_text_before_the_first_heading_is_compared_too(compared):
    rest = chapter_text(2) + chapter_text(3)
    assert [p["draft"]["address"] for p in compared(f"{LIFTED}\n{rest}")["similar_passages"]] == ["章节之外"]
    assert [p["draft"]["address"] for p in compared(f"{OWN}\n{LIFTED}\n{rest}")["similar_passages"]] == ["第1章 ¶31"]


def test_a_draft_keeps_the_title_that_it_states(compared):
    assert compared(f"《窑火》\n{OWN}\n{chapter_text(1)}{chapter_text(2)}")["draft"]["title"] == "窑火"


def test_style_is_counted_and_the_largest_differences_have_examples(compared, example):
    result = compared("他推开门走了进去然后把灯点上又把窗户关好这才坐下来慢慢地喝那碗已经凉透的粥...“好。”\n" * 20)
    figures = result["draft"]["figures"]
    assert (figures["平均句长"], round(figures["每千字省略号"])) == (38, 23)
    difference = next(one for one in result["differences"] if one["measure"] == "平均句长")
    assert difference["draft"] > 2 * difference["source"]
    source = difference["source_example"]
    first = example.paragraphs(example.chapter(source["chapter"]))[source["paragraphs"][0] - 1]
    assert source["text"].startswith(first.text)
    assert compared(EXAMPLE)["differences"] == []


def test_proper_names_are_reported_and_common_ones_are_not(compared, tmp_path):
    (path := tmp_path / "名.txt").write_bytes(EXAMPLE.read_bytes())
    root = shelve(path).root
    rows = (
        "屈有粮|major|屈一嘴、有粮",
        "阚闰秋|major|东家",
        "晏伯川|major|师父",
        "甘云起|minor|云起",
        "贺掌柜|minor|无",
    )
    summary = (
        "**出场人物**：\n|角色|\n|-|\n" + "".join(f"|{row}|无|\n" for row in rows) + "P1 **事**：类型行动 | 事 | 涉及无"
    )
    files = {"章节/第1章_摘要.md": summary, "章节/第2章_摘要.md": summary + " "}
    files |= {"章节/第3章_摘要.md": summary.replace("贺掌柜", "无"), "设定/势力/会.md": "- 名称：辘轳会"}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    innocent = "风起云起，家里没有粮。贺掌柜问东家，师父去哪了。\n贺掌柜走了。"
    assert compared(innocent, root)["borrowed_names"] == []
    found = compared(f"{innocent}\n他看见屈一嘴进了轆轤會。", root)["borrowed_names"]
    places = {(one["name"], one["draft"]["address"], one["source"]["address"]) for one in found}
    assert places == {("屈一嘴", "第1章 ¶3", "第1章 ¶38"), ("辘轳会", "第1章 ¶3", "第1章 ¶15")}


def paying(request):
    """Payoffs at three points of the first chapter."""
    if request.job_id.startswith("beats-"):
        plot = json.loads(answer(request.packet))
        plot["loops"] = [plot["loops"][0] | {"point": f"1.{number}"} for number in PAYOFFS]
        return json.dumps(plot, ensure_ascii=False)
    return None


@pytest.fixture
def analysed(chaiwen, tmp_path):
    """A shelf with a book, and with a draft that has no heading."""
    chaiwen("scan", write_book(tmp_path))
    lifted = chapter_text(2).splitlines()[3:6]
    (draft := tmp_path / "稿.txt").write_text("\n".join([OWN, lifted[0] + TAG, *lifted[1:]]), "utf-8")
    assert chaiwen("scan", draft)[0] == 2
    assert chaiwen("scan", draft, "--pattern", "draft")[0] == 0
    return draft, [analyse(open_book(tmp_path / "拆文库" / name), paying)[1].analysis for name in ("稿", "渡 口")]


def test_an_analysed_draft_gets_its_pace_until_it_is_changed(compared, analysed):
    draft, analyses = analysed
    result = compared(draft, "拆文库")
    assert [book["title"] for book in result["books"]] == ["渡 口"]
    assert {"邝青石", "蔺小满"} < {one["name"] for one in result["borrowed_names"]}
    assert [card["name"][:6] for card in result["cards"]] == ["EM-001"]
    for pace, analysis in zip(result["pace"], analyses, strict=True):
        paragraphs = analysis.book.paragraphs(analysis.book.chapter(1))
        firsts = (analysis.story.points[Address(1, number)].span[0] for number in PAYOFFS)
        a, b, c = (len("".join(p.text for p in paragraphs[: first - 1]).replace(" ", "")) for first in firsts)
        assert (pace["first_payoff"]["at"], [beat["at"] for beat in pace["payoffs"]]) == (a, [a, b, c])
        assert (pace["payoff_gap"], pace["longest_wait"]) == (round((c - a) / 2), c - b)
        assert pace["hooks"][0]["at"] == analysis.book.chapters[0].chars
        assert (pace["chars"], len(pace["newcomers"])) == (result["draft"]["chars"], 3)
    draft.write_text(f"{OWN}\n添了一段。", "utf-8")
    result = compared(draft, "拆文库")
    assert (result["pace"], result["page"], len(result["books"])) == ([], None, 1)
    assert "改过" in result["notes"][0]


def test_the_page_overlays_the_pace_and_keeps_text_as_text(compared, analysed, tmp_path):
    path = tmp_path / compared(analysed[0], "拆文库")["page"]
    with chromium() as browser, visit(browser, path) as page:
        expect(page.locator(".chart canvas")).to_have_count(3)
        expect(page.locator(".warning")).to_contain_text(TAG)
        expect(page.locator(".warning mark").first).to_be_visible()
        expect(page.locator("img")).to_have_count(0)


def test_suggestions_are_checked_against_the_draft_and_the_book(chaiwen, example, tmp_path):
    (tmp_path / "稿.txt").write_text("他把灯吹灭了。", "utf-8")
    true = "「他把灯吹灭了」（草稿 第1章 ¶1），「那颗牙自己会走」（《一口咬到井底》第1章 ¶3）"
    for advice, status in ((true, 0), (true.replace("吹灭", "点亮"), 1), (true.replace("草稿 ", ""), 1)):
        (tmp_path / "建议.md").write_text(advice, "utf-8")
        assert chaiwen("compare", "稿.txt", example.root, "--check", "建议.md")[0] == status


def test_bad_input_is_explained_and_no_file_is_lost(chaiwen, example, tmp_path):
    for name, text in {"空.txt": "", "稿.html": "<p>……</p>"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert chaiwen("compare", "稿.html", example.root)[0] == 0
    for args, words in {
        ("空.txt", example.root): "是空的",
        ("无.txt", example.root): "找不到",
        ("稿.html", "别处"): "还不是一本书的拆文库",
        ("稿.html", example.root, "--page", "稿.html"): "没有覆盖",
    }.items():
        status, output = chaiwen("compare", *args)
        assert (status, words in output) == (2, True), output
    assert (tmp_path / "稿.html").read_text("utf-8") == "<p>……</p>"
