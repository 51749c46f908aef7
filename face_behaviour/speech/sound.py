"""Sound in memory, and as WAV files."""

from __future__ import annotations

import io
import math
import struct
import wave
from dataclasses import dataclass
from itertools import groupby
from numbers import Real
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.text import PathLike, read_bytes
from face_behaviour.speech.riff import Encoding, find_samples

LARGEST_WAV = 256 * 2**20  # bytes
LOWEST_RATE, HIGHEST_RATE = 1000, 768_000  # samples a second
FULL_SCALE = 32768

_AUDIBLE = FULL_SCALE // 200  # the least peak that is not silence: -46 dB
_OVERLOAD = 4.0  # times full scale; samples beyond it are in another scale, and not merely loud


@dataclass(frozen=True, eq=False)
class Sound:
    """One channel of 16-bit samples, at `rate` of them a second."""

    samples: NDArray[np.int16]
    rate: int

    def __post_init__(self) -> None:
        if self.samples.dtype != np.int16 or self.samples.ndim != 1:
            raise InputError("a sound's samples must be one row of int16")
        if not LOWEST_RATE <= self.rate <= HIGHEST_RATE:
            raise InputError(
                f"a sound's rate must be from {LOWEST_RATE} to {HIGHEST_RATE} Hz, not {self.rate}"
            )

    @classmethod
    def from_floats(cls, samples: NDArray[np.float32], rate: int) -> Sound:
        """Make a sound from samples between -1 and 1. Louder ones are clipped."""
        scaled = np.nan_to_num(samples).clip(-1, 1 - 1 / FULL_SCALE) * FULL_SCALE
        return cls(scaled.round().astype(np.int16), rate)

    @classmethod
    def from_samples(cls, samples: ArrayLike | bytes, rate: int) -> Sound:
        """Make a sound from 16-bit integers or their bytes, or from floats between -1 and 1.

        Several channels, as rows or as columns, are mixed.
        """
        if not (isinstance(rate, Real) and float(rate).is_integer()):
            raise InputError(f"a sound's rate must be a whole number of Hz, not {rate!r}")
        try:
            if isinstance(samples, (bytes, bytearray)):
                samples = np.frombuffer(samples, "<i2")
            values = np.asarray(samples)
        except ValueError:
            raise InputError("a sound's samples must be an array, or two bytes for each") from None
        if values.dtype.kind not in "if" or values.ndim not in (1, 2):
            shape = f"{values.dtype} of shape {values.shape}"
            raise InputError(f"a sound's samples must be signed integers or floats, not {shape}")
        if not np.isfinite(values).all():
            raise InputError("a sound has a sample that is not finite")
        scale = 1 if values.dtype.kind == "f" else FULL_SCALE
        floats = values.astype(np.float32) / scale
        if (peak := float(np.abs(floats).max(initial=0.0))) > _OVERLOAD:
            raise InputError(
                f"a sound's samples must be from -{scale} to {scale}, and one is {peak * scale:g}"
            )
        if floats.ndim == 2:
            floats = floats.mean(int(np.argmin(floats.shape))) if floats.size else floats.ravel()
        return cls.from_floats(floats, int(rate))

    @property
    def duration(self) -> float:
        """Its length in seconds."""
        return len(self.samples) / self.rate

    @property
    def audible(self) -> bool:
        """Whether it is more than silence and a faint hiss."""
        return bool(((self.samples > _AUDIBLE) | (self.samples < -_AUDIBLE)).any())

    def resampled(self, rate: int) -> Sound:
        """The same sound at another sample rate."""
        if rate == self.rate or not len(self.samples):
            return Sound(self.samples, rate)
        # Not scipy.signal, whose import alone would make a sound late. Whole seconds fit any rate.
        seconds = math.floor(self.duration) + 1
        spectrum = np.fft.rfft(self.samples.astype(np.float32) / FULL_SCALE, seconds * self.rate)
        floats = np.fft.irfft(spectrum, seconds * rate)[: round(self.duration * rate)]
        return Sound.from_floats((floats * rate / self.rate).astype(np.float32), rate)


def read_wav(path: PathLike) -> Sound:
    """Read a WAV file of integers or floats, or several joined into one, and mix its channels."""
    content = read_bytes(path, LARGEST_WAV)
    try:
        pieces = find_samples(content)
        rates = sorted({encoding.rate for encoding, _ in pieces})
        if not rates:
            raise InputError("has a WAV header, but no sound")
        if len(rates) > 1:
            raise InputError(
                f"is joined from WAV files of {rates[0]} and of {rates[-1]} Hz;"
                " convert them to one rate before joining them"
            )
        runs = groupby(pieces, key=lambda piece: piece[0])
        mixed = [mix(encoding, b"".join(samples for _, samples in run)) for encoding, run in runs]
        return Sound.from_floats(np.concatenate(mixed), rates[0])
    except InputError as error:
        raise FileError(path, str(error)) from None


def mix(encoding: Encoding, content: bytes) -> NDArray[np.float32]:
    """The mean of the channels, from -1 to 1."""
    from scipy.io import wavfile  # noqa: PLC0415  # slow to import

    try:
        _, samples = wavfile.read(io.BytesIO(encoding.wrap(content)))
    except (ValueError, struct.error):
        raise InputError("has a WAV header with an impossible rate or size of sample") from None
    with np.errstate(all="ignore"):
        mixed: NDArray[np.float32] = samples.reshape(-1, encoding.channels).mean(1, np.float32)
    if samples.dtype.kind != "f":
        mixed /= 2.0 ** (8 * samples.dtype.itemsize - 1)
        mixed -= samples.dtype.kind == "u"
    return mixed


def write_wav(sound: Sound, stream: BinaryIO) -> None:
    """Write 16-bit mono WAV. The stream need not be able to seek, and stays open."""
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, sound.rate, len(sound.samples), "NONE", "not compressed"))
        file.writeframes(sound.samples.tobytes())
