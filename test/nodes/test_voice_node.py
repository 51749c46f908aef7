"""Speech and gaze over real topics."""

import importlib.util
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point, PointStamped
from kit.live import seconds, weight
from kit.replies import RATE, sound_of
from rclpy.action import ActionClient
from std_msgs.msg import Bool, Empty, Float32, Header, String, UInt8MultiArray

from face_behaviour import msg
from face_behaviour.action import Say
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.main import WRONG_INPUT

LONG = "This is a sentence that takes a while. " * 200


class Client:
    def __init__(self, ros, **parameters):
        ros.listen("utterance", message_type=msg.Utterance)
        self.process = ros.start("voice", **{"voice": "none"} | parameters)
        self._ros, self._client = ros, ActionClient(ros.node, Say, "say")
        ros.until(self._client.server_is_ready)
        ros.wait_for_discovery()
        self.words = []

    def say(self, text, **options):
        sent = self._client.send_goal_async(
            Say.Goal(text=text, **options), lambda m: self.words.append(m.feedback)
        )
        self._ros.until(sent.done)
        return sent.result()

    def outcome(self, goal):
        result = goal.get_result_async()
        self._ros.until(result.done)
        return result.result().status, result.result().result.message


def jaw(ros, since=0):
    return [weight(frame, "jawOpen") for frame in ros.heard["blendshapes"][since:]]


def test_the_action_queues_tells_each_word_cancels_and_interrupts(ros):
    voice = Client(ros)
    first, second = voice.say("One two.", speed=2.0), voice.say("Three.", speed=2.0)
    assert voice.outcome(second) == (
        GoalStatus.STATUS_SUCCEEDED,
        "the mouth moves in silence, as the voice is none",
    )
    assert voice.outcome(first)[0] == GoalStatus.STATUS_SUCCEEDED
    assert [(f.word.strip("."), f.index) for f in voice.words] == [
        ("One", 0),
        ("two", 1),
        ("Three", 0),
    ]
    one, other = ros.heard["utterance"]
    assert seconds(other) >= seconds(one) + one.ends[-1]

    long, waiting = voice.say(LONG), voice.say("Never said.")
    ros.until(lambda: len(voice.words) > 3)
    last = voice.say(LONG, interrupt=True)
    assert (
        voice.outcome(long) == voice.outcome(waiting) == (GoalStatus.STATUS_ABORTED, "interrupted")
    )
    ros.until(lambda: [f.index for f in voice.words].count(0) == 4)
    last.cancel_goal_async()
    assert voice.outcome(last)[0] == GoalStatus.STATUS_CANCELED
    ros.until(lambda: sum(not u.symbols for u in ros.heard["utterance"]) == 2)
    assert len(ros.heard["utterance"]) < 15
    assert voice.outcome(voice.say("<happy>broken", speed=4.0))[0] == GoalStatus.STATUS_SUCCEEDED
    ros.logged(voice.process, "happy")
    status, message = voice.outcome(voice.say("Too fast.", speed=40.0))
    assert (status, "speed must be" in message) == (GoalStatus.STATUS_ABORTED, True)
    for text in ("សួស្តី", "Say សួស្តី twice."):
        status, message = voice.outcome(voice.say(text, speed=4.0))
        assert (status, "Khmer" in message) == (GoalStatus.STATUS_ABORTED, True)
    assert voice.words[-1].word == "twice"
    assert voice.outcome(voice.say("On.", speed=4.0))[0] == GoalStatus.STATUS_SUCCEEDED


