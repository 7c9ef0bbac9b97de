"""Whose file is it?"""

import pytest

from chaiwen.errors import InputError
from chaiwen.library.files import read_file, read_state, write_state
from chaiwen.library.shelf import Shelf
from making import readable_files


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.publish("cast", {"甲.md": "一\n二\n", "乙.md": "一\n"})
    return shelf


def test_our_own_files_are_replaced_and_removed(shelf):
    shelf.publish("cast", {"甲.md": "新\n"})
    assert readable_files(shelf.root) == {"甲.md": "新\n"}


def test_files_written_before_an_interruption_are_still_ours(shelf):
    (shelf.root / "丙.md").mkdir()
    with pytest.raises(OSError, match="丙"):
        shelf.publish("cast", {"甲.md": "半\n", "丁.md": "半\n", "丙.md": "半\n"})
    (shelf.root / "丙.md").rmdir()
    shelf.publish("cast", {"甲.md": "新\n"})
    assert readable_files(shelf.root) == {"甲.md": "新\n"}


def test_saving_in_notepad_is_no_edit(shelf):
    (shelf.root / "甲.md").write_bytes("一\r\n二\r\n".encode("utf-8-sig"))
    shelf.publish("cast", {"甲.md": "新\n"})
    assert readable_files(shelf.root) == {"甲.md": "新\n"}


def test_an_edited_file_is_never_overwritten_or_removed(shelf):
    for name in ("甲.md", "乙.md"):
        (shelf.root / name).write_text("我的", encoding="utf-8")
    shelf.publish("cast", {"甲.md": "一\n二\n"})
    assert shelf.newer_renderings() == []
    for text in ("新\n", "更新\n"):
        shelf.publish("cast", {"甲.md": text})
        assert readable_files(shelf.root) == {"甲.md": "我的", "乙.md": "我的", "甲.新版.md": text}
    assert shelf.newer_renderings() == ["甲.新版.md"]


def test_a_newer_rendering_that_the_author_takes_or_deletes_does_not_come_back(shelf):
    (shelf.root / "甲.md").write_text("我的", encoding="utf-8")
    shelf.publish("cast", {"甲.md": "新\n"})
    (shelf.root / "甲.新版.md").unlink()
    shelf.publish("cast", {"甲.md": "新\n"})
    assert readable_files(shelf.root) == {"甲.md": "我的"}


def test_another_tools_synopsis_and_progress_are_backed_up_before_they_are_replaced(shelf):
    for name in ("概要.md", "_progress.md"):
        (shelf.root / name).write_text(f"旧的{name}", encoding="utf-8")
    shelf.publish("top", {"概要.md": "新", "_progress.md": "新"})
    files = readable_files(shelf.root)
    assert (files["概要.md"], files["_progress.md"]) == ("新", "新")
    assert {text for name, text in files.items() if name.startswith("_备份/")} == {"旧的概要.md", "旧的_progress.md"}


@pytest.mark.parametrize(("stored", "message"), [("{", "损坏"), ("[]", "损坏"), ('{"format": 2}', "升级")])
def test_a_record_that_cannot_be_read_is_named(stored, message, tmp_path):
    write_state(path := tmp_path / "a.json", {"basis": "x"})
    assert read_state(path)["basis"] == "x"
    path.write_text(stored, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_state(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "甲.md").write_bytes(("邝青石进了城，河上起了雾。\r\n" * 9).encode(encoding))
    assert read_file(path) == "邝青石进了城，河上起了雾。\n" * 9


def test_a_file_that_a_crash_filled_with_zeros_is_no_text(tmp_path):
    (path := tmp_path / "甲.md").write_bytes(bytes(500))
    with pytest.raises(InputError, match="认不出"):
        read_file(path)
