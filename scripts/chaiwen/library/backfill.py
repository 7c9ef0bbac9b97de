"""Writing what a book showed into the author's `选题决策.md`, under the one topic that it bears on."""

import re
from dataclasses import dataclass
from pathlib import Path

from chaiwen.evidence.wording import pairs
from chaiwen.library.files import digest, read_if_present, write_atomic
from chaiwen.library.shelf import BACKUPS, SYNOPSIS

DECISIONS = "选题决策.md"
_UNPROVEN = "待拆文验证"
_SOURCES = ("拆文报告.md", "剧情/情绪模块.md", "剧情/节奏.md")
_TOPIC = re.compile(r"^###\s*选题\s*(\d+)\s*[：:]?(.*)\n((?:(?!#{1,3}\s).*\n)*)", re.MULTILINE)
_REASON = re.compile(r"^.*能爆的原因.*(?:\n[ \t]+\S.*)*", re.MULTILINE)
_WORD = re.compile(r"\w{2,}")


@dataclass(frozen=True)
class Topic:
    number: int
    name: str
    keywords: frozenset[str]
    mark: int | None
    """Where its reason is marked as unproven, if it still is."""


def genre_in(synopsis: str) -> str:
    found = re.search(r"题材[*\s]*[：:|][*\s]*([^|\n]+)", synopsis)
    return found[1].strip() if found else ""


def _topic(found: re.Match[str]) -> Topic:
    genre, reason = re.search("题材组合(.*)", found[3]), _REASON.search(found[3])
    at = found.start(3) + reason.start() + reason[0].index(_UNPROVEN) if reason and _UNPROVEN in reason[0] else None
    return Topic(int(found[1]), found[2].strip(), frozenset(_WORD.findall(genre[1] if genre else found[2])), at)


class Decisions:
    """The file lies in the project's root: beside `拆文库`, or else in the current folder."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        project = self._root.parent.parent if self._root.parent.name == "拆文库" else Path.cwd()
        self.path = project / DECISIONS
        self._folder = (
            self._root.relative_to(project) if self._root.is_relative_to(project) else self._root
        ).as_posix()
        self._text = read_if_present(self.path) if (root / _SOURCES[0]).is_file() else ""
        self.topics = [_topic(found) for found in _TOPIC.finditer(f"{self._text}\n")]

    def candidates(self) -> tuple[list[Topic], bool]:
        """The unproven topics that the book's genre may fit, and whether there is exactly one and no doubt."""
        if not self.topics or f"{self._folder}/{_SOURCES[0]}" in self._text:
            return [], False
        genre = genre_in(read_if_present(self._root / SYNOPSIS))
        sure = [topic for topic in self.topics if any(keyword in genre for keyword in topic.keywords)]
        near = [topic for topic in self.topics if any(pairs(genre) & pairs(word) for word in topic.keywords)]
        return [topic for topic in sure or near if topic.mark is not None], len(sure) == 1

    def _support(self) -> str:
        modules, rhythm = read_if_present(self._root / _SOURCES[1]), read_if_present(self._root / _SOURCES[2])
        needs = modules.partition("## 读者需求")[2].partition("\n## ")[0]
        findings = {
            "读者需求": re.findall(r"^\| *(.+?) *\|", needs, re.MULTILINE)[2:5],
            "可复现模块": re.findall(r"^### (EM-.+)", modules, re.MULTILINE)[:3],
            "爽点节奏": re.findall(r"爽点频率[：:](.+)", rhythm)[:1],
        }
        summary = "；".join(f"{label}：{'、'.join(items)}" for label, items in findings.items() if items)
        sources = "、".join((f"{self._folder}/{_SOURCES[0]}", *_SOURCES[1:]))
        return f"本书拆解支撑：{summary or '见报告'}（{sources}）。只拆了这一本，仍是假设"

    def fill(self, topic: Topic) -> None:
        """Only the mark is replaced. The file as it was is kept in the library."""
        assert topic.mark is not None
        before, after = self._text[: topic.mark], self._text[topic.mark + len(_UNPROVEN) :]
        if before.endswith("`") and after.startswith("`"):
            before, after = before[:-1], after[1:]
        original = self.path.read_bytes()
        write_atomic(self._root / BACKUPS / f"{self.path.stem}.{digest(self._text)[:8]}.md", original)
        write_atomic(self.path, (before + self._support() + after).replace("\n", "\r\n" if b"\r" in original else "\n"))
