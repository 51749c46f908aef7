"""The `voice` node: texts in, utterances and their sound out."""

from __future__ import annotations

from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.task import Future

from face_behaviour.action import Say
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import fold
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.runtime.parts.voice import LiveVoicePart
from face_behaviour.speech.agenda import NO_VOICE
from face_behaviour.speech.speaker import CANCELLED, INTERRUPTED, Line
from face_behaviour.speech.voices.loudspeaker import Loudspeaker
from face_behaviour.speech.voices.synthesist import Synthesist

_PERIOD = 0.02  # seconds between samples, while there is something to say


class VoiceNode(FaceNode):
    """Hosts a `LiveVoicePart`, and serves the action `say`."""

    def __init__(self, **options: Any) -> None:
        super().__init__("voice", **options)
        declare = self.parameters.declare
        voice = declare("voice")
        if BOOLEANS.get(fold(voice)) is False:
            self.destroy_node()
            raise NotAskedForError("voice: is switched off")
        voice = "" if BOOLEANS.get(fold(voice)) else voice
        device, offset = declare("sound_device"), declare("sound_offset", self._set_offset)
        synthesist = Synthesist(voice, declare("language"), declare("speaker"))
        loudspeaker = None if NO_VOICE in (fold(device), fold(voice)) else Loudspeaker(device)
        self._part = LiveVoicePart(
            synthesist, loudspeaker, self.origin, f"say-{self.conditions.run}"
        )
        self._set_offset(offset)
        self._goals: dict[Line, Any] = {}
        self._timer = self.create_timer(_PERIOD, self._tick)
        self._host = RosHost(self, self._part)
        self._host.watch(["say"], lambda *_: self._wake())
        self._action = ActionServer(
            self,
            Say,
            "say",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.health.trouble = lambda: self._part.silence if loudspeaker else ""
        if voice:  # it may take long to load
            synthesist.start()
        self.announce()

    def destroy_node(self) -> None:
        """First stop the mouth, which has sentences in hand, the synthesis and the sound."""
        if hasattr(self, "_action"):
            with self._host.at(self.now()):
                self._part.close()
            # What a publisher has not delivered by its end is lost.
            self._host.publishers["utterance"].wait_for_all_acked(Duration(seconds=1))
            self._action.destroy()
        super().destroy_node()

    def _set_offset(self, offset: float) -> None:
        self._part.speaker.offset = offset

    async def _execute(self, goal: Any) -> Any:
        def tell(word: str, index: int) -> None:
            goal.publish_feedback(Say.Feedback(word=word, index=index))

        ended, request = Future(), goal.request
        line = Line(self._part.new_name(), request.text, request.speed, tell, ended.set_result)
        self._goals[line] = goal
        self.health.heard(request)
        try:
            with self._host.at(self.now()):
                self._part.speaker.add(line, request.interrupt)
            self._wake()
            problem = await ended
        except InputError as error:
            problem = str(error)
        del self._goals[line]
        self.health.dropped += problem not in ("", INTERRUPTED, CANCELLED)
        (goal.canceled if goal.is_cancel_requested else goal.abort if problem else goal.succeed)()
        return Say.Result(success=not problem, message=problem or self._part.silence)

    def _wake(self) -> None:
        if self._timer.is_canceled():
            self._timer.reset()

    def _tick(self) -> None:
        with self._host.at(now := self.now(), sampling=True):
            for line, goal in list(self._goals.items()):
                if goal.is_cancel_requested:
                    self._part.speaker.cancel(line)
            self._part.sample(now)
        self._host.advance(now)  # a sentence that has just come may be due already
        if not self._part.speaker.busy:
            self._timer.cancel()
