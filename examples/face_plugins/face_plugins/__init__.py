"""One plug-in of each kind. face_behaviour makes each by calling its class with no arguments."""

import math

from face_behaviour import Frame
from face_behaviour.animation.layers import FaceChannels


class Breathing:
    """A layer: the head rises and the cheeks fill a little, 15 times a minute."""

    def apply(self, time: float, face: FaceChannels) -> None:
        """Add to the face. It depends on the time alone, so that a replay gives the same frames."""
        breath = math.sin(math.pi * time / 4) ** 2
        face["head_pitch"] -= 0.02 * breath
        face["cheekPuff"] += 0.15 * breath


class Punctuation:
    """An appraiser: an exclamation surprises the character, and anything else leaves it alone."""

    def __call__(self, text: str) -> dict[str, float]:
        """The emotions that a sentence stirs, each from 0 to 1."""
        return {"surprise": 0.9} if text.rstrip().endswith("!") else {}


class SmileLamp:
    """An output: says when a lamp that is lit by a smile would be switched."""

    def __init__(self) -> None:
        self._lit = False

    def send(self, frame: Frame) -> None:
        """Take a frame. A real one would write to its pin or its serial port here."""
        lit = frame.blendshapes["mouthSmileLeft"] > 0.3
        if lit != self._lit:
            print("the lamp is", "on" if lit else "off", flush=True)
        self._lit = lit
