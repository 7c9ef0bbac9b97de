"""Holds a value to one of our schemas, and words the faults for a model or an author to act on.

It knows only the keywords that they use. Importing jsonschema would add half to the time of a commit.
"""

import re
from collections.abc import Iterator
from typing import Any

from chaiwen.ledger.home import Json, dumps

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "对象"),
    "array": ((list,), "数组"),
    "string": ((str,), "字符串"),
    "integer": ((int,), "整数"),
    "number": ((int, float), "数字"),
    "boolean": ((bool,), " true 或 false"),
}


def faults_in(value: Any, schema: Json, path: str = "") -> Iterator[str]:
    if wrong := _wrong(value, schema):
        yield f"{path or '顶层'}：{wrong}，现在是 {dumps(value)[:40]}"
        return
    inside = f"{path}." if path else ""
    yield from (f"{inside}{key}：缺少这个字段" for key in schema.get("required", ()) if key not in value)
    for key, part in schema.get("properties", {}).items():
        if key in value:
            yield from faults_in(value[key], part, inside + key)
    for index, item in enumerate(value if "items" in schema else ()):
        yield from faults_in(item, schema["items"], f"{path}[{index}]")
    for case in schema.get("allOf", ()):
        if not any(faults_in(value, case["if"])):
            yield from faults_in(value, case["then"], path)


def _wrong(value: Any, schema: Json) -> str:
    if "enum" in schema and value not in schema["enum"]:
        return f"应当是 {'、'.join(schema['enum'])} 之一"
    if "type" in schema and type(value) not in _TYPES[schema["type"]][0]:
        return f"应当是{_TYPES[schema['type']][1]}"
    if "minimum" in schema and not schema["minimum"] <= value <= schema["maximum"]:
        return f"应当在 {schema['minimum']} 到 {schema['maximum']} 之间"
    if "pattern" in schema and not re.search(schema["pattern"], value):
        return "点号两边都要有名字，至多十层" if value.strip() else "不能为空"
    return ""
