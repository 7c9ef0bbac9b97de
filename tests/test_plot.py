"""Stage 3 from the windows up: what code makes of units, strays, seams, foreshadowing, arcs and pacing."""

import json
import re
from dataclasses import replace

import pytest

from chaiwen.engine.steps import windows as steps
from chaiwen.errors import InputError
from chaiwen.evidence.address import Address
from chaiwen.library.book import open_book
from chaiwen.library.scope import WHOLE, parse_scope, set_scope
from chaiwen.stages.cast import merge_cast
from chaiwen.stages.job import Faults
from chaiwen.stages.packets import LIMIT
from chaiwen.stages.plot import threads
from chaiwen.stages.plot.beats import Window, beats_job
from chaiwen.stages.plot.emotion import emotion_job
from chaiwen.stages.plot.freshness import phases
from chaiwen.stages.plot.pacing import Pacing, hook_type
from chaiwen.stages.plot.strays import clusters
from chaiwen.stages.plot.structure import Structure
from chaiwen.stages.plot.threads import follow, lookout, threads_job
from chaiwen.stages.plot.units import plot_job
from chaiwen.stages.plot.whole import assemble
from chaiwen.stages.standing import settled_basis
from chaiwen.stages.story import Story
from chaiwen.stages.windows import cut_windows
from making import analyse, readable_files, shelve, write_book
from standin.answers import answer
from standin.server import NONSENSE
from test_analysis import story_of

STORY = story_of(*[["卞阿橹"] * 5] * 4)


def answered(job, **changes):
    return job.accept(json.dumps(json.loads(answer(job.packet)) | changes))


def window(story, *units, index=1, loops=("1.1",), **beats):
    """A unit is the fields that differ from the stand-in's, with its points and its doubtful ones."""
    job = plot_job(index, None, story)
    draft = json.loads(answer(job.packet))
    drafts = [draft["units"][0] | unit for unit in units]
    second = beats_job(index, story, plot := answered(job, units=drafts))
    paid = [json.loads(answer(second.packet))["loops"][0] | {"point": point} for point in loops]
    return Window(index, story, plot, answered(second, units=list(units), loops=paid, **beats))


def plot_with(*units, story=STORY, **rest):
    return assemble(story, [window(story, *units, **rest)], {})


def changed(story, changes):
    """The story with some points' fields replaced, by address."""

    def points(chapter, summary):
        return tuple(replace(p, **changes.get(f"{chapter.number}.{p.number}", {})) for p in summary.points)

    return Story(tuple((chapter, replace(s, points=points(chapter, s))) for chapter, s in story.entries))


def test_code_computes_ranges_and_shares():
    turns = {"development": "1.4", "climax": "3.1", "ending": None}
    plot = plot_with({"points": ["3.2-4.3"], "doubtful": ["1.1", "4.4-4.5"]}, {"points": ["1.1-3.3"], **turns})
    assert [(unit.span, unit.chars, unit.confidence) for unit in plot.units] == [
        ("第1-3章", 2600, 1),
        ("第3-4章", 1800, 0.7),
    ]
    assert plot.units[0].phases == ["第1章", "第1-2章", "第3章", ""]
    assert (plot.coverage, plot.overlap, plot.nested) == (1, 0.15, [])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"summary": "有事[9.1]"}, r"没有地址 \[9.1\]"),
        ({"summary": "有事[1.6]"}, r"没有地址 \[1.6\]"),
        ({"summary": "有事[1.5-4]"}, "写反"),
        ({"summary": "有事"}, "缺少出处"),
        ({"points": ["4-1"]}, "写反"),
        ({"points": ["1"]}, "只有 5 个"),
        ({"climax": 3.1}, "加引号"),
        ({"climax": "3"}, "情节点的地址"),
        ({"type": "爽文"}, "只能是"),
    ],
)
def test_a_plot_that_does_not_fit_the_book_is_refused(change, fault):
    with pytest.raises(Faults, match=fault):
        plot_with({"points": ["1-4"]} | change)


