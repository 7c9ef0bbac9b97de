"""Stage 4: notes on people and setting that were already in the library, held against what was newly extracted."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.evidence.names import simplified
from chaiwen.source.text import squeeze
from chaiwen.stages.cast import Person
from chaiwen.stages.forms import Cited, Form, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import size, within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.profiles import Profile
from chaiwen.stages.setting import Setting
from chaiwen.stages.story import Story

_NOTES_PER_JOB = 20_000


class Difference(Form):
    file: Annotated[str, Field(min_length=1)]
    kind: Literal["冲突", "补充"]
    existing: str
    found: Cited


class Comparison(Form):
    differences: list[Difference]


def _batches(notes: Mapping[str, str]) -> list[dict[str, list[str]]]:
    batches: list[dict[str, list[str]]] = []
    used = 0
    for name, text in notes.items():
        lines = within(_NOTES_PER_JOB, (f"> {line}" for line in text.splitlines() if line.strip()))
        cost = size([name, *lines]) + 10
        if not batches or used + cost > _NOTES_PER_JOB:
            batches.append({})
            used = 0
        batches[-1][f"已有文件 {name}"] = lines
        used += cost
    return batches


def baseline_jobs(
    story: Story, notes: Mapping[str, str], setting: Setting | None, profiles: Mapping[Person, Profile]
) -> list[Job[Comparison]]:
    def check(answer: Comparison) -> Iterator[str]:
        for row in answer.differences:
            if row.file not in notes:
                yield f"没有「{row.file}」这个已有文件"
            elif row.kind == "冲突" and (not row.existing or squeeze(row.existing) not in squeeze(notes[row.file])):
                yield f"「{row.existing[:20]}」不是 {row.file} 里的原话"

    facts = ("identity", "experience", "abilities", "relations")
    people = (f"{person.line}{line}" for person, profile in profiles.items() for line in profile.lines(*facts))
    found = {"新提取的设定": within(12_000, setting.lines()) if setting else [], "新提取的人物": within(22_000, people)}
    return [
        form_job(f"baseline-{index}", "4b", f"对照已有资料（{index}）", Comparison, batch | found, story.points, check)
        for index, batch in enumerate(_batches(notes), 1)
    ]


def baseline_pages(
    notes: Mapping[str, str], cast: Sequence[Person], answers: Sequence[Comparison | None]
) -> dict[str, Page]:
    if not any(answers):
        return {}
    owners = {simplified(alias.name): person.name for person in cast for alias in person.merged}
    renamed = [
        (name, owners[stem])
        for name in notes
        if name.startswith("角色/") and (stem := simplified(PurePosixPath(name).stem)) in owners
    ]
    rows = [row for answer in answers if answer for row in answer.differences]
    return {"待裁定.md": page("baseline", rows=rows, renamed=renamed)}
