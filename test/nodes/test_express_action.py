"""The wiring of the action `express`. test/runtime/test_directing.py has its logic."""

import signal
import sys

from action_msgs.msg import GoalStatus
from kit.bags import read
from kit.live import weight
from rclpy.action import ActionClient
from std_msgs.msg import String

from face_behaviour import msg, srv
from face_behaviour.action import Express
from face_behaviour.mind.goals import UNTIL_CANCELLED, Outcome, Priority
from face_behaviour.nodes.hosting import qos

COMMAND = [sys.executable, "-m", "face_behaviour"]


class Director:
    def __init__(self, ros):
        self._ros, self._client = ros, ActionClient(ros.node, Express, "express")
        ros.until(self._client.server_is_ready)
        ros.wait_for_discovery()

    def send(self, **fields):
        """The goal's handle, with its `phases` so far."""
        phases = []
        sent = self._client.send_goal_async(
            Express.Goal(**fields), lambda told: phases.append(told.feedback.phase)
        )
        self._ros.until(sent.done)
        handle = sent.result()
        handle.phases, handle.ended = phases, handle.get_result_async()
        return handle

    def result(self, handle):
        self._ros.until(handle.ended.done)
        return handle.ended.result().result

    def close(self):
        self._client.destroy()


def test_the_action_has_the_names_and_the_defaults_of_the_core():
    assert [getattr(Express.Goal, one.name) for one in Priority] == list(Priority)
    assert [getattr(Express.Result, one.name) for one in Outcome] == list(Outcome)
    assert Express.Goal.UNTIL_CANCELLED == UNTIL_CANCELLED
    assert Express.Goal().priority == msg.ExpressGoal().priority == Priority.OPERATOR


def test_every_goal_ends_and_says_how(ros):
    ros.listen("blendshapes")
    ros.listen("express_goal", message_type=msg.ExpressGoal)
    ros.listen("held_state", "mood_text", message_type=String, profile=qos.LATCHED)
    mind, animator = ros.start("mind"), ros.start("animator")
    director = Director(ros)

    cue = msg.Cue(kind="expression", end=0.1, value="angry", intensity=1.0)
    ros.publish("utterance", msg.Utterance(cues=[cue]))
    ros.first("mood_text", lambda text: "angry, after what you have just said" in text.data)
    assert ros.node.count_subscribers("utterance") == 1

    timed = director.send(expression="sad", duration=0.5)
    assert director.result(timed) == Express.Result(success=True, outcome="ended")
    ros.until(lambda: timed.phases == ["onset", "apex", "offset"])

    unknown = director.result(director.send(expression="winsome"))
    assert (unknown.outcome, "happiness" in unknown.message) == ("refused", True)
    assert director.result(director.send(expression="sad", intensity=2.0)).outcome == "refused"

    held = director.send(expression="happy", state="listening", duration=UNTIL_CANCELLED)
    ros.first("blendshapes", lambda frame: weight(frame, "mouthSmileLeft") > 0.6)
    ros.first("held_state", lambda state: state.data == "listening")
    lower = director.result(director.send(expression="sad", priority=Express.Goal.REACTION))
    assert (lower.outcome, lower.message) == ("cut_off", "outranked by the command 'happy'")
    held.cancel_goal_async()
    assert director.result(held).outcome == "cancelled"
    assert held.ended.result().status == GoalStatus.STATUS_CANCELED
    ros.until(lambda: ros.heard["held_state"][-1].data == "")
    cancel = ros.first("express_goal", lambda goal: goal.cancel)
    assert ros.first("express_goal", lambda goal: goal.id == cancel.id).state == "listening"

    thinking = director.send(state="thinking")
    orphan = director.send(expression="sad", duration=UNTIL_CANCELLED)
    ros.until(lambda: orphan.phases)
    animator.stop(signal.SIGKILL)
    assert director.result(orphan).outcome == "lost"
    assert (thinking.phases, thinking.ended.done()) == (["held"], False)
    mind.popen.send_signal(signal.SIGINT)
    assert director.result(thinking).message == "the mind is stopping"
    director.close()


def test_a_recorded_goal_replays_and_the_mood_is_told_in_words(ros, run, tmp_path):
    bag = tmp_path / "live.mcap"
    ros.listen("mood_text", "held_state", message_type=String, profile=qos.LATCHED)
    ros.listen("playback")
    recorder = ros.run([*COMMAND, "record", "-o", bag, "--namespace", ros.namespace])
    face = ros.start("composed")
    ros.logged(recorder, "Recording")
    ros.until(lambda: ros.node.count_subscribers("express_goal") == 2)
    director = Director(ros)
    held = director.send(expression="sad", state="thinking", duration=UNTIL_CANCELLED)
    ros.until(lambda: "apex" in held.phases)
    ros.publish("stimulus", msg.Stimulus(label="gift", source="Sam"), subscribers=2)
    ros.first("mood_text", lambda text: "Sam gave you a gift" in text.data)
    ros.call("forget", srv.Forget, srv.Forget.Request(source="sam"))
    ros.until(lambda: "someone gave you a gift" in ros.heard["mood_text"][-1].data)
    held.cancel_goal_async()
    ros.first("playback", lambda change: change.phase == "idle")
    director.close()
    assert (recorder.stop(), "WARN" in face.output) == (0, False)

    def shown(path):
        changes = [(one.expression, one.phase) for one in read(path, "playback", ros.namespace)]
        states = [one.data for one in read(path, "held_state", ros.namespace)]
        return [change for change in changes if change[0] == "sad"], states

    assert run("replay", bag, "-o", "again.mcap")[::2] == (0, "")
    assert shown("again.mcap") == shown(bag)
    assert len(shown(bag)[0]) == 4
