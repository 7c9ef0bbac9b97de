"""Libraries that other tools made resume, with nothing bought twice and their owners' text intact."""

import json

import pytest

from chaiwen.library.book import open_book
from chaiwen.stages.job import PREVIEW_STAGES
from making import analyse, chapter_text, readable_files, shelve

TITLES = {number: chapter_text(number).split()[1] for number in range(1, 13)}
OPENING = ["概要.md", "快速预览.md", *(f"章节/第{number}章_深度拆解.md" for number in (1, 2, 3))]
LATER = [
    "剧情/故事线.md",
    "剧情/节奏.md",
    "剧情/情绪模块.md",
    "设定/世界观/背景设定.md",
    "角色/角色关系.md",
    "拆文报告.md",
    "文风.md",
]


def text_of(numbers, prologue=False):
    return ("楔子\n" + chapter_text(99).partition("\n")[2] if prologue else "") + "".join(map(chapter_text, numbers))


def progress(state, extra=""):
    return f"""# 深度拆解进度：渡口
- 小说：渡口 | 总章数：6 | 输出目录：拆文库/渡口 | 开始：2026-05-20
- 最终状态：{state}

## 管道进度
| 阶段 | 状态 | 进度 | 备注 |
|---|---|---|---|
| 0 | ✅ 完成 | 1/1 | 我的备注 |
{extra}"""


def summary(number, heading=""):
    """Without addresses, tables or formula, and with some fields left out."""
    points = (
        f"P{n} **旧点{n}**：类型行动 | 记下山水，旧摘要{number}的事 | 涉及邝青石,蔺小满\n主题标签日常 | 基调：轻松"
        for n in range(1, 11)
    )
    return "\n".join(["<!-- made elsewhere -->", heading, f"**概要**：旧摘要{number}。", *points])


