"""The animator's part: reactions, speech and points to look at in, frames out."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from face_behaviour.animation.animator import Animator
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import find, require
from face_behaviour.core.timeline import RESOLUTION
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.events import Mood, Reaction
from face_behaviour.mind.goals import ExpressGoal, ExpressStatus, Outcome
from face_behaviour.perception.percept import Place
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import Sample, TimedUtterance
from face_behaviour.runtime.parts.points import PendingPoints
from face_behaviour.runtime.parts.spoken_tags import SpokenTags
from face_behaviour.runtime.stamps import UtteranceClock, event_time
from face_behaviour.runtime.watchdog import Watchdog

LONGEST_SPEAKING = 60.0  # seconds after its last `true` at which `speaking` ends by itself
_PATIENCE = 1.0  # seconds for the mind to confirm a state
_HEARTBEAT = 0.5  # seconds between repeats of an open goal's status, by which the mind knows of it
_MIND_SILENCE = 5.0  # seconds without a mood, due each second, after which no goal is held any more


class AnimatorPart(Part):
    """Runs an `Animator`. It starts with a character of its own, and then follows the mind's.

    Args:
        animator: Makes the frames.
        points: Places the points that come in frames of tf2. Without it, none may.
    """

    role = "animator"

    def __init__(self, animator: Animator, points: PendingPoints | None = None) -> None:
        super().__init__()
        self.animator, self._points = animator, points
        self._numbers, self._utterances, self._tags = count(1), UtteranceClock(), SpokenTags()
        self._state = ""  # as the mind holds it; its character may come later
        self._lasting_state = ""  # that of the `state` topic, which outlives the mind
        self._has_mind, self._asked_state = False, ""
        self._mind_watchdog, self._mind_silent = Watchdog(_MIND_SILENCE), False
        self._statuses_repeated = -math.inf
        self._speaking_ends = self._confirmation_due = math.inf

    @property
    def busy(self) -> bool:
        """Whether a reaction or speech is under way, or a point waits for its transform."""
        return self.animator.busy or bool(self._points and self._points.waiting)

    @property
    def _state_to_keep(self) -> str:
        return self._asked_state if self._confirmation_due < math.inf else self._lasting_state

    def start(self) -> None:
        """Publish the names that it can show, and warn of the reactions that it cannot."""
        self._tell_of_repertoire("")

    def receive(self, topic: str, value: Any, now: float) -> None:
        """Take a value, and tell of any goal that it has started or cut off."""
        super().receive(topic, value, now)
        self._tell_of_goals()

    def on_character(self, text: str, now: float) -> None:
        """Take the expressions, the states and the settings of the mind's character."""
        if self._has_mind:  # it has been reset or restarted, or has become another character
            self.animator.drop_insights(now)
            self.animator.end_goals(Outcome.CUT_OFF, "cut off as the mind started afresh", now)
        self._has_mind = True
        if text != self.animator.map.text:
            warned = self.animator.warning
            self.animator.adopt(parse_mind_map(text, "the character topic"))
            self._rest(now)
            self._tell_of_repertoire(warned)

    def on_state(self, name: str, now: float) -> None:
        """Keep a state that the mind is asked for, and wait for it to confirm that it holds it."""
        states = self.animator.map.states
        self._asked_state = require("state", name, states) if name.strip() else ""
        if self._has_mind:
            self.host.publish("kept_state", self._asked_state)
            self._confirmation_due = now + _PATIENCE
            self._schedule()
        else:
            self._hold_unconfirmed(now)

    def on_held_state(self, name: str, now: float) -> None:
        """Rest on the mind's state. A mind that is started again must not take up a goal's."""
        self._state = name
        self._rest(now)
        self.host.publish("kept_state", self._state_to_keep)

    def on_lasting_state(self, name: str, _now: float) -> None:
        """Keep the state of the `state` topic for a mind that is started again."""
        self._lasting_state = name
        if name == self._asked_state:
            self._confirmation_due = math.inf
        self.host.publish("kept_state", self._state_to_keep)

    def on_held_context(self, name: str, _now: float) -> None:
        """Keep the mind's context for a mind that is started again."""
        self.host.publish("kept_context", name)

    def on_mood(self, mood: Mood, now: float) -> None:
        """Let the mood show."""
        self.animator.feel(mood, now)
        self._mind_watchdog.feed()
        if self._mind_silent:
            self._mind_silent = False
            self._rest(now)

    def on_accepted_goal(self, goal: ExpressGoal, now: float) -> None:
        """Show a goal's expression, or let go of it."""
        try:
            self.animator.direct(goal, now)
        except InputError as error:  # the mind warns of it
            self.animator.goals.news.append(ExpressStatus(goal.id, "", Outcome.REFUSED, str(error)))

    def on_reaction(self, reaction: Reaction, now: float) -> None:
        """Start a reaction."""
        time = event_time(reaction.time, now)
        if not reaction.id or time != reaction.time:
            name = reaction.id or f"animator-{next(self._numbers)}"
            reaction = replace(reaction, id=name, time=time)
        self.host.publish("played", reaction)
        self.animator.play(reaction, now)

    def on_utterance(self, timed: TimedUtterance, now: float) -> None:
        """Speak from the utterance's start, or cancel what has its id if it is empty."""
        utterance, start, sender = timed
        if not (utterance.symbols or utterance.cues):
            start = None
            if not utterance.id:
                self._utterances.silent_from = min(self._utterances.silent_from, now)
        elif sender is not None:
            start = self._believed_start(timed, sender, now)
        self.animator.say(utterance, now, 0.0 if start is None else start - now)
        if tags := self._tags.new_in(utterance, now):
            self.host.publish("spoken_tags", TimedUtterance(tags))
        try:
            self.animator.check(utterance)
        except InputError as error:
            self.host.warn("utterance", f"a cue of an utterance is passed over: {error}")

    def on_speaking(self, speaking: bool, now: float) -> None:
        """Move the mouth for a voice that gives no timings, but not for ever."""
        self.animator.set_speaking(speaking, now)
        self._speaking_ends = now + LONGEST_SPEAKING if speaking else math.inf
        self._schedule()

    def on_speech_level(self, level: float, now: float) -> None:
        """Follow the loudness of such a voice."""
        self.animator.set_speech_level(level, now)

    def on_mirror(self, face: Sample, now: float) -> None:
        """Follow someone else's blendshapes."""
        self.animator.mirror(face.values, now)

    def on_look_at(self, point: Place | Sequence[float], now: float) -> None:
        """Look at a point."""
        if isinstance(point, Place):
            self._locate("look_at", point, now)
        else:
            self.animator.look_at(point, now)

    def on_eyes_at(self, point: Place | Sequence[float], now: float) -> None:
        """Look at a point with the eyes alone."""
        if isinstance(point, Place):
            self._locate("eyes_at", point, now)
        else:
            self.animator.turn_eyes(point, now)

    def on_attended_at(self, point: Place | Sequence[float], now: float) -> None:
        """Learn where the attended person is."""
        if isinstance(point, Place):
            self._locate("attended_at", point, now)
        else:
            self.animator.attend(point, now)

    def tick(self, now: float) -> None:
        """End a `speaking` that nobody has ended, pass on a missed state, or follow a goal."""
        if self.due >= self._speaking_ends:
            self.on_speaking(False, now)
            limit = f"speaking has been true for {LONGEST_SPEAKING:g} s"
            self.host.warn("speaking", f"the mouth stops, as {limit}; to go on, send true again")
        elif self.due >= self._confirmation_due:
            self._confirmation_due, asked = math.inf, self._asked_state
            if asked != self._lasting_state and asked in ("", *self.animator.map.states):
                self._hold_unconfirmed(now)  # the mind may be dead
                self.host.publish("state", asked)
        else:
            self.animator.advance(now + RESOLUTION)  # so that rounding leaves nothing due
        self._tell_of_goals()

    def sample(self, now: float) -> Frame:
        """Publish a frame, and the changes of phase that it is the first to show."""
        host = self.host
        if self._points and self._points.waiting:
            self._pass_on(self._points, now)
            host.flush(now)
        frame = self.animator.frame(now)
        if "head" in host.wanted:
            layout = self.animator.graph.space.rig.layout.name
            host.publish("landmarks", Sample(now, frame.landmarks.ravel(), layout))
            host.publish("blendshapes", Sample(now, frame.weights, arkit.NAMES))
            host.publish("head", Sample(now, frame.angles, ANGLES))
        for change in self.animator.playback():
            host.publish("playback", change)
        if self.animator.goals.open or self._state != self._lasting_state:
            self._keep_in_touch(now)
        if self.animator.goals.news:
            self._tell_of_goals()
        return frame

    def rewind(self, seconds: float, now: float) -> None:
        """Move every deadline."""
        self._speaking_ends -= seconds
        self._confirmation_due -= seconds
        self._schedule()
        self._utterances.silent_from -= seconds
        self._tags.rewind(seconds)
        if self._points:
            self._points.rewind(seconds)

    def _tell_of_repertoire(self, warned: str) -> None:
        if "repertoire" in self.host.wanted:
            self.host.publish("repertoire", json.dumps(self.animator.repertoire.by_kind))
        if self.animator.warning not in ("", warned):
            self.host.warn("character", self.animator.warning)

    def _schedule(self) -> None:
        """While a goal is open, its end is told at its own time, and not at the next frame's."""
        goals_due = self.animator.due if self.animator.goals.open else math.inf
        self.due = min(self._speaking_ends, self._confirmation_due, goals_due)

    def _tell_of_goals(self) -> None:
        while self.animator.goals.news:
            self.host.publish("express_status", self.animator.goals.news.popleft())
        self._schedule()

    def _keep_in_touch(self, now: float) -> None:
        """Show the mind that its goals are in hand, and let go of those of a mind that is dead."""
        if self._has_mind and self._mind_watchdog.expired(now) and not self._mind_silent:
            self._mind_silent = True
            self.animator.end_goals(Outcome.LOST, "the animator does not hear the mind", now)
            self._rest(now)
        if not 0 <= now - self._statuses_repeated < _HEARTBEAT:
            self._statuses_repeated = now
            self.animator.goals.news.extend(self.animator.goals.open.values())

    def _hold_unconfirmed(self, now: float) -> None:
        self._lasting_state = self._asked_state
        self.on_held_state(self._asked_state, now)

    def _rest(self, now: float) -> None:
        state = self._lasting_state if self._mind_silent else self._state
        self.animator.hold_state(find(state, self.animator.map.states) or "", now)

    def _believed_start(self, timed: TimedUtterance, sender: str, now: float) -> float:
        clock, before = self._utterances, self._utterances.correction
        start = clock.start(timed.utterance, timed.start, sender, now)
        if clock.correction not in (0.0, before):
            side = "behind" if clock.correction > 0 else "ahead of"
            self.host.warn(
                "utterance",
                f"an utterance plays from its arrival, as its stamp is {abs(clock.correction):.1f} "
                f"s {side} this node's clock; synchronise the clocks, or leave the stamp at zero",
            )
        return start

    def _locate(self, topic: str, place: Place, now: float) -> None:
        assert self._points is not None  # whoever sends a `Place` has given the part its transforms
        self._points.add(topic, place, now)
        self._pass_on(self._points, now)

    def _pass_on(self, points: PendingPoints, now: float) -> None:
        """A located point comes back on its topic, where a bag's recorder sees it too."""
        for topic in points.ready(now):
            try:
                self.host.publish(topic, points.pop(topic))
            except InputError as error:
                self.host.refuse(topic, error)
