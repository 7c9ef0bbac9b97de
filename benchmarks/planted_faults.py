"""How many planted faults `verify` finds, by code and with a model's reading, and how often it accuses sound claims.

python benchmarks/planted_faults.py [DIR] [--seed N] [--each N] [--copy FOLDER] [--misses]

Without DIR, the example is replayed into a temporary folder. Nothing is written to DIR. The planting shares no code
with the checks: a fault goes to any place in the library that has the thing to be spoiled, visible to them or not.

With --copy, the spoiled library is kept. Run `chaiwen verify FOLDER --read` and then this command again, and the
model's verdicts are scored too; likewise for DIR itself. Code has found a fault if its line gets a new fault or doubt,
and the model if it objects to a claim on that line which the planting changed.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cn2an
import opencc

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scripts"))

from chaiwen.stages.verdicts import stored_verdicts  # noqa: E402
from chaiwen.verify.library import Asked, Entry, book_of, verify  # noqa: E402
from chaiwen.verify.outcome import page_names  # noqa: E402

COLUMNS = ("Planted", "Code: fault", "Code: doubt", "Model", "Either", "Missed", "Beyond doubt")
SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗"
GIVEN_NAMES = ("守仁", "德海", "玉兰", "长青", "文远", "秀英", "铁柱", "景行", "素心", "万山")
NICKNAMES = ("铁算盘", "笑面虎", "赛诸葛", "小旋风", "玉面郎", "活阎王")
SAYINGS = ("这笔账迟早要算", "我这辈子没求过人", "你等着，天亮之前见分晓", "命是自己挣来的", "谁也别想拦我", "好自为之")
WORDS = ("明明", "恐怕", "东家", "昨夜", "银子", "回去", "不敢", "已经")
OPPOSITES = {
    "拒绝": "答应",
    "答应": "拒绝",
    "不肯": "愿意",
    "没有": "已有",
    "不敢": "竟敢",
    "不知": "早知",
    "不许": "准许",
}
DIGITS = "一二三四五六七八九十百千万"
NUMBER = f"(?<![第两{DIGITS}])([二两三四五六七八九十][{DIGITS}]*|一[百千万][{DIGITS}]*)"
simple = opencc.OpenCC("t2s").convert


class Planter:
    def __init__(self, pages, text, chapters, rng):
        self.pages, self.text, self.chapters, self.rng = pages, simple(text), chapters, rng
        self.people = [Path(name).stem for name in pages if name.startswith("角色/") and "关系" not in name]
        table = pages.get("设定/世界观/力量体系.md", "").partition("| 人物")[0]
        self.ranks = re.findall(r"^\| ([^|（]+) \|", table, re.MULTILINE)
        person, rank = "|".join(self.people), "|".join(self.ranks) or "(?!)"
        self.kinds = {
            "Sum of money": self.amount("两|兩|文|吊"),
            "Distance or weight": self.amount("丈|尺|寸|里|斤"),
            "Time or age": self.amount("年|天|岁|个月|个时辰"),
            "Count": self.amount("个|位|人|碗|坛|口|头|回|次|趟"),
            "Another rank": (f"({rank})", lambda m: self.other(self.ranks, m[1])),
            "Person beside a rank changed": (f"({person})[^，。；]{{0,6}}(?:{rank})", self.someone_else),
            "Invented name": (f"({person})", lambda m: rng.choice(SURNAMES) + rng.choice(GIVEN_NAMES)),
            "Misspelt name": (f"({person})", lambda m: m[1][:-1] + self.other("良山明春生", m[1][-1])),
            "Invented alias": (
                r"\| (?:major|supporting|minor) \| ([^|、]+?)(?: \||、)",
                lambda m: rng.choice(NICKNAMES),
            ),
            "Deed given to another": (f"[，。；：]({person})(?![说问喊、])", self.someone_else),
            "Words given to another": (f"({person})[说问喊]", self.someone_else),
            "Altered quote": ("[「“]([^「」“”]{4,})[」”]", self.altered),
            "Invented quote": ("[「“]([^「」“”]{4,})[」”]", lambda m: self.in_book(m[1]) and rng.choice(SAYINGS)),
            "Chapter that does not exist": (r"[（；]第(\d+)章", lambda m: str(max(chapters) + rng.randint(1, 30))),
            "Point or paragraph that does not exist": (r"章 [P¶](\d+)(?![-\d])", lambda m: str(rng.randint(300, 400))),
            "Id that does not exist": (
                r"(?<!^\| )(?<!# )(?:EM|RH|TR|EV|AX)-(\d+)",
                lambda m: f"{rng.randint(60, 99):03}",
            ),
            "Citation moved to another chapter": (r"（第(\d+)章 P\d）", lambda m: str(self.other(chapters, int(m[1])))),
            "Meaning reversed": (f"({'|'.join(OPPOSITES)})[^。]*（第", lambda m: OPPOSITES[m[1]]),
        }

    def in_book(self, words):
        return simple(words) in self.text

    def other(self, choices, this):
        return self.rng.choice([choice for choice in choices if choice != this])

    def someone_else(self, found):
        return self.other(self.people, found[1])

    def amount(self, units):
        def changed(found):
            """Only numbers that the book has: changing the analyst's own count would not contradict it."""
            if not self.in_book(found[0]) or not re.fullmatch("(?:.?[十百千万])*.?", found[1]):
                return None
            value = int(cn2an.cn2an(found[1], "smart"))
            step = 10 ** (len(str(value)) - 1)
            new = self.other([n for k in range(-5, 6) if (n := value + k * step) > 1], value)
            return str(new) if self.rng.random() < 0.2 else cn2an.an2cn(new)

        return f"{NUMBER}(?:{units})", changed

    def altered(self, found):
        at = self.rng.choice([at for at in range(len(found[1]) - 1) if found[1][at : at + 2].isalpha()] or [0])
        return self.in_book(found[1]) and found[1][:at] + self.other(WORDS, found[1][at : at + 2]) + found[1][at + 2 :]

    def plant(self, pages, kinds, is_open):
        """The spoiled pages, and by file and line each fault's kind and text. No line gets two."""
        lines = [(name, n, line) for name, page in pages.items() for n, line in enumerate(page.split("\n"), 1)]
        lines = [(name, n, line) for name, n, line in lines if name != "_progress.md" and is_open(line)]
        sites = {
            kind: [(name, n, found) for name, n, line in lines for found in re.finditer(pattern, line)]
            for kind, (pattern, _) in self.kinds.items()
        }
        pages, planted = dict(pages), {}
        for kind in kinds:
            spoil = self.kinds[kind][1]
            for name, number, found in self.rng.sample(sites[kind], len(sites[kind])):
                if (name, number) not in planted and (new := spoil(found)):
                    lines, line = pages[name].split("\n"), found.string
                    lines[number - 1] = line[: found.start(1)] + new + line[found.end(1) :]
                    pages[name] = "\n".join(lines)
                    before, after = line[: found.start(1)][-30:], line[found.end(1) :][:30]
                    planted[name, number] = kind, f"{before}【{found[1]}→{new}】{after}"
                    break
        return pages, planted


