"""The server as any client meets it."""

import asyncio
import http.client
import json
from urllib.parse import urlsplit

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request
from kit.web import Server, tell

from face_behaviour import Character
from face_behaviour.core.errors import InputError
from face_behaviour.web.backend import Backend
from face_behaviour.web.commands import parse_command
from face_behaviour.web.guard import Guard
from face_behaviour.web.hub import BACKLOG, Hub, Viewer

TOKEN = "correct horse battery"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = Server(["--voice", "none"], tmp_path_factory.mktemp("web") / "log")
    yield started
    assert started.stop() == 0
    assert "Traceback" not in started.output


def ask(server, path, headers=None, method="GET", body=None):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    try:
        connection.request(method, path, body, headers or {})
        return connection.getresponse()
    finally:
        connection.close()


def test_it_listens_on_loopback_and_confines_its_pages(server):
    assert server.link.startswith("http://127.0.0.1:")
    for path in ("/", "/face", "/editor", "/static/link.js"):
        response = ask(server, path)
        assert response.status == 200
        assert "default-src 'self'" in response.getheader("Content-Security-Policy")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 101),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 101),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
        ({"Host": "localhost:x"}, 403),
    ],
)
def test_another_site_cannot_move_the_robot(server, headers, status):
    assert ask(server, "/ws", UPGRADE | headers).status == status


@pytest.mark.parametrize(
    "path", ["/static/../server.py", "/static/%2e%2e/server.py", "/static/", "/head.glb"]
)
def test_no_other_file_is_served(server, path):
    assert ask(server, path).status == 404


def test_a_token_is_needed_everywhere_and_its_link_leaves_a_cookie(serve):
    server = serve("--token", TOKEN)
    for path in ("/", "/static/link.js", "/ws", "/api/character", "/?token=wrong"):
        assert ask(server, path).status == 401
    cookie = ask(server, server.link.removeprefix(server.url)).getheader("Set-Cookie")
    assert "HttpOnly" in cookie
    assert ask(server, "/ws", UPGRADE | {"Cookie": cookie.partition(";")[0]}).status == 101
    assert ask(server, "/", {"Authorization": f"Bearer {TOKEN}"}).status == 200


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.1", "robot"])
def test_beyond_loopback_there_is_always_a_token(address):
    guard = Guard(address)
    link = urlsplit(guard.link(8642))
    assert link.hostname not in ("0.0.0.0", "::")
    for host in (link.netloc, "192.0.2.1:8642"):
        guard.check(make_mocked_request("GET", f"/?{link.query}", {"Host": host}))
    with pytest.raises(web.HTTPUnauthorized):
        guard.check(make_mocked_request("GET", "/?token=", {"Host": "192.0.2.1:8642"}))
    with pytest.raises(web.HTTPForbidden):
        guard.check(make_mocked_request("GET", f"/?{link.query}", {"Host": "other.example"}))
    with pytest.raises(InputError, match="at least"):
        Guard(address, "short")


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        ("[" * 20_000, "not a command"),
        ({"type": "explode"}, "unknown command"),
        ({"type": "stimulus"}, "not a command"),
        ({"type": "stimulus", "label": "gfit"}, "did you mean 'gift'"),
        ('{"type": "stimulus", "label": "gift", "intensity": NaN}', "from 0 to 1"),
        ({"type": "express", "name": 3}, "must be a name"),
        ({"type": "state", "name": "dancing"}, "unknown state"),
        ({"type": "preview", "steps": [{"expression": "winsome"}]}, "unknown expression"),
    ],
    ids=range(8),
)
def test_a_wrong_command_is_answered_with_its_problem(server, command, problem):
    assert problem in tell(server.url, command, until=lambda e: e["type"] == "notice")[-1]["text"]


def test_a_backend_tells_of_broken_markup_though_the_voice_is_elsewhere(monkeypatch):
    monkeypatch.setattr(Backend, "__abstractmethods__", frozenset())
    character, sent = Character.load(seed=1), []
    backend = Backend(character.animator.graph, character.mind.map, 30.0)
    backend.hub.send = sent.append
    for text in ("<excited>Fine.</excited> [wink]", "<happy>Broken."):
        backend.check(parse_command(json.dumps({"type": "say", "text": text})))
    assert [event["text"].partition(";")[0] for event in sent] == ["<happy> is not closed"]


def test_a_message_has_a_size_limit(server):
    async def oversized():
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{server.url}/ws") as socket,
        ):
            await socket.send_str(json.dumps({"type": "say", "text": "a" * 40_000}))
            async for _ in socket:
                pass
            return socket.close_code

    assert asyncio.run(oversized()) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


@pytest.mark.parametrize("route", ["apply", "save"])
def test_another_sites_form_or_script_changes_no_character(server, route):
    for headers, status in (
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "application/json", "Origin": "http://other.example"}, 403),
        ({"Content-Type": "application/json", "Host": "other.example"}, 403),
    ):
        assert ask(server, f"/api/character/{route}", headers, "POST", "{}").status == status


def test_a_viewer_that_stalls_is_cut_off_and_the_others_get_everything():
    async def watch():
        hub, cut = Hub(), []
        stalled, reading = (
            Viewer(lambda: cut.append("stalled")),
            Viewer(lambda: cut.append("reading")),
        )
        hub.join(stalled)
        hub.join(reading)
        for number in range(BACKLOG + 1):
            hub.send(str(number).encode())
            assert await reading.get() == str(number).encode()
        return cut

    assert asyncio.run(watch()) == ["stalled"]


@pytest.mark.parametrize(
    ("options", "problem"),
    [(("--head", "none.glb"), "no such file"), (("--character", "no/such/a.yaml"), "no folder")],
)
def test_a_wrong_file_is_one_line(run, options, problem):
    status, _, errors = run("web", *options)
    assert (status, errors.count("\n")) == (2, 1)
    assert problem in errors
