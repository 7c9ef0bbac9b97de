"""The report as a reader uses it. Every visit also fails on a console error or on a request that leaves the page."""

import json
import re
from types import SimpleNamespace

import pytest
from libraries import example, so_far
from playwright.sync_api import expect

from browsing import chromium, go, painted, visit
from chaiwen.evidence.address import Address
from chaiwen.report.writing import write_report
from chaiwen.stages.job import PREVIEW_STAGES
from chaiwen.verify.outcome import Outcome, Row, Source, file_hashes, store_outcome
from making import analyse, chapter_text, shelve, write_book

TABS = ("", "pace", "cast", "threads", "modules", "style", "library", "checks")
TAG = "<img src=x onerror=alert(1)></script>{b|c}"
OLD_SUMMARY = """<!-- made elsewhere -->
**概要**：旧摘要。
P1 **有引文**：类型行动 | 旧的事 | 涉及邝青石
> {quote}
主题标签日常 | 基调：轻松
P2 **没引文**：类型行动 | 另一件事 | 涉及蔺小满
主题标签日常 | 基调：紧张
"""
OLD_REPORT = f"""# 旧报告
## 二、核心发现
- 有引文（第2章P1），没引文（第2章 P2），没有的章（第99章），[外链](https://example.invalid/)![图](a.png)，{TAG}
- 见[旧单元](剧情/旧单元.md)
"""


def foreign(folder):
    """Another tool's files over a traditional-character book with markup in its text."""
    text = "".join(map(chapter_text, (1, 2))) + f"第3章 <i>丙</i>\n他說這句話的時候{TAG}。\n"
    (path := folder / "旧 书.txt").write_text(text, "utf-8")
    book = shelve(path)
    quote = book.paragraphs(book.chapter(2))[6].text
    files = {"章节/第2章_摘要.md": OLD_SUMMARY.format(quote=quote), "拆文报告.md": OLD_REPORT, "剧情/旧单元.md": "旧的"}
    for name, content in files.items():
        (book.root / name).parent.mkdir(exist_ok=True)
        (book.root / name).write_text(content, "utf-8")
    fault = Row("拆文报告.md", 3, TAG, "quote", "not_found", "某句", "原文里找不到", Source(2, 5, ""))
    store_outcome(book.root, Outcome("2026-05-20", {"faults": 1}, {"faults": [fault]}, file_hashes(book.root)))
    (book.root / "剧情/旧单元.md").write_text("- **类型**：复仇\n- **章节范围**：第1章—第2章", "utf-8")
    return so_far(book)


def tagged(path):
    """The page with markup in front of every name and wording that its charts draw."""
    before, data, after = re.split(r'(?<=id="data-book">)(.*)', path.read_text("utf-8"), maxsplit=1)
    escaped = json.dumps(TAG)[1:-1].replace("<", "\\u003c")
    data = re.sub(r'"(?:title|text|type|name|from|to)":"', lambda key: key[0] + escaped, data)
    (copy := path.with_name("带标签.html")).write_text(before + data + after, "utf-8")
    return copy


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    new = lambda: tmp_path_factory.mktemp("页")  # noqa: E731
    analysis, serial = example(new()), new() / "长.txt"
    chapters = (f"第{n // 40 + 1}卷 渡口\n" * (n % 40 == 1) + chapter_text(n, 4) for n in range(1, 81))
    serial.write_text("".join(chapters), "utf-8")
    previewed = analyse(shelve(write_book(new())), stages=PREVIEW_STAGES)[1].analysis
    pages = {
        "example": write_report(analysis),
        "shared": write_report(analysis, share=True),
        "scanned": write_report(so_far(shelve(serial))),
        "previewed": write_report(previewed),
        "foreign": write_report(foreign(new())),
    }
    pages["tagged"] = tagged(pages["example"])
    with chromium() as browser:
        yield SimpleNamespace(analysis=analysis, open=lambda name, *a, **k: visit(browser, pages[name], *a, **k))


def paragraphs_of(analysis, address):
    first, last = analysis.story.points[address].span
    return [p.text for p in analysis.book.paragraphs(analysis.book.chapter(address.chapter))[first - 1 : last]]


def drawn(page, index=0):
    return page.locator(".chart").nth(index).evaluate("chart => echarts.getInstanceByDom(chart).getOption()")


def test_the_map_leads_to_a_highlighted_paragraph_and_back(made):
    unit = made.analysis.structure.plot.units[0]
    address = unit.core[1]
    with made.open("example") as page:
        expect(page.locator(".findings")).to_contain_text(made.analysis.report.findings[0].title)
        page.locator(".map canvas").click(position={"x": 60, "y": 12})
        expect(page.locator("h1")).to_have_text(unit.text.title)
        page.get_by_role("link", name=address.label, exact=True).last.click()
        expect(page.locator("dialog .cited")).to_have_text(paragraphs_of(made.analysis, address))
        expect(page.locator("dialog .cited").first).to_be_in_viewport()
        page.reload()
        expect(page.locator("dialog .cited")).to_have_text(paragraphs_of(made.analysis, address))
        page.go_back()
        expect(page.locator("dialog")).to_be_hidden()
        page.go_back()
        expect(page.locator("h1")).to_have_text(made.analysis.book.title)


