"""Stage 3: what readers want from the book, and the reusable modules that deliver it."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from chaiwen.evidence.names import NARRATOR, simplified
from chaiwen.stages.forms import Cited, Form, Name, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.plot.framework import Framework, framework_lines
from chaiwen.stages.plot.whole import Plot


class Need(Form):
    need: Name
    delivery: Cited
    retention: Text
    boundary: Text


class Trope(Form):
    name: Name
    where: Cited
    operation: Text
    why: Text
    risk: Text


class Card(Form):
    name: Name
    want: Text
    chain: Text
    drama: Text
    triggers: Text
    setup: Text
    conditions: Text
    steps: Annotated[list[Text], Field(min_length=1)]
    replaceable: Text
    forbidden: Text
    failure: Text
    limit: Text
    evidence: Cited


class Mechanism(Form):
    name: Name
    use: Text
    evidence: Cited


class Emotion(Form):
    needs: Annotated[list[Need], Field(min_length=1)]
    tropes: list[Trope]
    cards: Annotated[list[Card], Field(min_length=1)]
    others: list[Mechanism]

    @property
    def modules(self) -> dict[str, Card]:
        return {f"EM-{number:03}": card for number, card in enumerate(self.cards, 1)}


def emotion_job(framework: Framework | None, plot: Plot) -> Job[Emotion]:
    story = plot.story

    def review(emotion: Emotion) -> Iterator[str]:
        leads = {m.name for _, summary in story.entries for m in summary.cast if m.importance == "major"} - {NARRATOR}
        for card in emotion.cards:
            abstract = simplified(" ".join((card.want, card.chain, card.drama, card.replaceable)))
            if leaked := sorted(name for name in leads if simplified(name) in abstract):
                yield f"模块「{card.name}」的 want、chain、drama、replaceable 里不能有书中人名：{'、'.join(leaked)}"

    sections = {
        "全书框架": framework_lines(framework),
        "剧情": plot.overview_lines(),
        "爽点": plot.loop_lines(10_000),
        "情绪触动点": plot.trigger_lines(4_000),
        "情节点": plot.point_lines(10_000),
    }
    return form_job(
        "emotion", "3", "情绪模块", Emotion, sections, story.points, basis=plot.settled_basis, review=review
    )
