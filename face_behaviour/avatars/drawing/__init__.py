"""The drawn face: a description in config/drawings, as filled outlines that any painter can draw.

Coordinates are millimetres as a viewer sees them: x to the right, y down, the sellion at 0.
"""

from face_behaviour.avatars.drawing.looks import STYLES, Looks, load_looks
from face_behaviour.avatars.drawing.shapes import Shape, describe, draw, rest_of

__all__ = ["STYLES", "Looks", "Shape", "describe", "draw", "load_looks", "rest_of"]
