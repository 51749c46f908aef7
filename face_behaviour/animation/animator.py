"""Reactions, speech and things to look at in, frames out."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

import numpy as np

from face_behaviour.animation.layers import FaceChannels, Layer
from face_behaviour.animation.layers.blinks import Blinks
from face_behaviour.animation.layers.constraints import Constraints
from face_behaviour.animation.layers.gaze import Gaze, Mode
from face_behaviour.animation.layers.gestures import NOTICE, Gestures
from face_behaviour.animation.layers.idle import Idle
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.layers.mirror import Mirror
from face_behaviour.animation.layers.speech import Speech
from face_behaviour.animation.player import Phase, Playback, Player, StepAndLook
from face_behaviour.animation.repertoire import Repertoire, unplayable, unplayable_warning
from face_behaviour.animation.speech_cues import SpeechCues, direction
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import find, require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, stream
from face_behaviour.core.timeline import Timeline
from face_behaviour.face.frame import Frame
from face_behaviour.graph.model import MotionGraph
from face_behaviour.graph.synthesise import Synthesiser
from face_behaviour.mind.events import LONGEST_HOLD, Reaction, Step
from face_behaviour.mind.mind_map import MindMap, State
from face_behaviour.mind.rate_limiter import RateLimiter
from face_behaviour.speech.utterance import Cue, Utterance

_PLAYBACK_KEPT = 256  # for a caller that never asks for it
_BREATH = 0.7  # seconds of silence within which a speaker is still talking
_SOON = 0.1  # seconds that `prepare` works ahead

_SYNTHESISERS: WeakValueDictionary[MotionGraph, Synthesiser] = WeakValueDictionary()


class Animator:
    """Decides how a reaction looks. It reads no clock: every call is told the time, in seconds.

    Attributes:
        rate_limiter: Of reactions that come too fast to be shown, it keeps the newest.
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
        self.state = ""
        synthesiser = _SYNTHESISERS.get(graph) or _SYNTHESISERS.setdefault(
            graph, Synthesiser(graph)
        )
        self._timeline = Timeline()
        self._time = self._framed = 0.0
        self._talked = -_BREATH
        self._playback: deque[Playback] = deque(maxlen=_PLAYBACK_KEPT)
        self._gesturing: list[Playback] = []  # the ends of reactions that are gestures alone
        self._rng, self._inputs = own("synthesis"), LayerInputs()
        self._player = Player(synthesiser, self._rng, self._playback.append)
        self._idle = Idle(synthesiser, self._player, own("idle"))
        self._mirror = Mirror(self._player)
        self._speech = Speech(graph.space.rig, own("speech"))
        self._gestures = Gestures(own("gestures"), self._inputs)
        self._blinks = Blinks(own("blinks"), self._inputs)
        self._gaze = Gaze(own("gaze"), self._inputs, self._gestures, self._blinks.shifted)
        self._layers = (
            self._idle,
            self._mirror,
            self._speech,
            self._gestures,
            self._gaze,
            self._blinks,
        )
        self._cues = SpeechCues(own("cues"), self._gestures, self._gaze, self._blinks, self._show)
        self._prompted: Reaction | None = None
        self._user_layers = tuple(layers)
        self._constraints = Constraints(graph.space.rig)
        self._held = State()
        self.rate_limiter = RateLimiter[tuple[Reaction, list[StepAndLook]]]()
        self.adopt(mind_map)

    @property
    def busy(self) -> bool:
        """Whether a reaction or an utterance was under way in the last frame, or has come since."""
        waiting = self._gesturing or self.rate_limiter.waiting
        return self._player.busy or self._speech.busy or bool(waiting)

    def adopt(self, mind_map: MindMap) -> None:
        """Take the expressions, states and settings of a character. The motion goes on."""
        self.map = mind_map
        self.repertoire = Repertoire(self.graph.labels, mind_map.expressions)
        self.warning = unplayable_warning(mind_map, self.repertoire)
        lacking = unplayable(mind_map, self.repertoire)
        self._warned_of = {mind_map.actions[name].expression for name in lacking}
        self._inputs.life, self._idle.enabled = mind_map.life, mind_map.life.idle
        self.feel(mind_map.temperament)
        self._enter(find(self.state, mind_map.states) or "", self._time)

    def play(self, reaction: Reaction, now: float) -> None:
        """Start a reaction, from the pose and the velocity on display.

        A step that `warning` covers is skipped. Any other unknown expression is an error, and
        the face goes on as it was. A nod or a shake starts at once, and interrupts nothing.
        """
        time = self._event_time(now)
        steps = self._resolve(reaction, time)
        if steps and not reaction.insight:
            if self.rate_limiter.waiting:
                self._drop(self.rate_limiter.waiting[0], time)
            if not self.rate_limiter.admit((reaction, steps), time):
                return
        self._start(reaction, steps, time)

    def hold_state(self, name: str, now: float) -> None:
        """Rest on a state, or on neutral for an empty name. A repeat does nothing."""
        state = require("state", name, self.map.states) if name.strip() else ""
        self._enter(state, self._event_time(now))

    def feel(self, mood: Floats) -> None:
        """Take the pleasure, arousal and dominance (3,) that are to show in blinks and gaze."""
        self._mood = mood
        self._inputs.feel(mood, self.map.temperament)

    def mirror(self, weights: Floats, now: float) -> None:
        """Take the blendshape weights (52,) of a face to follow, if the character mirrors."""
        self._mirror.see(weights, self._event_time(now))

    def look_at(self, point: Sequence[float] | None, now: float) -> None:
        """Look at a point, in metres from the base of the neck. None lets go."""
        self._gaze.asked.set(point, self._event_time(now))

    def attend(self, point: Sequence[float] | None, now: float) -> None:
        """Say where the attended person is just now. `look_at` comes before them."""
        self._gaze.attended.set(point, self._event_time(now), lasting=False)

    def say(self, utterance: Utterance, now: float, delay: float = 0.0) -> None:
        """Speak, `delay` seconds from now. One with no symbols and no cues cancels its id."""
        time = self._event_time(now)
        if not (utterance.symbols or utterance.cues):
            self._speech.cancel(utterance.id, time)
            self._cues.cancel(utterance.id)
            return
        self._speech.say(utterance, time + delay, time)
        self._cues.add(utterance, time + delay)

    def check(self, utterance: Utterance) -> None:
        """Refuse an utterance with a cue that cannot be shown. `say` would pass over that cue."""
        for kind, value in {(cue.kind, cue.value) for cue in utterance.cues}:
            if kind == "expression":
                self.repertoire.resolve(value)
            elif kind == "look":
                direction(value)

    def set_speaking(self, speaking: bool, now: float) -> None:
        """Say whether a voice that gives no timings is speaking."""
        self._speech.set_speaking(speaking, self._event_time(now))

    def set_speech_level(self, level: float, now: float) -> None:
        """Take the loudness of such a voice."""
        self._speech.set_level(level, self._event_time(now))

    def frame(self, now: float) -> Frame:
        """The face. If `now` has gone back, as when a bag loops, the motion goes on unbroken."""
        if (time := self._timeline.read(now)) < self._time:
            time = self._time
        self._time = time
        if self.rate_limiter.waiting and (newest := self.rate_limiter.release(time)):
            self._start(*newest, time)
        if self._cues.busy:
            with suppress(InputError):  # `check` tells of these
                self._cues.advance(time)
        if self._speech.busy:
            since = max(self._framed, time - NOTICE)
            for strength in self._speech.accents(since + NOTICE, time + NOTICE):
                self._gestures.stress(strength, time)
        self._talked, self._framed = time if self._speech.talking else self._talked, time
        self._inputs.talking = time - self._talked < _BREATH
        while self._gesturing and self._gesturing[0].time <= time:
            self._playback.append(self._gesturing.pop(0))
        face = self._player.sample(time)
        for layer in self._layers:
            layer.apply(time, face)
        for user_layer in self._user_layers:
            user_layer.apply(time, FaceChannels(face))
        return self._constraints.frame(now, face, self._mood)

    def prepare(self) -> None:
        """Do in spare time the synthesis of the next few frames, so that each is quick to make.

        It is optional: `frame` does whatever is left.
        """
        for part in (self._player, self._idle, self._speech):
            part.prepare(self._time + _SOON)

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
                self._drop(reaction, time)
        return resolved

    def _drop(self, reaction: Reaction, time: float) -> None:
        self._playback.append(Playback(time, reaction, reaction.steps[0].expression, Phase.DROPPED))

    def _start(self, reaction: Reaction, steps: list[StepAndLook], time: float) -> None:
        end = time
        for step, look in steps:
            if look.gesture:
                end = self._gestures.make(look.gesture, step.intensity * step.share, end)
        if facial := [(step, look) for step, look in steps if look.facial]:
            rng = np.random.default_rng(reaction.seed) if reaction.seed else self._rng
            self._player.play(reaction, facial, time, rng)
        elif steps:
            first, last = steps[0][0].expression, steps[-1][0].expression
            self._playback.append(Playback(time, reaction, first, Phase.ONSET))
            self._gesturing.append(Playback(end, reaction, last, Phase.IDLE))

    def _show(self, cue: Cue | None, time: float) -> None:
        """An utterance's expression is a reaction that holds until its words end."""
        if cue is None:
            self._player.release(self._prompted, time)
            return
        reaction = Reaction(cue.value, (Step(cue.value, cue.intensity, LONGEST_HOLD),))
        self._start(reaction, self._resolve(reaction, time), time)
        self._prompted = reaction

    def _event_time(self, now: float) -> float:
        """An event cannot change a frame that has been shown."""
        self._time = max(self._timeline.place(now), self._time)
        return self._time

    def _enter(self, state: str, time: float) -> None:
        held = self.map.states.get(state) or State()
        look = self.repertoire.combine(held.look)
        if held.look != self._held.look:
            self._player.rest_on(look, time)
        self.state, self._held = state, held
        self._blinks.enabled, self._gestures.awake = held.blinks, not held.ignore_stimuli
        self._mirror.settings = None if held.ignore_stimuli else self.map.mirroring
        looks = any(name.startswith(("gaze_", "eyeLook")) for name in look.pose)
        self._gaze.mode = (
            Mode.ASLEEP if held.ignore_stimuli else Mode.STEADY if looks else Mode.FREE
        )
