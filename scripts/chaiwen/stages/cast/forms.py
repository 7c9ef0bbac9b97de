"""A model's word on the names in one stretch of the book."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from chaiwen.evidence.wording import folded
from chaiwen.stages.forms import Cited, Form, Name
from chaiwen.stages.markdown import one_line

MERGE_CONFIDENCE = 0.85
BY_THE_AUTHOR = "作者订正"


class Alias(Form):
    name: Name
    kind: Literal["专名", "绰号", "姓氏称呼", "头衔", "描述"]
    confidence: Annotated[float, Field(ge=0, le=1)]
    evidence: Cited
    chapters: str | None = None
    """Where it means this person, as in `3-5、9`. Left empty, a 姓氏称呼 holds for the stretch that was judged."""

    @property
    def by_the_author(self) -> bool:
        return self.evidence == BY_THE_AUTHOR

    @property
    def sure(self) -> bool:
        return self.confidence >= MERGE_CONFIDENCE and self.kind not in ("头衔", "描述")


class Namesake(Form):
    label: Annotated[str, Field(min_length=1, max_length=12), AfterValidator(one_line)]
    chapters: Annotated[str, Field(min_length=1)]


class Identity(Form):
    name: Name
    role: Literal["主角", "反派", "配角"] = "配角"
    subplot: bool = False
    namesake: Namesake | None = None
    """Set if someone else has the very same name."""
    aliases: list[Alias] = []

    @property
    def full_name(self) -> str:
        return f"{self.name}（{self.namesake.label}）" if self.namesake else self.name

    @property
    def key(self) -> str:
        return folded(self.full_name)


class Identities(Form):
    people: list[Identity]
