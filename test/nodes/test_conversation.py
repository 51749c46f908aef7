"""The example, as a real process between a scripted server and the real nodes."""

import json
import signal
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from pathlib import Path

import pytest
from kit import optional
from kit.live import PATIENCE
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.nodes.hosting import qos

EXAMPLE = Path(__file__).parents[2] / "examples" / "conversation.py"


def delta(**fields):
    return f"data: {json.dumps({'choices': [{'delta': fields}]})}"


FIRST = [
    ": keep-alive",
    delta(role="assistant", content=None),
    delta(reasoning_content="A secret."),
    *(delta(content=piece) for piece in ("[ha", "ppy] It is $3", "", ".50 today.", " And")),
    None,  # here the server waits for the test
    delta(content=" you?").replace("data: ", "data:"),
    'data: {"choices": [], "usage": {}}',
    "data: [DONE]",
]
BROKEN = [delta(content="Well"), 'data: {"error": {"message": "out of memory"}}']
ENDLESS = chain([delta(content="Once upon a time. There")], repeat(delta(content="")))
REPLIES = [FIRST, 404, BROKEN, ENDLESS, [delta(content="Bye."), "data: [DONE]"]]


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = REPLIES[len(self.server.asked)]
        self.server.asked.append((self.path, self.headers["Authorization"], body))
        self.send_response(reply if isinstance(reply, int) else 200)
        self.end_headers()
        with suppress(ConnectionError):  # the example hangs up when it is interrupted
            for line in () if isinstance(reply, int) else reply:
                if line is None:
                    self.server.go_on.wait(PATIENCE)
                else:
                    self.wfile.write(f"{line}\n\n".encode())
                    time.sleep(0.01)

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    optional.skip_if_lacking("No module named 'openai'")
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.asked, server.go_on = [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("OPENAI_MODEL", "scripted")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.go_on.set()
        server.shutdown()


def test_the_example_has_under_60_lines():
    assert len(EXAMPLE.read_text().splitlines()) < 60


def test_the_example_holds_a_conversation_through_failures_and_interruptions(ros, endpoint):
    def texts(topic):
        return [message.data for message in ros.heard[topic]]

    def hold(state):
        ros.until(lambda: texts("held_state")[-1:] == [state])

    def tell(words):
        ros.publish("heard", String(data=words), subscribers=2)

    ros.listen("sentences", message_type=String)
    ros.listen("held_state", message_type=String, profile=qos.LATCHED)
    ros.listen("utterance", message_type=msg.Utterance)
    ros.start("composed", voice="none", rate=5, stream_timeout=60)
    ros.wait_for_discovery()
    command = [sys.executable, EXAMPLE, "--ros-args", "-r", f"__ns:={ros.namespace}"]
    # A shell's background job ignores Ctrl-C, and so would its children.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    example = ros.run(command, is_node=True)
    signal.signal(signal.SIGINT, before)
    hold("listening")
    tell("How much is it?")

    spoken = ros.first("utterance", lambda message: message.cues)  # before the reply is over
    assert "happy" in [cue.value for cue in spoken.cues]
    hold("thinking")
    endpoint.go_on.set()
    ros.until(lambda: texts("sentences") == ["It is $3.50 today.", "And you?"])
    hold("listening")

    tell("Again?")
    ros.logged(example, "404")
    tell("And now?")
    ros.logged(example, "out of memory")
    tell("A story!")
    ros.until(lambda: "Once upon a time." in texts("sentences"))
    tell("Goodbye.")
    ros.until(lambda: texts("sentences")[-1] == "Bye.")
    hold("listening")
    path, key, body = endpoint.asked[-1]
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer key", "scripted")
    system, *turns = (message["content"] for message in body["messages"])
    assert "[happy] [sad]" in system
    assert system.splitlines()[-1].startswith("You feel")
    assert turns[::2] == ["How much is it?", "A story!", "Goodbye."]
    assert turns[1::2] == ["[happy] It is $3.50 today. And you?", "Once upon a time. There"]

    assert example.stop() == 0
    hold("")
