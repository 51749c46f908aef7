"""ROS4HRI's commands, from real clients to real nodes."""

import importlib
import importlib.util
import os
import signal
import sys

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point, PointStamped, TransformStamped
from kit import hri_msgs
from kit.examples import ada_text
from kit.live import weight
from rclpy.action import ActionClient, ActionServer
from std_msgs.msg import Empty, Header, String
from std_srvs.srv import Trigger

from face_behaviour import msg
from face_behaviour.core.errors import InputError
from face_behaviour.nodes.hosting.host import to_header
from face_behaviour.nodes.launching.scope import LaunchScope
from face_behaviour.nodes.launching.settings import Settings, crowd

STILL = ada_text(life={"gaze": 0, "glances": 0, "sway": 0, "idle": False})
LONG = "This is a sentence that takes a while. " * 50
DONE = GoalStatus.STATUS_SUCCEEDED, 0
CANCELLED = GoalStatus.STATUS_CANCELED, 125
INTERRUPTED, BAD, UNSUPPORTED, FAILED = ((GoalStatus.STATUS_ABORTED, n) for n in (4, 74, 134, 255))


@pytest.fixture
def types(hri, tmp_path, monkeypatch):
    """`Say`, `LookAt` and `SetExpression`, which the nodes that a test then starts find too."""
    if not all(map(importlib.util.find_spec, ("communication_skills", "interaction_skills"))):
        if hri_msgs.INSTALLED:
            pytest.skip("hri_msgs is installed without the skills' packages")
        hri_msgs.provide_skills(tmp_path)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    actions = importlib.import_module("interaction_skills.action")
    yield (
        importlib.import_module("communication_skills.action").Say,
        actions.LookAt,
        importlib.import_module("interaction_skills.msg").SetExpression,
    )
    for name in [name for name in sys.modules if name.split(".")[0].endswith("tion_skills")]:
        del sys.modules[name]


class Skill:
    def __init__(self, ros, kind, name):
        self._ros, self._kind, self._client = ros, kind, ActionClient(ros.node, kind, name)
        self.feedback = []
        ros.until(self._client.server_is_ready)
        ros.wait_for_discovery()

    def ask(self, priority=128, **fields):
        """The future of the result, or None if the goal is rejected."""
        goal = self._kind.Goal(**fields)
        goal.meta.priority, goal.meta.caller = priority, "/test"
        sent = self._client.send_goal_async(
            goal, lambda m: self.feedback.append(m.feedback.feedback)
        )
        self._ros.until(sent.done)
        self.newest = sent.result()
        return self.newest.get_result_async() if self.newest.accepted else None

    def outcome(self, answer):
        self._ros.until(answer.done)
        self.message = answer.result().result.result.error_msg
        return answer.result().status, answer.result().result.result.error_code

    def speak_at_length(self, priority=128):
        self.feedback.clear()
        answer = self.ask(priority, input=LONG)
        self._ros.until(lambda: any(f.data_int == 0 for f in self.feedback))
        return answer


def point(y, frame=""):
    return PointStamped(header=Header(frame_id=frame), point=Point(x=1.0, y=y, z=0.17))


def shows(ros, topic, matches):
    ros.heard[topic].clear()
    return ros.first(topic, matches)


def turns(ros, side):
    """Wait until the head is to the left (1), ahead (0) or to the right (-1)."""
    shows(ros, "head", lambda m: m.position[0] * side > 0.3 if side else abs(m.position[0]) < 0.05)


def check_say(ros, say):
    text = "<set expression(happy)> <start motion(wave)> Hi there! <pause(1)> <wait motion>"
    assert say.outcome(say.ask(input=text)) == DONE
    assert [(f.data_str.strip("!"), f.data_int) for f in say.feedback] == [("Hi", 0), ("there", 1)]
    cues = [(cue.kind, cue.value) for m in ros.heard["utterance"] for cue in m.cues]
    assert ("expression", "happy") in cues

    first = say.speak_at_length()
    assert say.ask(127, input="Outranked.") is None
    assert say.outcome(say.ask(input="<do leds(blue)>")) == BAD
    assert not first.done()
    second = say.speak_at_length()
    assert (say.outcome(first), say.message) == (INTERRUPTED, "a goal of /test took its place")
    say.newest.cancel_goal_async()
    assert say.outcome(second) == CANCELLED
    third = say.speak_at_length(priority=0)
    ros.publish("hush", Empty())
    assert say.outcome(third) == INTERRUPTED


