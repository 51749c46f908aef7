"""Answer what comes on `heard` with a language model. See docs/language-models.md."""

import os

import rclpy.qos
from openai import OpenAI
from std_msgs.msg import Empty, String

from face_behaviour import Character

MODEL = os.getenv("OPENAI_MODEL", "default")
PROMPT = "You are a robot. Be brief.\n" + Character.load(os.getenv("FACE_CHARACTER")).tag_prompt()
LATCHED = rclpy.qos.QoSProfile(depth=1, durability=rclpy.qos.DurabilityPolicy.TRANSIENT_LOCAL)

client = OpenAI(timeout=120)  # reads OPENAI_BASE_URL and OPENAI_API_KEY
rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)  # to still publish after Ctrl-C
node = rclpy.create_node("conversation", namespace="face")
say = node.create_publisher(String, "say_stream", 1000)
state = node.create_publisher(String, "state", 10)
hush = node.create_publisher(Empty, "hush", 10)
heard, moods, history = [], [], []  # words to answer, each mood so far, and the past turns
node.create_subscription(String, "heard", heard.append, 10)
node.create_subscription(String, "mood_text", moods.append, LATCHED)


def answer(question):
    """Stream the model's reply to the face, until it ends or the person speaks again."""
    system = {"role": "system", "content": f"{PROMPT}\n{moods[-1].data}"}
    messages = [system, *history[-20:], question]
    reply = ""
    with client.chat.completions.create(model=MODEL, messages=messages, stream=True) as chunks:
        for chunk in chunks:
            if chunk.choices and (token := chunk.choices[0].delta.content):
                say.publish(String(data=token))
                reply += token
            rclpy.spin_once(node, timeout_sec=0)
            if heard:
                break
    history.extend([question, {"role": "assistant", "content": reply or "…"}])


try:
    while not (moods and state.get_subscription_count()):  # wait for the face
        rclpy.spin_once(node, timeout_sec=0.1)
    while True:
        state.publish(String(data="listening"))
        while not heard:
            rclpy.spin_once(node, timeout_sec=0.1)
        hush.publish(Empty())  # the face may still be saying the last reply
        state.publish(String(data="thinking"))
        rclpy.spin_once(node, timeout_sec=0.2)  # the words may change the mood
        try:
            answer({"role": "user", "content": heard.pop(0).data})
        except Exception as error:
            node.get_logger().error(f"{client.base_url}: {error}")
        finally:
            say.publish(String())  # an empty piece ends the reply
except KeyboardInterrupt:
    state.publish(String())  # an empty name releases the state
