import io
import re
import sys
import zipfile
from pathlib import Path

import pytest
from made_up import TITLES, Novel, heads, novel, prose, rows_of
from opencc import OpenCC

from chaiwen.errors import InputError
from chaiwen.library.intake import read_book
from chaiwen.source import limits
from chaiwen.source.title import title_of

BODIES = [prose(Novel(seed).rng) for seed in range(12)]
ROWS = [("chapter", len("".join(body))) for body in BODIES]


def archive(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as made:
        for name, content in files.items():
            made.writestr(name, content)
    return path


def html(body, top=""):
    return f"<html><head><title>渡口</title><style>p {{}}</style></head><body>{top}\n" + "".join(
        f"<p>{line[:9]}\n  <b>{line[9:]}</b></p>\n" for line in body
    )


def epub(path, pages, labels=(), more=None):
    """Pages are stored under names that sort against their reading order."""
    names = [f"页 {99 - index}.xhtml" for index in range(len(pages))]
    links = [f"text/{name.replace(' ', '%20')}" for name in names]
    manifest = "".join(f'<item id="p{index}" href="{link}"/>' for index, link in enumerate(links))
    spine = "".join(f'<itemref idref="p{index}"/>' for index in range(len(pages)))
    points = "".join(
        f'<navPoint><navLabel><text>{label}</text></navLabel><content src="{link}#top"/></navPoint>'
        for label, link in zip(labels, links, strict=False)
    )
    files = {
        "META-INF/container.xml": '<container xmlns="c"><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f'<package xmlns="o"><metadata><title xmlns="d">渡口往事</title></metadata><manifest>{manifest}'
        f'<item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>'
        f"<spine>{spine}</spine></package>",
        "OPS/toc.ncx": f'<ncx xmlns="n">{points}</ncx>',
    }
    return archive(path, files | {f"OPS/text/{n}": page for n, page in zip(names, pages, strict=True)} | (more or {}))


def assert_read(path):
    sections = read_book(path).outline.sections
    assert rows_of(sections) == ROWS
    assert [section.title for section in sections] == TITLES


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "big5", "utf-16"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    text = OpenCC("s2tw").convert(novel().text) if encoding == "big5" else novel().text
    (path := tmp_path / "书.txt").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_book(path).text == text


def test_damaged_bytes_are_reported_by_line(tmp_path):
    lines = novel().text.encode().split(b"\n")
    lines[20] = lines[20][:-1]
    (path := tmp_path / "书.txt").write_bytes(b"\n".join(lines))
    assert re.search("损坏.*第 21 行", read_book(path, encoding="utf-8").outline.warnings[0])


@pytest.mark.parametrize(("encoding", "words"), [("utf-8", "乱码.*--encoding"), ("klingon", "没有.*这种文字编码")])
def test_a_wrong_encoding_is_refused(tmp_path, encoding, words):
    with pytest.raises(InputError, match=words):
        read_book(novel().save(tmp_path / "书.txt", "gbk"), encoding=encoding)


def test_pasted_text(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"《渡口》\n{novel().text}".encode()), "ascii"))
    source = read_book(Path("-"))
    assert (source.title, source.path, rows_of(source.outline.sections)) == ("渡口", None, novel().rows)


@pytest.mark.parametrize(
    ("top", "label"),
    [
        ("<h2>第{n}章<br/>{t}</h2>", "Section {n}"),
        ("<h1>{t}</h1>", "{t}"),
        ("<p>{t}</p>", "{t}"),
        ("", "第{n}章 {t}"),
        ("", "{t}"),
    ],
)
def test_epub_headings_come_from_the_page_or_the_contents(tmp_path, top, label):
    pages = [html(body, heading) for body, heading in zip(BODIES, heads(top), strict=True)]
    path = epub(tmp_path / "a.epub", [html(["版权所有。"]), *pages], ["版权信息", *heads(label)])
    assert_read(path)
    assert read_book(path).title == "渡口往事"


def test_an_epub_cut_anywhere_with_useless_contents(tmp_path):
    lines = [line for heading, body in zip(heads(), BODIES, strict=True) for line in (heading, *body)]
    assert_read(epub(tmp_path / "a.epub", [html(lines[:60]), html(lines[60:])], ["Start", "Part two"]))


@pytest.mark.parametrize(("locked", "readable"), [("OPS/font.otf", True), ("OPS/text/页%2099.xhtml", False)])
def test_an_epub_is_locked_only_if_its_pages_are(tmp_path, locked, readable):
    more = {"META-INF/encryption.xml": f'<encryption xmlns="e"><CipherReference URI="{locked}"/></encryption>'}
    path = epub(tmp_path / "a.epub", [html(body) for body in BODIES], heads(), more)
    if readable:
        assert_read(path)
    else:
        with pytest.raises(InputError, match="DRM"):
            read_book(path)


@pytest.mark.parametrize(("form", "style"), [("第{n}章 {t}", "Normal"), ("{t}", "1")])
def test_docx_with_tracked_changes(tmp_path, form, style):
    paragraphs = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{heading}</w:t></w:r></w:p>'
        + "".join(
            f"<w:p><w:r><w:t>{line[:5]}</w:t></w:r><w:del><w:r><w:delText>删</w:delText></w:r></w:del>"
            f"<w:ins><w:r><w:t>{line[5:]}</w:t></w:r></w:ins></w:p>"
            for line in body
        )
        for heading, body in zip(heads(form), BODIES, strict=True)
    )
    files = {
        "word/document.xml": f'<w:document xmlns:w="w"><w:body>{paragraphs}</w:body></w:document>',
        "word/styles.xml": '<w:styles xmlns:w="w">'
        '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style></w:styles>',
    }
    assert_read(archive(tmp_path / "a.docx", files))


