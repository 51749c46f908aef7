"""Reactions in, frames out."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from weakref import WeakValueDictionary

import numpy as np

from face_behaviour.animation.blinks import Blinks
from face_behaviour.animation.constraints import Constraints
from face_behaviour.animation.idle import Idle
from face_behaviour.animation.mirror import Mirror
from face_behaviour.animation.player import Phase, Playback, Player
from face_behaviour.animation.repertoire import Repertoire, unplayable, unplayable_warning
from face_behaviour.arrays import Floats
from face_behaviour.chance import DEFAULT_NAMESPACE, stream
from face_behaviour.face.frame import Frame
from face_behaviour.graph.model import MotionGraph
from face_behaviour.graph.synthesise import Synthesiser
from face_behaviour.mind.events import Reaction
from face_behaviour.mind.mind_map import MindMap, State
from face_behaviour.names import find, require
from face_behaviour.timeline import Timeline

_PLAYBACK_KEPT = 256  # for a caller that never asks for it

_SYNTHESISERS: WeakValueDictionary[MotionGraph, Synthesiser] = WeakValueDictionary()


class Animator:
    """Decides how a reaction looks. It reads no clock: every call is told the time, in seconds.

    Attributes:
        warning: Names the character's reactions that the graph cannot show; empty if none.
    """

    def __init__(
        self, graph: MotionGraph, mind_map: MindMap, seed: int, namespace: str = DEFAULT_NAMESPACE
    ) -> None:
        self.graph = graph
        self.state = ""
        synthesiser = _SYNTHESISERS.get(graph) or _SYNTHESISERS.setdefault(
            graph, Synthesiser(graph)
        )
        self._timeline = Timeline()
        self._time = 0.0
        self._playback: deque[Playback] = deque(maxlen=_PLAYBACK_KEPT)
        self._rng = stream(seed, "synthesis", namespace)
        self._player = Player(synthesiser, self._rng, self._playback.append)
        self._blinks = Blinks(stream(seed, "blinks", namespace))
        self._mirror = Mirror(self._player)
        self._layers = (
            Idle(synthesiser, self._player, stream(seed, "idle", namespace)),
            self._mirror,
            self._blinks,
        )
        self._constraints = Constraints(graph.space.rig)
        self._held = State()
        self.adopt(mind_map)

    @property
    def busy(self) -> bool:
        """Whether a reaction was under way in the last frame, or has started since."""
        return self._player.busy

    def adopt(self, mind_map: MindMap) -> None:
        """Take the expressions, states and settings of a character. The motion goes on."""
        self.map = mind_map
        self.repertoire = Repertoire(self.graph.labels, mind_map.expressions)
        self.warning = unplayable_warning(mind_map, self.repertoire)
        lacking = unplayable(mind_map, self.repertoire)
        self._warned_of = {mind_map.actions[name].expression for name in lacking}
        self._enter(find(self.state, mind_map.states) or "", self._time)

    def play(self, reaction: Reaction, now: float) -> None:
        """Start a reaction, from the pose and the velocity on display.

        A step that `warning` covers is skipped. Any other unknown expression is an error, and
        the face goes on as it was.
        """
        time = self._event_time(now)
        skipped = self._warned_of if reaction.name in self.map.actions else ()
        steps = [step for step in reaction.steps if step.expression not in skipped]
        cues = []
        try:
            cues = [(step, self.repertoire.resolve(step.expression)) for step in steps]
        finally:
            if reaction.steps and not cues:
                self._playback.append(
                    Playback(time, reaction, reaction.steps[0].expression, Phase.DROPPED)
                )
        if cues:
            self._player.play(
                reaction,
                cues,
                time,
                np.random.default_rng(reaction.seed) if reaction.seed else self._rng,
            )

    def hold_state(self, name: str, now: float) -> None:
        """Rest on a state, or on neutral for an empty name. A repeat does nothing."""
        state = require("state", name, self.map.states) if name.strip() else ""
        self._enter(state, self._event_time(now))

    def mirror(self, weights: Floats, now: float) -> None:
        """Take the blendshape weights (52,) of a face to follow, if the character mirrors."""
        self._mirror.see(weights, self._event_time(now))

    def frame(self, now: float) -> Frame:
        """The face. If `now` has gone back, as when a bag loops, the motion goes on unbroken."""
        self._time = time = max(self._timeline.read(now), self._time)
        face = self._player.sample(time)
        for layer in self._layers:
            layer.apply(time, face)
        return self._constraints.frame(now, face)

    def playback(self) -> list[Playback]:
        """The changes of phase since the last call."""
        changes = [replace(p, time=self._timeline.clock(p.time)) for p in self._playback]
        self._playback.clear()
        return changes

    def _event_time(self, now: float) -> float:
        """An event cannot change a frame that has been shown."""
        self._time = max(self._timeline.place(now), self._time)
        return self._time

    def _enter(self, state: str, time: float) -> None:
        held = self.map.states.get(state) or State()
        if held.look != self._held.look:
            self._player.rest_on(self.repertoire.combine(held.look), time)
        self.state, self._held = state, held
        self._blinks.enabled = self.map.blinks and held.blinks
        self._mirror.settings = None if held.ignore_stimuli else self.map.mirroring
