import io
import json
import sys
from pathlib import Path

import pytest
from made_up import Novel, heads, novel

from chaiwen.errors import ChaiwenError, InputError
from chaiwen.library import backup
from chaiwen.library.book import open_book
from chaiwen.library.intake import read_book, take_in


@pytest.fixture
def root(tmp_path):
    return tmp_path / "拆文库" / "渡口"


@pytest.fixture
def scan(tmp_path, root):
    def scan(text, encoding="utf-8", **options):
        (path := tmp_path / "渡口.txt").write_bytes(text.encode(encoding))
        return take_in(read_book(path, **options), root)

    return scan


def files(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def numbers(book):
    return [chapter.number for chapter in book.chapters]


def digests(book):
    return {chapter.number: chapter.digest for chapter in book.chapters}


def test_the_original_is_kept_beside_the_text(scan, root):
    text = novel().text
    book = scan(text.replace("\n", "\r\n"), "gbk")
    assert files(root / "原文") == {
        "原文.txt": text.encode(),
        "原始/渡口.txt": text.replace("\n", "\r\n").encode("gbk"),
    }
    assert open_book(root) == book
    assert "".join(map(book.text, book.chapters)) == text
    assert book.paragraphs(book.chapter(2))[0].text == text.split("\n")[book.chapter(2).start_line].strip()


def test_pasted_text_is_stored_as_markdown_until_a_file_replaces_it(scan, root, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(novel(3).text.encode()), "ascii"))
    take_in(read_book(Path("-")), root)
    assert files(root / "原文") == {"原文.md": novel(3).text.encode()}
    scan(novel().text)
    assert files(root / "原文") == {"原文.txt": novel().text.encode(), "原始/原文.md": novel(3).text.encode()}


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_nothing_is_written_when_nothing_changed(scan, root, monkeypatch, encoding):
    book = scan(novel().text, encoding)
    monkeypatch.setattr(backup, "write_atomic", lambda path, data: pytest.fail(f"wrote {path}"))
    assert scan(novel().text, encoding) == book
    for own in (book.text_path, book.text_path.parent):
        assert read_book(own).title == "渡口"
        assert take_in(read_book(own), root) == book


@pytest.mark.parametrize(
    ("book", "expected"),
    [
        (Novel().add("楔子", *heads(numbers=[1, 2, 5]), "尾声", "后记"), [0, 1, 2, 5, 6, 7]),
        (Novel().add(*heads(numbers=[201, 202]), "番外", "第203章"), [201, 202, 204, 203]),
        (Novel().add("楔子", *heads(numbers=[1, 2, 2, 3])), [0, 1, 2, 3, 4]),
        (Novel().add(*heads("## {t}")[:3]), [1, 2, 3]),
    ],
)
def test_file_numbers(scan, book, expected):
    assert numbers(scan(book.text)) == expected


def test_a_newer_download_changes_only_what_changed(scan):
    before = digests(scan(novel(8).text))
    lines = novel(12).text.split("\n")
    lines[30] += "他又回头看了一眼。"
    after = digests(scan("《渡口》\n作者：佚名\n" + "\r\n\r\n".join(lines).replace("　　", "  "), "utf-16"))
    assert [number for number in after if after[number] != before.get(number)] == [3, 9, 10, 11, 12]


def test_a_download_from_another_site_is_the_same_book(scan):
    scan(novel(8).text)
    assert numbers(scan(novel(12).text.replace("\n第", "\n请记住本站网址\n第").replace("，", ","))) == list(
        range(1, 13)
    )


def test_numbers_stay_when_chapters_arrive_in_between(scan):
    chapters = [Novel(seed).add(heading).text for seed, heading in enumerate([*heads()[:6], "后记"])]
    assert numbers(scan("".join(chapters[:2] + chapters[3:4] + chapters[6:]))) == [1, 2, 4, 5]
    assert numbers(scan("".join(chapters))) == [1, 2, 3, 4, 7, 6, 5]


def test_numbers_follow_the_text_when_the_author_renumbers(scan):
    def download(*seeds):
        return "".join(Novel(seed).add(f"第{n}章").text for n, seed in enumerate(seeds, 1))

    scan(download(1, 2, 3, 4))
    assert numbers(scan(download(1, 9, 2, 3, 4))) == [1, 5, 2, 3, 4]


def test_a_deleted_chapter_is_reported_and_its_number_is_not_reused(scan):
    chapters = [Novel(seed).add(heading).text for seed, heading in enumerate(heads(numbers=[1, 2, 3, 3, 4, 5, 6]))]
    scan("".join(chapters[:5]))
    book = scan("".join(chapters[:3] + chapters[4:6]))
    assert numbers(book) == [1, 2, 3, 5, 6]
    assert "没有第4章" in book.warnings[-1]
    assert numbers(scan("".join(chapters))) == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("foreign", [False, True])
