"""The `voice` node: texts in, utterances and their sound out."""

from __future__ import annotations

import math
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.task import Future

from face_behaviour.action import Say
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import fold
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import RosHost
from face_behaviour.nodes.hosting.message_types import load_type
from face_behaviour.nodes.main import NotAskedForError
from face_behaviour.runtime.audio_common import AUDIO_STAMPED, AudioCommon, audio_type
from face_behaviour.runtime.parts.voice import PERIOD, LiveVoicePart
from face_behaviour.runtime.topics import SOUND, TO_THE_VOICE
from face_behaviour.speech.agenda import EXTERNAL, NO_VOICE
from face_behaviour.speech.speaking.line import CANCELLED, INTERRUPTED, Line
from face_behaviour.speech.voices.loudspeaker import Loudspeaker
from face_behaviour.speech.voices.synthesist import Synthesist

_SOON = 0.001  # seconds: the shortest wait for a deadline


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
        external = fold(voice) == EXTERNAL
        synthesist = Synthesist(voice, declare("language"), declare("speaker"))
        loudspeaker = None if NO_VOICE in (fold(device), fold(voice)) else Loudspeaker(device)
        self._part = LiveVoicePart(
            synthesist, loudspeaker, self.origin, f"say-{self.conditions.run}"
        )
        self._set_offset(offset)
        self._set_timeout(declare("stream_timeout", self._set_timeout))
        if external or fold(voice) in ("", NO_VOICE):
            self._part.has_tts = lambda: external or self._finds_tts()
        kind, rate = audio_type(declare("speech_audio_type")), declare("speech_audio_rate")
        if kind != SOUND:
            self._part.subscriptions.pop("speech_audio")  # so that the host does not subscribe
        self._goals: dict[Line, Any] = {}
        self._timer, self._period = self.create_timer(PERIOD, self._tick), PERIOD
        self._host = RosHost(self, self._part)
        self._host.watch(TO_THE_VOICE, lambda *_: self._schedule())
        if kind != SOUND:
            self._listen_to(kind, AudioCommon(rate))
        self._action = ActionServer(
            self,
            Say,
            "say",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.health.trouble = lambda: self._part.silence if loudspeaker else ""
        if not external:  # now, so that the first reply does not wait for it to load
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
        self._part.offset = offset

    def _set_timeout(self, seconds: float) -> None:
        self._part.stream.timeout = seconds

    def _finds_tts(self) -> bool:
        """Whether some node takes the sentences, and some node sends sound."""
        takers = self._host.publishers["sentences"].get_subscription_count()
        return bool(takers and self.count_publishers(self.resolve_topic_name("speech_audio")))

    def _listen_to(self, kind: str, reader: AudioCommon) -> None:
        def take(message: Any) -> None:
            if timed := reader.read(message, now := self.now()):
                with self._host.at(now):
                    self._part.on_speech_audio(timed, now)
                self._schedule()

        message_type = load_type(kind)
        reader.read(message_type(), self.now())  # refuses the other package's type of that name
        # The nodes that have this message send it without a promise of delivery.
        profile = qos.EVERY_READING if kind == AUDIO_STAMPED else qos.EVERY_EVENT
        self.listen(message_type, "speech_audio", take, profile)

    async def _execute(self, goal: Any) -> Any:
        def tell(word: str, index: int) -> None:
            goal.publish_feedback(Say.Feedback(word=word, index=index))

        ended, request = Future(), goal.request
        self.health.heard(request)
        try:
            with self._host.at(self.now()):
                line = self._part.line(request.text, request.speed)
                line.on_word, line.on_end = tell, ended.set_result
                self._part.add(line, request.interrupt)
            self._goals[line] = goal
            self._schedule()
            problem = await ended
            del self._goals[line]
        except InputError as error:
            problem = str(error)
        self.health.dropped += problem not in ("", INTERRUPTED, CANCELLED)
        (goal.canceled if goal.is_cancel_requested else goal.abort if problem else goal.succeed)()
        return Say.Result(success=not problem, message=problem or self._part.silence)

    def _schedule(self) -> None:
        """Set the timer. Another TTS's pieces keep putting off its deadline, so it seldom fires."""
        before, self._period = self._period, self._part.period
        if self._goals:  # they may be cancelled at any time
            self._period = min(self._period, PERIOD)
        polling = self._period < math.inf
        wait = self._period if polling else max(self._part.due - self.now(), _SOON)
        if wait == math.inf:
            self._timer.cancel()
        elif not (polling and self._period == before):
            self._timer.timer_period_ns = math.ceil(wait * 1e9)
            self._timer.reset()

    def _tick(self) -> None:
        with self._host.at(now := self.now(), sampling=True):
            for line, goal in list(self._goals.items()):
                if goal.is_cancel_requested:
                    self._part.cancel(line)
            self._part.sample(now)
        self._schedule()