def test_a_unit_gives_up_a_smaller_one_inside_it_but_keeps_its_own_climax():
    outer = {"points": ["1-4"], "development": "1.4", "climax": "2.5", "ending": None}
    plot = plot_with(outer, {"points": ["2"], "doubtful": ["3.1"]})
    assert [len(unit.points) for unit in plot.units] == [16, 6]
    assert plot.units[0].phases[2] == "第2-4章"
    assert (plot.coverage, plot.overlap, plot.nested) == (1, 0.1, [])


def test_units_that_are_nearly_the_same_stay_for_the_self_check():
    plot = plot_with({"points": ["1.1-2.1"]}, {"points": ["1"]}, {"points": ["2.2-4.5"]})
    assert [len(unit.points) for unit in plot.units] == [6, 5, 14]
    assert [(outer.id, inner.id) for outer, inner in plot.nested] == [("U1", "U2"), ("U2", "U1")]


def test_units_that_share_too_many_points_are_sent_back():
    with pytest.raises(Faults, match="10 个情节点同时属于"):
        plot_with({"points": ["1-3"]}, {"points": ["2-4"]})


def test_strays_are_adopted_by_how_much_they_share_with_a_unit():
    stranger = {"people": ("卢照水",), "theme": "爱情"}
    story = changed(story_of(*[["卞阿橹"] * 10] * 4), {"4.8": {"theme": "爱情"}, "4.9": stranger, "4.10": stranger})
    plot = plot_with({"points": ["1.1-4.6"]}, story=story)
    marks = plot.units[0].points
    assert [marks.get(Address(4, n)) for n in (6, 7, 8, 9)] == ["明确", "[孤立情节归入]", "[低置信归入]", None]
    assert plot.strays == [Address(4, 9), Address(4, 10)]


def test_low_coverage_lowers_the_bar_and_what_is_left_is_clustered():
    changes = {f"4.{n}": {"people": ("卢照水",), "theme": "日常" if n < 5 else "爱情"} for n in range(1, 11)}
    plot = plot_with({"points": ["1-3"]}, story=changed(story_of(*[["卞阿橹"] * 10] * 4), changes))
    assert plot.units[0].points[Address(4, 4)] == "[低置信归入]"
    assert clusters(plot.story, plot.strays) == {"爱情": [Address(4, n) for n in range(5, 11)]}


def test_a_module_card_may_not_name_the_cast():
    job = emotion_job(None, plot_with({"points": ["1-4"]}))
    with pytest.raises(Faults, match="卞阿橹"):
        answered(job, cards=[json.loads(answer(job.packet))["cards"][0] | {"replaceable": "卞阿橹→任何船夫"}])


@pytest.mark.parametrize(("evidence", "units"), [("[1.5-4.1]", [1, 2, 3]), ("[2]", [2]), ("[1.1][4.1]", [1, 3])])
def test_a_module_belongs_to_every_unit_that_its_evidence_covers(evidence, units):
    plot = plot_with({"points": ["1"]}, {"points": ["2-3"]}, {"points": ["4"]})
    job = emotion_job(None, plot)
    emotion = answered(job, cards=[json.loads(answer(job.packet))["cards"][0] | {"evidence": f"见{evidence}"}])
    structure = Structure(None, plot, None, None, emotion)
    assert [number for number, unit in enumerate(plot.units, 1) if structure.modules_in([unit])] == units


def test_a_thread_is_followed_through_later_windows_and_counted_once():
    def planting(index, *contents):
        noted = [{"content": c, "planted": f"{index}.2", "planting": "藏", "effect": "等"} for c in contents]
        part = Story(STORY.entries[index - 1 : index])
        return window(part, {"points": [str(index)]}, index=index, loops=(), threads=noted)

    windows = [planting(1, "银镯", "旧币"), planting(2, "又见银镯"), planting(3), planting(4)]
    echoes = {
        2: [{"thread": 1, "recalled": ["2.4"], "effect": "还在等", "same": 1}],
        3: [{"thread": 3, "recalled": [], "repaid": "3.5", "effect": "是亡妻的"}],
        4: [{"thread": 1, "recalled": [], "repaid": "4.1", "effect": "又收一次"}],
    }
    searches = [lookout(w, windows[:n]) for n, w in enumerate(windows)]
    found = follow(
        STORY, [(s, (job := threads_job(s)) and answered(job, echoes=echoes[s.window.index])) for s in searches]
    )
    assert [(t.content, list(map(str, t.recalled)), str(t.repaid), t.effect) for t in found] == [
        ("银镯", ["2.2", "2.4"], "3.5", "是亡妻的"),
        ("旧币", [], "None", "等"),
    ]


