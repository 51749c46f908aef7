"""The last layer: makes a frame of the channels, and sees that it is a possible face."""

from __future__ import annotations

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.arrays import Floats
from face_behaviour.face import arkit, ibug
from face_behaviour.face.frame import Frame
from face_behaviour.face.gaze import look_weights
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.rig import Rig

_JAW_OPEN, _MOUTH_CLOSE = arkit.INDEX["jawOpen"], arkit.INDEX["mouthClose"]
_BLINK_RIGHT, _BLINK_LEFT = arkit.INDEX["eyeBlinkRight"], arkit.INDEX["eyeBlinkLeft"]
_SEALING = 0.2  # the last part of a blink, in which any gap that the rig leaves is closed too

# Heights, in the flat landmarks, of the points that meet: four pairs of lids, three of lips.
_UPPER = 3 * np.array(ibug.UPPER_LIDS + ibug.UPPER_LIP) + 2
_LOWER = 3 * np.array(ibug.LOWER_LIDS + ibug.LOWER_LIP) + 2


class Constraints:
    """Weights stay in 0..1, `mouthClose` within `jawOpen`, and lids and lips never cross."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._neutral = rig.neutral.ravel()
        self._has_lids = rig.layout == IBUG68

    def frame(self, now: float, face: Floats) -> Frame:
        """The frame that the channels describe."""
        weights = np.minimum(np.maximum(face[channels.WEIGHTS], 0.0), 1.0)
        weights[_MOUTH_CLOSE] = min(weights[_MOUTH_CLOSE], weights[_JAW_OPEN])
        weights[arkit.GAZE] = look_weights(face[channels.GAZE])
        landmarks = self._neutral + weights @ self._rig.shapes
        if len(detail := face[channels.DETAIL]):
            landmarks += detail
        if self._has_lids:
            gaps = np.maximum(landmarks[_UPPER] - landmarks[_LOWER], 0.0)
            for pairs, blink in ((slice(0, 2), _BLINK_RIGHT), (slice(2, 4), _BLINK_LEFT)):
                if (left := 1.0 - weights[blink]) < _SEALING:
                    gaps[pairs] *= left / _SEALING
            landmarks[_UPPER] = landmarks[_LOWER] + gaps
        return Frame(now, landmarks.reshape(-1, 3), weights, face[channels.ANGLES])
