"""Runs one headless Claude Code process, which has no tools and sees nothing but its request."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from chaiwen.engine.runner import Request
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
    "CLAUDE_CODE_EFFORT_LEVEL": "low",
    "MAX_THINKING_TOKENS": "0",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
}

# The user may change these. Four retries take about eight seconds; the client's own number takes minutes.
DEFAULTS = {"CLAUDE_CODE_MAX_RETRIES": "4"}

# The client looks for `@file` and slash commands in a message's last block only, so the packet must never be last.
CLOSING = "请作答。"


async def run_worker(client: str, request: Request) -> subprocess.CompletedProcess[bytes]:
    """Cancelling this kills the process. Its streams are files: a pipe left open by a grandchild would hang us."""
    with (
        TemporaryDirectory(prefix="chaiwen-", ignore_cleanup_errors=True) as temporary,
        TemporaryFile() as stdin,
        TemporaryFile() as stdout,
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
        try:
            status = await process.wait()
        finally:
            if process.returncode is None:
                _kill(process)
                await process.wait()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(client, status, stdout.read(), stderr.read())


def _arguments() -> tuple[str, ...]:
    """Inside Claude Code, an inherited key and endpoint are the ones in force, with the project's settings applied.

    Reading the user's settings again would undo the project's, and send the book to a different service.
    """
    if os.environ.get("CLAUDECODE") and (os.environ.get("ANTHROPIC_AUTH_TOKEN") or os.environ.get("ANTHROPIC_API_KEY")):
        return (*ARGUMENTS, "--setting-sources=")
    return ARGUMENTS


def _prepare(temporary: Path, request: Request) -> Path:
    """Write the files that ARGUMENTS names, and return the empty folder to run in."""
    settings = {"env": OVERRIDES | {"ANTHROPIC_MODEL": request.model}}
    (temporary / "settings.json").write_bytes(json.dumps(settings).encode("utf-8"))
    (temporary / "prompt.md").write_bytes(request.prompt.encode("utf-8"))
    folder = temporary / "empty"
    folder.mkdir()
    return folder


def _message(packet: str) -> bytes:
    content = [{"type": "text", "text": text} for text in (packet, CLOSING)]
    return json.dumps({"type": "user", "message": {"role": "user", "content": content}}).encode("utf-8") + b"\n"


def _kill(process: asyncio.subprocess.Process) -> None:
    if sys.platform == "win32":  # Behind npm's claude.cmd, the client is a child of the process that we started.
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    with suppress(ProcessLookupError):
        process.kill()
