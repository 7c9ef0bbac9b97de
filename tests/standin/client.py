"""The pinned Claude Code client, in an environment that holds nothing of the developer's own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLIENT_BIN = ROOT / "tests" / "client" / "node_modules" / ".bin"


def find_client():
    found = shutil.which("claude", path=CLIENT_BIN)
    assert found, "The pinned Claude Code client is missing. Run `python3 scripts/test.py`, which installs it."
    return found


def client_environment(home, url, client=None):
    """A whole environment: a dummy key, the stand-in's address, and a PATH with `claude` and this Python."""
    config, temporary = home / ".claude", home / "tmp"
    for folder in (config, temporary):
        folder.mkdir(parents=True, exist_ok=True)
    windows = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT") if name in os.environ}
    return {
        **windows,
        **dict.fromkeys(("HOME", "USERPROFILE"), str(home)),
        **dict.fromkeys(("TMPDIR", "TEMP"), str(temporary)),
        "PATH": os.pathsep.join(
            [str(Path(client or find_client()).parent), str(Path(sys.executable).parent), os.defpath]
        ),
        "LANG": "C.UTF-8",
        "CLAUDE_CONFIG_DIR": str(config),
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CHAIWEN_PYTHON": sys.executable,
    }


def run_client(*args, env, cwd, stdin=""):
    command = [find_client(), *map(str, args)]
    return subprocess.run(command, env=env, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", timeout=300)


def write_settings(folder, settings):
    """Write the settings file of a home folder or a project."""
    (folder / ".claude").mkdir(exist_ok=True)
    (folder / ".claude" / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
