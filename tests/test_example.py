"""The bundled example, replayed from a real model's answers."""

import re

import pytest

from chaiwen.engine.replay import record
from chaiwen.library.book import open_book
from chaiwen.stages.style import LONGEST_PAGE
from chaiwen.stages.summary.files import check_files
from making import EXAMPLE, assert_full_library, readable_files, run, write_book
from standin.client import client_environment

ANSWERS = EXAMPLE.with_name("answers")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    no_client = client_environment(folder / "home", url="") | {"PATH": ""}
    done = run("analyze", EXAMPLE, "--full", "--replay", ANSWERS, env=no_client, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "回放" in done.stdout
    return folder / "拆文库" / "一口咬到井底"


def test_the_replay_makes_a_full_library_that_passes_the_checks(library):
    assert_full_library(library, chapters=12)
    assert [verdict.faults for verdict in check_files([library])] == [[]] * 12


def test_every_recorded_answer_is_used_as_it_is(library, tmp_path):
    record(open_book(library), tmp_path, "")
    used, recorded = ({path.name: path.read_bytes() for path in folder.glob("*.txt")} for folder in (tmp_path, ANSWERS))
    assert used == recorded


def test_every_address_in_the_library_leads_somewhere(library):
    book, files = open_book(library), readable_files(library)
    cited = {found for text in files.values() for found in re.findall(r"第(\d+)章 ([P¶])(\d+)", text)}
    assert len(cited) > 200
    for chapter, kind, number in cited:
        if kind == "P":
            assert f"\nP{number} " in files[f"章节/第{chapter}章_摘要.md"]
        else:
            assert int(number) <= len(book.paragraphs(book.chapter(int(chapter))))
    assert not [name for name, text in files.items() if re.search(r"\[\d+[.¶\d]*\\?\]", text)]


def test_nicknames_merge_and_the_two_shopkeepers_stay_apart(library):
    files = readable_files(library)
    assert "| 屈一嘴 | 屈有粮 |" in files["_progress.md"]
    assert {"角色/贺敬堂.md", "角色/贺桂枝.md"} <= files.keys()
    assert not {"角色/屈一嘴.md", "角色/贺掌柜.md"} & files.keys()


def test_style_samples_are_verbatim(library):
    page = readable_files(library)["文风.md"]
    samples = re.findall(r"```\n(.*?)\n```", page, re.DOTALL)
    assert len(page) <= LONGEST_PAGE
    assert 4 <= len(samples) <= 6
    assert [sample for sample in samples if sample not in EXAMPLE.read_text("utf-8")] == []


def test_the_recording_refuses_another_book(client_env, tmp_path):
    done = run("analyze", write_book(tmp_path), "--replay", ANSWERS, env=client_env, cwd=tmp_path)
    assert done.returncode == 2
    assert "一口咬到井底" in done.stderr
    assert not (tmp_path / "拆文库").exists()
