"""Finding faces with MediaPipe, through either of its two interfaces."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Sequence
from itertools import count
from typing import Any, Protocol

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.text import PathLike, read_bytes
from face_behaviour.tracking.images import Pixels
from face_behaviour.tracking.libraries import MODEL_URL, comes_with_model, mediapipe, pip_arguments
from face_behaviour.tracking.mesh import VERTICES

MOST_FACES = 4
LARGEST_MODEL = 64 * 2**20  # bytes; MediaPipe's own has under 4 MiB

_NOT_A_MODEL = "is not a model that MediaPipe's Face Landmarker can load (face_landmarker.task)"
_UNSEARCHED = 7  # images between searches for a second face
_FRAME_STEP = 33  # milliseconds; the Tasks interface refuses a time that does not rise


class Detector(Protocol):
    """Finds the faces in the images of one camera, in their order."""

    def detect(self, image: Pixels) -> list[Floats]:
        """Return each face's `mesh.VERTICES` (75, 3) in pixels: x right, y down, z away."""

    def close(self) -> None:
        """Free the model."""


def open_detector(
    model: PathLike | None = None, most_faces: int = MOST_FACES, stills: bool = False
) -> Detector:
    """Open a detector with the `face_landmarker.task` at `model`, or MediaPipe's own model.

    With `stills`, each image is searched afresh, and not from where the last one had faces.
    """
    if model is not None:
        return _Landmarker(model, most_faces, stills)
    if not hasattr(mediapipe(), "solutions"):
        older = f", or run: pip install {pip_arguments()}" if comes_with_model() else ""
        raise InputError(
            f"MediaPipe {mediapipe().__version__} comes without a face model; download {MODEL_URL} "
            f"and give its path as model:= or --tracker-model{older}"
        )
    return _FaceMesh(most_faces, stills)


def read_model(path: PathLike) -> bytes:
    """Read a `.task` file, and refuse one that cannot be a model."""
    content = read_bytes(path, LARGEST_MODEL)
    if not zipfile.is_zipfile(io.BytesIO(content)):
        raise FileError(path, _NOT_A_MODEL)
    return content


class _FaceMesh:
    """MediaPipe's older `solutions` interface, which has its model inside.

    A mesh with room for more faces than it has searches every image, for a third more work.
    So one face is followed by a mesh for one, and a second face is looked for only now and then.
    """

    def __init__(self, most_faces: int, stills: bool) -> None:
        solutions = mediapipe().solutions
        rooms = [most_faces] if stills else sorted({1, most_faces})
        # Without refinement the lids hardly close, and the lips follow poorly.
        self._meshes = [
            solutions.face_mesh.FaceMesh(stills, max_num_faces=room, refine_landmarks=True)
            for room in rooms
        ]
        self._search = solutions.face_detection.FaceDetection() if len(rooms) > 1 else None
        self._graphs = [graph for graph in (*self._meshes, self._search) if graph]
        for graph in self._graphs:  # each loads its models in the background, until first used
            graph.process(np.zeros((64, 64, 3), np.uint8))
        self._crowded = False
        self._wait = 0  # images until the next search

    def detect(self, image: Pixels) -> list[Floats]:
        view = image.view()
        view.flags.writeable = False  # or MediaPipe copies it
        faces = self._meshes[self._crowded].process(view).multi_face_landmarks or ()
        self._wait = self._wait - 1 if faces else 0
        if self._search and len(faces) == 1 and self._wait < 0:
            self._wait = _UNSEARCHED
            found = len(self._search.process(view).detections or ())
            if found and self._crowded != (found > 1):
                self._crowded = not self._crowded
                self._meshes[self._crowded].process(view)  # it starts from where it last saw faces
                faces = self._meshes[self._crowded].process(view).multi_face_landmarks or faces
        return [_in_pixels(face.landmark, image) for face in faces]

    def close(self) -> None:
        for graph in self._graphs:
            graph.close()


class _Landmarker:
    """MediaPipe's `tasks` interface, which needs a model file."""

    def __init__(self, model: PathLike, most_faces: int, stills: bool) -> None:
        content, tasks = read_model(model), mediapipe().tasks
        options = tasks.vision.FaceLandmarkerOptions(
            base_options=tasks.BaseOptions(model_asset_buffer=content),
            running_mode=tasks.vision.RunningMode["IMAGE" if stills else "VIDEO"],
            num_faces=most_faces,
        )
        try:
            self._landmarker = tasks.vision.FaceLandmarker.create_from_options(options)
        except (RuntimeError, ValueError):
            raise FileError(model, _NOT_A_MODEL) from None
        except OSError as error:  # later versions load their native library only now
            raise InputError(f"MediaPipe cannot be loaded: {error}") from None
        self._times = None if stills else count(0, _FRAME_STEP)

    def detect(self, image: Pixels) -> list[Floats]:
        wrapped = mediapipe().Image(mediapipe().ImageFormat.SRGB, image)
        if self._times is None:
            result = self._landmarker.detect(wrapped)
        else:
            result = self._landmarker.detect_for_video(wrapped, next(self._times))
        return [_in_pixels(face, image) for face in result.face_landmarks]

    def close(self) -> None:
        self._landmarker.close()


def _in_pixels(mesh: Sequence[Any], image: Pixels) -> Floats:
    height, width, _ = image.shape
    values: list[float] = []
    for vertex in VERTICES:
        point = mesh[vertex]
        values += (point.x * width, point.y * height, point.z * width)
    return np.array(values).reshape(-1, 3)