@pytest.mark.parametrize("through_style", [False, True])
def test_docx_with_automatic_chapter_numbers(tmp_path, through_style):
    numbered = '<w:numPr><w:numId w:val="7"/></w:numPr>'
    setting = '<w:pStyle w:val="a"/>' if through_style else numbered
    paragraphs = "".join(
        f"<w:p><w:pPr>{setting}</w:pPr><w:r><w:t>{title}</w:t></w:r></w:p>"
        + "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in body)
        for title, body in zip(TITLES, BODIES, strict=True)
    )
    files = {
        "word/document.xml": f'<w:document xmlns:w="w"><w:body>{paragraphs}</w:body></w:document>',
        "word/styles.xml": f'<w:styles xmlns:w="w"><w:style w:styleId="a"><w:pPr>{numbered}</w:pPr></w:style>'
        "</w:styles>",
        "word/numbering.xml": '<w:numbering xmlns:w="w"><w:abstractNum w:abstractNumId="2"><w:lvl w:ilvl="0">'
        '<w:start w:val="3"/><w:lvlText w:val="第%1章"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="7"><w:abstractNumId w:val="2"/></w:num></w:numbering>',
    }
    sections = read_book(archive(tmp_path / "a.docx", files)).outline.sections
    assert [(section.author_number, section.title) for section in sections] == list(enumerate(TITLES, 3))


@pytest.mark.parametrize(
    ("name", "top", "write"),
    [
        ("{n}.txt", "第{n}章 {t}\n", "\n".join),
        ("{n}.txt", "{t}\n", "\n".join),
        ("第{h}章 {t}.txt", "", "\n".join),
        ("第{h}章 {t}.txt", "{t}\n", "\n".join),
        ("{n}_{t}.md", "", "\n".join),
        ("ch{n}.md", "# {t}\n", "\n".join),
        ("{n}.html", "<h1>第{n}章 {t}</h1>", html),
        ("第{n}章 {t}.txt", "", lambda body: "<br/>".join(body)),
    ],
)
def test_a_folder_is_read_in_natural_order(tmp_path, name, top, write):
    for index, (file, heading, body) in enumerate(zip(heads(name), heads(top), BODIES, strict=True)):
        (tmp_path / file).write_bytes((heading + write(body)).encode("gbk" if index % 2 else "utf-8"))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "简介.txt").write_text("一个账房先生的故事。", "utf-8")
    assert_read(tmp_path)


def test_files_that_open_with_a_section_number_stay_apart(tmp_path):
    for file, body in zip(heads("{n} {t}.txt"), BODIES, strict=True):
        (tmp_path / file).write_text("\n".join(["1", *body]), "utf-8")
    assert [section.title for section in read_book(tmp_path).outline.sections] == TITLES


def test_a_folder_with_volumes_a_prologue_and_a_stray_file(tmp_path):
    names = ["楔子", "第一卷/第1章", "第一卷/第2章（上）", "第一卷/第2章（下）", "第二卷/第1章", "番外"]
    for name, body in zip(names, BODIES, strict=False):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text("\n".join(body), "utf-8")
    (tmp_path / "第3章.doc").write_bytes(b"")
    outline = read_book(tmp_path).outline
    assert [section.chars for section in outline.sections] == [chars for _, chars in ROWS[:6]]
    assert [section.volume for section in outline.sections[:5]] == ["", "第一卷", "第一卷", "第一卷", "第二卷"]
    assert "第3章.doc" in outline.warnings[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "是空的"),
        (b"\xef\xbb\xbf \r\n", "是空的"),
        (b"%PDF-1.7", "PDF"),
        (b"Rar!\x1a\x07", "解压"),
        (b"PK\x03\x04 cut", "损坏"),
    ],
)
def test_unusable_files_are_refused_by_cause(tmp_path, content, words):
    (path := tmp_path / "书.txt").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_book(path)


def test_missing_paths_empty_folders_and_plain_archives_are_refused(tmp_path):
    for path, words in ((tmp_path / "无", "找不到"), (tmp_path, "没有能读的")):
        with pytest.raises(InputError, match=words):
            read_book(path)
    with pytest.raises(InputError, match="解压"):
        read_book(archive(tmp_path / "a.zip", {"书.txt": novel().text}))


def test_the_size_limit_counts_what_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST", 20_000)
    packed = epub(tmp_path / "a.epub", [html(["天" * 30_000])])
    assert packed.stat().st_size < limits.LARGEST
    for path in (packed, novel().save(tmp_path / "书.txt"), tmp_path):
        with pytest.raises(InputError, match="上限"):
            read_book(path)


@pytest.mark.parametrize(
    ("front", "name"),
    [
        ("《渡口》佚名\n", "123"),
        ("本书由某站整理\n书名：渡口 作者：佚名\n", "123"),
        ("# 渡口\n", "123"),
        ("---\ntitle: 渡口\n---\n", "a"),
        ("", "《渡口》（校对版全本）作者：佚名"),
        ("", "[example.com]渡口 全本TXT下载 (1)"),
        ("", "渡口_作者：佚名"),
        ("他读过《论语》。\n", "渡口"),
    ],
)
def test_the_title(front, name):
    assert title_of(front, name) == "渡口"
