"""The analyst's answers: JSON forms whose sentences cite the packet."""

import json
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    ValidationInfo,
)

from chaiwen.evidence.address import Address, Span, cited, cited_spans, read_span
from chaiwen.library.files import digest
from chaiwen.stages.job import Faults, Job, refuse
from chaiwen.stages.markdown import one_line, unfenced
from chaiwen.stages.packets import packet
from chaiwen.stages.pages import Prose


@dataclass(frozen=True)
class _Known:
    """The addresses that an answer may cite."""

    citable: Collection[Address]
    shown: Collection[Address]

    @cached_property
    def _chapters(self) -> set[int]:
        return {address.chapter for address in self.citable}

    def __contains__(self, address: Any) -> bool:
        return address in self.shown and address in self.citable if address.place else address.chapter in self._chapters


def _known(addresses: Iterable[Address], info: ValidationInfo) -> None:
    known = () if info.context is None else info.context
    if strays := [f"[{address}]" for address in addresses if address not in known]:
        raise ValueError(f"材料里没有地址 {''.join(strays)}")


def _prose(text: str, info: ValidationInfo) -> Prose:
    _known(cited(text), info)
    if backwards := [f"[{a}-{b}]" for a, b in cited_spans(text) if a.chapter == b.chapter and a > b]:
        raise ValueError(f"范围 {''.join(backwards)} 的首尾写反了")
    return Prose(one_line(text))


def _has_citation(text: str) -> str:
    if not cited(text):
        raise ValueError("缺少出处，句末要有材料里的地址")
    return text


def _range(value: object, info: ValidationInfo) -> Span:
    if not isinstance(value, str):
        raise ValueError('应是加引号的地址，如 "3.5"')
    _known(span := read_span(value), info)
    return span


def _point(value: object, info: ValidationInfo) -> Address:
    if not (address := _range(value, info).first).point:
        raise ValueError('应是情节点的地址，如 "3.5"')
    return address


Name = Annotated[str, Field(min_length=1, max_length=30), AfterValidator(one_line)]
Title = Annotated[str, Field(min_length=1, max_length=15), AfterValidator(one_line)]
Text = Annotated[str, Field(min_length=1, max_length=2000), AfterValidator(_prose)]
Cited = Annotated[Text, AfterValidator(_has_citation), Field(json_schema_extra={"format": "cited"})]
PointId = Annotated[
    Address,
    PlainValidator(_point, json_schema_input_type=str),
    PlainSerializer(lambda address: f"[{address}]"),
    Field(json_schema_extra={"format": "point"}),
]
Range = Annotated[Span, PlainValidator(_range, json_schema_input_type=str)]
"""A run of chapters or of points."""
Score = Annotated[int, Field(ge=1, le=5)]


class Form(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, defer_build=True)

    def implied(self, field: str) -> str:
        """For a bare value that states a fact, the words that make a sentence of it."""
        return ""

    def lines(self, *fields: str) -> list[str]:
        """The answer, or some fields of it, as lines for a later packet. An item of a list is a line."""
        values = self.model_dump(mode="json", include=set(fields) or None, exclude_none=True)
        return [
            f"{name}：{item if isinstance(item, str) else json.dumps(item, ensure_ascii=False, separators=(',', ':'))}"
            for name, value in values.items()
            for item in (value if isinstance(value, list) else [value])
        ]


F = TypeVar("F", bound=Form)

_MESSAGES = {
    "missing": "缺少这一项",
    "string_too_short": "不能为空",
    "string_too_long": "最多 {max_length} 字",
    "too_short": "至少 {min_length} 条",
    "too_long": "最多 {max_length} 条",
    "literal_error": "只能是 {expected}",
    "greater_than_equal": "不能小于 {ge}",
    "less_than_equal": "不能大于 {le}",
    "json_invalid": "不是完整、合法的 JSON（{error}）",
    "value_error": "{error}",
}


def _fault(error: Mapping[str, Any]) -> str:
    message = _MESSAGES.get(error["type"], "值的类型不对").format_map(error.get("ctx", {})).replace(" or ", ", ")
    return f"{'.'.join(map(str, error['loc'])) or '回答'}：{message}"


def read_form(form: type[F], answer: str, known: Container[Address] = ()) -> F:
    try:
        return form.model_validate_json(unfenced(answer), context=known)
    except ValidationError as error:
        raise Faults(map(_fault, error.errors())) from None


def form_job(
    job_id: str,
    stage: str,
    label: str,
    form: type[F],
    sections: dict[str, list[str]],
    citable: Collection[Address],
    check: Callable[[F], Iterator[str]] | None = None,
    basis: str | None = None,
    light: bool = False,
    review: Callable[[F], Iterator[str]] | None = None,
) -> Job[F]:
    """A job for the analyst. It may cite whole chapters of `citable`, and those finer addresses that its packet shows.

    `check` finds what makes an answer unusable, and `review` what makes it worth asking again. A stored answer need
    only be usable. Without a `basis`, any change to the packet makes it a new question.
    """
    text = packet(job_id, sections)

    def read(answer: str, shown: Collection[Address]) -> F:
        filled = read_form(form, answer, _Known(citable, shown))
        refuse(check(filled) if check else ())
        return filled

    def accept(answer: str) -> F:
        filled = read(answer, frozenset(cited(text)))
        refuse(review(filled) if review else ())
        return filled

    reread = partial(read, shown=citable)
    return Job(job_id, stage, label, text, accept, digest(basis or text), light=light, reread=reread)