@pytest.mark.parametrize(
    ("other", "words"), [(novel(seed=1), "对不上"), (novel(20, seed=1), "对不上"), (novel(6), "更早")]
)
def test_another_book_or_an_older_download_changes_nothing(scan, root, foreign, other, words):
    if foreign:
        (root / "原文").mkdir(parents=True)
        novel().save(root / "原文" / "渡口.txt", "gbk")
    else:
        scan(novel().text)
    before = files(root)
    with pytest.raises(InputError, match=f"{words}.*--out"):
        scan(other.text)
    assert files(root) == before


def test_another_tools_text_is_kept_when_it_is_replaced(scan, root):
    (root / "原文").mkdir(parents=True)
    theirs = novel(8).save(root / "原文" / "原文.txt", "gbk").read_bytes()
    scan(novel().text)
    assert files(root / "原文") == {"原文.txt": novel().text.encode(), "原始/原文.txt": theirs}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("1,楔子\n2,雪夜\n3,旧账", [1, 2, 3, 4]), ("1,楔子\n2,别的\n3,旧账", [1, 2, 3, 4]), ("1,甲\n2,乙", [0, 1, 2, 3])],
)
def test_another_tools_numbers_are_kept_if_its_index_fits(scan, root, rows, expected):
    root.mkdir(parents=True)
    (root / "chapter_index.csv").write_text(f"chapter,title\n{rows}\n", "utf-8-sig")
    assert numbers(scan(Novel().add("楔子", *heads()[:3]).text)) == expected


def test_every_earlier_original_survives(scan, root):
    downloads = [(novel(4).text, "utf-8"), (novel(5).text, "gbk"), (novel(6).text, "gbk"), (novel(7).text, "utf-8")]
    for download in downloads:
        scan(*download)
    assert sorted(files(root / "原文").values()) == sorted(text.encode(encoding) for text, encoding in downloads)


@pytest.mark.parametrize("first", [None, novel(6).text])
@pytest.mark.parametrize("writes", range(4))
def test_a_crash_at_any_write_loses_nothing(scan, root, monkeypatch, first, writes):
    if first:
        scan(first)
    allowed, write = iter(range(min(writes, 3 if first else 2))), backup.write_atomic
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(backup, "write_atomic", lambda path, data: (next(allowed), write(path, data)))
        scan(novel().text, "gbk")
    book = scan(novel().text, "gbk")
    assert "".join(map(book.text, book.chapters)) == novel().text
    assert {novel().text.encode("gbk"), (first or novel().text).encode()} <= set(files(root).values())


def test_a_backup_that_does_not_read_back_stops_the_intake(scan, root, monkeypatch):
    write = backup.write_atomic
    monkeypatch.setattr(backup, "write_atomic", lambda path, data: write(path, data[:-1] + b"?"))
    with pytest.raises(ChaiwenError, match="不一致"):
        scan(novel().text, "gbk")
    assert not (root / "原文" / "原文.txt").exists()


def test_saving_the_text_again_is_no_edit(scan, root):
    book = scan(novel().text)
    book.text_path.write_bytes(novel().text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "".join(map(open_book(root).text, book.chapters)) == novel().text


def test_an_edited_text_gives_no_slices_until_it_is_read_again(scan, root):
    book = scan(novel().text)
    book.text_path.write_bytes(novel().text.replace("沈砚", "沈墨白").encode())
    with pytest.raises(InputError, match="被改动过"):
        open_book(root).paragraphs(book.chapter(2))
    again = take_in(read_book(book.text_path), root)
    assert numbers(again) == numbers(book)
    assert again.text(again.chapter(2)).startswith("第2章")


def test_a_lost_text_is_restored_from_the_same_book_only(scan, root):
    book = scan(novel().text)
    book.text_path.unlink()
    with pytest.raises(InputError, match="读不到"):
        open_book(root).text(book.chapter(1))
    with pytest.raises(InputError, match="对不上"):
        scan(novel(seed=1).text)
    assert scan(novel().text).text_path.read_bytes() == novel().text.encode()


def test_the_pattern_is_remembered(scan, root):
    book = scan(novel(4, form="〔{t}〕").text, pattern="^〔")
    assert take_in(read_book(book.text_path), root) == book


def test_what_cannot_be_opened_says_why(scan, root):
    with pytest.raises(InputError, match="还不是"):
        open_book(root)
    with pytest.raises(InputError, match="没有第13章"):
        scan(novel().text).chapter(13)
    for table, words in ((json.dumps({"format": 2}), "升级"), ("{", "损坏")):
        (root / ".chaiwen" / "book.json").write_text(table, "utf-8")
        with pytest.raises(InputError, match=words):
            open_book(root)
