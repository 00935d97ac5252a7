import gzip
import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmig_studio.core.errors import Cancelled, ServiceError
from cmig_studio.core.task import Task
from cmig_studio.services import http
from cmig_studio.services.endpoint import Endpoint, is_loopback
from cmig_studio.services.faults import rejection
from cmig_studio.services.http import Link
from tests.support.image_servers.base import Reply, Server
from tests.support.image_servers.rig import loopback_only  # noqa: F401


def endpoint(url, local_only=True):
    return Endpoint(name="test", label="Test", url=url, local_only=local_only, model="m")


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        ("https://example.invalid", "blocked"),
        ("http://localhost.example.invalid", "blocked"),
        ("http://127.0.0.1.example.invalid", "blocked"),
        ("http://192.0.2.1:8188", "blocked"),
        ("http://127.0.0.1@example.invalid", "unreachable"),
        ("http://127.0.0.1\\.example.invalid", "unreachable"),
        ("127.0.0.1:8188", "unreachable"),
        ("http://127.0.0.1:port", "unreachable"),
        ("http://[::1", "unreachable"),
        ("ftp://127.0.0.1", "unreachable"),
    ],
)
def test_the_guard_refuses_before_any_socket_opens(url, fault, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    with pytest.raises(ServiceError) as refused:
        Link(endpoint(url), Task())
    assert refused.value.fault == fault


def test_this_computer_has_several_names():
    assert all(
        map(is_loopback, ["http://localhost:1", "http://127.8.0.1", "https://[::1]:5/v1", "http://LOCALHOST"])
    )


def test_the_guard_also_sees_where_a_redirect_leads(server):
    server.answer = lambda call: Reply(302, headers={"Location": "https://example.invalid/"})
    with Link(endpoint(server.url), Task()) as link, pytest.raises(ServiceError, match="Nothing leaves"):
        link.fetch("GET", "/", follow_redirects=True)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(200, b"x" * 2000),
        Reply(200, b"x" * 2000, {"Content-Length": None, "Connection": "close"}),
        Reply(200, gzip.compress(b"x" * 2000), {"Content-Encoding": "gzip"}),
    ],
)
def test_a_reply_past_the_limit_is_refused(server, reply, monkeypatch):
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 1000)
    server.answer = lambda call: reply
    with Link(endpoint(server.url), Task()) as link, pytest.raises(ServiceError) as refused:
        link.fetch("GET", "/")
    assert refused.value.fault == "garbled"


@pytest.mark.parametrize("paid", [False, True])
def test_nothing_is_sent_after_cancel(server, paid):
    task = Task()
    with Link(endpoint(server.url), task, paid=paid) as link, pytest.raises(Cancelled):
        task.cancel()
        link.send("POST", "/")
    assert not server.calls


@pytest.mark.parametrize(
    ("status", "body", "fault"),
    [
        (404, {"error": {"message": "model 'llama' not found", "type": "api_error"}}, "model"),
        (400, {"error": {"message": "Invalid value", "param": "model", "code": None}}, "model"),
        (200, {"error": {"code": 402, "message": "More credits needed"}}, "credit"),
        (400, {"error": "'response_format.type' must be 'json_schema'"}, "other"),
        (504, "Gateway", "timeout"),
        (404, "Not Found", "unreachable"),
    ],
)
def test_other_servers_errors_are_understood(status, body, fault):
    assert rejection(endpoint("http://127.0.0.1:1"), status, json.dumps(body).encode(), {}).fault == fault


FIELDS = st.sampled_from(["error", "message", "code", "detail", "param"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(), lambda each: st.lists(each) | st.dictionaries(FIELDS, each)
)


@given(st.integers(200, 599), JSON.map(lambda body: json.dumps(body).encode()) | st.binary(), st.text())
def test_any_error_reply_gives_one_short_line(status, body, wait):
    message = str(rejection(endpoint("http://127.0.0.1:1"), status, body, {"retry-after": wait}))
    assert message.isprintable()
    assert len(message) < 500
