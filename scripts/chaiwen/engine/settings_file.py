"""Finding and reading `chaiwen.yaml`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from pathlib import Path

from chaiwen.engine.prices import MODEL_IDS, Price
from chaiwen.engine.settings import MOST_JOBS, PAID_STAGES, Choices, Settings
from chaiwen.engine.typed_yaml import Entry, read_yaml
from chaiwen.errors import InputError

NAME = "chaiwen.yaml"
_NAMES = (NAME, "chaiwen.yml", "chaiwen.yaml.txt", "chaiwen.yml.txt")
"""Notepad adds the last ending, and Windows hides it."""
EFFORTS = ("low", "medium", "high", "xhigh", "max")
_CHOICES = [field.name for field in fields(Choices)]
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_MONEY = re.compile(rf"(?:\$|usd|(¥|rmb|cny))? *{_NUMBER} *(?:\$|usd|美元|(元|rmb|cny))?", re.IGNORECASE)


def _find(root: Path) -> Path | None:
    root = root.resolve()
    for folder in (root, *root.parents, Path.cwd()):
        if found := [folder / name for name in _NAMES if (folder / name).is_file()]:
            if found[1:]:
                raise InputError(f"「{found[0]}」和「{found[1].name}」都是设置文件，不知道该用哪个。请只留一个。")
            return found[0]
    return None


def _once(entries: Iterable[tuple[str, Entry]]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for name, entry in entries:
        if found.setdefault(name, entry) is not entry:
            entry.refuse(f"「{entry.key}」写了两次。请只留一处，或检查缩进")
    return found


def _named(parent: Entry, names: list[str]) -> dict[str, Entry]:
    return _once((entry.among(entry.key, names), entry) for entry in parent.entries(("stages", "prices")))


def _number(entry: Entry, least: float, most: float, unit: str = "") -> float:
    found = re.fullmatch(rf"{_NUMBER} *(?:{unit})?", entry.text)
    if not found or not least <= float(found[1]) <= most:
        entry.refuse(f"「{entry.key}」应是 {least:g} 到 {most:g} 之间的数{f'，单位是{unit}' if unit else ''}")
    return float(found[1])


def _jobs(entry: Entry) -> int:
    if not (jobs := _number(entry, 1, MOST_JOBS, "个")).is_integer():
        entry.refuse(f"「{entry.key}」应是整数")
    return int(jobs)


def _dollars(entry: Entry, yuan_per_usd: float | None) -> float:
    if not (found := _MONEY.fullmatch(entry.text)):
        entry.refuse(f"「{entry.text}」不是价格。请写每百万 token 的价格，如 0.28（美元）或 2元")
    if not (found[1] or found[3]):
        return float(found[2])
    if not yuan_per_usd:
        entry.refuse("用人民币写价格，要在文件里另起一行写上汇率，如 yuan_per_usd: 7.1")
    return float(found[2]) / yuan_per_usd


def _price(entry: Entry, yuan_per_usd: float | None) -> Price:
    parts = _named(entry, [field.name for field in fields(Price)])
    given = {name: _dollars(part, yuan_per_usd) for name, part in parts.items()}
    if not given.keys() >= {"input", "output"}:
        entry.refuse(f"「{entry.key}」要同时写 input 和 output 两个价格")
    return Price(**dict.fromkeys(("cache_read", "cache_write"), given["input"]) | given)


def _model(entry: Entry) -> str:
    if not re.fullmatch(r"[!-~]+", entry.text):
        entry.refuse(f"「{entry.text}」不是模型名。请照服务商文档里的写，不带空格和汉字，如 haiku 或 deepseek-chat")
    return entry.text.lower() if entry.text.lower() in MODEL_IDS else entry.text


def _choices(given: Mapping[str, Entry], inherited: Choices, yuan_per_usd: float | None) -> Choices:
    models = {name: _model(entry) for name, entry in given.items() if name.endswith("model")}
    effort, jobs, price = (given.get(name) for name in ("effort", "jobs", "price"))
    return Choices(
        model=models.get("model", inherited.model),
        small_model=models.get("small_model", inherited.small_model),
        large_model=models.get("large_model", inherited.large_model),
        effort=effort.among(effort.text, EFFORTS) if effort else inherited.effort,
        jobs=_jobs(jobs) if jobs else inherited.jobs,
        price=_price(price, yuan_per_usd) if price else inherited.price,
    )


def _stages(section: Entry, yuan_per_usd: float | None) -> dict[str, Choices]:
    """A stage goes by its number or its name, and 4 stands for 4a, 4b and 4c."""
    names = {stage: stage for stage in (*PAID_STAGES, "4")} | {name: stage for stage, name in PAID_STAGES.items()}
    given = _once((names[e.among(re.sub(r"(?i)stage|阶段|第|[\s_-]", "", e.key), names)], e) for e in section.entries())
    stages: dict[str, Choices] = {}
    for meant in sorted(given):
        for stage in (stage for stage in PAID_STAGES if stage.startswith(meant)):
            stages[stage] = _choices(_named(given[meant], _CHOICES), stages.get(stage, Choices()), yuan_per_usd)
    return stages


def read_settings(root: Path) -> Settings:
    """From the library's folder, or else the nearest folder above it, or else the current one."""
    if not (path := _find(root)):
        return Settings()
    given = _named(read_yaml(path), [*_CHOICES, "stages", "prices", "yuan_per_usd", "timeout", "wait"])
    rate = _number(given["yuan_per_usd"], 1, 100) if "yuan_per_usd" in given else None
    stages = _stages(given["stages"], rate) if "stages" in given else {}
    priced = _once((entry.key.lower(), entry) for entry in given["prices"].entries()) if "prices" in given else {}
    prices = {model: _price(entry, rate) for model, entry in priced.items()}
    settings = Settings(path, _choices(given, Choices(), rate), stages, prices)
    return replace(
        settings,
        timeout=_number(given["timeout"], 1, 86_400, "秒") if "timeout" in given else settings.timeout,
        wait=_number(given["wait"], 0, 720, "小时") if "wait" in given else settings.wait,
    )
