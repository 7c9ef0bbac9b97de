"""The Message Batches service on loopback, as its documentation describes it."""

import json
import random
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

from standin.server import ERROR_KINDS, Call, Handler, HttpError, StandIn, message_for

WHEN = "2030-01-01T00:00:00Z"


class Expire:
    """An answer: the request was not reached within the day."""


@dataclass
class Batch:
    requests: list
    id: str = field(default_factory=lambda: f"msgbatch_{uuid4().hex}")
    status: str = "in_progress"
    results: list = field(default_factory=list)
    archived: bool = False


class _Handler(Handler):
    def _json(self, value):
        self._send(200, "application/json", json.dumps(value).encode())

    def _serve(self):
        service, url = self.server.standin, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        batch_id, _, action = url.path.removeprefix("/v1/messages/batches").strip("/").partition("/")
        batch = next((batch for batch in service.batches if batch.id == batch_id), None)
        if service.down or self.headers["authorization"] != "Bearer dummy":
            self._fail(HttpError(503 if service.down else 401))
        elif not batch_id and self.command == "POST":
            self._create(service, body)
        elif not batch_id:
            self._json(service.page(**dict(parse_qsl(url.query))))
        elif not batch or (action == "results" and (batch.status != "ended" or batch.archived)):
            self._fail(HttpError(404))
        elif action == "results":
            lines = "".join(f"{json.dumps(result)}\n" for result in batch.results).encode()
            self._send(
                200, "application/binary", lines, stop=service.download_stops.pop() if service.download_stops else None
            )
        else:
            if action == "cancel":
                batch.status = "canceling"
            elif not service.held or batch.status == "canceling":
                service.end(batch)
            self._json(service.view(batch))

    do_GET = do_POST = _serve

    def _create(self, service, body):
        requests = json.loads(body)["requests"]
        ids = {
            request["custom_id"] for request in requests if re.fullmatch(r"[\w-]{1,64}", request["custom_id"], re.ASCII)
        }
        if len(body) > service.most_bytes:
            self._fail(HttpError(413))
        elif not 0 < len(ids) == len(requests) <= 100_000:
            self._fail(HttpError(400))
        elif isinstance(fate := service.on_create(batch := Batch(requests)), HttpError):
            self._fail(fate)
        elif fate != "upload lost":
            service.batches.append(batch)
            if fate != "reply lost":
                self._json(service.view(batch))


class BatchService(StandIn):
    """A batch ends when it is first looked at, unless `held`. Its results come in random order.

    `on_create(batch)` may return an error, "upload lost" or "reply lost". `download_stops` are counts of bytes.
    """

    handler = _Handler

    def __init__(self, respond):
        super().__init__(respond)
        self.batches, self.download_stops, self.held, self.most_bytes = [], [], False, 256_000_000
        self.on_create = lambda batch: None

    def end(self, batch):
        """Of a cancelled batch, only the first request has been served."""
        if batch.status != "ended":
            served = 1 if batch.status == "canceling" else len(batch.requests)
            for index, request in enumerate(batch.requests):
                result = self._result(Call(request["params"], {})) if index < served else {"type": "canceled"}
                batch.results.append({"custom_id": request["custom_id"], "result": result})
            random.Random(0).shuffle(batch.results)
            batch.status = "ended"

    def _result(self, call):
        self.calls.append(call)
        answer = self._decide(call) if call.model.startswith("claude-") else HttpError(404, f"model: {call.model}")
        if isinstance(answer, Expire):
            return {"type": "expired"}
        if isinstance(answer, HttpError):
            error = {"type": ERROR_KINDS.get(answer.status, "api_error"), "message": answer.message}
            return {"type": "errored", "error": {"type": "error", "error": error}}
        message = message_for(call, answer, self.cache.read(call.body)[0])
        self.bills.append((call, message["usage"]))
        return {"type": "succeeded", "message": message}

    def view(self, batch):
        ended, kinds = batch.status == "ended", [result["result"]["type"] for result in batch.results]
        counts = {kind: kinds.count(kind) for kind in ("succeeded", "errored", "canceled", "expired")}
        return {
            "id": batch.id,
            "type": "message_batch",
            "processing_status": batch.status,
            "request_counts": {"processing": 0 if ended else len(batch.requests), **counts},
            "created_at": WHEN,
            "expires_at": WHEN,
            "ended_at": WHEN if ended else None,
            "archived_at": WHEN if batch.archived else None,
            "results_url": f"{self.url}/v1/messages/batches/{batch.id}/results" if ended else None,
        }

    def page(self, limit="20", after_id=None):
        newest_first = [self.view(batch) for batch in reversed(self.batches)]
        start = [view["id"] for view in newest_first].index(after_id) + 1 if after_id else 0
        data = newest_first[start : start + int(limit)]
        ends = {"first_id": data[0]["id"], "last_id": data[-1]["id"]} if data else {}
        return {"data": data, "has_more": start + len(data) < len(newest_first), **ends}
