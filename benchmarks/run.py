"""Cost and waiting, counted at the endpoint while the real Claude Code talks to the stand-in. It is not a bill.

python benchmarks/run.py [--json] [--chapters N] [--timed N]

It needs the package's dependencies, and `claude` on the PATH. docs/cost.md has the method.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

from sized import ROOT, Sized, write_long_book

from chaiwen.engine.pool import Pool
from chaiwen.engine.prices import LIST_PRICES, MODEL_IDS
from chaiwen.engine.runner import Request, Usage
from chaiwen.engine.usage import UsageLog
from chaiwen.stages.job import PREVIEW_STAGES
from making import analyse, assert_full_library, run, shelve
from standin.billing import blocks_of, text_of, usage_of
from standin.client import client_environment
from standin.conversation import Conversation
from standin.reading import job_id
from standin.server import Hang, StandIn

TARGETS = {
    "main_chars": 25_000,
    "main_turns": 15,
    "usd_per_1000_chapters": 10,
    "answer_to_source": 0.9,
    "largest_packet": 60_000,
    "time_vs_waves_of_8": 0.5,
}
ASSUMPTIONS = [
    "A stand-in answers, at the length of the example's recorded answers. This is a count, and no real bill.",
    "A token per character, at list prices. The main conversation runs on Opus.",
    "The cache hits only on an identical prefix, and never expires.",
    "Readings and rechecks are added per character that the analyst writes, at the rate of the example's recording.",
    "Thinking is not counted, and retries only as far as the recording has them.",
]
SAID = "话" * 400
"""What the main model tells the author at each step."""


def environment(top: Path, standin: StandIn) -> dict[str, str]:
    """Nothing of the caller's but the PATH, so that no login or key can be used."""
    env = client_environment(top / "home", standin.url, shutil.which("claude"))
    return env | {"PATH": os.pathsep.join([env["PATH"], os.environ["PATH"]])}


def list_price(model: str, usage: Usage) -> float:
    return LIST_PRICES[next(name for name in MODEL_IDS if name in model)].of(usage)


def converse(top: Path, standin: StandIn, *arguments: object) -> None:
    flags = "--model", "opus", "--permission-mode", "manual", "--allowedTools", "Bash,Read"
    command, quiet = [shutil.which("claude"), "-p", *arguments, *flags], subprocess.DEVNULL
    subprocess.run(command, env=environment(top, standin), cwd=top, stdin=quiet, stdout=quiet, check=True)


def length(call) -> int:
    return sum(len(text_of(block)) for block in blocks_of({"messages": call.messages}))


def whole_run(top: Path, chapters: int, sized: Sized) -> dict[str, object]:
    """The skill's longest way: the quote, the preview, the author's yes, the whole book and the report."""
    path, root = write_long_book(top, chapters), top / "拆文库" / "长 书"

    def script(c):
        yield from c.run("scan .*", path)
        yield from c.await_command("analyze '原文路径'", path)
        yield from c.use("Read", file_path=str(root / "快速预览.md"))
        yield SAID
        yield from c.await_command("analyze '原文路径' --full", path)
        yield from c.use("Read", file_path=str(root / "拆文报告.md"), limit=40)
        yield SAID

    with StandIn() as idle:
        converse(top, idle, "好")
    with StandIn(talk := Conversation(script, lambda _, call: sized(call.packet))) as standin:
        env = environment(top, standin)
        converse(top, standin, f"/story-long-analyze {path}", "--plugin-dir", ROOT)
        converse(top, standin, "继续全量拆解", "--plugin-dir", ROOT, "--continue")
    assert_full_library(root, chapters)

    stage_of = {}
    for logged in UsageLog(root).calls():  # A kind that serves several stages gets a row of its own.
        stage_of[logged.kind] = logged.stage if stage_of.get(logged.kind, logged.stage) == logged.stage else logged.kind
    rows, prefixes = defaultdict(Counter), defaultdict(set)
    for call, counted in standin.bills:
        kind, usage = "main" if call.tools else job_id(call.user).partition("-")[0], usage_of(counted)
        read = usage.read + usage.cache_read + usage.cache_written
        row = {"calls": 1, "read": read, "cache_read": usage.cache_read, "written": usage.written}
        rows[kind].update(row, usd=list_price(call.model, usage))
        prefixes[kind].add(json.dumps([call.body["system"], call.messages[0]["content"][0]]))
    stages = Counter()
    for kind, row in rows.items():
        stages[stage_of.get(kind, kind)] += row["usd"]
        checks = sized.checks(kind, 0 if kind == "main" else row["written"])
        stages["checks_at_the_examples_rate"] += sum(list_price(*check) for check in checks.items())
    workers = stages.total() - stages["main"]
    quoted = json.loads(run("scan", root, "--json", env=env, cwd=top).stdout)["quote"]["full"]["usd"]
    unseen = 3 * len(SAID)  # The script says nothing beside its commands, and the last words are never sent back.
    return {
        "main_chars": length(talk.main[-1]) + unseen - length(idle.calls[-1]),
        "chars_of_an_empty_conversation": length(idle.calls[-1]),
        "main_turns": len(talk.main),
        "usd_per_1000_chapters": round(stages.total() * 1000 / chapters, 2),
        "largest_packet": max(len(call.packet) for call in talk.workers),
        "chapters": chapters,
        "usd_by_stage": {stage: round(usd, 3) for stage, usd in sorted(stages.items())},
        "by_kind": {kind: {**row, "usd": round(row["usd"], 3)} for kind, row in rows.items()},
        "usd_of_workers": {
            "counted": round(workers, 2),
            "quoted": quoted,
            "quote_error": round(quoted / workers - 1, 3),
            "status": round(json.loads(run("status", root, "--json", env=env, cwd=top).stdout)["usage"]["usd"], 2),
        },
        "kinds_with_unequal_prefixes": sorted(kind for kind in stage_of if len(prefixes[kind]) > 1),
    }


