"""The Message Batches service, through the official SDK."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchResult
from anthropic.types.messages.batch_create_params import Request as Item

from chaiwen.engine.prices import MODEL_IDS
from chaiwen.engine.runner import Request, Usage
from chaiwen.engine.worker_output import NO_CREDIT
from chaiwen.errors import Halt

MOST_ITEMS, MOST_BYTES = 100_000, 32_000_000
"""The service takes 256 MB, but an upload of that size from home seldom ends well."""
_LONGEST_ANSWER = 64_000
PASSING = (anthropic.APIConnectionError, anthropic.RateLimitError, httpx2.TransportError)
_ADVICE = {
    "authentication_error": "批量服务不接受这个密钥。请检查 ANTHROPIC_API_KEY，再重新运行。",
    "billing_error": "模型账户的余额不足。请充值后重新运行。",
    "permission_error": "批量服务拒绝访问。请检查密钥的权限，以及网络和代理设置，再重新运行。",
    "not_found_error": "没有这个模型，或接口没有批量服务。请检查设置里的模型名；第三方服务请改用 analyze。",
}


@dataclass(frozen=True)
class Outcome:
    kind: Literal["answered", "failed", "unserved", "halted"]
    """An unserved request expired, was cancelled or met a fault of the service's. It cost nothing."""
    text: str
    usage: Usage


def is_passing(error: Exception) -> bool:
    return isinstance(error, PASSING) or (isinstance(error, anthropic.APIStatusError) and error.status_code >= 500)


def _advice(kind: str | None, words: str) -> str | None:
    advice = _ADVICE.get("billing_error" if NO_CREDIT.search(words) else kind or "")
    return advice and f"{advice}\n服务的原话：{words[:200]}"


def explained(error: anthropic.APIStatusError) -> Halt:
    kind = "not_found_error" if error.status_code == 404 else error.type
    return Halt(_advice(kind, error.message) or f"批量服务拒绝了请求：{error.message[:200]}")


def item(custom_id: str, request: Request) -> Item:
    params = {
        "model": MODEL_IDS.get(request.model, request.model),
        "max_tokens": _LONGEST_ANSWER,
        "system": [{"type": "text", "text": request.prompt, "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": request.packet}],
        "output_config": {"effort": request.effort},
    }
    return {"custom_id": custom_id, "params": params}  # type: ignore[typeddict-item]


def in_batches(requests: Iterable[Request]) -> list[list[Request]]:
    batches: list[list[Request]] = []
    used = 0
    for request in requests:
        size = len(json.dumps(item("-" * 64, request), ensure_ascii=False).encode())
        if not batches or used + size > MOST_BYTES or len(batches[-1]) == MOST_ITEMS:
            batches.append([])
            used = 0
        batches[-1].append(request)
        used += size
    return batches


def _outcome(result: MessageBatchResult) -> Outcome:
    if result.type == "errored":
        error = result.error.error
        if advice := _advice(error.type, error.message):
            return Outcome("halted", advice, Usage())
        kind: Literal["failed", "unserved"] = "failed" if error.type == "invalid_request_error" else "unserved"
        return Outcome(kind, f"模型服务出错：{error.message[:200]}", Usage())
    if result.type != "succeeded":
        return Outcome("unserved", "过期或被取消", Usage())
    message, used = result.message, result.message.usage
    cached = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
    usage = Usage(message.model, used.input_tokens, *cached, used.output_tokens)
    text = "".join(block.text for block in message.content if block.type == "text").encode(errors="replace").decode()
    if message.stop_reason != "end_turn":
        return Outcome("failed", "模型拒绝回答" if message.stop_reason == "refusal" else "回答中途被截断", usage)
    return Outcome("answered", text, usage) if text.strip() else Outcome("failed", "模型的回答是空的", usage)


class Service:
    def __init__(self, key: str) -> None:
        client = anthropic.Anthropic(api_key=key)
        self._batches = client.messages.batches
        self._once = client.with_options(max_retries=0).messages.batches

    def newest(self) -> str | None:
        return next((batch.id for batch in self._batches.list(limit=1).data), None)

    def create(self, items: Sequence[Item]) -> str:
        """The SDK must not try again: a call whose reply was lost may have made a batch all the same."""
        return self._once.create(requests=items).id

    def since(self, batch_id: str | None, count: int) -> list[str]:
        """The batches of so many requests that are newer than that one."""
        newer = takewhile(lambda batch: batch.id != batch_id, self._batches.list(limit=100))
        return [batch.id for batch in newer if sum(batch.request_counts.model_dump().values()) == count]

    def state(self, batch_id: str) -> Literal["in_progress", "canceling", "ended", "archived", "unknown"]:
        try:
            batch = self._batches.retrieve(batch_id)
        except anthropic.NotFoundError:
            return "unknown"
        return "archived" if batch.archived_at else batch.processing_status

    def results(self, batch_id: str) -> Iterator[tuple[str, Outcome]]:
        return ((line.custom_id, _outcome(line.result)) for line in self._batches.results(batch_id))

    def cancel(self, batch_id: str) -> None:
        self._batches.cancel(batch_id)
