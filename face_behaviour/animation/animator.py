"""Turns reactions, speech and points to look at into frames."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from face_behaviour.animation.acting import STARTLE, Acting
from face_behaviour.animation.directing.arbiter import Arbiter, Claim
from face_behaviour.animation.directing.goals import Goals
from face_behaviour.animation.directing.reactions import Reactions
from face_behaviour.animation.directing.states import States
from face_behaviour.animation.directing.tags import Tags
from face_behaviour.animation.layers import FaceChannels, Layer
from face_behaviour.animation.layers.blinks import Blinks
from face_behaviour.animation.layers.constraints import Constraints
from face_behaviour.animation.layers.gaze import Gaze
from face_behaviour.animation.layers.gestures import Gestures
from face_behaviour.animation.layers.idle import Idle
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.layers.mirror import Mirror
from face_behaviour.animation.layers.mood import MoodFace
from face_behaviour.animation.layers.prosody import Prosody
from face_behaviour.animation.layers.speech import Speech
from face_behaviour.animation.layers.sway import Sway
from face_behaviour.animation.performer import Performer
from face_behaviour.animation.player import Phase, Playback, Player, StepAndLook
from face_behaviour.animation.repertoire import (
    Repertoire,
    mood_looks,
    unplayable,
    unplayable_warning,
)
from face_behaviour.animation.scheduler import Scheduler
from face_behaviour.animation.speech_cues import SpeechCues
from face_behaviour.core.arrays import Floats
from face_behaviour.core.names import find, require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, stream
from face_behaviour.core.timeline import Timeline
from face_behaviour.face.frame import Frame
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.events import Mood, Reaction
from face_behaviour.mind.goals import ExpressGoal, Outcome, Priority
from face_behaviour.mind.mind_map import Expression, MindMap
from face_behaviour.speech.utterance import Utterance, look_directions

_PLAYBACK_KEPT = 256  # for a caller that never asks for it
_SOON = 0.1  # seconds that `prepare` works ahead


class Animator:
    """Decides how a reaction looks. It reads no clock: every call is told the time, in seconds.

    The same seed and the same timed inputs give the same motion, whichever frames are asked for,
    unless more than 5 s pass without any call.

    Attributes:
        rate_limiter: Holds back reactions that come too fast to be shown, and keeps the newest.
        goals: Tells how the goals' expressions are getting on.
        insights: Those that have begun to show, each with that time, for the caller to take.
        warning: Names the character's reactions that the graph cannot show; empty if none.
    """

    def __init__(
        self,
        graph: MotionGraph,
        mind_map: MindMap,
        seed: int,
        namespace: str = DEFAULT_NAMESPACE,
        layers: Sequence[Layer] = (),
    ) -> None:
        def own(purpose: str) -> np.random.Generator:
            return stream(seed, purpose, namespace)

        self.graph = graph
        self.insights: deque[Reaction] = deque(maxlen=_PLAYBACK_KEPT)
        self._performer = performer = Performer.of(graph)
        self._timeline = Timeline()
        self._playback: deque[Playback] = deque(maxlen=_PLAYBACK_KEPT)
        self._inputs = inputs = LayerInputs()
        self._mood = MoodFace(performer, inputs)
        self._blinks = Blinks(own("blinks"), inputs)
        self._sway = Sway(own("sway"), inputs)
        self._gaze = Gaze(own("gaze"), inputs, self._sway, self._blinks.shifted)
        self._gestures = Gestures(own("gestures"), inputs, self._blinks.postpone)
        self._acting = Acting(inputs, self._gestures, self._gaze)
        self._player = Player(performer, inputs, self._acting, own("synthesis"), self._report)
        self._idle = Idle(performer.synthesiser, self._player, own("idle"))
        self._mirror = Mirror(self._player)
        self._prosody = Prosody(own("prosody"), inputs)
        self._speech = Speech(graph.space.rig, own("speech"), inputs, self._prosody)
        self._layers = (  # speech comes after all that could keep the lips apart
            self._mood,
            self._idle,
            self._mirror,
            self._gestures,
            self._speech,
            self._prosody,
            self._blinks,
            self._gaze,
        )
        self._user_layers = tuple(layers)
        self._constraints = Constraints(graph.space.rig)
        self._arbiter = arbiter = Arbiter(self._player, self._gestures)
        self._reactions = Reactions(self._player, arbiter, self._acting, self._report)
        self.goals = Goals(partial(stream, seed, "goals", namespace), self._reactions)
        layers_at_rest = self._blinks, self._sway, self._mirror, self._gaze
        self._states = States(self._player, self._reactions, self._acting, *layers_at_rest)
        tags = Tags(arbiter, self._reactions, self._gestures, self._look)
        self._cues = SpeechCues(
            own("cues"), self._gestures, self._prosody, self._gaze, self._blinks, tags
        )
        self._scheduler = Scheduler(
            (self._player, self._reactions, *self._layers, self._sway, self._cues)
        )
        self.rate_limiter = self._reactions.rate_limiter
        self.adopt(mind_map)

    @property
    def state(self) -> str:
        """The state that the face rests on; empty for none."""
        return self._states.held

    @property
    def busy(self) -> bool:
        """Whether a reaction, a gesture or speech is under way, as of the latest frame or input."""
        waiting = min(self._reactions.due, self._gestures.due) < math.inf
        return self._player.busy or waiting or self._speech.busy(self._scheduler.time)

    @property
    def due(self) -> float:
        """When a goal may next change its phase or be cut off, in the caller's seconds."""
        return self._timeline.clock(min(self._player.due, self._reactions.due, self._cues.due))

    def adopt(self, mind_map: MindMap) -> None:
        """Take the expressions, states and settings of a character. The motion goes on."""
        self.map = mind_map
        self.repertoire = Repertoire(self.graph.labels, mind_map.expressions, mind_map.postures)
        self.warning = unplayable_warning(mind_map, self.repertoire)
        lacking = unplayable(mind_map, self.repertoire)
        self._warned_of = {mind_map.actions[name].expression for name in lacking}
        self._inputs.life, self._idle.enabled = mind_map.life, mind_map.life.idle
        self._inputs.mood = self._inputs.temperament = mind_map.temperament
        self._gestures.known, looks = mind_map.gestures, mood_looks(mind_map, self.repertoire)
        self._mood.adopt(looks, mind_map.named(mind_map.personality), self._scheduler.time)
        state = find(self.state, mind_map.states) or ""
        self._states.rest_on(state, mind_map, self.repertoire, self._scheduler.time)
        self._scheduler.reschedule()

    def play(self, reaction: Reaction, now: float) -> None:
        """Start a reaction from the pose and the velocity on display, unless it is outranked.

        A step that `warning` covers is skipped. Any other unknown expression is an error, and
        the face goes on as it was. A gesture interrupts nothing, and nor does the startle
        that some stimuli cause.
        """
        time = self._event_time(now)
        priority = Priority.of(reaction)
        startles = not reaction.insight and find(reaction.cause, self.map.startles)
        if startles and self._arbiter.allows(STARTLE, priority):
            self._acting.startle(reaction.steps[0].intensity if reaction.steps else 1.0, time)
        self._reactions.play(Claim(reaction, self._resolve(reaction, time), priority), time)

    def direct(self, goal: ExpressGoal, now: float) -> None:
        """Show a goal's expression, or let go of it for a cancel. Its state is for the mind."""
        time = self._event_time(now)
        self.goals.cancel(goal.id, time)
        if goal.expression and not goal.cancel:
            self.goals.start(goal, self.repertoire.resolve(goal.expression), self.map.hold, time)

    def end_goals(self, outcome: Outcome, message: str, now: float) -> None:
        """Let go of every goal's expression."""
        self.goals.end_all(outcome, message, self._event_time(now))

    def advance(self, now: float) -> None:
        """Plan up to a time, without making a frame."""
        self._event_time(now)

    def hold_state(self, name: str, now: float) -> None:
        """Rest on a state, or on neutral for an empty name. A repeat does nothing.

        A gesture that the state names is made once, as it begins.
        """
        state = require("state", name, self.map.states) if name.strip() else ""
        time = self._event_time(now)
        if state != self.state:
            self._states.begin(state, self.map, self.repertoire, time)

    def drop_insights(self, now: float) -> None:
        """Forget the insights that are waiting, as the mood that they speak for is gone."""
        self._reactions.drop_insights(self._event_time(now))

    def feel(self, mood: Mood, now: float) -> None:
        """Take the mood, which shows on the resting face and in the way that it moves."""
        time = self._scheduler.advance(self._timeline.place(now))
        self._inputs.mood = np.array((mood.pleasure, mood.arousal, mood.dominance))
        if self._mood.feel(mood.weights, time):
            self._scheduler.reschedule()

    def mirror(self, weights: Floats, now: float) -> None:
        """Take the blendshape weights (52,) of a face to follow, if the character mirrors."""
        self._mirror.see(weights, self._event_time(now))

    def look_at(self, point: Sequence[float] | None, now: float) -> None:
        """Look at a point, in metres from the base of the neck. None stops looking at it."""
        self._gaze.due = time = self._event_time(now)
        self._gaze.asked.set(point, time)

    def turn_eyes(self, point: Sequence[float] | None, now: float) -> None:
        """As `look_at`, but with the eyes alone: the head goes on as it would have."""
        self._gaze.due = time = self._event_time(now)
        self._gaze.eyes_only.set(point, time)

    def attend(self, point: Sequence[float] | None, now: float) -> None:
        """Say where the attended person is just now. `look_at` comes before them."""
        self._gaze.due = time = self._event_time(now)
        self._gaze.attended.set(point, time, lasting=False)

    def say(self, utterance: Utterance, now: float, delay: float = 0.0) -> None:
        """Speak, `delay` seconds from now. One with no symbols and no cues cancels its id."""
        time = self._event_time(now)
        if not (utterance.symbols or utterance.cues):
            self._speech.cancel(utterance.id, time)
            self._cues.cancel(utterance.id, time)
            return
        self._speech.say(utterance, time + delay, time)
        self._cues.add(utterance, time + delay, time)

    def check(self, utterance: Utterance) -> None:
        """Refuse an utterance with a cue that cannot be shown. `say` would pass over that cue."""
        for kind, value in {(cue.kind, cue.value) for cue in utterance.cues}:
            if kind == "expression":
                self.repertoire.resolve(value)
            elif kind == "look":
                look_directions(value or "away")

    def set_speaking(self, speaking: bool, now: float) -> None:
        """Say whether a voice that gives no timings is speaking."""
        self._speech.set_speaking(speaking, self._event_time(now))

    def set_speech_level(self, level: float, now: float) -> None:
        """Take the loudness of such a voice."""
        self._speech.set_level(level, self._event_time(now))

    def frame(self, now: float) -> Frame:
        """Plan up to a time, and sample the face there. Asking again gives the same frame.

        If `now` has gone back, as when a bag loops, the motion goes on unbroken.
        """
        time = self._scheduler.advance(self._timeline.read(now))
        face = self._player.sample(time)
        for layer in self._layers:
            layer.apply(time, face)
        for user_layer in self._user_layers:
            user_layer.apply(time, FaceChannels(face))
        return self._constraints.frame(now, face, self._inputs.mood)

    def prepare(self) -> None:
        """Do in spare time the synthesis of the next few frames, so that each is quick to make.

        It is optional, and changes no frame: `frame` does whatever is left.
        """
        for part in (self._player, self._idle, self._speech):
            part.prepare(self._scheduler.time + _SOON)

    def playback(self) -> list[Playback]:
        """The changes of phase since the last call."""
        if not self._playback:
            return []
        changes = [replace(p, time=self._timeline.clock(p.time)) for p in self._playback]
        self._playback.clear()
        return changes

    def _resolve(self, reaction: Reaction, time: float) -> list[StepAndLook]:
        skipped = self._warned_of if reaction.name in self.map.actions else ()
        steps = [step for step in reaction.steps if step.expression not in skipped]
        resolved = []
        try:
            resolved = [(step, self.repertoire.resolve(step.expression)) for step in steps]
        finally:
            if reaction.steps and not resolved:
                self._reactions.drop(reaction, time)
        return resolved

    def _look(self, name: str) -> Expression:
        return self.repertoire.resolve(name)

    def _report(self, change: Playback) -> None:
        self._playback.append(change)
        self._mirror.due = change.time  # it yields to a reaction
        reaction, phase = change.reaction, change.phase
        self.goals.follow(change)
        if phase is Phase.OFFSET:
            self._cues.offer_face(change.time)
        elif phase is Phase.IDLE:
            self._reactions.rest(change.time)
        elif phase is Phase.ONSET and reaction.insight:
            self.insights.append(replace(reaction, time=self._timeline.clock(change.time)))

    def _event_time(self, now: float) -> float:
        """Plan up to an input's time, and return it. It is never before a frame that was shown."""
        time = self._scheduler.advance(self._timeline.place(now))
        self._scheduler.reschedule()
        return time
