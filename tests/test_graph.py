"""Resuming, retrying and redoing, with the stand-in's answers given in this process."""

import asyncio
import json
import re

import pytest

from chaiwen.engine.desk import MOST_SKIPS_IN_A_ROW, Orders
from chaiwen.engine.runner import CallFailed
from chaiwen.engine.status import status_of
from chaiwen.engine.work import work
from chaiwen.errors import Halt, InputError
from chaiwen.stages.job import PREVIEW_STAGES
from chaiwen.stages.packets import LIMIT
from chaiwen.stages.summary.files import check_files
from making import Scripted, analyse, assert_full_library, chapter_text, readable_files, shelve, write_book
from standin import answers
from standin.answers import answer
from standin.server import NONSENSE


@pytest.fixture
def book(tmp_path):
    return shelve(write_book(tmp_path, chapters=8))


@pytest.fixture
def finished(book):
    analyse(book)
    return book


def failing(job_id, *outcomes):
    """The job's first attempts go wrong in these ways."""

    def override(request):
        if request.job_id != job_id or request.attempt > len(outcomes):
            return None
        if outcomes[request.attempt - 1] == "call":
            raise CallFailed("断线")
        return NONSENSE

    return override


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_finished_library_asks_nothing_and_changes_nothing(finished):
    assert_full_library(finished.root, chapters=8)
    before = readable_files(finished.root)
    assert analyse(finished)[0].ids == []
    assert analyse(finished, stages=PREVIEW_STAGES)[0].ids == []
    assert readable_files(finished.root) == before


@pytest.mark.parametrize(
    ("outcomes", "models", "mark"),
    [
        (["call"], ["haiku", "haiku"], "retry_same_model"),
        (["check"], ["haiku", "sonnet"], "retry_sonnet"),
        (["call", "check"], ["haiku", "haiku", "sonnet"], "retry_sonnet"),
        (["call", "call"], ["haiku", "haiku"], "⚠️ 跳过"),
        (["check", "check"], ["haiku", "sonnet"], "⚠️ 跳过"),
    ],
)
def test_retries(outcomes, models, mark, book):
    runner, tally = analyse(book, failing("summary-4", *outcomes))
    requests = [request for request in runner.requests if request.job_id == "summary-4"]
    assert [request.model for request in requests] == models
    assert ("没有任何情节点" in requests[-1].packet) == ("check" in outcomes)
    assert f"| 第4章 | {mark} |" in readable_files(book.root)["_progress.md"]
    skipped = mark == "⚠️ 跳过"
    assert status_of(book, tally).state == ("completed_with_errors" if skipped else "completed")
    assert (book.root / "章节" / "第4章_摘要.md").exists() != skipped


@pytest.mark.parametrize(("mended", "models"), [(True, ["haiku", "haiku"]), (False, ["haiku", "haiku", "sonnet"])])
def test_the_same_model_redoes_a_faulty_line_before_sonnet_is_asked(mended, models, finished):
    def override(request):
        good = answer(request.packet) if request.job_id == "summary-4" and request.attempt < 3 else ""
        bad = good.replace("|转悬紧", "|转温紧", 1)
        return bad if request.attempt == 1 else good and f"改|1|{(good if mended else bad).splitlines()[0]}"

    path = finished.root / "章节" / "第4章_摘要.md"
    before = path.read_text("utf-8")
    path.unlink()
    runner, _ = analyse(finished, override)
    assert [request.model for request in runner.requests] == models
    assert "主题「温」" in runner.requests[1].packet
    assert "\n1：点*|" in runner.requests[1].packet
    assert path.read_text("utf-8") == before
    assert (
        f"| 第4章 | {'retry_same_model' if mended else 'retry_sonnet'} |"
        in readable_files(finished.root)["_progress.md"]
    )


def test_the_next_run_makes_up_a_skipped_chapter(book):
    analyse(book, failing("summary-4", "check", "check"))
    assert "未完成的部分" in readable_files(book.root)["拆文报告.md"]
    runner, _ = analyse(book)
    assert [job for job in runner.ids if job.startswith(("summary", "opening"))] == ["summary-4"]
    assert_full_library(book.root, chapters=8)
    assert "未完成的部分" not in readable_files(book.root)["拆文报告.md"]


@pytest.mark.parametrize(
    "job",
    [
        "outline",
        "opening-2",
        "preview",
        "framework",
        "plot-1",
        "storylines",
        "rhythm",
        "emotion",
        "cast",
        "setting-1",
        "profiles-1",
        "relations",
        "style",
    ],
)
def test_no_failed_analysis_blocks_the_report(job, book):
    _, tally = analyse(book, failing(job, "check", "check"))
    files = readable_files(book.root)
    assert status_of(book, tally).state == "completed_with_errors"
    assert f"| 质量失败 | {tally.failures[0].label} |" in files["拆文报告.md"]
    assert ("文风可用：否：" in files["文风.md"]) == (job == "style")


