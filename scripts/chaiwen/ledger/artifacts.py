"""Reading and writing the artifact files, with the checks that need no ledger."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from chaiwen.evidence.wording import pairs
from chaiwen.ledger.decoding import surely_decoded
from chaiwen.ledger.home import ARTIFACTS, Json, Refusal, dumps
from chaiwen.ledger.schema import CLOSING, EXTRACTION, OPENING, REVIEW, SCHEMAS
from chaiwen.ledger.shape import faults_in
from chaiwen.ledger.spellings import canonical
from chaiwen.ledger.synopsis import tagged

_LARGEST = 2 * 2**20
_MOST_FAULTS = 20


def refuse(name: str, faults: Sequence[str]) -> NoReturn:
    shown = list(dict.fromkeys(faults))[:_MOST_FAULTS]
    raise Refusal("INVALID_ARTIFACT", f"{name} 不合格，什么也没有入账。请改正后再试：{'；'.join(shown)}", faults=shown)


def default_path(root: Path, name: str) -> Path:
    return root / ARTIFACTS / f"{name}.json"


def _no_constant(word: str) -> NoReturn:
    raise ValueError(word)


def _unique(items: list[tuple[str, Any]]) -> Json:
    """With a key given twice, JSON would drop the first value in silence."""
    if len(found := dict(items)) < len(items):
        raise ValueError(f"{Counter(key for key, _ in items).most_common(1)[0][0]} 写了两次")
    return found


def load(path: Path) -> Any:
    if not path.is_file():
        raise Refusal("NOT_FOUND", f"找不到「{path}」。请先让 data-agent 处理这一章。")
    if path.stat().st_size > _LARGEST:
        refuse(path.name, [f"文件超过了 {_LARGEST >> 20} MB 的上限"])
    try:
        value = json.loads(
            surely_decoded(path.read_bytes(), path.name), parse_constant=_no_constant, object_pairs_hook=_unique
        )
        dumps(value).encode("utf-8")  # JSON can hold half an emoji.
    except json.JSONDecodeError as error:
        refuse(path.name, [f"第 {error.lineno} 行第 {error.colno} 个字附近不是合法的 JSON"])
    except (ValueError, RecursionError) as error:
        refuse(path.name, [f"不是合法的 JSON（{error}）"])
    return value


def checked(name: str, given: Any) -> Json:
    """`name` is an artifact's, or anything else for a review."""
    value: Json = canonical(given) if name == EXTRACTION else given
    faults = list(faults_in(value, SCHEMAS.get(name, REVIEW)))
    if name == EXTRACTION and not faults:
        faults = [*_repeated_ids(value), *loops_without_events(value)]
    if faults:
        refuse(f"{name}.json", faults)
    return value


def write(root: Path, artifacts: Mapping[str, Json]) -> None:
    from chaiwen.library.files import write_atomic

    for name, value in artifacts.items():
        write_atomic(default_path(root, name), json.dumps(value, ensure_ascii=False, indent=1) + "\n")


def _repeated_ids(extraction: Json) -> Iterator[str]:
    seen = set()
    for index, event in enumerate(extraction["accepted_events"]):
        if event["event_id"] in seen:
            yield f"accepted_events[{index}].event_id：{event['event_id']} 重复了"
        seen.add(event["event_id"])


def loops_without_events(extraction: Json) -> Iterator[str]:
    for loop in _without_events(extraction, "埋设", OPENING):
        yield f"summary_text：埋设的「{loop}」在 accepted_events 里没有对应的 open_loop_created"


def payoffs_without_events(extraction: Json) -> Iterator[str]:
    for loop in _without_events(extraction, "回收", CLOSING):
        yield f"摘要说「{loop}」已经回收，却没有对应的事件，账上它还悬着。"


def _without_events(extraction: Json, tag: str, kinds: Sequence[str]) -> list[str]:
    """A loop may be worded quite differently in its event, so an event that matches nothing covers any one."""
    spare = [e["payload"].get("content", "") for e in extraction["accepted_events"] if e["event_type"] in kinds]
    unmatched = []
    for loop in tagged(extraction["summary_text"], tag):
        best = max(spare, key=lambda content: len(pairs(loop) & pairs(content)), default="")
        if pairs(loop) & pairs(best):
            spare.remove(best)
        else:
            unmatched.append(loop)
    return unmatched[len(spare) :]
