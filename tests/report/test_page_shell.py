"""The shell that every offline page shares."""

from browsing import chromium, visit
from chaiwen.report.shell import offline_page

MARKUP = "</script><!--<script><b>甲</b>&amp;"


def test_data_stays_text_and_a_chart_is_drawn_in_either_theme(tmp_path):
    script, path = tmp_path / "own.js", tmp_path / "页 面.html"
    bars = "() => ({xAxis: {data: ['a']}, yAxis: {}, series: [{type: 'bar', data: [1]}]})"
    script.write_text(f"fill(document.querySelector('main'), h('p', stored('x')), chart('图', 99, {bars}))", "utf-8")
    path.write_text(offline_page(MARKUP, "<main></main>", {"x": MARKUP}, [script]), "utf-8")
    with chromium() as browser, visit(browser, path, color_scheme="dark") as page:
        assert page.title() == page.inner_text("main p") == MARKUP
        dark = page.locator(".chart canvas").evaluate("canvas => canvas.toDataURL()")
        page.evaluate("toggleTheme()")
        assert page.locator(".chart canvas").evaluate("canvas => canvas.toDataURL()") != dark
