"""The 68 landmarks of the iBUG scheme. Left and right are the face's own."""

from __future__ import annotations

import numpy as np

COUNT = 68

JAW = tuple(range(17))  # from the right ear to the left
RIGHT_BROW, LEFT_BROW = (21, 20, 19, 18, 17), (22, 23, 24, 25, 26)  # from the nose outwards
BROWS = tuple(range(17, 27))
NOSE = tuple(range(27, 36))
SELLION, NOSE_TIP = 27, 30
EYES = tuple(range(36, 48))
MOUTH = tuple(range(48, 68))

# Each lid runs from the inner corner to the outer, and each lip edge from right to left.
RIGHT_UPPER_LID, RIGHT_LOWER_LID = (39, 38, 37, 36), (39, 40, 41, 36)
LEFT_UPPER_LID, LEFT_LOWER_LID = (42, 43, 44, 45), (42, 47, 46, 45)
UPPER_LIP_OUTER, UPPER_LIP_INNER = (48, 49, 50, 51, 52, 53, 54), (60, 61, 62, 63, 64)
LOWER_LIP_OUTER, LOWER_LIP_INNER = (48, 59, 58, 57, 56, 55, 54), (60, 67, 66, 65, 64)

# Points that meet when an eye or the mouth closes, pair by pair.
UPPER_LIDS, LOWER_LIDS = (37, 38, 43, 44), (41, 40, 47, 46)
UPPER_LIP, LOWER_LIP = (61, 62, 63), (67, 66, 65)

# MIRROR[i] is the landmark opposite landmark i.
MIRROR = np.array(
    [
        *range(16, -1, -1),
        *range(26, 16, -1),
        *(27, 28, 29, 30, 35, 34, 33, 32, 31),
        *(45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40),
        *(54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55),
        *(64, 63, 62, 61, 60, 67, 66, 65),
    ]
)
