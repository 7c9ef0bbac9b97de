"""What a chapter's summary says, whether `summary_text` is a paragraph or a whole page with front matter."""

import re

from chaiwen.ledger.home import Json

_FRONT_MATTER = re.compile(r"\s*---\n(.*?)\n---\s*", re.DOTALL)
_SECTION = re.compile(r"^#+\s*(剧情摘要|伏笔|承接点)\s*$", re.MULTILINE)


def tagged(summary_text: str, tag: str) -> list[str]:
    """The loops that it marks as [埋设] or [回收]."""
    loops = re.findall(rf"[\[【]{tag}[\]】][ \t:：]*([^\n\[【]*)", summary_text)
    return [loop.strip() for loop in loops if loop.strip() not in ("", "无")]


def synopsis(extraction: Json) -> Json:
    text = extraction["summary_text"].replace("\r\n", "\n")
    front = _FRONT_MATTER.match(text)
    given = dict(re.findall(r"""^(\w+):[ \t]*["']?(.*?)["']?$""", front[1] if front else "", re.MULTILINE))
    lead, *parts = _SECTION.split(text[front.end() :] if front else text)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    given["handoff"] = sections.get("承接点", "").strip()
    places = [scene["location"] for scene in extraction["scenes"] if scene.get("location")]
    return {
        "summary": (lead + sections.get("剧情摘要", "")).strip(),
        "location": given.get("location") or "、".join(dict.fromkeys(places)),
        **{key: extraction.get(key) or given.get(key, "") for key in ("time", "hook_type", "hook_strength", "handoff")},
    }
