"""`setup` and `doctor`, run through a copy of the plugin."""

import json
import shutil
import subprocess
import sys

import pytest

from chaiwen.project import environment
from chaiwen.project.finding import Level
from chaiwen.project.rule import rules_for
from making import run
from standin.client import ROOT

EXTRACTOR = "chapter-extractor.md"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")


def copy_plugin(target):
    for folder in (".claude-plugin", "agents", "skills", "scripts", "hooks"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", target)
    return target


def snapshot(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode("utf-8"))


class Desk:
    """An author's folder and the plugin that serves it."""

    def __init__(self, base, env):
        self.env, self.folder, self.plugin = env, base / "我的 书房", copy_plugin(base / "插件 目录" / "0.1.0")
        self.agents, self.settings = self.folder / ".claude/agents", self.folder / ".claude/settings.local.json"
        self.folder.mkdir()

    def __call__(self, *args, status=0):
        done = run(*args, env=self.env, cwd=self.folder, command=[sys.executable, self.plugin / "scripts/run.py"])
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    @property
    def rules(self):
        return rules_for((self.plugin / "scripts/run.py").as_posix())

    @property
    def allowed(self):
        return json.loads(self.settings.read_bytes())["permissions"]["allow"]

    def write_settings(self, content):
        self.settings.parent.mkdir(exist_ok=True)
        self.settings.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode("utf-8"))

    def upgrade(self):
        self.plugin = self.plugin.rename(self.plugin.with_name("0.2.0"))
        for agent in (self.plugin / "agents").iterdir():
            append(agent, "新版的要求\n")


@pytest.fixture
def desk(tmp_path, client_env):
    return Desk(tmp_path, client_env)


def test_setup_deploys_every_agent_and_only_offers_the_rule(desk, standin):
    assert desk.rules[0] in desk("setup")
    assert not desk.settings.exists()
    deployed = {path.name: path.read_text("utf-8") for path in desk.agents.iterdir()}
    originals = {path.name: path.read_text("utf-8") for path in (desk.plugin / "agents").iterdir()}
    root = desk.plugin.as_posix()
    assert deployed == {name: text.replace("${CLAUDE_PLUGIN_ROOT}", root) for name, text in originals.items()}
    assert f'"{root}/scripts/run.py" --project-root' in deployed["data-agent.md"]
    assert standin.calls == []


def test_running_again_writes_nothing_and_undo_leaves_nothing(desk):
    desk("setup", "--allow")
    assert json.loads(desk.settings.read_bytes()) == {"permissions": {"allow": desk.rules}}
    before = snapshot(desk.folder)
    for again in (["setup"], ["setup", "--allow"], ["doctor"]):
        assert "[提示]" not in desk(*again)
        assert snapshot(desk.folder) == before
    for _ in range(2):
        desk("setup", "--undo")
        assert snapshot(desk.folder) == {}


def test_an_upgrade_is_a_fault_until_setup_moves_the_rule_and_renews_the_agents(desk):
    desk.write_settings({"permissions": {"allow": ["Read"]}})
    (desk.plugin / "agents/retired.md").write_bytes(b"old")
    desk("setup", "--allow")
    (desk.plugin / "agents/retired.md").unlink()
    desk.upgrade()
    told = desk("doctor", status=1)
    assert "[故障] 权限规则指向插件的旧位置" in told
    assert f"[故障] 子代理 {EXTRACTOR} 是旧版本" in told
    desk("setup")
    assert desk.allowed == ["Read", *desk.rules]
    assert "新版的要求" in (desk.agents / EXTRACTOR).read_text("utf-8")
    assert not (desk.agents / "retired.md").exists()


def test_a_rule_that_the_author_removed_does_not_come_back(desk):
    desk("setup", "--allow")
    desk.write_settings({"permissions": {"allow": []}})
    desk.upgrade()
    desk("setup")
    assert desk.allowed == []


def test_undo_keeps_a_rule_that_the_author_wrote(desk):
    desk.write_settings({"permissions": {"allow": desk.rules}})
    desk("setup", "--allow")
    desk("setup", "--undo")
    assert desk.allowed == desk.rules


def test_edited_and_foreign_agents_survive_upgrade_and_undo(desk):
    desk.agents.mkdir(parents=True)
    for name in ("story-analyst.md", "mine.md"):
        (desk.agents / name).write_bytes("别处来的".encode("gbk"))
    desk("setup")
    append(desk.agents / EXTRACTOR, "我的要求\n")
    kept = {name: (desk.agents / name).read_bytes() for name in (EXTRACTOR, "story-analyst.md", "mine.md")}
    desk.upgrade()
    assert f"[提示] 子代理 {EXTRACTOR} 被改过" in desk("setup")
    assert "没有移除" in desk("setup", "--undo")
    assert {path.name: path.read_bytes() for path in desk.agents.iterdir()} == kept


