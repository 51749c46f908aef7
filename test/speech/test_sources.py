import io
import json
import wave

import numpy as np
import pytest
from scipy.io import wavfile

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.speech.lips import phonemes
from face_behaviour.speech.sound import Sound, read_wav, write_wav
from face_behaviour.speech.sources import from_sound, read_cues

TONE = 0.5 * np.sin(np.arange(8000) * 2 * np.pi / 40)
WORDS = [(0, 5e-05, ""), (5e-05, 0.4, "map")]


def phones(*labels):
    return list(zip((0, 5e-05, 0.1, 0.3), (5e-05, 0.1, 0.3, 0.4), ("sil", *labels), strict=True))


def textgrid(tiers, long=True):
    rows = [("xmin = ", 0), ("xmax = ", 0.4), ("tiers? ", "<exists>"), ("size = ", len(tiers))]
    rows.append(("item []:", ""))
    for number, (name, intervals) in enumerate(tiers.items(), start=1):
        rows += [
            (f"item [{number}]:", ""),
            ("class = ", '"IntervalTier"'),
            ("name = ", f'"{name}"'),
        ]
        rows += [("xmin = ", 0), ("xmax = ", 0.4), ("intervals: size = ", len(intervals))]
        for count, (start, end, label) in enumerate(intervals, start=1):
            rows += [(f"intervals [{count}]:", ""), ("xmin = ", start), ("xmax = ", end)]
            rows.append(("text = ", f'"{label}"'))
    body = "\n".join(f"{key * long}{value}" for key, value in rows if long or value != "")
    return f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{body}'


@pytest.fixture
def read(tmp_path):
    def read(text, tier=None, encoding="utf-8"):
        (tmp_path / "cues").write_text(text, encoding)
        return read_cues(tmp_path / "cues", tier)

    return read


@pytest.mark.parametrize("long", [True, False])
@pytest.mark.parametrize(
    ("labels", "alphabet", "encoding"),
    [(("M", "AE1", "P"), "arpabet", "utf-8"), (("m", "æ", "p"), "ipa", "utf-16")],
)
def test_a_textgrid_gives_phones_and_words(read, long, labels, alphabet, encoding):
    utterance = read(textgrid({"words": WORDS, "phones": phones(*labels)}, long), None, encoding)
    assert (utterance.symbols, utterance.alphabet, utterance.text) == (labels, alphabet, "map")
    assert (utterance.starts, utterance.ends) == ((5e-05, 0.1, 0.3), (0.1, 0.3, 0.4))
    assert [(cue.kind, cue.value, cue.end) for cue in utterance.cues] == [("word", "map", 0.4)]


def test_of_several_speakers_the_first_is_taken_with_a_warning_unless_one_is_chosen(read, caplog):
    text = textgrid(
        {
            "A - words": WORDS,
            "A - phones": phones("M", "AE1", "P"),
            "B - words": [(0, 0.4, "bob")],
            "B - phones": phones("B", "AA1", "B"),
        }
    )
    assert read(text, "B").text == read(text, "B - phones").text == "bob"
    assert not caplog.text
    assert read(text).text == "map"
    assert "'B - phones'" in caplog.text
    with pytest.raises(FileError, match="unknown tier 'C'"):
        read(text, "C")