def check_look_at(ros, look):
    tracking = look.ask(target=point(1.0))
    turns(ros, 1)
    assert look.ask(1, policy="reset") is None
    assert look.ask(policy="glance") is None
    assert look.outcome(look.ask()) == BAD
    assert look.outcome(look.ask(target=point(float("nan")))) == BAD
    assert look.outcome(look.ask(policy="stare")) == UNSUPPORTED
    assert "glance" in look.message
    assert look.outcome(look.ask(policy="glance", target=point(-1.0))) == DONE
    assert min(m.point.y for m in ros.heard["look_at"]) == -1.0
    shows(ros, "look_at", lambda m: m.point.y == 1.0)
    assert not tracking.done()

    roaming = look.ask(policy="random")
    assert look.outcome(tracking) == INTERRUPTED
    ros.until(lambda: len({m.point.y for m in ros.heard["look_at"]} - {1.0}) > 1)
    assert look.outcome(look.ask(policy="social")) == DONE
    assert look.outcome(roaming) == INTERRUPTED
    ros.until(lambda: ros.heard["look_at"][-1].point == Point())

    tracking = look.ask(target=point(-1.0))
    turns(ros, -1)
    look.newest.cancel_goal_async()
    assert look.outcome(tracking) == CANCELLED
    ros.until(lambda: ros.heard["look_at"][-1].point == Point())
    assert look.outcome(look.ask(policy="reset")) == DONE
    turns(ros, 0)


def check_frames(ros, look, tf2):
    broadcaster = tf2.TransformBroadcaster(ros.node)
    cup = PointStamped(header=Header(frame_id="cup"))
    assert look.outcome(look.ask(target=cup)) == FAILED
    assert "tf2 cannot take 'cup'" in look.message
    ros.wait_for_discovery()
    for time, y in ((1.0, 0.5), (2.0, -0.5)):
        link = TransformStamped(header=to_header(time, "face"), child_frame_id="cup")
        link.transform.translation.y = y
        broadcaster.sendTransform(link)
        if y > 0:
            look.ask(target=cup)
        shows(ros, "look_at", lambda message, y=y: message.point.y == y)


def check_set_expression(ros, process, kind):
    def send(name, priority=0, **fields):
        message = kind()
        message.meta.priority, message.expression.expression = priority, name
        for field, value in fields.items():
            setattr(message.expression, field, value)
        ros.publish("/skill/set_expression", message)

    def phases():
        return [(m.expression, m.phase) for m in ros.heard["playback"]]

    def reaches(expression, phase):
        ros.until(lambda: (expression, phase) in phases())

    def gives_way_and_comes_back(expression, topic, message):
        ros.heard["playback"].clear()
        ros.publish(topic, message)
        ros.first("playback", lambda m: m.expression != expression and m.phase == "onset")
        ros.until(lambda: phases()[-1] == (expression, "apex"))

    def asked(expression):
        goals = ros.heard["express_goal"]
        return [m.priority for m in goals if m.expression == expression and not m.cancel]

    send("happy")
    send("happy")
    shows(ros, "blendshapes", lambda m: weight(m, "mouthSmileLeft") > 0.4)
    ros.until(lambda: asked("happy")[:2] == [128, 0])  # a command, and then the resting face
    send("happy")
    gives_way_and_comes_back("happy", "say", String(data="[surprised] Oh!"))
    assert asked("happy").count(128) == 1

    send("", priority=200, valence=-0.6, arousal=-0.5)
    reaches("sadness", "apex")
    send("sad", priority=10)
    send("neutral", priority=10)
    send("winsome")
    ros.logged(process, "winsome")
    send("neutral", priority=200)
    reaches("neutral", "idle")
    assert ("sad", "apex") not in phases()
    assert ("sadness", "offset") not in phases()  # it held until it was cut off
    send("nod")
    reaches("nod", "idle")
    send("angry")
    ros.until(lambda: 0 in asked("angry"))
    assert (asked("sadness"), asked("nod")) == ([200], [128])

    gives_way_and_comes_back("angry", "stimulus", msg.Stimulus(label="gift"))
    shows(ros, "blendshapes", lambda m: weight(m, "browDownLeft") > 0.2)
    ros.call("reset", Trigger, Trigger.Request())
    shows(ros, "blendshapes", lambda m: weight(m, "browDownLeft") < 0.05)


