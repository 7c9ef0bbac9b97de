"""A run of `analyze` that meets every kind of fault and is killed again and again, beside an undisturbed one."""

import random
import re
import subprocess
import threading
import time
from collections import Counter
from contextlib import suppress
from difflib import unified_diff

import psutil

from chaiwen.library.results import Results
from making import LAUNCHER, analyse, readable_files, shelve, write_book
from standin.answers import answer, job_id
from standin.client import client_environment
from standin.server import CutOff, Hang, HttpError, Say, StandIn

REFUSAL = "抱歉，我不能处理这段内容。"
THE_SERVICES = {"429": HttpError(429), "529": HttpError(529), "500": HttpError(500), "cut off": CutOff("点|1-2|半")}
THE_JOBS = {"hang": Hang(), "too long": Say("点|1", "max_tokens"), "refusal": Say("", "refusal"), "declined": REFUSAL}
"""A job meets one of these at most, since it is meant to be skipped after two."""


class Faulty:
    """Also notes each job that is asked for although its answer lies accepted on disk."""

    def __init__(self, root, rng, rate):
        self.root, self.rng, self.rate, self.lock = root, rng, rate, threading.Lock()
        self.faults, self.answered, self.hurt, self.bought_twice = Counter(), Counter(), set(), []

    def __call__(self, call):
        job = job_id(call.user)
        with self.lock:
            if job in accepted(self.root, job):
                self.bought_twice.append(job)
            faults = THE_SERVICES | ({} if job in self.hurt else THE_JOBS)
            if self.rng.random() < self.rate:
                self.faults[name := self.rng.choice(list(faults))] += 1
                self.hurt |= {job} if name in THE_JOBS else set()
                return faults[name]
            self.answered[job] += 1
        return answer(call.packet.partition("\n\n## 上一次的回答")[0])


def accepted(root, pattern="*"):
    """The jobs that have an accepted answer on disk."""
    paths = (root / ".chaiwen" / "results").glob(f"{pattern}.json")
    return {path.stem for path in paths if b'"outcome": "accepted"' in path.read_bytes()}


def comparable(root):
    """Everything but the table that tells which chapters needed a retry."""
    files = readable_files(root)
    return files | {"_progress.md": re.sub(r"(?s)## 分块进度.*?(?=## )", "", files["_progress.md"])}


def kill(process):
    """With its workers, as a power cut would."""
    with suppress(psutil.NoSuchProcess):
        (parent := psutil.Process(process.pid)).suspend()
        for one in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                one.kill()
    process.wait()


def disturbed_run(top, chapters, kills, seed, rate=0.15, timeout=20):
    """Kills come when the count of answers passes points drawn at random, and up to half a second later."""
    for name in ("calm", "storm"):
        (top / name).mkdir()
    jobs = len(analyse(calm := shelve(write_book(top / "calm", chapters)))[0].ids)
    rng, root, path = random.Random(seed), top / "storm" / calm.root.name, write_book(top / "storm", chapters)
    (top / "storm" / "chaiwen.yaml").write_text(f"timeout: {timeout}\n", encoding="utf-8")
    shares, killed, kept, lost = sorted(rng.uniform(0, 0.97) for _ in range(kills)), 0, set(), set()
    with StandIn(faulty := Faulty(root, random.Random(seed), rate)) as standin:
        env = client_environment(top / "home", standin.url)
        del env["CLAUDE_CODE_MAX_RETRIES"]
        for share in [*shares, None]:
            command = [*LAUNCHER, "analyze", path, "--out", root, "--full"]
            process, calls = subprocess.Popen(command, env=env, cwd=top, stdout=subprocess.DEVNULL), len(standin.calls)
            if share is not None:
                while process.poll() is None and (len(faulty.answered) < share * jobs or len(standin.calls) == calls):
                    time.sleep(0.01)
                time.sleep(rng.uniform(0, 0.5))
                if process.poll() is None:
                    killed += 1
                    kill(process)
            process.wait()
            lost |= kept - accepted(root)
            kept = accepted(root)
    ours, theirs = comparable(root), comparable(calm.root)
    return {
        "exit_status": process.returncode,
        "kills": killed,
        "faults": dict(faulty.faults),
        "files": len(theirs),
        "files_that_differ": [
            [name, *list(unified_diff(theirs.get(name, "").split("\n"), ours.get(name, "").split("\n"), n=0))[2:10]]
            for name in ours | theirs
            if ours.get(name) != theirs.get(name)
        ],
        "accepted_answers_lost": sorted(lost),
        "accepted_answers_bought_twice": faulty.bought_twice,
        "jobs": jobs,
        "answers_dropped_in_flight": faulty.answered.total() - len(list(Results(root).everything())),
    }
