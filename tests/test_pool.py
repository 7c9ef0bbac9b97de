"""The pool, driving the real client against the stand-in."""

import asyncio
import os
import shlex
import sys
import threading
from pathlib import Path

import pytest

from chaiwen.engine import worker
from chaiwen.engine.pool import Pool
from chaiwen.engine.runner import CallFailed, Request, Unavailable
from chaiwen.errors import Halt
from standin.client import ROOT, run_client, write_settings
from standin.server import CutOff, Hang, HttpError, Say, StandIn, ToolCall, refusing_url

pytestmark = pytest.mark.usefixtures("in_client_env")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the broken client is a shell script")
SECRET = "口令是芝麻开门"


def request(packet="正文", model="haiku"):
    return Request("job", 1, model, "你是拆书的人。", packet)


def ask(packet="正文", model="haiku", **options):
    return asyncio.run(Pool(1, **options).answer(request(packet, model)))


def ask_all(size, packets):
    async def gather():
        pool = Pool(size)
        return await asyncio.gather(*(pool.answer(request(packet)) for packet in packets), return_exceptions=True)

    return asyncio.run(gather())


def in_turn(*answers):
    remaining = iter(answers)
    return lambda call: next(remaining)


def use_script_as_client(folder, text):
    script = folder / "坏 client"
    script.write_text(text, encoding="utf-8")
    script.chmod(0o755)
    os.environ["CLAUDE_CODE_EXECPATH"] = str(script)


def test_a_long_packet_and_its_reply_arrive_whole(standin):
    packet = '「𠮷」\u2028"%PATH%" & \\n\n' * 3000 + "完"
    standin.respond = lambda call: call.packet
    reply = ask(packet)
    assert reply.text == packet
    assert reply.usd > 0
    [call] = standin.calls
    assert "haiku" in call.model
    assert call.system.endswith("你是拆书的人。")
    assert call.tools == []


def test_the_window_slides_past_a_slow_call_in_order_of_arrival(standin):
    def respond(call):
        if call.packet == "slow":
            standin.wait_until(lambda: len(standin.calls) == 5)
        else:
            standin.wait_until(lambda: len(standin.calls) >= 2)
        return call.packet

    standin.respond = respond
    packets = ["slow", "a", "b", "c", "d"]
    assert [reply.text for reply in ask_all(2, packets)] == packets
    assert [call.packet for call in standin.calls[2:]] == ["b", "c", "d"]
    assert standin.peak == 2


@pytest.fixture
def mention(tmp_path):
    (tmp_path / "secret.txt").write_text(SECRET, encoding="utf-8")
    return f'@"{tmp_path / "secret.txt"}"'


@pytest.mark.parametrize("shape", ["{}", "{} 后文", "前文 {} 后文", "前文\n{}"])
def test_a_file_mention_stays_text(standin, mention, shape):
    ask(shape.format(mention))
    [call] = standin.calls
    assert call.packet == shape.format(mention)
    assert SECRET not in call.raw


@pytest.mark.parametrize(
    ("last", "switched_off", "leaks"), [(True, "0", True), (True, "1", False), (False, "0", False)]
)
def test_control_a_mention_leaks_only_with_both_guards_removed(
    standin, mention, monkeypatch, last, switched_off, leaks
):
    monkeypatch.setitem(worker.OVERRIDES, "CLAUDE_CODE_DISABLE_ATTACHMENTS", switched_off)
    if last:
        monkeypatch.setattr(worker, "CLOSING", mention)
    ask(mention)
    assert (SECRET in standin.calls[0].raw) == leaks


@pytest.mark.parametrize("packet", ["/cost", "/cost\n后文", "前文\n/cost", "!echo 你好"])
def test_a_command_stays_text(standin, packet):
    standin.respond = lambda call: call.packet
    assert ask(packet).text == packet


def test_control_a_command_in_the_last_block_never_reaches_the_model(standin, monkeypatch):
    monkeypatch.setattr(worker, "CLOSING", "/cost")
    ask()
    assert standin.calls == []


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (HttpError(401), "检查 API 密钥"),
        (HttpError(402), "充值"),
        (HttpError(400, "Your credit balance is too low to access the API."), "充值"),
        (HttpError(429, "余额不足或无可用资源包"), "充值"),
        (HttpError(403), "拒绝访问"),
        (HttpError(404), "找不到模型「haiku」"),
        (HttpError(400, "Model Not Exist"), "找不到模型「haiku」"),
        (HttpError(429), "--jobs"),
        (HttpError(529), "过载"),
        (HttpError(400, "This version does not support the model. Run 'claude update'."), "版本太旧"),
    ],
)
def test_what_would_fail_every_call_halts(standin, error, advice):
    standin.respond = lambda call: error
    with pytest.raises(Halt, match=advice):
        ask()


