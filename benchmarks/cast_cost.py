"""What the cast, the setting and the style would cost on a made-up book, and again with 20 chapters more.

python benchmarks/cast_cost.py CHAPTERS

Prompts and packets are the real ones, at a token per character. The stand-in answers, so each answer is priced at the
length that a real one had (docs/cast.md), and those that feed later packets are padded to it.
"""

import asyncio
import json
import re
import sys
import tempfile
from collections import Counter
from itertools import permutations
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from chaiwen.engine.desk import Desk, Orders  # noqa: E402
from chaiwen.engine.runner import Request, Usage  # noqa: E402
from chaiwen.engine.settings import Settings  # noqa: E402
from chaiwen.engine.steps import world  # noqa: E402
from chaiwen.engine.steps.chapters import Summaries  # noqa: E402
from chaiwen.engine.steps.style import style  # noqa: E402
from chaiwen.library.files import digest  # noqa: E402
from making import Scripted  # noqa: E402
from peopled import peopled_book  # noqa: E402
from standin.answers import answer  # noqa: E402
from standin.reading import section  # noqa: E402

EACH = {"cast": ("名单", 28), "profiles": ("要写档案的人物", 820)}
"""Characters of answer for each line of that section."""
WHOLE = {"notes": 4_600, "setting": 4_600, "relations": 5_000, "style": 1_500}


def padded(request: Request) -> str | None:
    kind = request.job_id.partition("-")[0]
    if kind not in ("notes", "setting"):
        return None
    filled = json.loads(answer(request.packet))
    if kind == "setting":
        filled |= {"rules": filled["rules"] * 12, "special": filled["special"] * 12}
        filled["type"] += digest(request.packet)[:8]  # No two readings are alike.
    else:
        names = [entry["name"] for entry in filled["people"]]
        points = re.findall(r"^\[(\d+\.\d+)\]", request.packet, re.MULTILINE)
        brief = {"trigger": "占" * 12, "after": "占" * 12, "type": request.job_id}
        pairs = list(permutations(names[:4], 2))[:10]
        rows = zip(pairs, points, strict=False)
        filled["relations"] = [
            filled["relations"][0] | brief | {"subject": a, "object": b, "point": p} for (a, b), p in rows
        ]
        filled["people"] = [entry | {"story": "占" * 60 + entry["story"]} for entry in filled["people"]]
    return json.dumps(filled, ensure_ascii=False)


def report(title: str, requests: list[Request]) -> None:
    jobs, cost, largest = Counter[str](), dict[str, float](), 0
    for request in requests:
        kind = request.job_id.partition("-")[0]
        if kind in EACH or kind in WHOLE:
            written = WHOLE.get(kind) or EACH[kind][1] * len(section(request.packet, EACH[kind][0]).splitlines())
            usage = Usage(read=len(request.prompt) + len(request.packet), written=written)
            cost[kind] = cost.get(kind, 0) + Settings().price("4b", request.model).of(usage)
            jobs[kind] += 1
            largest = max(largest, len(request.packet))
    kinds = ", ".join(f"{kind} {jobs[kind]} for ${cost[kind]:.2f}" for kind in sorted(cost))
    print(f"{title}: ${sum(cost.values()):.2f} ({kinds}); largest packet {largest:,}")


async def walk(desk: Desk) -> None:
    start, summaries = asyncio.create_task, Summaries(desk)
    story = start(summaries.whole())
    cast, setting = start(world.cast(desk, story)), start(world.setting(desk, summaries, story))
    await world.relations(desk, story, cast, world.profiles(desk, story, cast, setting))
    await style(desk, story)


def main(chapters: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for title, count in (("first run", chapters), ("20 more", chapters + 20)):
            asyncio.run(walk(Desk(peopled_book(Path(folder), count), Orders(runner := Scripted(padded)))))
            report(title, runner.requests)


if __name__ == "__main__":
    main(int(sys.argv[1]))