@pytest.mark.parametrize(
    "text",
    [
        "0.00\tX\n0.05\tA\n0.27\tD\n0.40\tX\n",
        "time;shape\n0,00;X\n0,05;A\n0,27;D\n0,40;X",
        json.dumps(
            {
                "mouthCues": [
                    {"start": start, "end": end, "value": shape}
                    for start, end, shape in [(0, 0.05, "X"), (0.05, 0.27, "A"), (0.27, 0.4, "D")]
                ]
            }
        ),
        '<?xml version="1.0" encoding="utf-8"?><rhubarbResult><mouthCues>'
        '<mouthCue start="0.00" end="0.05">X</mouthCue><mouthCue start="0.05" end="0.27">A</mouthCue>'
        '<mouthCue start="0.27" end="0.40">D</mouthCue></mouthCues></rhubarbResult>',
    ],
    ids=["tsv", "spreadsheet", "json", "xml"],
)
def test_rhubarbs_formats_give_the_same_cues(read, text):
    utterance = read(text)
    assert (utterance.alphabet, utterance.symbols) == ("rhubarb", ("X", "A", "D"))
    assert (utterance.starts, utterance.ends) == ((0, 0.05, 0.27), (0.05, 0.27, 0.4))


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("", "is empty"),
        ("just words", "neither"),
        ('{"mouthCues":\n[1,]}', "line 2 is not valid JSON"),
        ("0\tX\n1\tQ\n2\tX", "unknown mouth shape 'Q'"),
        ("1\tA\n0.5\tX", "line 2 goes back"),
        ("nan\tA\n1\tB\n2\tX", "line 1 must be"),
        ('{"mouthCues": [1]}', "must be JSON"),
        ('{"mouthCues": [{"start": NaN, "end": 1, "value": "A"}]}', "must be in seconds"),
        ('<!DOCTYPE a [<!ENTITY b "A">]><a>&b;</a>', "no DTD"),
        (textgrid({"words": WORDS}), "no tier with phones"),
        (textgrid({"one": WORDS, "two": WORDS}), "choose a tier from 'one', 'two'"),
        (textgrid({"phones": phones("M", "AE", "P")}).split("intervals [4]")[0], "cut short"),
        (textgrid({"phones": WORDS})[:70], "not a whole TextGrid"),
    ],
    ids=range(13),
)
def test_bad_cues_are_refused(read, text, hint):
    with pytest.raises(FileError, match=hint):
        read(text)


def test_real_textgrids_and_rhubarb_cues_load(data):
    files = [*data.glob("textgrid/*.TextGrid"), *data.glob("rhubarb/ah*.txt")]
    utterances = [read_cues(file) for file in files]
    assert {utterance.alphabet for utterance in utterances} == {"arpabet", "ipa", "rhubarb"}
    for utterance in utterances:
        phonemes.check(utterance)
        assert len(utterance.symbols) > 10


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize("kind", ["u1", "i2", "i3", "i4", "f4", "f8"])
def test_every_kind_of_wav_gives_the_same_sound(tmp_path, kind, channels):
    samples, width = np.repeat(TONE[:, None], channels, axis=1), int(kind[1])
    if kind[0] == "f":
        wavfile.write(tmp_path / "a.wav", 11025, samples.astype(kind))
    else:
        whole = (samples * 2 ** (8 * width - 1) + 128 * (width == 1)).round().astype("<i4")
        with wave.open(str(tmp_path / "a.wav"), "wb") as file:
            file.setparams((channels, width, 11025, 0, "NONE", ""))
            file.writeframes(whole.view("u1").reshape(-1, 4)[:, :width].tobytes())
    sound = read_wav(tmp_path / "a.wav")
    assert sound.rate == 11025
    np.testing.assert_allclose(sound.samples / 32768, TONE, atol=0.005)


def test_a_written_wav_reads_back_and_a_broken_one_is_refused(tmp_path):
    sound, stream, path = Sound.from_floats(TONE, 8000), io.BytesIO(), tmp_path / "a.wav"
    write_wav(sound, stream)
    path.write_bytes(stream.getvalue())
    np.testing.assert_array_equal(read_wav(path).samples, sound.samples)
    for size in (0, 4, 12, 30, 36):
        path.write_bytes(stream.getvalue()[:size])
        with pytest.raises(FileError, match="WAV"):
            read_wav(path)


@pytest.mark.parametrize("count", [0, 1, 160, 161, 1000])
def test_sound_alone_gives_poses_for_as_long_as_it_lasts(count):
    utterance = from_sound(Sound(np.zeros(count, np.int16), 8000))
    assert utterance.alphabet == "pose"
    assert utterance.symbols == ("0 0 0 0 0 0 0",) * -(-count // 160)


def test_a_sound_that_is_too_long_is_refused():
    with pytest.raises(InputError, match="lasts 2001 s, and the limit is 2000 s"):
        from_sound(Sound(np.zeros(2001_000, np.int16), 1000))


@pytest.mark.parametrize("error", ["#VALUE!", "#DIV/0!", "#N/A"])
def test_a_spreadsheets_error_is_no_comment(tmp_path, error):
    (path := tmp_path / "cues.tsv").write_text(f"# by hand\n0.0\tX\n{error}\tB\n0.4\tX\n")
    with pytest.raises(FileError, match="line 3 must be seconds"):
        read_cues(path)
