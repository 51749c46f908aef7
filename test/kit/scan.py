"""A scanned head, a real performance to put on it, and a camera to film it with."""

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.face.arkit import shape_index
from face_behaviour.recordings.read import read_recording

WIDTH, HEIGHT, FOV = 1280, 720, np.radians(60)


def head(data):
    """ICT-FaceKit's neutral (68, 3) and shapes (52, 68, 3), in metres along the face's axes."""
    scan = np.load(data / "ict-facekit" / "ict_landmarks68.npz")
    shapes = np.zeros((52, 68, 3))
    for name, delta in zip(scan["names"].tolist(), scan["deltas"], strict=True):
        index = shape_index(name)
        shapes[shape_index(name[:-2]) if index is None else index] += delta
    neutral = scan["neutral"] - scan["neutral"][27]
    return neutral[:, [2, 0, 1]].astype(float) / 100, shapes[..., [2, 0, 1]] / 100


def performance(data):
    return read_recording(data / "live-link-face" / "alex_rom_3.csv")


def turning(times):
    """Yaw, pitch and roll (frames, 3) of up to 35, 20 and 15 degrees."""
    return np.radians([35, 20, 15]) * np.sin(np.outer(times, [1.3, 0.9, 0.6]))


def photographed(faces, angles, place=(-0.6, 0.05, 0.04), noise=0.0):
    """Faces (frames, n, 3) as pixels (frames, n, 2), right and up from the top left corner."""
    points = np.einsum("fij,fnj->fni", Rotation.from_euler("ZYX", angles).as_matrix(), faces)
    points = points + place
    pixels = WIDTH / 2 / np.tan(FOV / 2) * points[..., 1:] / -points[..., :1]
    return (
        pixels + [WIDTH / 2, -HEIGHT / 2] + np.random.default_rng(0).normal(0, noise, pixels.shape)
    )
