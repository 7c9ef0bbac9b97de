"""Stopping a run from another process, without signals.

The request is a lock that the asker holds. It ends with the asker, so it can never stop a later run.
"""

import asyncio
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from chaiwen.engine.runner import Reply, Request, Runner
from chaiwen.errors import ChaiwenError, Halt
from chaiwen.library.files import STATE, writing

STOPPED = "已停止。完成的部分都已保存，再运行同一条命令就会接着做。"
_LOOK_EVERY = 0.2
_PATIENCE = 60


def _request(root: Path) -> FileLock:
    return FileLock(root / STATE / "stop")


def is_free(root: Path, wait: float) -> bool:
    try:
        with writing(root, wait):
            return True
    except ChaiwenError:
        return False


def is_asked_to_stop(root: Path) -> bool:
    try:
        with _request(root).acquire(timeout=0):
            return False
    except Timeout:
        return True


def stop_run(root: Path) -> bool:
    """Returns once the run has let go of the library, or False if there was none."""
    if is_free(root, 0):
        return False
    with _request(root):
        if not is_free(root, _PATIENCE):
            raise ChaiwenError(f"等了 {_PATIENCE} 秒，「{root}」的拆解还没停下。请再试一次，或关掉运行它的窗口。")
    return True


class Stoppable:
    """A runner that drops the calls in hand, and makes no more, once a stop is asked for."""

    def __init__(self, runner: Runner, root: Path) -> None:
        self._runner, self._root = runner, root

    @cached_property
    def _asked(self) -> asyncio.Task[None]:
        return asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while not is_asked_to_stop(self._root):
            await asyncio.sleep(_LOOK_EVERY)

    async def answer(self, request: Request) -> Reply:
        if not self._asked.done():
            call = asyncio.create_task(self._runner.answer(request))
            await asyncio.wait([call, self._asked], return_when=asyncio.FIRST_COMPLETED)
            if not call.cancel():
                return call.result()
            await asyncio.wait([call])  # Its worker is gone only when it ends.
        self._asked.result()
        raise Halt(STOPPED)
