"""The allow list in the author's local settings. Everything else in that file is kept."""

import json
import re
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from chaiwen.errors import ChaiwenError
from chaiwen.library.files import write_atomic

SETTINGS = Path(".claude", "settings.local.json")
"""A rule names a path on this computer, so it does not belong in the shared `settings.json`."""
_BOM = "\ufeff"


@dataclass(frozen=True)
class Settings:
    path: Path
    text: str
    values: dict[str, Any]

    @property
    def allowed(self) -> list[str]:
        return list(self.values.get("permissions", {}).get("allow", []))

    def save(self, allowed: list[str]) -> None:
        """Whatever is left empty goes, down to the file itself."""
        if allowed == self.allowed:
            return
        values = _with(self.values, "permissions", _with(self.values.get("permissions", {}), "allow", allowed))
        if not values and not self.path.is_symlink():
            self.path.unlink()
            return
        target = self.path.resolve()
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        write_atomic(target, self._laid_out(values).encode("utf-8", "backslashreplace"))
        if mode is not None:  # The file may hold keys.
            target.chmod(mode)

    def _laid_out(self, values: dict[str, Any]) -> str:
        """With the byte order mark, indent and line ends that the file has now."""
        indent = re.search(r"\n([ \t]+)\S", self.text)
        text = json.dumps(values, ensure_ascii=False, indent=indent[1] if indent else 2)
        text += "" if self.text.endswith("}") else "\n"
        return _BOM * self.text.startswith(_BOM) + text.replace("\n", "\r\n" if "\r\n" in self.text else "\n")


def read_settings(folder: Path) -> Settings:
    path = folder / SETTINGS
    try:
        text = path.read_bytes().decode("utf-8") if path.exists() else ""
        values = json.loads(text.removeprefix(_BOM).rstrip() or "{}")
    except UnicodeDecodeError:
        _refuse(path, "不是 UTF-8 编码")
    except json.JSONDecodeError as error:
        _refuse(path, f"第 {error.lineno} 行附近不是合法的 JSON（常见原因是多了逗号、少了引号或写了注释）")
    permissions = values.get("permissions", {}) if isinstance(values, dict) else None
    if not isinstance(permissions, dict) or not isinstance(permissions.get("allow", []), list):
        _refuse(path, '的结构不对，应当形如 {"permissions": {"allow": []}}')
    return Settings(path, text, values)


def _with(values: dict[str, Any], key: str, value: object) -> dict[str, Any]:
    return {name: item for name, item in (values | {key: value}).items() if name != key or item}


def _refuse(path: Path, reason: str) -> NoReturn:
    raise ChaiwenError(f"设置文件「{path}」{reason}，没有改动它。请改正后再运行一次。") from None
