"""Made-up novels, built together with the rows that reading them should give."""

import random
from dataclasses import dataclass, field

from cn2an import an2cn

TITLES = ["雪夜", "旧账", "渡口", "试刀", "来客", "当票", "夜审", "断桥", "借粮", "回乡", "灯会", "收网"]
_WORDS = [
    "沈砚",
    "掌柜",
    "船夫",
    "老周",
    "姑娘",
    "差役",
    "他们",
    "河边",
    "柜台",
    "院子",
    "灯笼",
    "账本",
    "铜钱",
    "雨水",
    "城门",
    "已经",
    "忽然",
    "慢慢",
    "终于",
    "没有",
    "还是",
    "看见",
    "想起",
    "推开",
    "放下",
    "走过",
    "听到",
    "拿出",
    "等着",
    "知道",
    "那个",
    "这些",
    "时候",
    "地方",
    "声音",
    "事情",
    "外面",
    "心里",
    "东西",
    "问题",
]


def sentence(rng):
    return "，".join("".join(rng.choices(_WORDS, k=rng.randint(4, 7))) for _ in range(rng.randint(1, 3))) + "。"


def prose(rng, count=12):
    return ["".join(sentence(rng) for _ in range(rng.randint(2, 5))) for _ in range(count)]


def heads(form="第{n}章 {t}", numbers=range(1, 13)):
    return [form.format(n=n, h=an2cn(n), t=TITLES[(n - 1) % 12]) for n in numbers]


@dataclass
class Novel:
    seed: int = 0
    indent: str = "　　"
    lines: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    def __post_init__(self):
        self.rng = random.Random(self.seed)

    def aside(self, *lines):
        self.lines += lines
        return self

    def add(self, *headings, kind="chapter", inside=(), paragraphs=12, glue=("\n", "\n")):
        """`inside` goes in the middle of each body, and `glue` before and after each heading."""
        for heading in headings:
            body = prose(self.rng, paragraphs)
            body[paragraphs // 2 : paragraphs // 2] = inside
            chapter = heading + glue[1] + "\n".join(self.indent + line for line in body)
            self.lines.append(self.lines.pop() + glue[0] + chapter if self.lines else chapter)
            self.rows.append((kind, len("".join("".join(body).split()))))
        return self

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def save(self, path, encoding="utf-8"):
        path.write_bytes(self.text.encode(encoding))
        return path


def novel(count=12, seed=0, form="第{n}章 {t}"):
    """Longer novels of one seed begin with the shorter ones."""
    return Novel(seed).add(*heads(form, range(1, count + 1)))


def rows_of(chapters):
    return [(chapter.kind, chapter.chars) for chapter in chapters]