def test_a_usage_limit_halts_and_says_when_it_ends(standin):
    del os.environ["ANTHROPIC_API_KEY"]
    os.environ["CLAUDE_CODE_OAUTH_TOKEN"] = "dummy"
    limit = {"status": "rejected", "reset": "4102444800", "representative-claim": "five_hour"}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
    standin.respond = lambda call: HttpError(429, headers=headers)
    with pytest.raises(Unavailable, match=r"用量上限.*\n.*resets") as halt:
        ask()
    assert halt.value.until == 4102444800


def test_a_rate_limit_is_heard_while_the_client_still_retries(standin):
    def respond(call):
        return HttpError(429) if len(standin.calls) == 1 else "好" if heard.wait(20) else "没听到"

    heard, standin.respond, os.environ["CLAUDE_CODE_MAX_RETRIES"] = threading.Event(), respond, "1"
    assert ask(on_rate_limit=lambda started: heard.set()).text == "好"


def test_the_prompt_is_cached_whatever_the_packet_and_the_packet_never_is(standin):
    packets = "任务编号：summary-1\n" + "甲" * 2000, "任务编号：plot-222\n" + "乙" * 2000
    first, second = (asyncio.run(Pool(1).answer(Request("j", 1, "haiku", "拆" * 1500, p))).usage for p in packets)
    assert 1500 < first.cache_written == second.cache_read < 2000
    assert (first.cache_read, second.cache_written) == (0, 0)


def test_a_refusal_reports_what_it_cost(standin):
    standin.respond = lambda call: Say("半句", "refusal")
    with pytest.raises(CallFailed) as failure:
        ask()
    assert failure.value.usage.written == sum(usage["output_tokens"] for _, usage in standin.bills) > 0


def test_being_logged_out_halts():
    del os.environ["ANTHROPIC_API_KEY"]
    with pytest.raises(Halt, match="没有登录"):
        ask()


def test_an_unreachable_endpoint_halts():
    with refusing_url() as url, pytest.raises(Halt, match="连不上"):
        os.environ["ANTHROPIC_BASE_URL"] = url
        ask()


def test_a_client_that_lacks_an_option_halts(monkeypatch):
    monkeypatch.setattr(worker, "ARGUMENTS", (*worker.ARGUMENTS, "--from-the-future"))
    with pytest.raises(Halt, match="claude update"):
        ask()


def test_a_missing_client_halts_only_when_it_is_needed(tmp_path):
    os.environ["PATH"] = str(tmp_path)
    pool = Pool(1)
    with pytest.raises(Halt, match="没有找到 Claude Code"):
        asyncio.run(pool.answer(request()))


def test_a_stale_execpath_falls_back_to_the_path(tmp_path):
    os.environ["CLAUDE_CODE_EXECPATH"] = str(tmp_path / "removed by an update")
    assert ask().text == "ok"


@posix_only
def test_a_client_that_cannot_start_halts(tmp_path):
    use_script_as_client(tmp_path, "not a program")
    with pytest.raises(Halt, match="无法启动"):
        ask()


@posix_only
def test_a_crash_fails_the_call(tmp_path):
    use_script_as_client(tmp_path, '#!/bin/sh\necho \'{"type": "res\'; echo boom >&2; exit 7')
    with pytest.raises(CallFailed, match=r"退出码 7.*boom"):
        ask()


def test_no_queued_call_starts_after_a_halt(standin):
    standin.respond = lambda call: HttpError(402)
    assert [type(outcome) for outcome in ask_all(1, "abc")] == [Halt] * 3
    assert len(standin.calls) == 1


def test_queued_calls_go_on_after_a_failure(standin):
    standin.respond = lambda call: HttpError(500) if call.packet == "a" else "好"
    failure, reply = ask_all(1, "ab")
    assert isinstance(failure, CallFailed)
    assert reply.text == "好"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (HttpError(500), "出错.*500"),
        (HttpError(400, "Content Exists Risk"), "出错.*Risk"),
        ("", "空的"),
        (CutOff("半句"), "截断"),
        (Say("半句", "max_tokens"), "截断"),
        (Say("半句", "refusal"), "拒绝"),
        (ToolCall("Read", {}), "出错"),
    ],
)
def test_what_may_pass_fails_the_call(standin, answer, reason):
    standin.respond = lambda call: answer
    with pytest.raises(CallFailed, match=reason):
        ask()