def test_every_citation_in_every_file_leads_somewhere(made):
    """The page's reading of citations is held to the pages that the stages write."""
    script = """() => [...documents.keys()].flatMap((name) => {
        const body = article(name), links = [...body.querySelectorAll("a.cite[href*=mark]")];
        const marks = links.map((a) => new URLSearchParams(a.hash.split("?")[1]).get("mark"));
        links.forEach((a) => a.remove());
        const lit = (found) => !found.mark || paragraphsOf(found.chapter.number).some((_, n) => found.covers(n + 1));
        const unlinked = body.textContent.match(/章 [P¶]\\d+/g) ?? [];
        return [...marks.map((mark) => lit(resolve(mark)) || mark), ...unlinked];
    })"""
    with made.open("example") as page:
        outcomes = page.evaluate(script)
    assert len(outcomes) > 500
    assert set(outcomes) == {True}


def test_search_and_the_source_by_keyboard_alone(made):
    person = next(person for person in made.analysis.cast if person.merged)
    words = paragraphs_of(made.analysis, Address(7, 4))[0][:12]
    with made.open("example") as page:
        for query, group, hit in ((person.merged[0].name, "人物", person.name), (words, "原文", words)):
            page.keyboard.press("/")
            page.keyboard.press("Control+A")
            page.keyboard.type(query)
            page.keyboard.press("Enter")
            expect(page.locator("h1")).to_have_text(f"搜索：{query}")
            found = page.locator(".card", has=page.get_by_role("heading", name=group))
            expect(found).to_contain_text(hit)
        found.get_by_role("link").first.press("Enter")
        expect(page.locator("dialog .cited")).to_contain_text(words)
        page.keyboard.press("Escape")
        expect(found.get_by_role("link").first).to_be_focused()
        expect(page).not_to_have_url(re.compile("at="))
        go(page, "/search?q=" + made.analysis.story.points[Address(4, 2)].title)
        expect(page.locator(".rows").first).to_contain_text("第4章 P2")


def test_zooming_by_number_and_by_slider(made):
    with made.open("example", "#/pace") as page:
        page.locator("canvas").first.hover(position={"x": 1150, "y": 200})
        expect(page.locator(".tip")).to_contain_text("第12章")
        page.get_by_label("起始章").fill("4")
        page.keyboard.press("Enter")
        expect(page.locator(".tip")).to_be_hidden()
        assert drawn(page)["xAxis"][1]["data"] == list(range(4, 13))
        box = page.locator(".range canvas").bounding_box()
        page.mouse.move(box["x"] + box["width"] - 11, box["y"] + 20)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * 6 / 11, box["y"] + 20, steps=3)
        page.mouse.up()
        page.wait_for_url("**/*from=4&to=7")
        page.reload()
        expect(page.get_by_label("结束章")).to_have_value("7")
        painted(page)
        assert drawn(page)["series"][-1]["data"] == [c.chars for c in made.analysis.book.chapters[3:7]]
        listed = {label.split()[0] for label in page.locator(".rows li > a").all_inner_texts()}
        assert set() < listed <= {f"第{number}章" for number in range(4, 8)}
        for label, number in (
            ("起始章", "９"),
            ("结束章", "11"),
        ):  # Past the other end, and as a Chinese keyboard types.
            page.get_by_label(label).fill(number)
            page.keyboard.press("Enter")
        page.wait_for_url("**/*from=9&to=11")


def test_the_relation_graph_follows_its_slider(made):
    ties = made.analysis.relations.relations
    with made.open("example", "#/cast") as page:
        for chapter in (12, 2):
            page.get_by_role("slider").fill(str(chapter - 1))
            pairs = {f"{tie.subject} → {tie.object}" for tie in ties if tie.point.chapter <= chapter}
            assert set(page.locator(".ties b").all_inner_texts()) == pairs
            assert len(drawn(page, 2)["series"][0]["links"]) == len(pairs)


@pytest.mark.parametrize("name", ["example", "shared", "scanned", "previewed", "foreign"])
def test_every_view_fits_a_phone_at_any_stage(made, name):
    with made.open(name, viewport={"width": 360, "height": 700}, color_scheme="dark") as page:
        for view in (*TABS, "chapter/2", "doc/%E6"):
            go(page, f"/{view}")
            assert page.inner_text("h1")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
        expect(page.locator("h1")).to_have_text("没有这一页")


def test_no_table_is_cut_off_on_a_desk_or_on_paper(made):
    script = """() => [...documents.keys()].filter((name) => {
        fill(main, documentView(name, new URLSearchParams()));
        return [...main.querySelectorAll(".scroller")].some((table) => table.scrollWidth > table.clientWidth);
    })"""
    with made.open("example") as page:
        assert page.evaluate(script) == []
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 730, "height": 900})
        assert page.evaluate(script) == []


