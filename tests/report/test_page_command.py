"""`report`, and what its page for sharing leaves out."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from libraries import data_of, example

from chaiwen.evidence.wording import bare
from chaiwen.library.files import writing
from chaiwen.report.sharing import GAP, LONGEST_RUN, without_novel
from chaiwen.report.writing import PAGE, SHARED_PAGE
from making import chapter_text, readable_files, shelve, write_book

NOVEL = "他把燈籠掛在船頭，回身說道：“今夜不開船了。”\n好。\n走吧。\n河上起了霧，對岸的人家一盞一盞熄了燈。"


def runs(text, length=LONGEST_RUN + 1):
    letters = bare(text)
    return {letters[at : at + length] for at in range(len(letters) - length + 1)}


def test_the_shared_page_has_none_of_the_novel_and_leaves_the_rest_alone(tmp_path, chaiwen):
    book = (analysis := example(tmp_path)).book
    before, novel = readable_files(book.root), runs(book.whole_text)
    assert chaiwen("report", book.root)[0] == 0
    full = (book.root / PAGE).read_bytes()
    assert len(runs(str(data_of(book.root / PAGE)["documents"])) & novel) > 500
    status, said = chaiwen("report", book.root, "--share")
    assert (status, SHARED_PAGE in said) == (0, True)
    shared = (book.root / SHARED_PAGE).read_text("utf-8")
    assert runs(shared.replace("\\n", "")) & novel == set()
    quotes = {quote for text in before.values() for quote in re.findall(r"「\w{4,}」", text)}
    assert len(quotes) > 20
    assert [quote for quote in quotes if quote in shared] == []
    assert analysis.report.findings[0].title in shared
    assert ((book.root / PAGE).read_bytes(), readable_files(book.root)) == (full, before)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("开头写他把灯笼挂在船头回身说道，很稳", f"开头写{GAP}，很稳"),
        ("一句「今夜不开船了」收住", f"一句「{GAP}」收住"),
        ("一句“今夜不开船啦，客官”收住", f"一句“{GAP}”收住"),
        ("「灯笼」是道具，「他说「不开了」就走」", f"「灯笼」是道具，「{GAP}」"),
        ("片段\n```\n改写过的片段\n```\n完", f"片段\n{GAP}\n完"),
        ('```mermaid\n甲["好。走吧。"]\n```\n完', "```mermaid\n```\n完"),
        ("> 好。\n> 走吧。\n> 河上起了雾，对岸的人家", f"> {GAP}\n> {GAP}\n> {GAP}"),
        ("| 河上起了雾，对岸的人家一盏一盏 | 景 |", f"| {GAP} | 景 |"),
    ],
)
def test_what_sharing_blanks(said, kept):
    assert without_novel({"rows": [(said, 3)]}, NOVEL) == {"rows": [[kept, 3]]}


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from([*NOVEL.splitlines(), NOVEL[3:20], *"「」|*\n甲", "```"])).map("".join)))
def test_no_copied_run_survives_and_no_string_is_lost(texts):
    cleared = without_novel({"texts": texts}, NOVEL)["texts"]
    assert len(cleared) == len(texts)
    assert not any(runs(text) & runs(NOVEL) for text in cleared)


def test_edits_show_in_any_encoding_even_during_a_run(tmp_path, chaiwen):
    root = shelve(write_book(tmp_path)).root
    mine = "# 我的笔记\n\n这本书的开头写得很稳，值得再读一遍，尤其是第三章的结尾。"
    for name, data in {"笔记.md": mine.encode("gb18030"), "空.md": b"", "坏.md": bytes(range(256)) * 4}.items():
        (root / name).write_bytes(data)
    with writing(root):
        assert chaiwen("report", root)[0] == 0
    shown = dict(data_of(root / PAGE)["documents"])
    assert (shown["笔记.md"], shown["空.md"], "无法显示" in shown["坏.md"]) == (mine, "", True)


def test_another_tools_library_needs_no_other_command_first(tmp_path, chaiwen):
    files = {"原文/原文.txt": chapter_text(1) + chapter_text(2), "_progress.md": "# 旧进度", "概要.md": "# 旧概要"}
    for name, text in files.items():
        (tmp_path / "旧" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "旧" / name).write_text(text, "utf-8")
    assert chaiwen("report", "旧")[0] == 0
    assert data_of(tmp_path / "旧" / PAGE)["documents"] == [["概要.md", "# 旧概要"]]
    assert {name: (tmp_path / "旧" / name).read_text("utf-8") for name in files} == files


def test_a_folder_that_is_no_library_is_refused(tmp_path, chaiwen):
    status, said = chaiwen("report", tmp_path)
    assert (status, "还不是一本书的拆文库" in said, list(tmp_path.iterdir())) == (2, True, [])
