"""A small YAML file as people type it with a Chinese keyboard. Every value stays text, and every error has its line."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

import yaml

from chaiwen.errors import InputError
from chaiwen.library.files import read_file

_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "：": ": ", "。": ".", "\u200b": None, "\ufeff": None})
_BARE_COLON = re.compile(r"^( *[^\s:#{][^:#{]*):(?=\S)(?![^\s{]+ *:(?:[ {]|$))")
"""After a line's key, unless the key goes on: some models' names have a colon."""
_BARE_COLON_IN_BRACES = re.compile(r"([{,] *\w+ *|(?=:{)):(?=\S)(?![\w.-]+ *:[ {])")


@dataclass(frozen=True)
class Entry:
    path: Path
    line: int
    key: str
    node: yaml.Node | None

    def refuse(self, reason: str) -> NoReturn:
        raise InputError(f"设置文件「{self.path}」第 {self.line} 行：{reason}。改好后再运行一次。") from None

    @property
    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            self.refuse(f"「{self.key}」的冒号后面应当只有一个值")
        return str(self.node.value).strip()

    def entries(self, sections: Collection[str] = ()) -> Iterator["Entry"]:
        """`sections` may be left empty."""
        if self.node is None:
            return
        if not isinstance(self.node, yaml.MappingNode):
            self.refuse(f"「{self.key}」里的每一项都应写成「名字: 值」，各占一行，行首不加短横线")
        for key, value in self.node.value:
            entry = Entry(self.path, key.start_mark.line + 1, str(key.value).strip(), value)
            if value.value != "":
                yield entry
            elif entry.key.lower() not in sections:
                entry.refuse(f"「{entry.key}」后面没有值。请写上，或删掉这一行；属于它的各行要比它多缩进两格")

    def among(self, word: str, names: Collection[str]) -> str:
        """The name that is meant, whatever its case and however its words are joined."""
        plain = re.sub(r"[\s-]+", "_", word.lower())
        if plain not in names:
            near = get_close_matches(plain, names, 1)
            self.refuse(f"不认识「{word}」，{f'是不是 {near[0]}？' if near else ''}这里可以写 {'、'.join(names)}")
        return plain


def _mended(line: str) -> str:
    if line.startswith("```"):  # It was copied from a manual or a chat.
        return ""
    line = unicodedata.normalize("NFKC", line.translate(_MARKS)).expandtabs(4).partition("#")[0].rstrip()
    return _BARE_COLON_IN_BRACES.sub(r"\1: ", _BARE_COLON.sub(r"\1: ", line))


def read_yaml(path: Path) -> Entry:
    text = "\n".join(map(_mended, read_file(path).splitlines())) if path.stat().st_size else ""
    try:
        return Entry(path, 1, path.name, yaml.compose(text, yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        line = mark.line + 1 if mark else 1
    except (yaml.YAMLError, RecursionError):
        line = 1
    return Entry(path, line, "", None).refuse(
        "这一行或它的上一行读不懂。每行应写成「名字: 值」，同一层的各行缩进要一样，括号和引号要成对"
    )
