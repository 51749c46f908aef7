"""The skill `say`, as a client of the voice's own action."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from face_behaviour.action import Say
from face_behaviour.core.errors import InputError
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.skills.markup import translate
from face_behaviour.nodes.skills.relay import Relay, RelayedGoal
from face_behaviour.nodes.skills.server import Call, Code, SkillServer
from face_behaviour.speech.agenda import NOTHING_TO_SAY
from face_behaviour.speech.markup import LONGEST_TEXT
from face_behaviour.speech.speaking.line import CANCELLED, INTERRUPTED

_CODES = {
    INTERRUPTED: Code.INTERRUPTED,
    CANCELLED: Code.INTERRUPTED,  # by someone else, since the caller's own cancel ends it at once
    NOTHING_TO_SAY: Code.BAD_MESSAGE,
}
_LAST_INDEX = 2**16 - 1  # `data_int` is a uint16


class SaySkill(SkillServer):
    """Says one goal's `input` at a time.

    Attributes:
        on_expression: Is told the `meta` of a goal whose text sets an expression.
    """

    def __init__(
        self, node: FaceNode, action_type: Any, name: str, wake: Callable[[], None]
    ) -> None:
        self._voice = Relay(node, Say, "say", "voice")
        self.on_expression: Callable[[Any], None] = lambda meta: None
        super().__init__(node, action_type, name, wake)

    def start(self, call: Call) -> None:
        """Stop the goal before it, and hand its text to the voice."""
        if (length := len(call.request.input)) > LONGEST_TEXT:
            raise InputError(f"a text may have {LONGEST_TEXT} characters, not {length}")
        text, sets_expression = translate(call.request.input)
        if not text:
            raise InputError(NOTHING_TO_SAY)
        for old in self.running[:-1]:
            self.preempt(old, call)
        if sets_expression:
            self.on_expression(call.request.meta)
        relayed = RelayedGoal(
            Say.Goal(text=text),
            on_result=partial(_finish, call),
            on_lost=partial(call.end, Code.OTHER),
            on_feedback=partial(self._tell_word, call),
        )
        call.on_end = partial(self._voice.cancel, relayed)
        self._voice.send(relayed)

    def tick(self) -> None:
        """Also notice a voice that has come or gone."""
        super().tick()
        if self._voice.goals:
            self._voice.tick()

    def destroy(self) -> None:
        """Also destroy the client."""
        super().destroy()
        self._voice.destroy()

    def _tell_word(self, call: Call, spoken: Any) -> None:
        message = self.action_type.Feedback()
        message.feedback.data_str = spoken.word
        message.feedback.data_int = min(spoken.index, _LAST_INDEX)
        call.handle.publish_feedback(message)


def _finish(call: Call, result: Any) -> None:
    call.end(
        Code.DONE if result.success else _CODES.get(result.message, Code.OTHER), result.message
    )
