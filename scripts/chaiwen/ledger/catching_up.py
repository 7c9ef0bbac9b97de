"""Commits chapters in order through a runner. Each needs the ledger so far, so there is one call at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chaiwen.engine.runner import CallFailed, Request, Runner, Usage
from chaiwen.engine.settings import LARGE, Settings
from chaiwen.errors import Halt
from chaiwen.ledger import commits, outline, revisions, survey
from chaiwen.ledger.committing import prepare, set_aside, store
from chaiwen.ledger.expanding import expand
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.index import reading, updating
from chaiwen.ledger.packet import packet
from chaiwen.ledger.prose import Prose, chapter_files, find_prose
from chaiwen.ledger.resolving import last_attempt
from chaiwen.ledger.schema import FULFILLMENT
from chaiwen.ledger.signals import Run, recorded
from chaiwen.source.text import fingerprint
from chaiwen.stages.prompts import instructions

AGENT, STAGE = "data-agent", "ledger"
TYPICAL = Usage(read=9_000, written=1_600)
"""A chapter of the example, at a token for each character."""
TOOL_PART = "\n## 在 Claude Code 里"
"""From this heading on, the agent's definition is about tools, which a worker does not have."""
_ATTEMPTS = 3
_MOST_FAILURES = 3
"""So many chapters in a row without a usable answer end even an unattended run."""
_QUOTED = 5_000


def prompt() -> str:
    return instructions(AGENT, "").prompt.partition(TOOL_PART)[0].strip()


def retry_note(answer: str, refusal: Refusal) -> str:
    faults = "\n".join(f"- {fault}" for fault in refusal.details["faults"])[:1_000]
    return f"\n\n## 上一次的底稿\n{answer[:_QUOTED]}\n\n## 它有几处问题，请改正后给出完整的底稿\n{faults}"


def outstanding(root: Path, first: int, last: int, again: bool) -> list[int]:
    """Chapters with no accepted commit, or with prose that has changed since."""
    with reading(root) as db:
        written = sorted(chapter for chapter in chapter_files(root) if first <= chapter <= last)
        if not written:
            raise Refusal("NOT_FOUND", "正文/ 里没有这个范围的章节。文件名应当形如 第0001章-标题.md，每章一个。")
        current = set() if again else set(revisions.committed(db)) - set(survey.edited(root, db, first, last))
    return [chapter for chapter in written if chapter not in current]


@dataclass
class CatchUp:
    root: Path
    runner: Runner
    settings: Settings
    unattended: bool = False
    """Set pending names and missed nodes aside, and go on past a chapter that fails."""
    again: bool = False
    tell: Callable[[str], None] = lambda _: None
    done: list[Json] = field(default_factory=list)
    refused: dict[int, Refusal] = field(default_factory=dict)

    async def run(self, chapters: Sequence[int]) -> None:
        failures = 0
        for chapter in chapters:
            try:
                self.done.append(await self._commit(chapter))
                self.tell(f"第{chapter}章已入账。")
                failures = 0
            except Halt as halt:
                self.refused[chapter] = Refusal("NO_MODEL", str(halt))
                return
            except Refusal as refusal:
                self.refused[chapter] = refusal
                failures += refusal.code == "NO_ANSWER"
                if not self.unattended or failures == _MOST_FAILURES:
                    return

    async def _commit(self, chapter: int) -> Json:
        prose, run = find_prose(self.root, chapter), Run()
        last = None if self.again else last_attempt(self.root, chapter)
        if last and self._as_rejected(last, prose):
            run.commit, failure = last, ""
        else:
            started = time.monotonic()
            failure = await self._extract(chapter, prose, run)
            run.duration_ms = round(1000 * (time.monotonic() - started))
        with updating(self.root) as db, recorded(self.root, chapter, run):
            if run.commit is None:
                raise Refusal("NO_ANSWER", f"第{chapter}章试了 {_ATTEMPTS} 次，模型都没有给出可用的结果：{failure}")
            run.commit = set_aside(run.commit) if self.unattended else run.commit
            return store(self.root, db, run.commit) | {"run": run.signals()}

    def _as_rejected(self, last: Json, prose: Prose) -> bool:
        """The same prose and outline would only buy the same answer."""
        if last["status"] != commits.REJECTED or "origin" in last or last["prose"].get("hash") != prose.hash:
            return False
        return last[FULFILLMENT].get("outline_hash") in (None, self._outline(last["chapter"]))

    def _outline(self, chapter: int) -> str:
        return fingerprint(outline.planned(self.root, chapter))

    async def _extract(self, chapter: int, prose: Prose, run: Run) -> str:
        """Sets the run's commit, or says why there is none."""
        with reading(self.root) as db:
            material, note, failure = packet(self.root, db, chapter, prose), "", ""
        planned = self._outline(chapter)
        for run.retries in range(_ATTEMPTS):
            try:
                request = Request(f"{STAGE}-{chapter}", run.retries + 1, LARGE, prompt(), material + note)
                reply = await self.runner.answer(self.settings.applied(STAGE, request))
                with reading(self.root) as db:
                    parts = expand(db, chapter, prose, reply.text)
                    parts[FULFILLMENT]["outline_hash"] = planned
                    run.commit = prepare(self.root, db, chapter, prose, parts)
                return ""
            except CallFailed as error:
                failure = str(error)
            except Refusal as refusal:
                if "faults" not in refusal.details:
                    raise
                failure, note = str(refusal), retry_note(reply.text, refusal)
        return failure