def test_a_thread_that_is_repaid_within_its_chapter_is_dropped_without_a_retry():
    noted = [
        {"content": at, "planted": "2.2", "planting": "藏", "repaid": at, "effect": "揭"}
        for at in ("1.5", "2.2", "2.3", "3.1")
    ]
    search = lookout(window(STORY, {"points": ["1-4"]}, threads=noted), [])
    assert [thread.content for thread in follow(STORY, [(search, None)])] == ["3.1"]


def test_gaps_and_dry_stretches_are_counted():
    story = story_of(*[["卞阿橹"]] * 12)
    pacing = Pacing(plot_with({"points": ["1-12"]}, story=story, loops=("2.1", "3.1", "4.1", "9.1")))
    assert (pacing.gaps(), pacing.usual_gap()) == ([1, 1, 5], 1)
    assert [stretch.span for stretch in pacing.dry] == ["第5-8章", "第10-12章"]


@pytest.mark.parametrize(
    ("hook", "kind"),
    [
        ("结尾卡点：危机：追兵到了；埋设", "危机"),
        ("结尾卡点：物證懸念，鐲子", "悬念"),
        ("结尾卡点：他走了，留下悬念", "其他"),
    ],
)
def test_a_hook_is_typed_by_its_opening_words(hook, kind):
    summary = STORY.entries[0][1]
    assert hook_type(replace(summary, formula=replace(summary.formula, hook=hook))) == kind


def test_a_border_keeps_the_parts_of_an_episode_together():
    titles = [*"甲乙丙丁戊己庚辛", "拍卖（上）", "拍卖（中）", "拍卖（下）", "回家"]
    chapters = [replace(STORY.entries[0][0], number=n, title=title) for n, title in enumerate(titles, 1)]
    assert [len(cut) for cut in cut_windows(chapters, 8_000)] == [10, 2]
    assert [len(cut) for cut in cut_windows(chapters, 8_000, by_series=True)] == [8, 4]


@pytest.fixture
def narrow(monkeypatch):
    """Windows of two chapters."""
    monkeypatch.setattr(steps, "WINDOW", 2_000)


def test_a_unit_is_joined_across_many_borders(narrow, tmp_path):
    def one_open_unit(request):
        if request.job_id.startswith(("plot", "seam")):
            found = json.loads(answer(request.packet))
            for unit in [*found.get("units", ()), *(join["unit"] for join in found.get("joins", ()))]:
                unit["open"] = True
            if units := found.get("units"):
                found["units"] = [units[0] | {"points": [point for unit in units for point in unit["points"]]}]
            return json.dumps(found)
        return None

    runner, tally = analyse(shelve(write_book(tmp_path, chapters=8)), one_open_unit)
    assert [unit.span for unit in tally.analysis.structure.plot.units] == ["第1-8章"]
    assert "接起来的单元" in next(request.packet for request in runner.requests if request.job_id == "seam-3")


def test_a_long_plot_is_reduced_level_by_level_to_its_end(narrow, monkeypatch, tmp_path):
    monkeypatch.setattr(steps, "OVERVIEW", 500)
    runner, tally = analyse(shelve(write_book(tmp_path, chapters=54)))
    plot = tally.analysis.structure.plot
    assert {"arc-1-6", "arc-2-1"} <= set(runner.ids)
    assert [unit for part in plot.reduced for unit in part.units] == plot.units
    assert re.search(r"^- .*-54章", next(r.packet for r in runner.requests if r.job_id == "report"), re.MULTILINE)
    assert max(len(request.packet) for request in runner.requests) <= LIMIT


@pytest.mark.parametrize("job", ["plot-2", "beats-2", "seam-1", "threads-2", "arc-1-1"])
def test_a_failed_window_job_costs_only_its_own_part(job, narrow, tmp_path):
    _, tally = analyse(shelve(write_book(tmp_path, chapters=8)), lambda r: NONSENSE if r.job_id == job else None)
    assert (len(tally.failures), bool(tally.analysis.report)) == (1, True)
    assert len(tally.analysis.structure.plot.strays) == 0 or job == "plot-2"


