"""What a request is charged for: a token per character, and a cache that only an identical prefix hits."""

import json
from hashlib import sha256

from chaiwen.engine.runner import Usage

SHORTEST_CACHED = 1024


def text_of(block):
    """All that the model reads of one block."""
    content = block.get("text", block.get("content"))
    if isinstance(content, list):
        return "".join(map(text_of, content))
    if content is None:  # A tool, or a call of one.
        return json.dumps({key: block[key] for key in block if key != "cache_control"}, ensure_ascii=False)
    return content


def blocks_of(body):
    for part in (body.get("tools", []), body.get("system", []), *(message["content"] for message in body["messages"])):
        yield from [{"text": part}] if isinstance(part, str) else part


class Cache:
    """Entries never expire, and one counts only once the request that wrote it has been answered."""

    def __init__(self):
        self.prefixes = set()

    def read(self, body):
        """The request's input usage, and the prefixes that answering it adds."""
        prefix, length, hit, marked = sha256(body["model"].encode()), 0, 0, {}
        for block in blocks_of(body):
            prefix.update((text := text_of(block)).encode(errors="replace"))
            length += len(text)
            hit = length if prefix.digest() in self.prefixes else hit
            if "cache_control" in block and length >= SHORTEST_CACHED:
                marked[prefix.digest()] = length
        cached = max(marked.values(), default=0)
        hit = min(hit, cached)
        usage = {"cache_read_input_tokens": hit, "cache_creation_input_tokens": cached - hit}
        return {"input_tokens": length - cached, **usage}, marked


def usage_of(usage):
    names = "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"
    return Usage("", *(usage[name] for name in names))