def test_a_broken_model_is_not_paid_for_the_whole_book(tmp_path):
    book = shelve(write_book(tmp_path, chapters=60))
    runner, tally = analyse(book, lambda request: NONSENSE)
    assert len(runner.requests) == 2 * MOST_SKIPS_IN_A_ROW
    assert status_of(book, tally).state == "pending"


def test_failed_summaries_do_not_hold_up_the_preview(tmp_path):
    book = shelve(write_book(tmp_path, chapters=1))
    analyse(book, lambda request: NONSENSE)
    assert analyse(book, stages=PREVIEW_STAGES)[0].ids == ["outline", "opening-1", "preview"]


def test_chapters_that_always_fail_do_not_stop_every_later_run(tmp_path):
    book = shelve(write_book(tmp_path, chapters=20))
    bad = {f"summary-{number}" for number in range(5, 5 + MOST_SKIPS_IN_A_ROW)}
    runs = [analyse(book, lambda request: NONSENSE if request.job_id in bad else None)[1] for _ in range(2)]
    assert [status_of(book, tally).state for tally in runs] == ["pending", "completed_with_errors"]


@pytest.mark.parametrize("calls", [0, 3, 9, 14, 20])
def test_a_run_stopped_anywhere_ends_as_an_undisturbed_one(calls, finished, tmp_path):
    (tmp_path / "again").mkdir()
    book, answered = shelve(write_book(tmp_path / "again", chapters=8)), []

    def stop(request):
        if len(answered) == calls:
            raise Halt("请先登录")
        answered.append(request.job_id)

    _, tally = analyse(book, stop)
    assert (tally.halt, tally.failures) == ("请先登录", [])
    assert set(analyse(book)[0].ids).isdisjoint(answered)
    assert readable_files(book.root) == readable_files(finished.root)


def test_the_setting_is_read_beside_the_plot_and_the_ends_come_first(book):
    class Meeting(Scripted):
        """Neither job is answered until both have been asked."""

        both = asyncio.Barrier(2)

        async def answer(self, request):
            if request.job_id in ("plot-1", "setting-1"):
                await asyncio.wait_for(self.both.wait(), 30)
            return await super().answer(request)

    work(book, Orders(runner := Meeting()))
    assert [job[8:] for job in runner.ids if job.startswith("summary")] == list("12367845")


def test_the_merged_summaries_are_there_for_the_later_stages_only(book):
    merged, there = book.root / "_章节摘要汇总.md", {}
    analyse(book, lambda request: there.update({request.job_id: merged.exists()}))
    assert (there["summary-1"], there["report"], merged.exists()) == (False, True, False)


def test_an_edited_summary_is_kept_and_feeds_the_later_stages(finished):
    path = finished.root / "章节" / "第4章_摘要.md"
    edit(path, "| 记下", "| 作者改过的话")
    runner, _ = analyse(finished)
    assert "作者改过的话" in path.read_text("utf-8")
    assert "作者改过的话" in next(request.packet for request in runner.requests if request.job_id == "plot-1")
    assert not [job for job in runner.ids if job.startswith(("summary", "opening", "framework"))]


def test_undoing_an_edit_buys_nothing(finished):
    before, path = readable_files(finished.root), finished.root / "章节" / "第4章_摘要.md"
    edit(path, "| 记下", "| 作者改过的话")
    analyse(finished)
    edit(path, "| 作者改过的话", "| 记下")
    assert analyse(finished)[0].ids == []
    assert readable_files(finished.root) == before


def test_a_failed_rerun_leaves_the_earlier_files(finished, tmp_path):
    def names(files):
        return {name: text for name, text in files.items() if name.startswith(("角色", "文风"))}

    before = readable_files(finished.root)
    book = shelve(write_book(tmp_path, chapters=9))
    _, tally = analyse(book, lambda request: NONSENSE if request.job_id in ("profiles-1", "style") else None)
    assert len(tally.failures) == 2
    assert names(readable_files(book.root)) == names(before)


def test_a_deleted_summary_is_asked_again_and_any_other_file_comes_back_free(finished):
    before = readable_files(finished.root)
    for name in ("章节/第4章_摘要.md", "剧情/节奏.md", "概要.md"):
        (finished.root / name).unlink()
    assert status_of(finished, work(finished, Orders(writes=False))).state == "pending"
    assert analyse(finished)[0].ids == ["summary-4"]
    assert readable_files(finished.root) == before


