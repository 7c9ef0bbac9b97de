"""/story-ask and /story-compare in the real Claude Code: their own commands run, and nothing asks for permission."""

import re

import pytest

from making import chapter_text
from test_plugin import Study

QUOTE = chapter_text(2).splitlines()[1][:12]


@pytest.fixture
def study(tmp_path, standin, client_env, chaiwen):
    study = Study(tmp_path, standin, client_env)
    chaiwen("scan", study.book, "--out", study.root)
    (study.folder / "稿.txt").write_text(chapter_text(2), "utf-8")
    return study


@pytest.mark.parametrize(
    ("skill", "look", "address"),
    [("ask", "search .* '问题'", "第2章 ¶1"), ("compare", "compare .* --page .*", "草稿 第2章 ¶1")],
)
def test_a_skill_looks_writes_and_checks(study, skill, look, address):
    outputs = []

    def run(c, ending):
        command = re.search(rf'^python3 ".*" {ending}$', c.main[0].user, re.MULTILINE)[0]
        for blank, value in {"书名": "渡 口", "问题": QUOTE, "草稿路径": "稿.txt"}.items():
            command = command.replace(blank, value)
        outputs.append((yield from c.use("Bash", command=command)))

    def script(c):
        yield from run(c, look)
        yield from c.use("Write", file_path=str(study.folder / "拆文笔记/题目.md"), content=f"「{QUOTE}」（{address}）")
        yield from run(c, ".* --check .*")

    study.talk(script, request=f"/story-{skill} 渡口")
    assert address in outputs[0]
    assert "1 处出处核对无误，0 处要改" in outputs[1]
