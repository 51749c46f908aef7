"""Emotion from 68 landmarks. See docs/recognition.md."""

from face_behaviour.core.names import NEUTRAL
from face_behaviour.perception.recognition.model import UNSURE, Reading, Recogniser
from face_behaviour.perception.recognition.reader import FaceReader

__all__ = ["NEUTRAL", "UNSURE", "FaceReader", "Reading", "Recogniser"]
