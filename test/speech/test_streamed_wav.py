import struct

import numpy as np
import pytest

from face_behaviour.core.errors import FileError
from face_behaviour.speech.sound import read_wav

# Loud noise, whose bytes often spell what could be the name of a chunk.
NOISE = np.random.default_rng(0).integers(-30_000, 30_000, 3001).astype("<i2")
SAMPLES = NOISE.tobytes()
# As left by libsndfile, ffmpeg, sox and espeak-ng, arecord, web services, and Python's wave
LENGTHS = [0, 0xFFFFFFFF, 0x7FFFF000, 0x80000000, 0x7FFFFFFF, 2_000_000_000, 2048]


def chunk(name, content, size=None):
    padded = content + b"\0" * (len(content) % 2)
    return name + struct.pack("<I", len(content) if size is None else size) + padded


INFO = chunk(b"LIST", b"INFO" + chunk(b"ISFT", b"Lavf60\0"))


def wav(samples=SAMPLES, size=None, before=b"", after=b"", tag=1, channels=1, rate=16_000, bits=16):
    frame = channels * bits // 8
    form = chunk(b"fmt ", struct.pack("<HHIIHH", tag, channels, rate, rate * frame, frame, bits))
    return chunk(b"RIFF", b"WAVE" + form + before + chunk(b"data", samples, size), size) + after


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.wav").write_bytes(content)
        return read_wav(tmp_path / "a.wav").samples.tolist()

    return read


@pytest.mark.parametrize("size", [None, *LENGTHS])
def test_all_the_sound_and_no_metadata_is_read_whatever_length_is_given(read, size):
    for after in (
        b"",
        INFO,
        INFO[:-5],
        chunk(b"cue ", bytes(28)) + INFO + chunk(b"id3 ", b"odd"),
        chunk(b"iXML", b"<odd/>\n")[:-1],
        b"ID3\4\0\0\0\0\0\x0cTIT2\0\0\0\2\0\0\3a",
        b"TAG" + b"title".ljust(125, b"\xff"),
    ):
        piece = wav(size=size, before=INFO, after=after)
        assert read(piece) == NOISE.tolist(), after
        assert read(piece + wav(b"") + piece) == 2 * NOISE.tolist(), after


def test_a_length_that_takes_in_the_metadata_is_not_believed(read):
    assert read(wav(SAMPLES + INFO)) == NOISE.tolist()


@pytest.mark.parametrize("after", [b"\r\n" * 400, bytes(800), SAMPLES[:99]], ids=range(3))
def test_text_padding_or_a_few_bytes_after_a_true_length_is_no_sound(read, after):
    assert read(wav(after=after)) == NOISE.tolist()


def test_a_piece_that_stops_within_a_sample_does_not_shift_the_next(read):
    assert read(wav(size=0)[:-1] + wav(size=0)) == [*NOISE[:-1], *NOISE]


@pytest.mark.parametrize("size", [None, 0])
@pytest.mark.parametrize("cut", [None, -1])
def test_an_odd_length_is_read_with_or_without_its_pad_byte(read, size, cut):
    piece = wav(b"\x80\xc0\x40", size, before=chunk(b"note", b"odd")[:cut], bits=8)[:cut]
    assert read(2 * piece) == 2 * [0, 16384, -16384]


def test_pieces_may_store_their_samples_differently(read):
    floats = wav((NOISE / 32768).astype("<f4").tobytes(), 0, tag=3, bits=32)
    stereo = wav(NOISE.repeat(2).tobytes(), channels=2)
    assert read(wav() + floats + stereo) == 3 * NOISE.tolist()


@pytest.mark.parametrize("size", [len(SAMPLES), 0])
def test_rf64_in_the_extensible_format(read, size):
    form = struct.pack("<HHIIHHHHII", 0xFFFE, 1, 16_000, 32_000, 2, 16, 22, 16, 4, 1) + bytes(12)
    chunks = chunk(b"ds64", struct.pack("<QQQI", 0, size, 0, 0)) + chunk(b"fmt ", form)
    content = b"WAVE" + chunks + chunk(b"data", SAMPLES, 0xFFFFFFFF) + INFO
    assert read(chunk(b"RF64", content, 0xFFFFFFFF)) == NOISE.tolist()


REFUSED = {
    "is an MP3 file": b"ID3\4\0\0" + SAMPLES,
    "is an Ogg file": b"OggS\0\2" + SAMPLES,
    "is text.*bad key": b'{"error": "bad key"}',
    "raw samples": b"\0\0" + SAMPLES,
    "compressed with µ-law": wav(tag=7, bits=8),
    "16000 and of 22050 Hz": wav() + wav(rate=22_050),
    "no sound": wav(b"", after=INFO),
    "0 channels": wav(channels=0),
    "size of sample": wav(tag=3, bits=24),
    "cut short": wav()[:30],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_says_what_the_file_is(read, cause):
    with pytest.raises(FileError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("wav-zero-length/data-zero", 24_000),
        ("wav-zero-length/both-zero", 24_000),
        ("wav-joined/joined", 68_000),
    ],
)
def test_saved_streams(data, name, count):
    sound = read_wav(data / "cases" / f"{name}.wav")
    assert (len(sound.samples), sound.rate) == (count, 16_000)
    assert b"RIFF" not in sound.samples.tobytes()