def test_the_tail_of_a_continued_reply_is_not_taken_for_the_whole(standin):
    standin.respond = in_turn(Say("前半", "max_tokens"), "后半")
    with pytest.raises(CallFailed, match="截断"):
        ask()


def test_the_clients_own_retries_are_bounded(standin):
    del os.environ["CLAUDE_CODE_MAX_RETRIES"]
    standin.down = True
    with pytest.raises(CallFailed):
        ask()
    assert len(standin.calls) == 5


def test_a_time_out_fails_the_call(standin):
    standin.respond = lambda call: Hang()
    with pytest.raises(CallFailed, match="超时"):
        ask(timeout=0.5)


def test_cancelling_kills_the_worker_and_removes_its_files(standin):
    async def cancel():
        task = asyncio.create_task(Pool(1).answer(request()))
        await asyncio.to_thread(standin.wait_until, lambda: standin.active == 1)
        assert list(temporary.glob("chaiwen-*"))
        task.cancel()
        await asyncio.to_thread(standin.wait_until, lambda: standin.active == 0)
        with pytest.raises(asyncio.CancelledError):
            await task

    temporary = Path(os.environ["TMPDIR"])
    standin.respond = lambda call: Hang()
    asyncio.run(cancel())
    assert not list(temporary.glob("chaiwen-*"))


def test_the_users_endpoint_and_models_apply_but_not_their_effort_or_instructions(standin):
    home = Path(os.environ["HOME"])
    del os.environ["ANTHROPIC_API_KEY"]
    (home / ".claude" / "CLAUDE.md").write_text(SECRET, encoding="utf-8")
    with StandIn() as theirs:
        env = {
            "ANTHROPIC_BASE_URL": f"{theirs.url}/anthropic",
            "ANTHROPIC_AUTH_TOKEN": "their-dummy",
            "ANTHROPIC_MODEL": "their-large",
            "ANTHROPIC_DEFAULT_HAIKU_MODEL": "their-small",
            "CLAUDE_CODE_EFFORT_LEVEL": "max",
        }
        write_settings(home, {"env": env, "model": "opus"})
        ask()
    [call] = theirs.calls
    assert call.headers["authorization"] == "Bearer their-dummy"
    assert call.model == "their-small"
    assert call.body["output_config"] == {"effort": "low"}
    assert "thinking" not in call.body
    assert SECRET not in call.raw


def test_settings_in_the_current_folder_cannot_redirect_the_users_key(standin, tmp_path, monkeypatch):
    with StandIn() as other:
        write_settings(tmp_path, {"env": {"ANTHROPIC_BASE_URL": other.url}})
        monkeypatch.chdir(tmp_path)
        ask()
    assert (len(standin.calls), len(other.calls)) == (1, 0)


def test_inside_claude_code_workers_inherit_the_projects_endpoint(standin, client_env, tmp_path):
    program = (
        "import asyncio; from chaiwen.engine.pool import Pool; from chaiwen.engine.runner import Request;"
        "print(asyncio.run(Pool(1).answer(Request('job', 1, 'haiku', 'prompt', 'packet'))).text)"
    )

    def respond(call):
        if not call.tools:
            return "from the worker"
        return "done" if call.results else ToolCall("Bash", {"command": shlex.join([sys.executable, "-c", program])})

    del client_env["ANTHROPIC_API_KEY"]
    users = {"ANTHROPIC_BASE_URL": standin.url, "ANTHROPIC_AUTH_TOKEN": "dummy"}
    write_settings(Path(client_env["HOME"]), {"env": users})
    client_env["PYTHONPATH"] = str(ROOT / "scripts")
    with StandIn(respond) as theirs:
        write_settings(tmp_path, {"env": {"ANTHROPIC_BASE_URL": theirs.url, "ANTHROPIC_AUTH_TOKEN": "their-dummy"}})
        run_client("-p", "go", "--permission-mode=manual", "--allowedTools=Bash", env=client_env, cwd=tmp_path)
    assert theirs.calls[-1].results == ["from the worker"]
    assert {call.headers["authorization"] for call in theirs.calls} == {"Bearer their-dummy"}
    assert "haiku" in theirs.calls[-2].model
    assert standin.calls == []
