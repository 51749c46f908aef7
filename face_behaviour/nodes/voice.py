"""The `voice` node: texts in, utterances and their sound out."""

from __future__ import annotations

from array import array
from itertools import count
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import Empty, String

from face_behaviour import msg
from face_behaviour.action import Say
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import fold
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import MESSAGES, to_header
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.speech.agenda import LONGEST_OFFSET, NO_VOICE
from face_behaviour.speech.speaker import Line, Speaker
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voices.loudspeaker import Loudspeaker
from face_behaviour.speech.voices.spoken import Spoken
from face_behaviour.speech.voices.synthesist import Synthesist

_TICK = 0.02  # seconds, while there is something to say


class VoiceNode(FaceNode):
    """Runs a `Speaker`. Synthesis has a process of its own, and the sound a thread."""

    def __init__(self, **options: Any) -> None:
        super().__init__("voice", **options)
        meaning = "A Piper voice, espeak-ng, or none. True is espeak-ng, where it is installed."
        voice = self.parameters.word("voice", "true", meaning)
        if BOOLEANS.get(fold(voice)) is False:
            self.destroy_node()
            raise NotAskedForError("voice: is switched off")
        voice = "" if BOOLEANS.get(fold(voice)) else voice
        language = self.parameters.word("language", "en", "Of the texts, such as de.")
        speaker = self.parameters.word("speaker", "", "Which of a Piper voice's speakers.")
        device = self.parameters.word("sound_device", "", "Part of its name, or none.")
        meaning = "Seconds by which the sound comes after the mouth."
        ends = -LONGEST_OFFSET, LONGEST_OFFSET
        self._offset = self.parameters.number(
            "sound_offset", 0.0, ends, meaning, self._set_offset, unit="seconds"
        )
        self._synthesist = Synthesist(voice, language, speaker)
        self._loudspeaker = None if NO_VOICE in (fold(device), fold(voice)) else Loudspeaker(device)
        self._speaker = Speaker(self._synthesist, self._send, self._stop, self._offset)
        self._numbers, self._said = count(1), ""
        self._goals: dict[Line, Any] = {}
        self._utterances = self.create_publisher(msg.Utterance, "utterance", qos.EVENTS)
        self._sounds = self.create_publisher(msg.Sound, "sound", qos.EVENTS)
        self._timer = self.create_timer(_TICK, self._tick)
        self._timer.cancel()
        self.listen(String, "say", self._on_say, qos.EVENTS)
        self.listen(Empty, "hush", lambda _: self._speaker.hush(), qos.EVENTS)
        self._action = ActionServer(
            self,
            Say,
            "say",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.health.trouble = lambda: self._silence if self._loudspeaker else ""
        if voice:  # it may take long to load
            self._synthesist.start()
        self.announce()

    def destroy_node(self) -> None:
        """First stop the mouth, which has sentences in hand, the synthesis and the sound."""
        if hasattr(self, "_action"):
            self._speaker.hush()
            self._synthesist.close()
            if self._loudspeaker:
                self._loudspeaker.close()
            self._action.destroy()
        super().destroy_node()

    def _set_offset(self, offset: float) -> None:
        self._offset = offset
        self._speaker.set_offset(offset)

    def _on_say(self, message: String) -> None:
        def ended(problem: str) -> None:
            if problem and problem != "interrupted":
                self.health.dropped += 1
                self.warn("say", f"a text was not said: {problem}")

        self._add(Line(self._name(), message.data, on_end=ended))

    async def _execute(self, goal: Any) -> Any:
        def tell(word: str, index: int) -> None:
            goal.publish_feedback(Say.Feedback(word=word, index=index))

        ended, request = Future(), goal.request
        line = Line(self._name(), request.text, request.speed, tell, ended.set_result)
        self._goals[line] = goal
        self.health.heard(request)
        try:
            self._add(line, request.interrupt)
            problem = await ended
        except InputError as error:
            problem = str(error)
        del self._goals[line]
        self.health.dropped += problem not in ("", "interrupted", "cancelled")
        (goal.canceled if goal.is_cancel_requested else goal.abort if problem else goal.succeed)()
        return Say.Result(success=not problem, message=problem or self._silence)

    def _name(self) -> str:
        return f"say-{self.conditions.run}-{next(self._numbers)}"

    def _add(self, line: Line, interrupt: bool = False) -> None:
        self._speaker.add(line, interrupt)
        if self._timer.is_canceled():
            self._timer.reset()

    @property
    def _silence(self) -> str:
        why = self._synthesist.silence or (self._loudspeaker and self._loudspeaker.problem)
        return f"the mouth moves in silence, as {why}" if why else ""

    def _tick(self) -> None:
        for line, goal in list(self._goals.items()):
            if goal.is_cancel_requested:
                self._speaker.cancel(line)
        self._speaker.tick(self.now())
        if self._silence not in ("", self._said):
            self._said = self._silence
            self.get_logger().warning(self._said)
        if not self._speaker.busy:
            self._timer.cancel()

    def _send(self, spoken: Spoken, start: float) -> None:
        utterance, sound = spoken.utterance, spoken.sound
        if utterance.symbols or utterance.cues:
            self._utterances.publish(MESSAGES.utterance(utterance, start, self.origin))
        if sound and self._loudspeaker:
            self._loudspeaker.play(utterance.id, sound, start + self._offset - self.now())
        if sound and self._sounds.get_subscription_count():
            message = msg.Sound(
                header=to_header(start + self._offset), id=utterance.id, rate=sound.rate
            )
            message.samples = array("h", sound.samples.tobytes())
            self._sounds.publish(message)

    def _stop(self, name: str) -> None:
        now = self.now()
        self._utterances.publish(MESSAGES.utterance(Utterance(id=name), now, self.origin))
        self._sounds.publish(msg.Sound(header=to_header(now), id=name))
        if self._loudspeaker:
            self._loudspeaker.stop(name)