def test_the_skills_speak_look_and_set_the_expression(ros, types, tf2, write):
    ros.listen("head", "blendshapes", "playback")
    ros.listen("express_goal", message_type=msg.ExpressGoal)
    ros.listen("utterance", message_type=msg.Utterance)
    ros.listen("look_at", message_type=PointStamped)
    process = ros.start("composed", voice="none", rate=5, character=write("still.yaml", STILL))
    say, look = Skill(ros, types[0], "/skill/say"), Skill(ros, types[1], "/skill/look_at")
    check_say(ros, say)
    check_look_at(ros, look)
    check_frames(ros, look, tf2)
    check_set_expression(ros, process, types[2])

    speaking, looking = say.speak_at_length(), look.ask(target=point(1.0))
    process.popen.send_signal(signal.SIGINT)
    assert say.outcome(speaking) == look.outcome(looking) == INTERRUPTED
    assert process.wait() == 0


def test_a_goal_fails_without_its_node_and_an_action_is_left_to_another_server(ros, types):
    command = [*ros.command("perception", skills="skill"), "-r", "skill/say:=tts/say"]
    perception = ros.run(command, is_node=True)
    say, look = Skill(ros, types[0], "tts/say"), Skill(ros, types[1], "skill/look_at")
    speaking, looking = say.ask(input="Hello."), look.ask(target=point(1.0))
    assert (say.outcome(speaking), say.message) == (FAILED, "the voice node is not running")
    assert (look.outcome(looking), look.message) == (FAILED, "the animator node is not running")

    voice = ros.start("voice", voice="none")
    ros.wait_for_discovery()
    speaking = say.speak_at_length()
    voice.stop(signal.SIGKILL)
    ros.start("voice", voice="none")
    assert (say.outcome(speaking), say.message) == (FAILED, "the voice node has stopped")

    def serve(kind, action, name, namespace):
        node = ros.add_node(name, namespace)
        return ActionServer(node, kind, f"{ros.namespace}/{action}", lambda _: kind.Result())

    def servers(action):
        found = ros.node.get_publishers_info_by_topic(f"{ros.namespace}/{action}/_action/status")
        return sorted((server.node_namespace, server.node_name) for server in found)

    ros.wait_for_discovery()
    speaking = say.speak_at_length()
    serve(types[1], "skill/look_at", "perception", "/zoe")
    serve(types[0], "tts/say", "dialogue_manager", "/zoe")
    assert say.outcome(speaking) == INTERRUPTED
    ros.logged(perception, "/tts/say is left to /zoe/dialogue_manager")
    ros.until(lambda: servers("tts/say") == [("/zoe", "dialogue_manager")])
    assert len(servers("skill/look_at")) == 2
    serve(types[1], "skill/look_at", "perception", "/ada")
    ros.logged(perception, "/skill/look_at is left to /ada/perception")


def test_each_character_of_a_crowd_has_skills_of_its_own_and_they_can_be_switched_off():
    def skills(settings):
        return settings.parameters["perception"]["skills"]

    assert [skills(member) for member in crowd({}, LaunchScope())] == ["skill"] * 3
    given = {"": "/skill", "true": "/skill", "none": "false", "False": "false", "/a/b/": "/a/b"}
    assert {text: skills(Settings({"skills": text})) for text in given} == given
    with pytest.raises(InputError, match="my skills"):
        Settings({"skills": "my skills"})