def older(tmp_path, text, files):
    root = tmp_path / "拆文库" / "渡口"
    for name, content in {"原文/原文.txt": text, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")
    return root


def analyses(names):
    return {name: f"# 旧的{name}\n- 题材：旧题材\n邝青石是船夫。" for name in names}


def summaries(numbers):
    return {f"章节/第{number}章_摘要.md": summary(number) for number in numbers}


def assert_intact(root, files):
    now = readable_files(root)
    kept = {text for name, text in now.items() if name.startswith("_备份/")}
    assert {name for name, text in files.items() if name.endswith(".md") and now[name] != text} <= {
        "_progress.md",
        "概要.md",
    }
    assert all(text == now[name] or text in kept for name, text in files.items() if name.endswith(".md"))


@pytest.mark.parametrize("present", [OPENING, []])
def test_version_1_migrates_and_stays_paused(present, chaiwen, tmp_path):
    files = {"_progress.md": progress("paused_after_stage1"), **analyses(present)}
    root = older(tmp_path, text_of(range(1, 7)), files)
    assert chaiwen("migrate", root)[0] == 0
    migrated = readable_files(root)
    for line in (
        "- schema_version: 2",
        "- 最终状态：paused_after_stage1",
        "开始：2026-05-20",
        f"| 2 | {TITLES[2]} | 32 |",
    ):
        assert line in migrated["_progress.md"]
    assert_intact(root, files)
    assert chaiwen("migrate", root)[0] == 0
    assert readable_files(root) == migrated


def test_a_half_done_library_pays_only_for_the_rest(chaiwen, tmp_path):
    files = {"_progress.md": progress("pending"), **analyses(OPENING), **summaries(range(1, 5))}
    chaiwen("scan", root := older(tmp_path, text_of(range(1, 7)), files))
    assert analyse(open_book(root), stages=PREVIEW_STAGES)[0].ids == []
    runner, _ = analyse(open_book(root))
    assert [job for job in runner.ids if job.startswith(("summary", "outline", "opening", "preview"))] == [
        "summary-5",
        "summary-6",
    ]
    assert "旧摘要2的事" in next(request.packet for request in runner.requests if request.job_id == "plot-1")
    assert "题材：旧题材" in readable_files(root)["拆文报告.md"]
    assert "最终状态：completed\n" in readable_files(root)["_progress.md"]
    assert_intact(root, files)
    assert analyse(open_book(root))[0].ids == []


@pytest.mark.parametrize(
    ("missing", "asked"),
    [
        ([], set()),
        (["快速预览.md"], set()),
        (["文风.md"], {"style"}),
        (["拆文报告.md"], {"report"}),
        (["剧情/节奏.md", "剧情/情绪模块.md"], {"framework", "plot-1", "beats-1", "rhythm", "emotion"}),
    ],
)
def test_a_finished_library_pays_only_for_the_files_it_lacks(missing, asked, chaiwen, tmp_path):
    files = {"_progress.md": progress("completed"), **summaries(range(1, 7))}
    files |= analyses(name for name in OPENING + LATER if name not in missing)
    chaiwen("migrate", root := older(tmp_path, text_of(range(1, 7)), files))
    assert set(analyse(open_book(root))[0].ids) == asked
    assert analyse(open_book(root))[0].ids == []
    assert "最终状态：completed\n" in readable_files(root)["_progress.md"]
    assert_intact(root, files)


def test_when_the_book_has_grown_new_analyses_go_beside_the_old_and_conflicts_are_listed(chaiwen, tmp_path):
    files = {
        "_progress.md": progress("completed"),
        **summaries(range(1, 7)),
        **analyses([*OPENING, *LATER, "角色/邝青石.md"]),
    }
    root = older(tmp_path, text_of(range(1, 7)), files)
    (tmp_path / "新.txt").write_text(text_of(range(1, 9)), encoding="utf-8")
    chaiwen("scan", "新.txt", "--out", root)
    runner, _ = analyse(open_book(root))
    assert "> 邝青石是船夫。" in next(request.packet for request in runner.requests if request.job_id == "baseline-1")
    now = readable_files(root)
    assert {"拆文报告.新版.md", "角色/邝青石.新版.md", "剧情/节奏.新版.md"} <= now.keys()
    assert "| 设定/世界观/背景设定.md | \\# 旧的设定/世界观/背景设定.md |" in now["待裁定.md"]
    assert_intact(root, files)
    assert analyse(open_book(root))[0].ids == []


def index_csv():
    rows = [f"{n + 1},{n},,第{n}章 {TITLES[n]},{31 * n + 1}" for n in range(1, 5)]
    return {
        "chapter_index.csv": "\n".join(["\ufeffchapter,source_chapter,volume,title,start_line", "1,,,楔子,1", *rows])
    }


def boundary_table():
    rows = "".join(f"| {n + 1} | 第{n}章 {TITLES[n]} | {31 * n + 1} | 1500 |\n" for n in range(1, 5))
    head = "## 章节边界（Stage 0.5）\n| 章号 | 标题 | 起始行 | 字数 |\n|---|---|---|---|\n"
    table = f"- schema_version: 2\n\n{head}| 1 | 楔子 | 1 | 1500 |\n{rows}"
    return {"_progress.md": progress("pending", table)}


def headings_only():
    return {f"章节/第{n + 1}章_摘要.md": summary(n + 1, f"## 第{n + 1}章 {TITLES[n]}") for n in (1, 2)}


@pytest.mark.parametrize("evidence", [index_csv, boundary_table, headings_only])
def test_a_prologue_that_was_numbered_1_keeps_shifting_the_files(evidence, chaiwen, tmp_path):
    files = {"_progress.md": progress("pending"), **summaries([1, 2, 3]), **evidence()}
    root = older(tmp_path, text_of(range(1, 7), prologue=True), files)
    rows = json.loads(chaiwen("scan", root, "--json")[1])["chapters"]
    assert [(row["number"], row["author_number"]) for row in rows] == [(1, None), *((n + 1, n) for n in range(1, 7))]
    assert sorted(job for job in analyse(open_book(root))[0].ids if "summary" in job) == [
        f"summary-{n}" for n in range(4, 8)
    ]
    assert_intact(root, files)


def test_numbers_that_agree_with_the_authors_are_left_as_they_are(chaiwen, tmp_path):
    files = {"_progress.md": progress("pending"), "章节/第2章_摘要.md": summary(2, f"## 第2章 {TITLES[2]}")}
    root = older(tmp_path, text_of([1, 2, 3, 6, 7], prologue=True), files)
    assert [row["number"] for row in json.loads(chaiwen("scan", root, "--json")[1])["chapters"]] == [0, 1, 2, 3, 6, 7]


def test_an_inherited_summary_is_redone_beside_itself_when_its_chapter_changes(tmp_path):
    (source := tmp_path / "渡口.txt").write_text(text_of(range(1, 7)), encoding="utf-8")
    book = shelve(source)
    (book.root / "章节").mkdir()
    (book.root / "章节" / "第5章_摘要.md").write_text(summary(5), encoding="utf-8")
    assert "summary-5" not in analyse(book)[0].ids
    source.write_text(text_of(range(1, 7)).replace(chapter_text(5).splitlines()[1], "改过了。"), encoding="utf-8")
    assert "summary-5" in analyse(shelve(source))[0].ids
    assert readable_files(book.root)["章节/第5章_摘要.md"] == summary(5)
