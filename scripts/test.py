"""Sets up what the tests need, once, and runs them: `python3 scripts/test.py [pytest arguments]`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
CLIENT = ROOT / "tests" / "client"
OLDEST = (3, 11)


def install(manifest: Path, folder: Path, *commands: Sequence[object]) -> None:
    """Run the commands that fill the folder, unless they have already succeeded for this very manifest."""
    stamp = folder / f".installed-{manifest.name}"
    if stamp.exists() and stamp.read_bytes() == manifest.read_bytes():
        return
    print(f"Installing into {folder}", flush=True)
    for command in commands:
        if subprocess.call([str(part) for part in command], cwd=manifest.parent):
            sys.exit(f"Could not install into {folder}: see the messages above.")
    shutil.copyfile(manifest, stamp)


def requirements() -> list[str]:
    """Not the project itself: Python 3.11 misreads an editable install's Chinese path outside UTF-8 locales."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [*project["dependencies"], *project["optional-dependencies"]["dev"]]


def install_browser() -> None:
    """The page tests take the Chromium on PATH, or else Playwright's own."""
    if shutil.which("chromium"):
        return
    commands = [[str(PYTHON), "-m", "playwright", "install", "--only-shell", "chromium"]]
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        packages = ["--no-install-recommends", "chromium", "fonts-noto-cjk"]
        commands = [["apt-get", "update", "-qq"], ["apt-get", "install", "-qq", *packages]]
    if any(subprocess.call(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}) for command in commands):
        sys.exit("Could not install Chromium for the page tests: see the messages above.")


def main() -> int:
    if sys.version_info < OLDEST:
        sys.exit("The tests need Python 3.11 or newer.")
    npm = shutil.which("npm")
    if not npm:
        sys.exit("The tests drive the real Claude Code, which npm installs. Please install Node.js first.")
    install(
        ROOT / "pyproject.toml",
        VENV,
        [sys.executable, "-m", "venv", VENV],
        [PYTHON, "-m", "pip", "install", "--quiet", "--no-user", "--disable-pip-version-check", *requirements()],
    )
    install(
        CLIENT / "package.json",
        CLIENT / "node_modules",
        [npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts=false"],
    )
    install_browser()
    return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "2", *sys.argv[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
