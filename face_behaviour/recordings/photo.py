"""A photo, as a recording of one frame. Only recognition has a use for that."""

from __future__ import annotations

import warnings

import numpy as np
from PIL import Image, ImageOps

from face_behaviour.core.errors import FileError
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.text import PathLike, expanded
from face_behaviour.recordings import columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.formats.video import choose_face
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.tracking.detector import open_detector
from face_behaviour.tracking.libraries import hushed
from face_behaviour.tracking.stills import find_faces, size_of

_LONGEST_SIDE = 3000  # pixels; the smallest face that is found then still has about 60


def read_photo(path: PathLike, options: ReadOptions) -> Recording:
    """Read the landmarks of the largest face in a photo, or of the one that the options name."""
    photo = _upright(path)
    with hushed():
        detector = open_detector(options.tracker_model, stills=True)
        try:
            faces = find_faces(detector, photo)
        finally:
            detector.close()
    if not faces:
        raise FileError(path, "is a photo in which no face is found; it needs one from the front")
    largest = int(np.argmax([size_of(face) for face in faces]))
    face = faces[choose_face(path, len(faces), largest, options.face)]
    return Recording(str(path), np.zeros(1), columns.from_image(face[None]), IBUG68.points)


def _upright(path: PathLike) -> Image.Image:
    """A photo in RGB, turned as its EXIF data says, and no larger than is useful."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of odd EXIF data, and of a phone's 100 megapixels
            with Image.open(expanded(path)) as stored:
                stored.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), reducing_gap=1.0)
                photo = ImageOps.exif_transpose(stored)
            if photo.mode.startswith(("I", "F")):  # converting would clip it at 255
                grey = np.asarray(photo, dtype=float)
                photo = Image.fromarray((grey * 255 / (grey.max() or 1)).astype(np.uint8))
            return photo.convert("RGB")
    except Image.DecompressionBombError:
        raise FileError(path, "is a photo with too many pixels; save a smaller one") from None
    except (OSError, SyntaxError, ValueError):
        raise FileError(
            path, "is a photo that is damaged, or in a rare coding; save it as JPEG"
        ) from None
