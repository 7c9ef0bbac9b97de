"""Runs one headless Claude Code process, which has no tools and sees nothing but its request."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from chaiwen.engine.runner import Request
from chaiwen.engine.worker_output import is_rate_limited
from chaiwen.errors import Halt

# On Windows these may pass through cmd.exe, so they are fixed, ASCII and need no quotes.
ARGUMENTS = (
    "-p",
    "--safe-mode",
    "--tools=",
    "--max-turns=1",
    "--no-session-persistence",
    "--system-prompt-file=../prompt.md",
    "--settings=../settings.json",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
)

# Given as a settings file, since the `env` of the user's own settings outranks the process environment.
OVERRIDES = {
    "DISABLE_PROMPT_CACHING": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
}

# The user may change these. Four retries take about eight seconds; the client's own number takes minutes.
DEFAULTS = {"CLAUDE_CODE_MAX_RETRIES": "4"}

# Left to itself the client caches the packet too, which costs a quarter more and is never read again. It also starts
# the system prompt with a hash of the first block. So that block is always this one, and the cache ends after it.
OPENING = "材料如下。"

# The client looks for `@file` and slash commands in a message's last block only, so the packet must never be last.
CLOSING = "请作答。"

_LOOK_EVERY = 0.25


async def run_worker(
    client: str, request: Request, on_rate_limit: Callable[[], None]
) -> subprocess.CompletedProcess[bytes]:
    """Cancelling this kills the process. Its streams are files: a pipe left open by a grandchild would hang us."""
    with (
        TemporaryDirectory(prefix="chaiwen-", ignore_cleanup_errors=True) as temporary,
        TemporaryFile() as stdin,
        (output := Path(temporary, "output.jsonl")).open("wb") as stdout,
        TemporaryFile() as stderr,
    ):
        folder = _prepare(Path(temporary), request)
        stdin.write(_message(request.packet))
        stdin.seek(0)
        try:
            process = await asyncio.create_subprocess_exec(
                client, *_arguments(), cwd=folder, env=DEFAULTS | os.environ, stdin=stdin, stdout=stdout, stderr=stderr
            )
        except OSError as error:
            raise Halt(f"无法启动 Claude Code（{error}）。请确认在终端里能运行 claude，必要时重新安装。") from error
        watch = asyncio.create_task(_watch(output, on_rate_limit))
        try:
            status = await process.wait()
        finally:
            watch.cancel()
            if process.returncode is None:
                _kill(process)
                await process.wait()
        if is_rate_limited(printed := output.read_bytes()):
            on_rate_limit()
        stderr.seek(0)
        return subprocess.CompletedProcess(client, status, printed, stderr.read())


async def _watch(output: Path, on_rate_limit: Callable[[], None]) -> None:
    while not is_rate_limited(output.read_bytes()):
        await asyncio.sleep(_LOOK_EVERY)
    on_rate_limit()


def _arguments() -> tuple[str, ...]:
    """Inside Claude Code, an inherited key and endpoint are the ones in force, with the project's settings applied.

    Reading the user's settings again would undo the project's, and send the book to a different service.
    """
    if os.environ.get("CLAUDECODE") and (os.environ.get("ANTHROPIC_AUTH_TOKEN") or os.environ.get("ANTHROPIC_API_KEY")):
        return (*ARGUMENTS, "--setting-sources=")
    return ARGUMENTS


def _prepare(temporary: Path, request: Request) -> Path:
    """Write the files that ARGUMENTS names, and return the empty folder to run in."""
    chosen = {"ANTHROPIC_MODEL": request.model, "CLAUDE_CODE_EFFORT_LEVEL": request.effort}
    settings = {"env": OVERRIDES | chosen | ({"MAX_THINKING_TOKENS": "0"} if request.effort == "low" else {})}
    (temporary / "settings.json").write_bytes(json.dumps(settings).encode("utf-8"))
    (temporary / "prompt.md").write_bytes(request.prompt.encode("utf-8"))
    folder = temporary / "empty"
    folder.mkdir()
    return folder


def _message(packet: str) -> bytes:
    content: list[dict[str, object]] = [{"type": "text", "text": text} for text in (OPENING, packet, CLOSING)]
    if os.environ.get("DISABLE_PROMPT_CACHING", "0").lower() not in ("1", "true"):
        content[0]["cache_control"] = {"type": "ephemeral"}
    return json.dumps({"type": "user", "message": {"role": "user", "content": content}}).encode("utf-8") + b"\n"


def _kill(process: asyncio.subprocess.Process) -> None:
    if sys.platform == "win32":  # Behind npm's claude.cmd, the client is a child of the process that we started.
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    with suppress(ProcessLookupError):
        process.kill()
