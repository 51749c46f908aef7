"""From frames to the joints of a robot's head, within its limits."""

from face_behaviour.servos.follower import Servos
from face_behaviour.servos.head_file import load_head

__all__ = ["Servos", "load_head"]