def test_an_unreadable_summary_is_reported_and_left_alone(finished):
    path = finished.root / "章节" / "第4章_摘要.md"
    path.write_text("我的笔记", encoding="utf-8")
    runner, tally = analyse(finished)
    assert runner.ids == []
    assert "第4章_摘要.md" in tally.failures[0].reason
    assert path.read_text("utf-8") == "我的笔记"


def test_appended_chapters_leave_earlier_work_standing(tmp_path):
    analyse(shelve(write_book(tmp_path, chapters=80)))
    runner, _ = analyse(book := shelve(write_book(tmp_path, chapters=82)))
    redone = [
        job for job in runner.ids if job.startswith(("summary", "opening", "outline", "preview", "framework", "plot"))
    ]
    assert redone == ["summary-81", "summary-82", "plot-2"]
    assert_full_library(book.root, chapters=82)


def test_a_changed_chapter_is_read_again_without_losing_the_authors_edits(finished, tmp_path):
    source, summary = tmp_path / "渡 口.txt", finished.root / "章节" / "第5章_摘要.md"
    edit(summary, "**概要**：", "**概要**：我的批注。")
    edit(source, chapter_text(5).splitlines()[1], "邝青石改了主意。")
    runner, _ = analyse(shelve(source))
    assert [job for job in runner.ids if job.startswith("summary")] == ["summary-5"]
    assert "我的批注" in summary.read_text("utf-8")
    assert "改主意" in summary.with_name("第5章_摘要.新版.md").read_text("utf-8")


def test_a_long_book_keeps_packets_small_and_joins_units_across_windows(tmp_path):
    book = shelve(write_book(tmp_path, chapters=130, paragraphs=56))
    runner, _ = analyse(book)
    assert max(len(request.packet) for request in runner.requests) <= LIMIT
    assert {"plot-4", "seam-3", "setting-1-1"} <= set(runner.ids)
    files = readable_files(book.root)
    assert "0 个不属于任何剧情单元" in files["剧情/散落情节.md"]
    assert len([name for name in files if name.startswith("剧情/接起来的单元")]) == 3
    shown = "".join(request.packet for request in runner.requests if request.job_id.startswith("beats"))
    points = sum(len(re.findall(r"^P\d+ ", text, re.MULTILINE)) for name, text in files.items() if "摘要" in name)
    assert len(set(re.findall(r"\[\d+\.\d+\]", shown))) == points


def test_the_wordiest_answers_do_not_swell_a_packet_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "FILLER", "长" * 490)
    runner, tally = analyse(shelve(write_book(tmp_path, chapters=120, paragraphs=56)))
    assert tally.failures == []
    assert LIMIT - 10_000 < max(len(request.packet) for request in runner.requests) <= LIMIT - 1_600


def test_an_oversized_chapter_is_read_in_parts_and_gets_one_summary(tmp_path):
    path = write_book(tmp_path, chapters=2)
    path.write_text(path.read_text("utf-8") + chapter_text(3, paragraphs=1300) + chapter_text(4), encoding="utf-8")
    runner, _ = analyse(book := shelve(path))
    assert {"summary-3-1", "summary-3-4"} <= set(runner.ids)
    assert max(len(request.packet) for request in runner.requests) <= LIMIT
    assert_full_library(book.root, chapters=4)
    assert [verdict.faults for verdict in check_files([book.root])] == [[]] * 4
    assert "-1300 -->" in readable_files(book.root)["章节/第3章_摘要.md"]


def test_a_book_of_one_short_chapter_is_finished(tmp_path):
    path = tmp_path / "短.txt"
    path.write_text("第一章 开张\n" + "邝青石开了门。\n蔺小满进来买米。\n" * 4, encoding="utf-8")
    _, tally = analyse(book := shelve(path))
    assert status_of(book, tally).state == "completed"
    assert "文风可用：否：" in readable_files(book.root)["文风.md"]


def test_names_from_a_model_stay_inside_their_folder(book):
    def override(request):
        if request.job_id == "plot-1":
            plot = json.loads(answer(request.packet))
            for unit, title in zip(plot["units"], ["../../逃:走?", "节奏", "CON"], strict=True):
                unit["title"] = title
            return json.dumps(plot)
        return None

    analyse(book, override)
    names = {path.name for path in (book.root / "剧情").iterdir()}
    assert len(names) == 8
    assert "节奏（2）.md" in names
    assert not [name for name in names if name == "CON.md" or set(name) & set(":?")]


def test_summaries_that_another_tool_numbered_differently_are_not_misread(tmp_path):
    path = write_book(tmp_path)
    path.write_text(chapter_text(9).replace("第9章", "楔子") + path.read_text("utf-8"), encoding="utf-8")
    book = shelve(path)
    (book.root / "chapter_index.csv").write_text("chapter\n", encoding="utf-8")
    with pytest.raises(InputError, match="编号"):
        analyse(book)
