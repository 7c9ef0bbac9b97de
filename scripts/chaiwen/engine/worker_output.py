"""Reads what a worker printed: a reply, a failure of this call, or a reason to stop the run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from subprocess import CompletedProcess
from typing import Any

from chaiwen.engine.runner import CallFailed, Reply, ServiceFailed, Unavailable, Usage
from chaiwen.errors import Halt

UPDATE = "Claude Code 版本太旧。请运行 claude update 升级，再重新运行。"

# Compatible services report these under all sorts of statuses, so only their words tell.
NO_CREDIT = re.compile(r"credit balance|insufficient[ _](balance|quota)|余额不足|欠费", re.IGNORECASE)
NO_MODEL = re.compile(r"model.{0,60}not (exist|found)|(unknown|invalid) model|模型不存在", re.IGNORECASE)


@dataclass(frozen=True)
class Result:
    """What the client's closing events say."""

    text: str
    failed: bool
    status: int | None
    cause: str | None
    stop_reason: str | None
    turns: int
    usd: float
    usage: Usage
    resets: float | None
    """When a usage limit ends."""
    unreachable: bool
    """No response began. A connection lost in mid-reply has the same `cause`."""


def read_reply(worker: CompletedProcess[bytes], model: str) -> Reply:
    result = _find_result(worker.stdout)
    if result is None:
        complaint = _brief(worker.stderr.decode("utf-8", errors="replace"))
        if "unknown option" in complaint:
            raise _halt(UPDATE, complaint)
        raise CallFailed(f"Claude Code 意外退出（退出码 {worker.returncode}）{complaint}")
    if result.failed and (advice := _advice(result, model)):
        raise _halt(advice, _brief(result.text))
    if result.failed and (trouble := _passing_trouble(result)):
        reason, advice = trouble
        raise Unavailable(str(_halt(f"{reason}。{advice}", _brief(result.text))), reason, result.resets)
    if fault := _fault(result):
        theirs = result.cause == "connection_failed" or (result.status or 0) >= 500
        raise (ServiceFailed if theirs else CallFailed)(fault, result.usage)
    return Reply(result.text, result.usd, usage=result.usage)


def is_rate_limited(stdout: bytes) -> bool:
    """The client prints an event before each of its own retries, and may still end with a good answer."""
    return any(event.get("subtype") == "api_retry" and event.get("error_status") == 429 for event in _events(stdout))


def _events(stdout: bytes) -> Iterator[dict[str, Any]]:
    for line in stdout.splitlines():
        try:
            event = json.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict):
            yield event


def _usage(models: dict[str, dict[str, Any]]) -> Usage:
    """The client makes up a cost for a model that it does not know."""
    names = "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"
    read, cache_read, cache_written, written = (sum(used.get(name, 0) for used in models.values()) for name in names)
    priced = all("claude" in model and used.get("costBasis") != "unknown" for model, used in models.items())
    usd = sum(used.get("costUSD", 0) for used in models.values()) if priced else None
    return Usage(next(iter(models), ""), read, cache_read, cache_written, written, usd)


def _find_result(stdout: bytes) -> Result | None:
    last = {event.get("type"): event for event in _events(stdout)}
    if not (event := last.get("result")):
        return None
    details = last.get("assistant", {}).get("api_error_params") or {}
    return Result(
        text=(event.get("result") or "").encode(errors="replace").decode(),  # JSON can hold half an emoji.
        failed=bool(event.get("is_error")),
        status=event.get("api_error_status"),
        cause=event.get("api_error"),
        stop_reason=event.get("stop_reason"),
        turns=event.get("num_turns", 1),
        usd=event.get("total_cost_usd") or 0.0,
        usage=_usage(event.get("modelUsage") or {}),
        resets=details.get("rate_limit_info", {}).get("resetsAt"),
        unreachable="connection" in details,
    )


def _advice(result: Result, model: str) -> str | None:
    """What the author must do, if every other call would fail in the same way."""
    if result.cause == "no_credential" or "/login" in result.text:
        return "Claude Code 没有登录，或登录已失效。请运行 claude，输入 /login 登录（或配好 API 密钥），再重新运行。"
    if result.status == 402 or NO_CREDIT.search(result.text):
        return "模型账户的余额不足。请充值后重新运行。"
    if result.status == 401:
        return "模型服务不接受当前的密钥或登录。请检查 API 密钥，或在 claude 里用 /login 重新登录，再重新运行。"
    if result.status == 403:
        return "模型服务拒绝访问。请检查账号或密钥的权限，以及网络和代理设置，再重新运行。"
    if result.status == 404 or NO_MODEL.search(result.text):
        return (
            f"模型服务找不到模型「{model}」。请检查接口地址和 chaiwen.yaml 里的模型名；"
            "如果用的是第三方服务，请在 Claude Code 的设置里"
            "把 ANTHROPIC_DEFAULT_HAIKU_MODEL 和 ANTHROPIC_DEFAULT_SONNET_MODEL 设为它的模型名，再重新运行。"
        )
    if "claude update" in result.text:
        return UPDATE
    return None


def _passing_trouble(result: Result) -> tuple[str, str] | None:
    """What is wrong, and what the author can do if waiting does not help."""
    if result.cause == "usage_limit_reached":
        return "已达到套餐的用量上限", "请等额度恢复后重新运行。"
    if result.status == 429:
        return "模型服务持续限流，也可能是额度用完了", "请稍后重新运行，或用 --jobs 调低同时进行的任务数。"
    if result.status == 529:
        return "模型服务过载", "请稍后重新运行。"
    if result.unreachable:
        return "连不上模型服务", "请检查网络、代理和接口地址（ANTHROPIC_BASE_URL），再重新运行。"
    return None


def _fault(result: Result) -> str | None:
    if result.stop_reason == "refusal":
        return "模型拒绝回答"
    if result.cause in {"connection_failed", "max_output_tokens"}:
        return "回答中途被截断"
    if result.failed:
        return f"模型服务出错：{_brief(result.text) or '没有说明原因'}"
    if not result.text.strip():
        return "模型的回答是空的"
    if result.turns > 1:  # The client asked the model to go on, and reports only the last piece, as a success.
        return "回答中途被截断"
    return None


def _halt(advice: str, words: str) -> Halt:
    return Halt(f"{advice}\nClaude Code 的原话：{words}")


def _brief(text: str) -> str:
    return " ".join(text.split())[:200]