def identity(entry):
    return entry.file, entry.line, entry.finding.words, entry.finding.reason


def planter_of(root, rng):
    pages, (_, book) = {name: (root / name).read_text("utf-8") for name in page_names(root)}, book_of(root)
    text = "\n".join(passage.text for number in book.numbers for passage in book.chapter(number))
    return Planter(pages, text, book.numbers, rng)


def spoil(root, copy, seed, each):
    planter = planter_of(root, random.Random(seed))
    spoiled, planted = planter.plant(planter.pages, [*planter.kinds] * each, lambda line: not line.startswith("#"))
    if not copy.exists():
        shutil.copytree(root, copy, ignore=shutil.ignore_patterns("readings"))
        for name, page in spoiled.items():
            (copy / name).write_text(page, "utf-8")
    if any((copy / name).read_text("utf-8") != page for name, page in spoiled.items()):
        sys.exit(f"{copy} holds other faults.")
    return planted


def verified(root):
    entries = list(verify(*book_of(root), asks=True))
    return [e for e in entries if isinstance(e, Entry)], [e for e in entries if isinstance(e, Asked)]


def alarms(entries):
    return [entry for entry in entries if entry.finding.is_fault or entry.finding.is_doubt]


def accused(label, asked, verdicts, show):
    read = {a.question.key: a for a in asked if a.question.key in verdicts}
    objected = {key: a for key, a in read.items() if verdicts[key]}
    for key, a in objected.items() if show else ():
        print(f"objection  {a.file}:{a.line}  {a.question.text}  {verdicts[key]}")
    if read:
        print(f"{label}: the model objects to {len(objected)} of {len(read)}, {len(objected) / len(read):.2%}.")