def test_hush_stops_the_mouth_and_so_does_the_end_of_the_node(ros):
    voice = Client(ros)

    def cancels():
        return sum(not u.symbols for u in ros.heard["utterance"])

    goals = voice.say(LONG), voice.say("Never said.")
    ros.until(lambda: voice.words)
    ros.publish("hush", Empty())
    ros.until(cancels)
    assert {voice.outcome(goal) for goal in goals} == {(GoalStatus.STATUS_ABORTED, "interrupted")}
    voice.say(LONG)
    ros.until(lambda: [f.index for f in voice.words].count(0) == 2)
    assert voice.process.stop() == 0
    ros.until(lambda: cancels() == 2)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_sound_and_mouth_share_a_start_and_a_missing_device_or_process_stops_nothing(ros):
    ros.listen("sound", message_type=msg.Sound)
    voice = Client(ros, voice=True, sound_offset=0.25, sound_device="no such device")
    assert "no sound device" in voice.outcome(voice.say("Hello."))[1]
    sound, utterance = ros.first("sound", lambda s: s.samples), ros.first("utterance")
    assert seconds(sound) - seconds(utterance) == pytest.approx(0.25, abs=1e-5)
    assert len(sound.samples) / sound.rate >= utterance.ends[-1] - 0.05
    pid = voice.process.popen.pid
    (worker,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    os.kill(int(worker), signal.SIGKILL)
    outcomes = [voice.outcome(voice.say("Again."))[0] for _ in range(2)]
    assert outcomes[1] == GoalStatus.STATUS_SUCCEEDED
    assert voice.process.output.count("no sound device") == 1


def test_without_its_voice_the_mouth_still_moves_and_it_says_why(ros):
    ros.listen("blendshapes")
    process = ros.start("composed", voice="/no/such/voice.onnx")
    ros.publish("say", String(data="Ah ha ha. " * 20))
    ros.first("blendshapes", lambda frame: weight(frame, "jawOpen") > 0.2)
    ros.logged(process, "the mouth moves in silence")


def test_another_tts_moves_the_mouth_and_with_no_voice_nothing_is_spoken_twice(ros):
    ros.listen("blendshapes")
    process = ros.start("composed", voice=False)
    frames = ros.heard["blendshapes"]

    def opens():
        since = len(frames)
        ros.until(lambda: max(jaw(ros, since), default=0) > 0.15)

    def shuts():
        ros.until(lambda: max(jaw(ros, -20)) < 0.05)

    ros.publish("speaking", Bool(data=True))
    opens()
    assert ros.node.count_subscribers("say") == 0
    ros.publish("speaking", Bool(data=False))
    shuts()
    with ros.stream("speech_level", Float32(data=0.5), 50, qos.SENSORS):
        opens()
    shuts()
    wrong = msg.Utterance(symbols=["AA", "M"], starts=[0.05, 500000.0], ends=[0.1, 500001.0])
    ros.publish("utterance", wrong)
    ros.logged(process, "starts[1] must be in seconds")
    ros.publish("utterance", msg.Utterance(id="a", symbols=["AA1"], starts=[0.05], ends=[60.0]))
    opens()
    ros.publish("utterance", msg.Utterance(id="a"))
    shuts()


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_a_streamed_reply_goes_to_a_tts_that_is_there_and_the_face_follows_its_sound(ros):
    ros.listen("blendshapes", "playback")
    ros.listen("sentences", message_type=String)
    ros.listen("sound", message_type=msg.Sound)
    process = ros.start("composed", sound_device="none")
    ros.publish("speech_audio", msg.Sound(rate=0, samples=[1, 2]))
    ros.logged(process, "dropped a message on speech_audio (1 so far): a sound's rate must be")
    for piece in ("<thi", "nk>Hm.</think>[sa", "d] Aha", ", a map. ", "And"):
        ros.publish("say_stream", String(data=piece))
    assert ros.first("sentences").data == "Aha, a map."
    samples = sound_of("Aha, a map.")
    for part in np.array_split(samples, 7):
        ros.publish("speech_audio", msg.Sound(rate=RATE, samples=part.tolist()))
    ros.first("blendshapes", lambda frame: weight(frame, "jawOpen") > 0.2)
    assert ros.first("playback").expression == "sad"
    ros.until(lambda: sum(len(sound.samples) for sound in ros.heard["sound"]) >= len(samples))
    assert np.array_equal(np.concatenate([sound.samples for sound in ros.heard["sound"]]), samples)
    ros.publish("hush", Empty())
    for piece in (" more.", "", "Next.", ""):
        ros.publish("say_stream", String(data=piece))
    ros.until(lambda: len(ros.heard["sentences"]) > 1)
    assert [message.data for message in ros.heard["sentences"]] == ["Aha, a map.", "Next."]
    assert ros.report("voice")[1]["dropped"] == 1


def test_sound_comes_in_the_type_that_is_named_and_a_missing_type_stops_the_node(
    ros, tmp_path, monkeypatch
):
    """A real message with the same field stands for `AudioData`, whose package is not at hand."""
    (package := tmp_path / "audio_common_msgs").mkdir()
    (package / "__init__.py").touch()
    (package / "msg.py").write_text("from std_msgs.msg import UInt8MultiArray as AudioData\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    missing = ros.start("voice", voice="external", speech_audio_type="AudioStamped")
    assert missing.popen.wait(60) == WRONG_INPUT
    ros.logged(missing, "unknown message of audio_common_msgs 'AudioStamped'")
    ros.listen("sound", message_type=msg.Sound)
    ros.start("voice", voice="external", sound_device="none", speech_audio_type="AudioData")
    samples = np.arange(4000, dtype="<i2")
    ros.publish("speech_audio", UInt8MultiArray(data=samples.tobytes()))
    sound = ros.first("sound")
    assert (sound.rate, list(sound.samples)) == (16000, samples.tolist())


def test_look_at_turns_the_head_and_another_frame_gets_a_warning(ros):
    ros.listen("head")
    process = ros.start("animator")

    def turned(side):
        return lambda: ros.heard["head"] and side * ros.heard["head"][-1].position[0] > 0.6

    ros.publish("look_at", PointStamped(point=Point(x=1.0, y=1.0)))
    ros.until(turned(1))
    right = Point(x=1.0, y=-1.0)
    ros.publish("look_at", PointStamped(header=Header(frame_id="face"), point=right))
    ros.until(turned(-1))
    assert "WARN" not in process.output
    expected = "tf2 cannot take" if importlib.util.find_spec("tf2_ros") else "without tf2"
    foreign = PointStamped(header=Header(frame_id="map"), point=right)
    ros.publish("look_at", foreign)
    ros.logged(process, expected)
