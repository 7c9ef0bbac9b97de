"""The commands that call no model."""

import gc
import json
import re
from pathlib import Path

import pytest

from chaiwen.engine.steps import chapters
from making import analyse, assert_full_library, chapter_text, readable_files, shelve, write_book
from standin.answers import answer
from standin.server import NONSENSE


@pytest.fixture
def root(tmp_path):
    return shelve(write_book(tmp_path, chapters=11)).root


@pytest.fixture
def finished(tmp_path):
    analyse(book := shelve(write_book(tmp_path, chapters=11)))
    return book.root


def test_scan_backs_up_and_writes_the_boundary_table(chaiwen, tmp_path):
    book = write_book(tmp_path)
    code, out = chaiwen("scan", book, "--json")
    found, library = json.loads(out), tmp_path / "拆文库" / "渡 口"
    assert code == 0
    assert (library / "原文" / "原文.txt").read_bytes() == book.read_bytes()
    assert [(row["number"], row["start_line"]) for row in found["chapters"]] == [(n + 1, 31 * n + 1) for n in range(5)]
    assert 0 < found["quote"]["preview"]["usd"] < found["quote"]["full"]["usd"]
    progress, second = readable_files(library)["_progress.md"], found["chapters"][1]
    assert "- schema_version: 2\n" in progress
    assert f"| 2 | {second['title']} | 32 | {len(''.join(chapter_text(2).splitlines()[1:]))} |" in progress


def test_scan_says_beforehand_that_there_is_no_client(chaiwen, root, in_client_env):
    assert "没有找到 Claude Code" not in chaiwen("scan", root)[1]
    in_client_env["PATH"] = ""
    assert "没有找到 Claude Code" in chaiwen("scan", root)[1]


def test_scanning_again_keeps_the_progress(chaiwen, finished):
    assert chaiwen("scan", finished)[0] == 0
    assert_full_library(finished, chapters=11)


def test_slice(chaiwen, root):
    assert chaiwen("slice", root, 2) == (0, chapter_text(2))
    assert chaiwen("slice", root, 2, "--numbered")[1].splitlines()[2] == f"¶3 {chapter_text(2).splitlines()[3]}"


@pytest.mark.parametrize(
    "args",
    [
        ("scan", "没有.txt"),
        ("status", "没有"),
        ("next", "没有"),
        ("merge", "没有"),
        ("check", "没有.md"),
        ("slice", "拆文 库", 12),
    ],
)
def test_unusable_input_gets_a_message_and_creates_nothing(args, chaiwen, root, tmp_path):
    before = set(tmp_path.rglob("*"))
    code, out = chaiwen(*args)
    assert code == 2
    assert "没有" in out
    assert set(tmp_path.rglob("*")) == before


def test_merge_is_lossless_and_in_numerical_order(chaiwen, finished):
    assert chaiwen("merge", finished)[0] == 0
    files = readable_files(finished)
    assert files["_章节摘要汇总.md"] == "".join(f"{files[f'章节/第{n}章_摘要.md']}\n" for n in range(1, 12))


def test_a_merge_that_fails_its_check_leaves_no_file(chaiwen, finished):
    chaiwen("merge", finished)
    (finished / "章节" / "第4章_摘要.md").write_text("P1 **没有概要**\n", encoding="utf-8")
    code, out = chaiwen("merge", finished)
    assert code == 1
    assert "第4章_摘要.md" in out
    assert not (finished / "_章节摘要汇总.md").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_check_compares_with_the_source_only_inside_a_library(encoding, chaiwen, finished, tmp_path):
    assert chaiwen("check", finished / "章节" / "*_摘要.md")[0] == 0
    inside, outside = finished / "章节" / "第2章_摘要.md", tmp_path / "第2章_摘要.md"
    text = re.sub("涉及...", "涉及路不平", inside.read_text("utf-8"), count=1)
    for path in (inside, outside):
        path.write_text(text, encoding=encoding, newline="\r\n")
    code, out = chaiwen("check", inside, outside, "--json")
    assert code == 1
    assert [row["faults"] for row in json.loads(out)] == [["人名「路不平」没有在本章原文里出现"], []]


def test_check_goes_on_past_a_summary_of_no_chapter(chaiwen, finished):
    (finished / "章节" / "第2章_摘要.md").rename(finished / "章节" / "第99章_摘要.md")
    code, out = chaiwen("check", finished, "--json")
    assert (code, [row["faults"] for row in json.loads(out)]) == (1, [[]] * 10 + [["这本书里没有第99章"]])


def take(chaiwen, root, *options):
    return json.loads(chaiwen("next", root, "--json", *options)[1])


def submit(chaiwen, root, job, text=None):
    Path(job["answer"]).write_text(text or answer(Path(job["packet"]).read_text("utf-8")), encoding="utf-8")
    return chaiwen("submit", root, job["id"])


def test_next_and_submit_stop_after_stage_1_and_then_make_a_full_library(chaiwen, tmp_path):
    root = shelve(write_book(tmp_path, chapters=4)).root
    for options, state in (((), "paused_after_stage1"), (("--full", "--count", 8), "completed")):
        while (found := take(chaiwen, root, *options))["jobs"]:
            assert [submit(chaiwen, root, job)[0] for job in found["jobs"]] == [0] * len(found["jobs"])
        assert found["state"] == state
    assert_full_library(root, chapters=4)


