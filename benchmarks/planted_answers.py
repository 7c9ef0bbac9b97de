"""How many wrong ranks, amounts and speakers in analysts' answers the pipeline sends back.

python benchmarks/planted_answers.py DIR FOLDER JOB... [--seed N] [--each N]

DIR is a finished library, whose stored answers are given again with faults planted in those of the JOBs. Their readings
are written to FOLDER/.chaiwen/jobs. Have a model answer each there as ID.answer.txt, and run this again. Until then,
the figures are those of code alone.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from planted_faults import planter_of

from chaiwen.engine.desk import Orders
from chaiwen.engine.runner import Reply
from chaiwen.engine.serial import hand_out
from chaiwen.engine.work import work
from chaiwen.library.book import open_book
from chaiwen.library.results import Results
from chaiwen.stages.markdown import unfenced

KINDS = (
    "Another rank",
    "Person beside a rank changed",
    "Sum of money",
    "Time or age",
    "Count",
    "Words given to another",
)
_PROSE = re.compile("[，；。]")


class Runner:
    def __init__(self, answers, jobs, folder):
        self.answers, self.jobs, self.folder, self.sent_back = answers, jobs, folder, {}

    async def answer(self, request):
        kind, _, of = request.job_id.partition("-")
        if kind == "reading":
            spoiled = of.rpartition("-")[0] in self.jobs
            path = hand_out(self.folder, request).answer if spoiled else None
            return Reply(path.read_text("utf-8") if path and path.exists() else '{"problems": []}')
        if kind == "recheck":
            asked = re.findall(r"^## 第 (\d+) 句\n(?:.*\n)??原句：(.*)", request.packet, re.MULTILINE)
            self.sent_back[of] = [text for _, text in asked]
            return Reply(json.dumps({"sentences": [{"number": int(n), "text": text} for n, text in asked]}))
        return Reply(self.answers[request.job_id])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("jobs", nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=8, help="Faults of each kind, and twice as many of ranks.")
    options = parser.parse_args()
    answers = {job: attempts[-1].answer for job, attempts in Results(options.library).everything() if attempts}
    laid_out = {j: json.dumps(json.loads(unfenced(answers[j])), ensure_ascii=False, indent=0) for j in options.jobs}
    planter = planter_of(options.library, random.Random(options.seed))
    spoiled, planted = planter.plant(laid_out, [*KINDS[:2], *KINDS] * options.each, _PROSE.search)
    runner = Runner(answers | spoiled, options.jobs, options.folder)
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(options.library, Path(folder, "library"))
        for job in answers:
            if job in options.jobs or job.startswith(("reading", "recheck")):
                Results(root).discard(job)
        tally = work(open_book(root), Orders(runner))
    print(*tally.failures, sep="\n")
    rows, sound = {kind: Counter() for kind in (*KINDS, "All")}, {t for ts in runner.sent_back.values() for t in ts}
    for (job, _), (kind, shown) in planted.items():
        before, new, after = re.fullmatch("(.*)【.*→(.*)】(.*)", shown).groups()
        words = re.split('["。！？]', before)[-1][-8:] + new + re.split('["。！？]', after)[0][:8]
        back = {text for text in runner.sent_back.get(job, ()) if words in text}
        sound -= back
        for row in (rows[kind], rows["All"]):
            row.update(planted=1, back=int(bool(back)))
        if not back:
            print(f"missed  {kind}  {job}  {shown}")
    print("| Kind | Planted | Sent back |\n|---|---|---|")
    print(*(f"| {kind} | {row['planted']} | {row['back']} |" for kind, row in rows.items()), sep="\n")
    print(f"Sent back without a planted fault: {len(sound)}", *sorted(sound), sep="\n")


if __name__ == "__main__":
    main()