def test_saving_an_agent_with_other_line_ends_is_no_edit(desk):
    desk("setup")
    copy = desk.agents / EXTRACTOR
    copy.write_text(copy.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    desk.upgrade()
    desk("setup")
    assert "新版的要求" in copy.read_text("utf-8")


@pytest.mark.parametrize(("bom", "indent", "newline"), [("", 2, "\n"), ("\ufeff", 4, "\r\n"), ("", "\t", "\n")])
def test_settings_keep_their_values_and_layout(desk, bom, indent, newline):
    values = {"permissions": {"allow": ["Read"], "deny": []}, "env": {"笔名": "青石"}, "hooks": {}}
    original = (bom + json.dumps(values, ensure_ascii=False, indent=indent).replace("\n", newline)).encode("utf-8")
    desk.write_settings(original)
    desk("setup", "--allow")
    values["permissions"]["allow"] += desk.rules
    assert json.loads(desk.settings.read_bytes()) == values
    desk("setup", "--undo")
    assert desk.settings.read_bytes() == original


@pytest.mark.parametrize(
    "broken", [b'{"a": 1,}', b"[]", b'{"permissions": {"allow": "Read"}}', '{"名": 1}'.encode("gbk")]
)
def test_broken_settings_are_refused_and_nothing_is_touched(desk, broken):
    desk.write_settings(broken)
    before = snapshot(desk.folder)
    for command in (["setup"], ["setup", "--allow"], ["setup", "--undo"], ["doctor"]):
        assert "settings.local.json」" in desk(*command, status=1)
    assert snapshot(desk.folder) == before


@posix_only
def test_linked_private_settings_stay_linked_and_private(desk, tmp_path):
    desk.write_settings({"env": {}})
    real = desk.settings.rename(tmp_path / "real.json")
    real.chmod(0o600)
    desk.settings.symlink_to(real)
    desk("setup", "--allow")
    assert (desk.allowed, desk.settings.is_symlink(), real.stat().st_mode & 0o777) == (desk.rules, True, 0o600)


@posix_only
def test_the_rule_spells_a_linked_plugin_as_it_was_typed(desk, tmp_path):
    (tmp_path / "链接").symlink_to(desk.plugin)
    desk.plugin = tmp_path / "链接"
    desk("setup", "--allow")
    assert desk.allowed == desk.rules


def test_a_path_that_would_widen_the_rule_gets_none(desk):
    desk.plugin = desk.plugin.rename(desk.plugin.with_name("$HOME"))
    assert "写不出安全的权限规则" in desk("setup", "--allow", status=1)
    assert snapshot(desk.folder) == {}
    assert rules_for("/plugins/*/scripts/run.py") == []


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_the_rule_is_spelled_as_the_analysis_skill_spells_its_grant(platform):
    skill = (
        (ROOT / "skills/story-long-analyze/SKILL.md").read_text("utf-8").replace("${CLAUDE_PLUGIN_ROOT}", "C:/插 件")
    )
    rules = [rule for rule in rules_for("C:/插 件/scripts/run.py", platform) if rule.startswith("Bash")]
    assert rules
    assert [rule for rule in rules if rule.replace(" *)", " scan *)") not in skill] == []


def test_doctor_passes_a_fresh_folder_without_writing_or_calling_a_model(desk, standin):
    assert "还没部署" in desk("doctor")
    assert (snapshot(desk.folder), standin.calls) == ({}, [])


def test_doctor_reports_every_fault_at_once(desk):
    del desk.env["ANTHROPIC_API_KEY"]
    (desk.folder / "拆文库").touch()
    (desk.folder / ".claude").mkdir()
    (desk.folder / ".claude/chaiwen.json").write_bytes(b'{"format": 1, "agents": 7}')
    project = desk.plugin / "pyproject.toml"
    project.write_bytes(project.read_bytes().replace(b'"click', b'"not-installed>=1", "click', 1))
    told = desk("doctor", status=1)
    for words in ("/login", "拆文库」里写文件", "chaiwen.json」已损坏", "缺少依赖 not-installed。", "有 4 处故障"):
        assert words in told


def test_doctor_misses_python_and_the_client_on_the_path(desk):
    desk.env["PATH"] = str(desk.folder)
    told = desk("doctor", status=1)
    assert "把 Python 加入 PATH" in told
    assert "[故障] 没有找到 Claude Code" in told


@pytest.mark.parametrize(
    ("answers", "levels"),
    [
        ({"--version": "2.0.99 (Claude Code)", "--help": "--print"}, [Level.FAULT]),
        ({"--version": "2.1.99", "--help": "--safe-mode", "auth": '{"loggedIn": true}'}, [Level.NOTE, Level.FINE]),
        ({"--version": "10.0.0-beta", "auth": "Segmentation fault"}, [Level.FINE, Level.FAULT]),
        ({"--version": ""}, [Level.FAULT]),
    ],
)
def test_old_and_broken_clients_are_asked_no_more_than_is_safe(answers, levels, in_client_env, monkeypatch):
    def answer(command, **_):
        return subprocess.CompletedProcess(command, 0, answers[command[1]].encode("utf-8"))

    monkeypatch.setattr(subprocess, "run", answer)
    assert [finding.level for finding in environment.check_client()] == levels


def test_the_tested_client_is_the_pinned_one():
    pinned = json.loads((ROOT / "tests/client/package.json").read_bytes())["dependencies"]
    assert pinned["@anthropic-ai/claude-code"] == environment.TESTED_CLIENT