def test_submitting_a_summary_reads_no_other(chaiwen, tmp_path, monkeypatch):
    analyse(book := shelve(write_book(tmp_path, chapters=11)))
    for number in (1, 11):
        (book.root / "章节" / f"第{number}章_摘要.md").unlink()
    jobs = {job["id"]: job for job in take(chaiwen, book.root, "--full", "--count", 8)["jobs"]}
    read, read_file = [], chapters.read_file
    monkeypatch.setattr(chapters, "read_file", lambda path: read.append(path.name) or read_file(path))
    assert [submit(chaiwen, book.root, jobs[job])[0] for job in ("summary-11", "summary-1")] == [0, 0]
    assert read == ["第11章_摘要.md", "第1章_摘要.md"]


def test_a_refused_answer_comes_back_once_with_its_faults(chaiwen, root):
    (job,) = take(chaiwen, root)["jobs"]
    code, out = submit(chaiwen, root, job, NONSENSE)
    assert code == 1
    assert "JSON" in out
    (again,) = take(chaiwen, root)["jobs"]
    assert (again["id"], again["attempt"]) == (job["id"], 2)
    assert "没有通过检查" in Path(again["packet"]).read_text("utf-8")
    submit(chaiwen, root, again, NONSENSE)
    assert take(chaiwen, root)["jobs"][0]["id"] != job["id"]
    (retried,) = take(chaiwen, root, "--retry")["jobs"]
    assert (retried["id"], submit(chaiwen, root, retried)[0]) == (job["id"], 0)


def test_an_answer_to_a_packet_that_has_changed_is_not_taken(chaiwen, root, tmp_path):
    job = take(chaiwen, root, "--count", 2)["jobs"][1]
    source = tmp_path / "渡 口.txt"
    source.write_text(source.read_text("utf-8").replace(chapter_text(1).splitlines()[1], "改过了。"), encoding="utf-8")
    shelve(source)
    code, out = submit(chaiwen, root, job)
    assert (job["id"], code) == ("opening-1", 2)
    assert "材料变了" in out


def answer_all(chaiwen, root, *options):
    """The ids of the jobs that `next` hands out until there are none."""
    asked = []
    while jobs := json.loads(chaiwen("next", root, *options, "--count", 20, "--json")[1])["jobs"]:
        for job in jobs:
            Path(job["answer"]).write_text(answer(Path(job["packet"]).read_text("utf-8")), encoding="utf-8")
            assert chaiwen("submit", root, job["id"])[0] == 0
            asked.append(job["id"])
    return asked


def test_the_style_can_be_had_alone(chaiwen, root):
    assert answer_all(chaiwen, root, "--style") == ["style"]
    assert "文风可用：是" in readable_files(root)["文风.md"]
    assert "文风：完成" in chaiwen("status", root)[1]


def test_the_page_is_written_at_the_preview(chaiwen, root):
    answer_all(chaiwen, root)
    assert "渡 口" in (root / "拆文报告.html").read_text("utf-8")


def test_a_range_holds_until_another_is_given(chaiwen, root):
    def quoted(*options):
        return json.loads(chaiwen("scan", root, *options, "--json")[1])["quote"]["full"]["usd"]

    whole, part = quoted(), quoted("--chapters", "1-4")
    assert part < whole
    assert "只拆第1-4章" in chaiwen("status", root)[1]
    assert chaiwen("scan", root, "--chapters", "50-60")[0] == 2
    assert (quoted(), quoted("--chapters", "全部")) == (part, whole)


def test_a_range_whose_chapters_were_deleted_asks_for_another(chaiwen, tmp_path, caplog):
    book = shelve(write_book(tmp_path, chapters=6))
    assert chaiwen("scan", book.root, "--chapters", "5-6")[0] == 0
    book.text_path.write_text(book.whole_text[: book.spans[4].start], encoding="utf-8")
    for command in ("scan", "status", "next", "report"):
        code, out = chaiwen(command, book.root)
        assert (code, "--chapters 全部" in out) == (2, True)
    gc.collect()
    assert "never retrieved" not in caplog.text
    assert chaiwen("scan", book.root, "--chapters", "全部")[0] == 0


@pytest.mark.parametrize("out", [(), ("--out", "别 处")])
def test_a_newer_download_is_split_by_the_pattern_given_before(out, chaiwen, tmp_path):
    def scan(count, *options):
        texts = (re.sub(r"\A.*", f"接着说第{n}桩事。", chapter_text(n)) for n in range(1, count + 1))
        (tmp_path / "渡 口.txt").write_text("\n".join(texts), encoding="utf-8")
        return chaiwen("scan", "渡 口.txt", *out, *options)

    assert scan(3)[0] == 2
    assert "3 章" in scan(3, "--pattern", "^接着说")[1]
    assert "5 章" in scan(5)[1]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("scna", "不认识「scna」"),
        ("--ful scan", "不认识「--ful」"),
        ("analyze 书 --ful", "是不是 --full"),
        ("scan", "缺少 BOOK。用法见 chaiwen scan --help"),
        ("scan 渡 口.txt", "多出了「口.txt」"),
        ("analyze 书 --jobs", "--jobs 后面还要写值"),
        ("analyze 书 --full=1", "--full 后面不用写值"),
        ("analyze 书 --jobs 0", "1 到 64 之间的整数"),
        ("slice 库 三", "N 应是整数"),
    ],
)
def test_a_mistyped_command_is_explained_in_chinese(typed, said, chaiwen):
    code, out = chaiwen(*typed.split())
    assert (code, said in out, "Usage" in out) == (2, True, False)