def test_leaving_a_chart_at_once_on_a_slow_machine(made):
    """ECharts breaks off some painting by the clock, and would take it up again in a chart that is gone."""
    with made.open("example") as page:
        page.evaluate("() => { let now = Date.now(); Date.now = () => (now += 20) }")
        for view in TABS:
            go(page, f"/{view}")
            assert page.locator(".chart canvas").count() == page.locator(".chart").count(), view


def test_the_stage_chart_leads_to_a_source_that_closes_only_once(made):
    lead = made.analysis.cast[0]
    with made.open("example") as page:
        go(page, "/cast")
        page.locator("canvas").first.click(position={"x": 90, "y": 10})
        expect(page.locator("dialog .cited")).to_have_text(paragraphs_of(made.analysis, lead.points[0]))
        page.locator("dialog .cited").first.hover()
        page.mouse.down()
        page.mouse.move(100, 400)
        page.mouse.up()
        page.get_by_role("button", name="关闭").evaluate("button => (button.click(), button.click())")
        expect(page.locator("dialog")).to_be_hidden()
        page.go_forward()
        expect(page.locator("dialog")).to_be_visible()
        expect(page.locator("h1")).to_have_text("人物")


def test_a_scanned_book_is_read_through_its_volumes(made):
    with made.open("scanned") as page:
        expect(page.locator(".notice")).to_contain_text("还没有逐章拆解")
        page.get_by_role("link", name="第2卷").click()
        expect(page.locator(".chapters a")).to_have_count(40)
        page.locator(".chapters a").first.click()
        expect(page.locator(".text p")).to_have_text(chapter_text(41, 4).splitlines()[1:])


def test_another_tools_citations_open_or_say_why_not(made):
    with made.open("foreign") as page:
        expect(page.locator(".findings li a")).to_have_text(["第2章P1", "第2章 P2", "旧单元"])
        expect(page.locator(".entries a")).to_have_text(["旧单元复仇 · 第1-2章"])
        page.get_by_role("link", name="第2章P1").click()
        expect(page.locator("dialog .cited")).to_have_attribute("data-number", "7")
        page.get_by_role("button", name="关闭").click()
        page.get_by_role("link", name="第2章 P2").click()
        expect(page.locator("dialog")).to_contain_text("没有记段号")
        expect(page.locator("dialog .cited")).to_have_count(0)


def test_what_was_verified_is_shown_with_what_has_changed_since(made):
    with made.open("foreign", "#/checks") as page:
        expect(page.locator(".alarm")).to_contain_text("1与原文不符")
        expect(page.locator(".notice a")).to_have_text(["旧单元"])
        page.get_by_role("link", name="第2章 ¶5").click()
        expect(page.locator("dialog .cited")).to_have_attribute("data-number", "5")
    with made.open("scanned", "#/checks") as page:
        expect(page.locator("main")).to_contain_text("还没有做过全库核对")


def test_markup_stays_text_and_search_reads_either_script(made):
    with made.open("foreign") as page:
        expect(page.locator(".findings")).to_contain_text(TAG)
        page.locator(".map canvas").hover(position={"x": 600, "y": 60})
        expect(page.locator(".tip")).to_contain_text("<i>丙</i>")
        page.get_by_role("searchbox").fill("他说这句话 <img")
        page.keyboard.press("Enter")
        expect(page.locator("mark")).to_have_text(["他說這句話", "<img"])
        page.get_by_role("link", name="第3章 ¶1").click()
        expect(page.locator("dialog .cited")).to_contain_text(TAG)
        expect(page.locator("img")).to_have_count(0)


def test_markup_stays_text_in_every_chart(made):
    point = "chart => echarts.getInstanceByDom(chart).dispatchAction({type: 'showTip', seriesIndex: 0, dataIndex: 0})"
    with made.open("tagged") as page:
        for view in ("", "pace", "cast", "threads", "style"):
            go(page, f"/{view}")
            for chart in page.locator(".chart:not(.range *)").all():
                chart.evaluate(point)
                expect(chart.locator(".tip")).to_contain_text(TAG)
            expect(page.locator(".tip")).not_to_have_count(0)
            expect(page.locator("img")).to_have_count(0)


def test_a_shared_page_gives_the_address_and_prints_light(made):
    with made.open("shared", "#/?at=4.2", color_scheme="dark") as page:
        expect(page.locator("dialog")).to_contain_text("不含小说原文")
        expect(page.locator("dialog .text p")).to_have_count(0)
        look = "[document.documentElement.dataset.theme, document.querySelector('canvas').width]"
        page.evaluate(f"addEventListener('beforeprint', () => (window.printed = {look}))")
        assert page.pdf().startswith(b"%PDF")
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        assert page.evaluate("printed") == ["light", 680]
