"""An OpenAI-compatible chat server on loopback, which enforces the rules of strict schemas."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openai.types.chat import ChatCompletion

HANG, CUT = "hang", "cut"


def completion(content, finish_reason="stop", **message):
    content = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content},
    }
    choice["message"].update(message)
    reply = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    ChatCompletion.model_validate(reply)
    return 200, reply


def error(status, message, code=None):
    return status, {
        "error": {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    }


def schema_fault(schema):
    """Why OpenAI would turn a strict schema down."""
    if "default" in schema or not ({"type", "anyOf"} & schema.keys()):
        return "each schema needs a type and takes no default"
    fields = schema.get("properties", {})
    closed = schema.get("additionalProperties") is False and schema.get("required") == list(fields)
    if schema.get("type") == "object" and not closed:
        return "every property must be required, and additionalProperties false"
    inner = [*fields.values(), *schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else [])]
    return next(filter(None, map(schema_fault, inner)), "")


class ChatServer(ThreadingHTTPServer):
    """Answers with `replies` in turn: each a (status, body), HANG or CUT."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.key = ""
        # None for a server that has no list.
        self.models, self.owner = ["text-embedding-small", "alpha", "beta"], "test"
        self.formats = {"json_schema", "json_object", None}
        self.fields = {"model", "messages", "response_format"}
        self.replies, self.bodies, self.headers = [], [], []
        self.reached, self.closing = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answer(self, path, headers, body):
        self.headers.append(headers)
        if self.key and headers.get("Authorization") != f"Bearer {self.key}":
            return error(
                401, f"Incorrect API key provided: {headers.get('Authorization')}", "invalid_api_key"
            )
        if path == "/v1/models" and self.models is not None:
            listed = [
                {"id": id, "object": "model", "created": 1, "owned_by": self.owner} for id in self.models
            ]
            return 200, {"object": "list", "data": listed or None}
        if path != "/v1/chat/completions":
            return 404, "404 page not found"
        self.bodies.append(body)
        self.reached.set()
        return self._objection(body) or self.replies.pop(0)

    def _objection(self, body):
        asked = body.get("response_format", {})
        if unknown := body.keys() - self.fields:
            return error(400, f"Unsupported parameter: {min(unknown)}")
        if self.models is not None and body["model"] not in self.models:
            return error(404, f"The model `{body['model']}` does not exist", "model_not_found")
        if asked.get("type") not in self.formats:
            return error(400, "This response_format type is unavailable now")
        if asked.get("type") == "json_object" and "json" not in json.dumps(body["messages"]).lower():
            return error(400, "'messages' must contain the word 'json'")
        if asked.get("type") == "json_schema" and (fault := schema_fault(asked["json_schema"]["schema"])):
            # Not a 400, which the client would get round by stepping down.
            return error(500, fault)
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(self.path, self.headers, json.loads(sent or "null"))
        if reply == HANG:
            self.server.closing.wait()
            return
        status, body = completion("{}") if reply == CUT else reply
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(data[:40] if reply == CUT else data)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def chat_server(monkeypatch):
    # A port may be one that an earlier test's server had.
    monkeypatch.setattr("cmig_studio.services.chat._learned", {})
    server = ChatServer()
    yield server
    server.stop()
