"""Talk with a language model, by typing or on `heard`. See docs/language-models.md."""

import json
from os import getenv, read
from select import select
from urllib.request import Request, urlopen

import rclpy
from std_msgs.msg import Empty, String

from face_behaviour import Character

URL = getenv("OPENAI_BASE_URL", "http://127.0.0.1:8080/v1").rstrip("/") + "/chat/completions"
HEAD = {"Content-Type": "application/json", "Authorization": f"Bearer {getenv('OPENAI_API_KEY')}"}
RULES = f"You are a robot. Be brief.\n{Character.load(getenv('FACE_CHARACTER')).tag_prompt()}\n"


def tokens(messages):  # without the reasoning, and without empty pieces, which would end the reply
    body = {"model": getenv("OPENAI_MODEL", "default"), "messages": messages, "stream": True}
    with urlopen(Request(URL, json.dumps(body).encode(), HEAD), timeout=120) as lines:
        for event in (json.loads(e[5:]) for e in lines if e.startswith(b"data:") and b"{" in e):
            assert "error" not in event, event["error"]
            yield from filter(None, (c.get("delta", {}).get("content") for c in event["choices"]))


rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)  # to still publish after Ctrl-C
node, system, history, heard = rclpy.create_node("conversation", namespace="face"), {}, [], []
out = {name: node.create_publisher(String, name, 1000) for name in ("say_stream", "state", "heard")}
hush, listening = node.create_publisher(Empty, "hush", 10), String(data="listening")
qos = rclpy.qos.QoSProfile(depth=1, durability=rclpy.qos.DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(String, "mood_text", lambda m: system.update(content=RULES + m.data), qos)
node.create_subscription(String, "heard", lambda m: m.data.strip() and heard.append(m.data), 10)
node.create_subscription(String, "sentences", lambda _: out["state"].publish(listening), 10)
try:
    while not (system and all(out[name].get_subscription_count() for name in out)):
        rclpy.spin_once(node, timeout_sec=0.1)  # what is sent before the face is found is lost
    while True:
        out["state"].publish(listening)
        while not heard:
            rclpy.spin_once(node, timeout_sec=0.05)
            if select([0], [], [], 0)[0] and (typed := read(0, 4096).decode(errors="ignore")):
                out["heard"].publish(String(data=typed.strip()))  # the character hears it too
        hush.publish(Empty())  # the last reply may still be under way
        rclpy.spin_until_future_complete(node, rclpy.Future(), timeout_sec=0.2)  # for the new mood
        out["state"].publish(String(data="thinking"))
        question, reply = {"role": "user", "content": heard.pop(0)}, ""
        try:
            for token in tokens([{"role": "system", **system}, *history[-20:], question]):
                out["say_stream"].publish(String(data=token))
                reply += token
                rclpy.spin_once(node, timeout_sec=0)
            history += [question, {"role": "assistant", "content": reply}]
        except Exception as error:
            reply += f"\nerror: {URL}: {error}"
        finally:
            out["say_stream"].publish(String())
        print(reply, flush=True)
except KeyboardInterrupt:
    out["state"].publish(String())
