"""The idle layer: the face is never quite still."""

from __future__ import annotations

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.player import Player
from face_behaviour.core.arrays import Floats, smoothstep
from face_behaviour.graph.idle import hop
from face_behaviour.graph.synthesise import Synthesiser

_HOP_TIME = (0.45, 1.1)  # seconds; the thesis hops every 0.5

# Metres. Each region's hops are long and short by turns, so that it moves even if two in a row
# go the same way.
_NEAR, _FAR = 0.00015, 0.0006


class Idle:
    """Glides from one small hop to the next, around whatever expression the player aims at.

    It is added to the expression and never stops, so it needs no blending in or out.
    """

    def __init__(self, synthesiser: Synthesiser, player: Player, rng: np.random.Generator) -> None:
        self._synthesiser, self._player, self._rng = synthesiser, player, rng
        self.enabled = True  # the hop that is under way, and the one back, still end
        self._from = self._change = np.zeros(channels.size(synthesiser.graph.space))
        self._start = self._end = 0.0
        self._ready: Floats | None = None  # where the next hop lands
        self._far = np.arange(len(synthesiser.finders)) % 2 == 0

    def apply(self, time: float, face: Floats) -> None:
        """Add the idle motion to the channels, in place."""
        if time - self._end > _HOP_TIME[1]:  # nobody saw the hops that were missed
            self._end = time
        while time >= self._end:
            self._hop()
        face += self._from + self._change * smoothstep(
            (time - self._start) / (self._end - self._start)
        )

    def prepare(self, time: float) -> None:
        """Choose the next hop now, if it starts by `time`."""
        if time >= self._end and self._ready is None:
            self._ready = self._landing()

    def _hop(self) -> None:
        landing, self._ready = self._landing() if self._ready is None else self._ready, None
        self._from = self._from + self._change
        self._change = landing * self.enabled - self._from
        self._start, self._end = self._end, self._end + self._rng.uniform(*_HOP_TIME)

    def _landing(self) -> Floats:
        pose, space = self._player.goal_pose, self._synthesiser.graph.space
        self._far = ~self._far
        reach = np.where(self._far, _FAR, _NEAR) * self._rng.uniform(0.8, 1.1, len(self._far))
        change = hop(self._synthesiser, pose, self._player.goal.labels, reach, self._rng)
        still, moved = channels.from_poses(np.array([pose, pose + change]), space)
        return np.asarray(moved - still)
