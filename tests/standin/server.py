"""A model endpoint on loopback that says whatever a test tells it to. It counts a token per character."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

from chaiwen.engine.worker import OPENING
from standin.billing import Cache

NONSENSE = "今天天气不错，我们来聊聊别的吧。"


@dataclass(frozen=True)
class Call:
    """One request for a message. Header names are in lower case."""

    body: dict
    headers: dict

    @property
    def model(self):
        return self.body["model"]

    @property
    def system(self):
        return _text(self.body.get("system", ""))

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def user(self):
        """The text of every user turn, with what the client adds and without tool results."""
        return "\n".join(_text(message["content"]) for message in self.messages if message["role"] == "user")

    @property
    def packet(self):
        """What a worker was given, without the words around it."""
        texts = [block["text"] for block in self.messages[0]["content"]]
        return texts[texts.index(OPENING) + 1]

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def results(self):
        """The text of every tool result so far, oldest first."""
        blocks = [block for message in self.messages for block in _blocks(message["content"])]
        return [_text(block.get("content", "")) for block in blocks if block["type"] == "tool_result"]

    @property
    def raw(self):
        """Everything that was sent."""
        return json.dumps(self.body, ensure_ascii=False)


@dataclass(frozen=True)
class Say:
    """Text with a chosen stop reason, such as `max_tokens` or `refusal`."""

    text: str
    stop_reason: str = "end_turn"


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: dict


@dataclass(frozen=True)
class HttpError:
    status: int
    message: str = "The stand-in was told to fail"
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class CutOff:
    """The connection drops after this much text."""

    text: str


@dataclass(frozen=True)
class Hang:
    """Nothing comes until the client gives up."""


class StandIn:
    """Answers each call with `respond(call)`: a string, a list of tool calls, or one of the classes above.

    At any time, `delay` (seconds) makes it slow, `wrong` makes it talk nonsense and `down` makes it answer 503,
    or else the error that `down` is set to. While it is up, it answers the engine's ping by itself.
    """

    handler = None

    def __init__(self, respond=lambda call: "ok", *, delay=0.0, wrong=False, down=False):
        self.respond, self.delay, self.wrong, self.down = respond, delay, wrong, down
        self.calls = []
        self.bills = []
        """Each call that was answered, with its usage."""
        self.cache = Cache()
        self.active = 0
        self.peak = 0
        self._faults = []
        self._changed = threading.Condition()
        self._closing = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), self.handler or Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        if self._faults:
            raise self._faults[0]

    def wait_until(self, condition):
        """Block until `condition()` holds. It is looked at whenever a call starts or ends."""
        with self._changed:
            assert self._changed.wait_for(condition, timeout=60), "The stand-in waited in vain"

    @contextmanager
    def _serving(self, call):
        with self._changed:
            self.calls.append(call)
            self.active += 1
            self.peak = max(self.peak, self.active)
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self.active -= 1
                self._changed.notify_all()

    def _decide(self, call):
        self._closing.wait(self.delay)
        if self.down:
            return HttpError(503) if self.down is True else self.down
        if "任务编号：ping" in call.user:
            return "好"
        try:
            return NONSENSE if self.wrong else self.respond(call)
        except Exception as fault:  # noqa: BLE001 - raised again in the test's own thread, on leaving
            self._faults.append(fault)
            return HttpError(400, f"respond() raised {fault!r}")


@contextmanager
def refusing_url():
    """The address of a port that we hold and do not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):  # Tests kill clients.
            self.handle_one_request()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        if not self.path.partition("?")[0].endswith("/v1/messages"):
            self._fail(HttpError(404))
            return
        call = Call(json.loads(body), {name.lower(): value for name, value in self.headers.items()})
        standin = self.server.standin
        reading, prefixes = standin.cache.read(call.body)
        with standin._serving(call):
            answer = standin._decide(call)
            if isinstance(answer, Hang):
                self.rfile.read(1)
                return
        if isinstance(answer, HttpError):
            self._fail(answer)
            return
        message = message_for(call, answer.text if isinstance(answer, CutOff) else answer, reading)
        standin.cache.prefixes.update(prefixes)
        standin.bills.append((call, message["usage"]))
        if isinstance(answer, CutOff):
            whole = _stream(message)
            self._send(200, "text/event-stream", whole, stop=whole.rindex(b"event: content_block_stop"))
        elif call.body.get("stream"):
            self._send(200, "text/event-stream", _stream(message))
        else:
            self._send(200, "application/json", json.dumps(message).encode())

    def _fail(self, error):
        kind = ERROR_KINDS.get(error.status, "api_error")
        body = json.dumps({"type": "error", "error": {"type": kind, "message": error.message}})
        self._send(error.status, "application/json", body.encode(), error.headers)

    def _send(self, status, kind, body, extra=None, stop=None):
        self.send_response(status)
        headers = {"content-type": kind, "content-length": str(len(body)), "connection": "close", **(extra or {})}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:stop])


ERROR_KINDS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(content):
    return "\n".join(block["text"] for block in _blocks(content) if block["type"] == "text")


def message_for(call, answer, reading):
    if isinstance(answer, str):
        answer = Say(answer)
    if isinstance(answer, Say):
        content, stop_reason, written = _blocks(answer.text), answer.stop_reason, answer.text
    else:
        tools = [answer] if isinstance(answer, ToolCall) else answer
        content = [{"type": "tool_use", "id": f"toolu_{uuid4().hex}", **vars(tool)} for tool in tools]
        stop_reason, written = "tool_use", json.dumps([tool.input for tool in tools], ensure_ascii=False)
    return {
        "id": f"msg_{uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": call.model,
        "content": content,
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "usage": {**reading, "output_tokens": len(written)},
    }


def _stream(message):
    usage = message["usage"]
    opening = {**message, "content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 0}}
    events = [{"type": "message_start", "message": opening}]
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    events += [{"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
