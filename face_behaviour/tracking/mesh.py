"""The points that are taken from MediaPipe's face mesh. Left and right are the face's own."""

from __future__ import annotations

# The mesh vertex that stands for each iBUG landmark.
# fmt: off
IBUG_VERTICES = (
    127, 234, 93, 132, 58, 136, 150, 176, 152, 400, 379, 365, 288, 361, 323, 454, 356,  # jaw
    70, 63, 105, 66, 107, 336, 296, 334, 293, 300,  # brows
    168, 197, 5, 4, 98, 97, 2, 326, 327,  # nose
    33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380,  # eyes
    61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91,  # outer lips
    78, 81, 13, 311, 308, 402, 14, 178,  # inner lips
)
# fmt: on

# The vertex at the centre of each skin point's zone. The mesh has no feature to hold on to there,
# and only interpolates.
SKIN_VERTICES = {
    "forehead_right": 69,
    "forehead": 151,
    "forehead_left": 299,
    "cheek_right": 50,
    "cheek_left": 280,
    "lower_cheek_right": 207,
    "lower_cheek_left": 427,
}

SKIN_POINTS = tuple(SKIN_VERTICES)
VERTICES = (*IBUG_VERTICES, *SKIN_VERTICES.values())
OUTER_EYE_CORNERS = (36, 45)
