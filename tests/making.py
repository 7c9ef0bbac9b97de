"""Made-up books of any length, and libraries analysed in this process by the stand-in's answers."""

import random
import subprocess
import sys

from chaiwen.engine.desk import Orders
from chaiwen.engine.runner import Reply
from chaiwen.engine.work import work
from chaiwen.library.intake import read_book, take_in
from chaiwen.stages.job import STAGES
from standin.answers import answer
from standin.client import ROOT

EXAMPLE = ROOT / "examples" / "novel.txt"
LAUNCHER = [sys.executable, str(ROOT / "scripts" / "run.py")]
PEOPLE = ("邝青石", "蔺小满", "訾半仙")
_SYLLABLES = "山水风灯桥船雨雪米盐铁纸门窗火井走看拿放问答买卖开关等送"


def chapter_text(number, paragraphs=30):
    rng = random.Random(number)

    def phrase():
        return "".join(rng.choices(_SYLLABLES, k=rng.randint(9, 22)))

    body = [f"{rng.choice(PEOPLE)}{phrase()}，{phrase()}：“{phrase()}。”" for _ in range(paragraphs)]
    return "\n".join([f"第{number}章 {phrase()[:4]}", *body, ""])


def write_book(folder, chapters=5, paragraphs=30):
    path = folder / "渡 口.txt"
    path.write_text("".join(chapter_text(number, paragraphs) for number in range(1, chapters + 1)), encoding="utf-8")
    return path


def shelve(path):
    return take_in(read_book(path), path.parent / "拆文 库")


class Scripted:
    """A runner that answers validly, unless `override(request)` returns another answer or raises."""

    def __init__(self, override=lambda request: None):
        self.override, self.requests = override, []

    async def answer(self, request):
        self.requests.append(request)
        return Reply(self.override(request) or answer(request.packet))

    @property
    def ids(self):
        return [request.job_id for request in self.requests]


def analyse(book, override=lambda request: None, stages=tuple(STAGES)):
    runner = Scripted(override)
    return runner, work(book, Orders(runner, stages, retry_skipped=True))


def readable_files(root):
    return {
        path.relative_to(root).as_posix(): path.read_text("utf-8")
        for path in root.rglob("*.md")
        if ".chaiwen" not in path.parts
    }


def run(*args, env, cwd, command=LAUNCHER, stdin=""):
    arguments = [*command, *map(str, args)]
    return subprocess.run(arguments, env=env, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=300)


def assert_full_library(root, chapters):
    files = readable_files(root)
    fixed = ["概要", "快速预览", "拆文报告", "文风", "伏笔", "新鲜感", "_progress", "角色/角色关系"]
    fixed += [f"剧情/{name}" for name in ("README", "故事线", "节奏", "情绪模块", "散落情节")]
    fixed += [f"设定/世界观/{name}" for name in ("背景设定", "力量体系", "地理", "金手指")]
    fixed += [f"章节/第{number}章_深度拆解" for number in (1, 2, 3)]
    fixed += [f"章节/第{number}章_摘要" for number in range(1, chapters + 1)]
    assert [name for name in fixed if not files.get(f"{name}.md")] == []
    named_by_the_model = {name.rpartition("/")[0] for name in files if name.removesuffix(".md") not in fixed}
    assert named_by_the_model == {"角色", "剧情", "设定/势力"}
    assert "- 最终状态：completed\n" in files["_progress.md"]
    assert "文风可用：是" in files["文风.md"]
    assert (root / "原文" / "原文.txt").stat().st_size