def test_a_range_is_analysed_first_and_extended_later(narrow, tmp_path):
    root = shelve(write_book(tmp_path, chapters=10)).root

    def run(text):
        set_scope(root, parse_scope(text), range(1, 11))
        ids = analyse(open_book(root))[0].ids
        return sorted(job for job in ids if job.startswith(("summary", "plot", "frame"))), readable_files(root)

    ids, files = run("5-8")
    assert ids == ["framework", "plot-3", "plot-4", "summary-5", "summary-6", "summary-7", "summary-8"]
    assert "已拆解：第5-8章（只是全书的一部分" in files["拆文报告.md"]
    ids, files = run("全部")
    assert [job for job in ids if not job.startswith("summary")] == ["plot-1", "plot-2", "plot-5"]
    assert "已拆解：第1-10章，" in files["拆文报告.md"]


@pytest.mark.parametrize(
    ("text", "scope"),
    [("1-100", (0, 100)), ("第５０章 至 第６０章", (50, 60)), ("101-", (101, WHOLE[1])), ("all", WHOLE)],
)
def test_ranges_as_people_type_them(text, scope):
    assert parse_scope(text) == scope


@pytest.mark.parametrize("text", ["100", "9-3", "前面"])
def test_an_unclear_range_is_refused(text):
    with pytest.raises(InputError, match="1-100"):
        parse_scope(text)


def test_turnover_is_counted_on_each_units_own_points():
    story = story_of(["卞阿橹 卢照水"] * 2, ["卞阿橹 卢照水", "卞阿橹 卢三娘"], ["卞阿橹 卢三娘"] * 2)
    story = changed(story, {"1.1": {"place": "渡口"}, "3.1": {"place": "渡口"}, "3.2": {"place": "县衙"}})
    plot = plot_with({"points": ["1.1-2.1"]}, {"points": ["2.2-3.2"]}, story=story)
    assert [(p.places, p.entering, p.leaving, p.payoffs) for p in phases(plot, merge_cast(story, []))] == [
        ([("渡口", True)], ["卞阿橹", "卢照水"], ["卢照水"], 5),
        ([("渡口", False), ("县衙", True)], ["卢三娘"], [], 0),
    ]


def test_someone_who_is_only_spoken_of_later_has_still_left():
    story = story_of(["卞阿橹 卢照水"] * 2, ["卞阿橹 卢照水", "卞阿橹"])
    first, (chapter, summary) = story.entries
    cast = tuple(replace(m, importance="minor") if m.name == "卢照水" else m for m in summary.cast)
    story = Story((first, (chapter, replace(summary, cast=cast))))
    plot = plot_with({"points": ["1"]}, {"points": ["2"]}, story=story)
    assert phases(plot, merge_cast(story, []))[0].leaving == ["卢照水"]


def test_a_chapter_that_is_mostly_a_units_is_in_its_range_even_if_doubtfully():
    plot = plot_with({"points": ["2-3"], "doubtful": ["1.3-1.5", "4.1"]}, {"points": ["1.1-1.2", "4.2-4.5"]})
    assert plot.units[1].span == "第1-3章"


def test_of_too_many_open_threads_a_window_is_searched_for_the_likest(monkeypatch):
    monkeypatch.setattr(threads, "_EARLIER", 25)
    open_ones = [{"content": c, "planted": "1.2", "planting": "藏", "effect": "等"} for c in ("前朝旧币", "亡妻银镯")]
    first = window(Story(STORY.entries[:1]), {"points": ["1"]}, threads=open_ones)
    later = Story(changed(STORY, {"2.3": {"event": "他当掉银镯"}}).entries[1:2])
    search = lookout(window(later, {"points": ["2"]}, index=2, loops=()), [first])
    assert [thread.content for thread in search.wanted.values()] == ["亡妻银镯"]


def test_a_long_books_manner_is_judged_again_only_after_real_growth_or_an_edit():
    def basis(chapters, **changes):
        return settled_basis(changed(story_of(*[["卞阿橹"]] * chapters), changes))

    assert basis(299) is None
    assert basis(1000) == basis(1020) != basis(1100)
    assert basis(1000) != basis(1000, **{"500.1": {"event": "改过"}})