async def in_waves(requests: list[Request]) -> None:
    for start in range(0, len(requests), 8):
        await asyncio.gather(*map(Pool(8).answer, requests[start : start + 8]))


def stage_2(top: Path, chapters: int, sized: Sized) -> dict[str, object]:
    """Both ways use the same workers and delays, and are timed from the first summary asked to the last answered."""
    book, moments = shelve(path := write_long_book(top, chapters)), []
    _, tally = analyse(book, stages=PREVIEW_STAGES)

    def respond(call):
        moments.extend([time.monotonic()] * (is_summary := job_id(call.user).startswith("summary")))
        time.sleep(random.Random(job_id(call.user)).uniform(1, 5))
        moments.extend([time.monotonic()] * is_summary)
        return sized(call.packet) if len(moments) < 2 * chapters or is_summary else Hang()

    with StandIn(respond) as standin:
        env = environment(top, standin)
        command = [sys.executable, ROOT / "scripts" / "run.py", "analyze", path, "--out", book.root, "--full"]
        with subprocess.Popen(command, env=env, cwd=top, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as ours:
            while len(moments) < 2 * chapters and ours.poll() is None:
                time.sleep(0.1)
            run("stop", book.root, env=env, cwd=top)
        assert len(moments) == 2 * chapters, "analyze did not ask for each summary once"
        seconds, peak = moments[-1] - moments[0], standin.peak
        moments.clear()
        with mock.patch.dict(os.environ, env, clear=True):
            asyncio.run(in_waves([request for job, request in tally.waiting if job.stage == "2"]))
    waves = moments[-1] - moments[0]
    timing = {"chapters": chapters, "seconds": round(seconds, 1), "waves_seconds": round(waves, 1), "peak_calls": peak}
    return {"time_vs_waves_of_8": round(seconds / waves, 3), "stage_2": timing}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--chapters", type=int, default=1000, help="of the book whose cost is counted")
    parser.add_argument("--timed", type=int, default=160, help="chapters of the book whose Stage 2 is timed")
    options = parser.parse_args()
    if not shutil.which("claude"):
        sys.exit("This benchmark needs `claude` on the PATH. It uses no login and calls no model.")
    sized = Sized()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        found = whole_run(Path(first).resolve(), options.chapters, sized) | stage_2(Path(second), options.timed, sized)
    example = sum(list_price(r.model, Usage(read=len(r.prompt + r.packet), written=len(a))) for r, a in sized.requests)
    found |= {
        "answer_to_source": round(sized.answer_to_source, 3),
        "usd_of_example": {"counted": round(example, 2), "quoted": sized.example_quote},
        "kinds_without_recording": sorted(sized.unrecorded),
        "kinds_with_stale_recording": sized.stale,
    }
    found = {key: found.pop(key) for key in TARGETS} | found | {"targets": TARGETS, "assumptions": ASSUMPTIONS}
    if options.json:
        print(json.dumps(found))
        return
    for key, value in found.items():
        verdict = (
            f"  (at most {TARGETS[key]}: {'met' if value <= TARGETS[key] else 'MISSED'})" if key in TARGETS else ""
        )
        print(f"{key}: {json.dumps(value, indent=1 if key == 'by_kind' else None)}{verdict}")


if __name__ == "__main__":
    main()