def measure(root, copy, planted, show_misses):
    (clean, sound), (entries, asked), verdicts = verified(root), verified(copy), stored_verdicts(copy)
    old, sound_keys = set(map(identity, alarms(clean))), {a.question.key for a in sound}
    new = [entry for entry in alarms(entries) if identity(entry) not in old]
    objected = {(a.file, a.line) for a in asked if a.question.key not in sound_keys and verdicts.get(a.question.key)}
    rows = {kind: Counter() for kind in (*(kind for kind, _ in planted.values()), "All")}
    for place, (kind, shown) in planted.items():
        here = [entry.finding for entry in new if (entry.file, entry.line) == place]
        fault, found = any(finding.is_fault for finding in here), bool(here) or place in objected
        marks = 1, fault, bool(here) and not fault, place in objected, found, not found, any(f.sure for f in here)
        for row in (rows[kind], rows["All"]):
            row.update(dict(zip(COLUMNS, map(int, marks), strict=True)))
        if show_misses and not found:
            print(f"missed  {kind}  {place[0]}:{place[1]}  {shown}")
    print(f"| Kind | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for kind, row in rows.items():
        print(f"| {kind} | {' | '.join(str(row[column]) for column in COLUMNS)} |")
    print("\n" + ", ".join(f"{column} {rows['All'][column] / len(planted):.1%}" for column in COLUMNS[1:]))
    facts = [e.finding for e in clean if e.finding.verdict != "uncheckable" and e.finding.kind not in ("address", "id")]
    faults, doubts = sum(e.finding.is_fault for e in clean), sum(e.finding.is_doubt for e in clean)
    print(f"As it was: {faults} faults and {doubts} doubts, {(faults + doubts) / len(facts):.2%} of the", end=" ")
    print(f"{len(facts)} facts judged (addresses and ids apart); {sum(f.sure for f in facts)} beyond doubt.")
    print(
        f"Claims of the spoiled library that no model has read: {sum(a.question.key not in verdicts for a in asked)}."
    )
    accused("Claims on unspoiled lines", [a for a in asked if (a.file, a.line) not in planted], verdicts, show_misses)
    accused("Claims as they were", sound, stored_verdicts(root), show_misses)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=8, help="Faults of each kind.")
    parser.add_argument("--copy", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = options.library or Path(folder, "example")
        if not options.library:
            example = ROOT / "examples"
            replay = ["analyze", example / "novel.txt", "--full", "--replay", example / "answers", "--out", root]
            command = [sys.executable, "-c", "from chaiwen.cli import main; main()", *replay]
            subprocess.run(command, cwd=ROOT / "scripts", check=True, capture_output=True)
        copy = options.copy or Path(folder, "spoiled")
        measure(root, copy, spoil(root, copy, options.seed, options.each), options.misses)


if __name__ == "__main__":
    main()
