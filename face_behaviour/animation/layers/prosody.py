"""The prosody layer: the head and the brows move with the phrases and the stresses of speech.

docs/lip-sync.md has the published work that this follows.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.strokes import Strokes
from face_behaviour.core.arrays import Floats, within
from face_behaviour.core.random_streams import draw
from face_behaviour.face import arkit
from face_behaviour.speech.lips.passage import Ending, Passage, Phrase
from face_behaviour.speech.lips.pose_track import PoseTrack

_Range = tuple[float, float]

NOTICE = 0.15  # seconds by which a beat starts ahead of its syllable, so as to land on it
LEAD_IN = 0.3  # seconds by which the head starts ahead of a phrase, as the breath is drawn

# Radians, each drawn from its range. People talking to a camera move their heads with standard
# deviations of 4.4° in pitch and 3.4° in roll, and these sizes come a little under that.
_LIFT = (0.1, 0.135)  # of the chin, as a sentence starts
_LIFT_AFTER_PAUSE = (0.05, 0.11)  # within a sentence
_FALL = (0.045, 0.07)  # of the chin, before a pause and after a sentence's first phrase
_TURN, _STEP = (0.02, 0.11), (0.06, 0.14)  # from pose to pose: of yaw, and of pitch and roll
_WIDEST = (0.1, 0.08, 0.1)  # yaw, pitch and roll that such steps stay within
_QUESTION_LIFT, _QUESTION_TILT = (0.1, 0.13), (0.07, 0.1)
_NOD, _EMPHATIC_NOD = (0.045, 0.095), 0.15
_AGAINST_LIFT = 0.5  # the share of a nod that is left while the chin lifts
_ACCELERATION = 5.2  # radians a second², which is the 300°/s² of a small servo neck

# Weights. People's brows move with a standard deviation of 2 mm, which is a weight of about 0.2.
_RAISE, _EMPHATIC_RAISE, _QUESTION_RAISE = (0.38, 0.62), 0.75, (0.65, 0.8)
_INNER_SHARE = 0.7  # `browInnerUp` goes further than the outer shapes, and would look worried
_RAISE_CHANCE = 0.5  # on a stressed syllable; the first of a sentence always has one
_FROWN = 0.3  # brows that are lowered or slanted this far go further that way, and not up
_DEEPENING = 1.6  # of such a frown on a stress, by its weight and the room that is left
_ALWAYS_UP = 0.5  # the share of a question's raise that shows even then

# Seconds, at a tempo of 1
_PHRASE = (0.9, 1.4)  # longer speech without a pause is cut into phrases of about this length
_FULL_PHRASE = 0.7  # a shorter phrase moves the head less
_SWING, _QUICKEST = 0.55, 0.4  # of the head to a new pose, as a rule and at least
_TRAILING = (0.22, 0.1)  # of yaw and of roll behind the pitch
_HOLD = 0.5  # of a question's pose after its last sound
_RETURN = 0.7  # of the head to rest
_STOPPING = 0.4  # of the talking head, as it gives way to a gesture
_NOD_DOWN, _NOD_UP, _NOD_GAP = 0.25, 0.33, 0.38
_BROWS_UP, _BROWS_HELD, _BROWS_DOWN = 0.22, (0.05, 0.45), 0.35
_CLOSE = 0.5  # at the end of a sentence, in which only its ending moves the brows

_TIDYING = 0.5  # seconds between two times that it forgets what is over

_YAW, _PITCH, _ROLL = range(channels.OWN_HEAD.start, channels.OWN_HEAD.stop)
_INNER = arkit.INDEX["browInnerUp"]
_OUTER, _DOWN = (arkit.starting(name).tolist() for name in ("browOuterUp", "browDown"))
_LIFTED = ((_INNER, _INNER_SHARE), *((b, 1.0) for b in _OUTER), *((b, 0.0) for b in _DOWN))


class Prosody:
    """Moves the head through each phrase, and marks stressed syllables with nods and the brows.

    A phrase is laid down whole, with its way back to rest, which the next phrase may replace.
    """

    def __init__(self, rng: np.random.Generator, inputs: LayerInputs) -> None:
        self.due = math.inf
        self._rng, self._inputs = rng, inputs
        self._yaw, self._pitch, self._roll, self._nod = (Strokes(_ACCELERATION) for _ in range(4))
        self._raise, self._asking = Strokes(), Strokes()  # the brows, on a stress and in a question
        self._stillness = Strokes()  # 1 while the head stays at the `_held` angles
        self._held = (0.0, 0.0, 0.0)
        self._head = (self._yaw, self._pitch, self._roll)
        self._all = (*self._head, self._nod, self._raise, self._asking, self._stillness)
        self._phrase = Phrase(-math.inf, -math.inf, Ending.STATEMENT)  # the last that was laid down
        self._stressed = -math.inf  # the stresses before this have been marked
        self._next_nod = self._next_raise = -math.inf  # none starts sooner, but for an emphasis
        self._lifted = -math.inf  # when the phrase's chin is highest
        self._posed = (0.0, 0.0, 0.0)  # the last pose that was laid down, at the usual size
        self._opening = True  # the sentence has had no raise of the brows yet

    def follow(
        self, passages: Sequence[Passage | PoseTrack], voiced: bool, now: float, span: float
    ) -> None:
        """Lay down the motion that starts within `span` seconds. Call it at least that often.

        Args:
            passages: Those that have a part in the next `span + LEAD_IN` seconds.
            voiced: Whether a voice is heard whose phrases cannot be known ahead.
            now: Seconds.
            span: Seconds.
        """
        if now >= self._phrase.end and voiced and not passages:
            self._lay_down(Phrase(now, now + self._phrase_length(), Ending.RUNS_ON), now)
        elif now < self._phrase.end and not (voiced or passages):
            self._break_off(now)
        since, until = max(self._stressed, now + NOTICE), now + span + NOTICE
        for passage in passages:
            start = passage.next_sound(max(self._phrase.end, now), now + span + LEAD_IN)
            if start is not None:
                self._lay_down(passage.phrase(start, self._phrase_length()), now)
            for vowel, strength in passage.accents(since, until):
                self.stress(strength, max(vowel - NOTICE, now))
        self._stressed = until

    def revise(self, time: float) -> None:
        """Follow the speech anew from a time on, as something else is to be said then."""
        if time < self._phrase.end:
            self._phrase = Phrase(time, time, Ending.STATEMENT)
        self._stressed = min(self._stressed, time)

    def stress(self, strength: float, time: float) -> None:
        """Perhaps mark a stressed syllable that comes `NOTICE` seconds after a time."""
        rng, phrase, tempo = self._rng, self._phrase, self._inputs.manner.tempo
        left = phrase.end - _CLOSE - time if phrase.ending.closes else math.inf
        if left <= 0 and phrase.ending is Ending.QUESTION:
            return
        if time >= self._next_nod:
            share = _AGAINST_LIFT if time + NOTICE < self._lifted else 1.0
            self._nod_by(share * strength * draw(rng, _NOD), time)
        if time < self._next_raise:
            return
        room = left - _BROWS_UP / tempo
        if room > 0 and (self._opening or rng.random() < _RAISE_CHANCE):
            self._raise_by(draw(rng, _RAISE), time, min(draw(rng, _BROWS_HELD) / tempo, room))
        elif self._opening:  # so that a sentence as short as "Hello" has a raise too
            self._raise_by(_RAISE[0], time, 0.0)

    def emphasise(self, intensity: float, time: float) -> None:
        """Mark a word that comes `NOTICE` seconds after a time, whatever else is under way."""
        self.give_way(time, self._nod_by(intensity * _EMPHATIC_NOD, time))
        self._raise_by(intensity * _EMPHATIC_RAISE, time, _BROWS_HELD[1])

    def give_way(self, time: float, until: float) -> None:
        """Hold the head still for a while, with its chin not lifted, so that a nod stands out."""
        if time >= self._stillness.end:
            self._held = (self._yaw.at(time), max(self._pitch.at(time), 0.0), self._roll.at(time))
        self._stillness.go(1.0, time, _STOPPING)
        self._stillness.go(0.0, until, _RETURN)
        self._next_nod, self.due = max(self._next_nod, until), min(self.due, time + _TIDYING)

    def plan(self, time: float) -> None:
        """Forget the strokes that are over, and rest once all are."""
        for strokes in self._all:
            strokes.forget(time)
        self.due = time + _TIDYING if any(time < s.end for s in self._all) else math.inf

    def apply(self, time: float, face: Floats) -> None:
        """Move the head and the brows of the channels, in place."""
        if self.due == math.inf:
            return
        values: Any = face.data  # a memoryview is far quicker than numpy for single values
        yaw, pitch, roll = self._yaw.at(time), self._pitch.at(time), self._roll.at(time)
        if time < self._stillness.end:
            still = self._stillness.at(time)
            pairs = zip((yaw, pitch, roll), self._held, strict=True)
            yaw, pitch, roll = (angle + still * (held - angle) for angle, held in pairs)
        values[_YAW] += yaw
        values[_PITCH] += pitch + self._nod.at(time)
        values[_ROLL] += roll
        marked = self._raise.at(time) if time < self._raise.end else 0.0
        asking = self._asking.at(time) if time < self._asking.end else 0.0
        if marked or asking:
            lift = marked + asking - min(marked, 1.0) * min(asking, 1.0)
            # Raised brows would make an angry or a sad face look surprised.
            slant = values[_INNER] - (values[_OUTER[0]] + values[_OUTER[1]]) / 2
            frown = (values[_DOWN[0]] + values[_DOWN[1]] + slant) / 2
            deepened = (lift - _ALWAYS_UP * asking) * within(frown / _FROWN, 0.0, 1.0)
            for brow, share in _LIFTED:
                own = values[brow]
                # Each goes by the room that it has, so none runs into its end in mid-stroke.
                more = share * (lift - deepened) + _DEEPENING * deepened * own
                values[brow] = own + more * (1 - own) if own < 1 else own

    def _phrase_length(self) -> float:
        return draw(self._rng, _PHRASE) / self._inputs.manner.tempo

    def _lay_down(self, phrase: Phrase, now: float) -> None:
        """Plan a phrase. The chin lifts after a pause, falls before one, and wanders in between."""
        life, manner, rng = self._inputs.life, self._inputs.manner, self._rng
        tempo, swing, before = manner.tempo, _SWING / manner.tempo, self._phrase.ending
        full = life.talk * life.head * manner.vigour
        size = full * min((1 + (phrase.end - phrase.start) / _FULL_PHRASE) / 2, 1.0)
        asks = phrase.ending is Ending.QUESTION
        start = max(phrase.start - LEAD_IN, min(self._phrase.end, phrase.start) - NOTICE / 2, now)
        if start >= self._pitch.end:
            self._posed = (0.0, 0.0, 0.0)
        low = max(phrase.end - swing, start) if asks else phrase.end  # when the chin is lowest
        turn = start
        if not asks or low - start > 2 * _QUICKEST / tempo:
            turn = start + min(swing, (low - start) / 2)
            if before is Ending.RUNS_ON:  # people keep a tilt for longer than one pose
                self._pose(size, start, turn, roll=self._posed[2])
            else:
                lift = draw(rng, _LIFT if before.closes else _LIFT_AFTER_PAUSE)
                self._lifted = self._pose(size, start, turn, -lift)
        if low - turn > 2 * swing:  # a long way is made in two steps
            turn = self._pose(size, turn, (turn + low) / 2)
        falls = before.closes or phrase.ending is not Ending.RUNS_ON
        arrived = self._pose(size, turn, low, draw(rng, _FALL) if falls else None)
        if self._asking.end > start:
            self._asking.go(0.0, start, _BROWS_DOWN / tempo)
        if asks:
            tilt = math.copysign(draw(rng, _QUESTION_TILT), self._posed[2])
            arrived = self._pose(full, low, phrase.end, -draw(rng, _QUESTION_LIFT), tilt)
            self._asking.go(life.brows * draw(rng, _QUESTION_RAISE), low, _BROWS_DOWN)
        elif phrase.ending.closes and self._raise.end > phrase.end:
            self._raise.go(0.0, max(phrase.end - _CLOSE, now), _BROWS_DOWN)
        over = max(phrase.end + _HOLD * asks, arrived)
        for strokes in (*self._head, self._asking):
            strokes.go(0.0, over, _RETURN / tempo)
        self._opening |= before.closes
        self._phrase, self.due = phrase, min(self.due, now + _TIDYING)

    def _pose(
        self,
        size: float,
        start: float,
        end: float,
        pitch: float | None = None,
        roll: float | None = None,
    ) -> float:
        """Take the head to a new pose, and say when its pitch gets there.

        An angle that is not given takes a random step, as going to and fro looks like a pendulum.
        Yaw and roll trail the pitch, so that the head moves in arcs and never halts.
        """
        tempo = self._inputs.manner.tempo
        duration = max(end - start, _QUICKEST / tempo)
        yaw = _step(self._rng, self._posed[0], _TURN, _WIDEST[0])
        pitch = _step(self._rng, self._posed[1], _STEP, _WIDEST[1]) if pitch is None else pitch
        roll = _step(self._rng, self._posed[2], _STEP, _WIDEST[2]) if roll is None else roll
        self._posed = (yaw, pitch, roll)
        self._yaw.go(size * yaw, start + _TRAILING[0] / tempo, duration)
        self._roll.go(size * roll, start + _TRAILING[1] / tempo, duration)
        return self._pitch.go(size * pitch, start, duration)

    def _break_off(self, now: float) -> None:
        """Go back to rest from the middle of a phrase."""
        for strokes in self._all:
            strokes.go(0.0, now, _RETURN / self._inputs.manner.tempo)
        self._phrase = Phrase(now, now, Ending.STATEMENT)

    def _nod_by(self, angle: float, time: float) -> float:
        """Nod, and say when the chin is back."""
        manner = self._inputs.manner
        angle *= self._inputs.life.nods * manner.vigour
        self._next_nod, self.due = time + _NOD_GAP / manner.tempo, min(self.due, time + _TIDYING)
        landed = self._nod.go(angle, time, _NOD_DOWN / manner.tempo)
        return self._nod.go(0.0, landed, _NOD_UP / manner.tempo)

    def _raise_by(self, weight: float, time: float, held: float) -> None:
        tempo = self._inputs.manner.tempo
        raised = self._raise.go(self._inputs.life.brows * weight, time, _BROWS_UP / tempo)
        self._next_raise = self._raise.go(0.0, raised + held, _BROWS_DOWN / tempo)
        self._opening, self.due = False, min(self.due, time + _TIDYING)


def _step(rng: np.random.Generator, angle: float, sizes: _Range, widest: float) -> float:
    """An angle after a step either way, or the way that keeps it within the widest."""
    step = math.copysign(draw(rng, sizes), rng.random() - 0.5)
    if abs(angle + step) > max(abs(angle - step), widest):
        step = -step
    return within(angle + step, -widest, widest)
