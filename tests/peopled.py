"""Made-up books with a cast that turns over, and summaries that say who is in which point."""

import random
from pathlib import Path

from chaiwen.stages.summary.document import summary_name, summary_page
from chaiwen.stages.summary.model import KINDS, TONES, Formula, Mention, Point, Summary
from making import shelve

HERO = "邝青石"
WORLD = ("cast", "setting", "notes", "profiles", "relations")
_SURNAMES, _GIVEN = "蔺訾卞卢庹阙仉佘璩郗缪逄蒯冼亓禚", "岚岐峻崇峥嵘沅沛泓洵涵淮渊湛溥澄珩琮瑄璟瑜瑾柏桓棠楠槐榕樾檀"
_WORDS = "山水风灯桥船雨雪米盐铁纸门窗火井走看拿放问答买卖开关等送"


def name(*seed):
    rng = random.Random(str(seed))
    return rng.choice(_SURNAMES) + "".join(rng.choices(_GIVEN, k=2))


def turning_over(number):
    """Twenty points: the hero, six companions, ten people to an arc of forty chapters, two walk-ons to a chapter."""
    rng, arc = random.Random(number), (number - 1) // 40
    here = [name("companion", rng.randrange(6)), *(name("arc", arc, int(10 * rng.random() ** 2)) for _ in range(3))]
    return [f"{HERO} {name('walk-on', number, n > 0) if n < 4 else rng.choice(here)}" for n in range(20)]


def _summary(points, texts):
    people = dict.fromkeys(" ".join(points).split())
    cast = tuple(Mention(who, "major", (), next(text for text in texts if who in text)[:60]) for who in people)
    rows = (
        Point(
            n,
            "题",
            KINDS[n % 8],
            f"记下{text[:43]}",
            tuple(who.split()),
            "",
            "",
            "",
            "日常",
            TONES[n % 5],
            (n, n),
        )
        for n, (who, text) in enumerate(zip(points, texts, strict=True), 1)
    )
    return Summary(texts[0], (), (), Formula(*"一二三四五"), cast, tuple(rows))


def peopled_book(folder: Path, chapters: int, points=turning_over):
    """`points(number)` gives each point's names. A point is a paragraph of 150 characters. Old summaries stay."""
    texts = {}
    for number in range(1, chapters + 1):
        rng = random.Random(number)
        texts[number] = [f"{who.replace(' ', '同')}{''.join(rng.choices(_WORDS, k=142))}。" for who in points(number)]
    path = folder / "渡 口.txt"
    path.write_text("".join(f"第{n}章 过河\n" + "\n".join(lines) + "\n" for n, lines in texts.items()), "utf-8")
    book = shelve(path)
    (book.root / "章节").mkdir(exist_ok=True)
    for number, lines in texts.items():
        if not (file := book.root / summary_name(number)).exists():
            file.write_text(summary_page(number, "过河", _summary(points(number), lines)).render(), "utf-8")
    return book


def world_jobs(runner):
    return [job for job in runner.ids if job.removeprefix("recheck-").startswith(WORLD)]
