import pytest

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.speech.lips.phonemes import phoneme
from face_behaviour.speech.sources import read_cues
from face_behaviour.speech.utterance import Cue, Utterance


def textgrid(tiers):
    """Each tier's labels, with `|` between them, share one second."""
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 1, "<exists>"]
    lines.append(len(tiers))
    for name, text in tiers.items():
        labels = text.replace('"', '""').split("|")
        lines += ['"IntervalTier"', f'"{name}"', 0, 1, len(labels)]
        for at, label in enumerate(labels):
            lines += [at / len(labels), (at + 1) / len(labels), f'"{label}"']
    return "\n".join(map(str, lines))


def visemes(said):
    return " ".join("+".join(phoneme(symbol, said.alphabet).visemes) for symbol in said.symbols)


@pytest.fixture
def read(tmp_path):
    def read(content, tier=None, encoding="utf-8"):
        text = content if isinstance(content, str) else textgrid(content)
        (tmp_path / "cues").write_bytes(text.encode(encoding))
        return read_cues(tmp_path / "cues", tier)

    return read


@pytest.mark.parametrize(
    "name", ["maus-tier/three-tiers", "maus-tier/five-tiers", "sampa/sampa", "sampa/ipa"]
)
def test_webmaus_and_sampa_give_the_mouth_of_ipa(data, name, caplog):
    said = read_cues(data / "cases" / f"{name}.TextGrid")
    assert visemes(said) == "sh ee th aw t th schwa p ae p w aw s k u t"
    assert (said.starts[0], said.ends[-1]) == pytest.approx((0.2, 1.8))
    assert [cue.value for cue in said.cues] == ["she", "thought", "the", "map", "was", "good"]
    assert not caplog.text


# fmt: off
ALIGNERS = {
    "WebMAUS": {"ORT-MAU": "|my|map", "KAN-MAU": "|m aI|m { p", "TRN": "my map",
                "MAU": "<p:>|<usb>|m|aI|<nib>|m|{|p|<p>", "MAS": "m aI|m { p"},
    "MAUS": {"ORT": "my|map", "KAN": "maI|m{p", "MAU": "<|m|aI|#|m|{|p|>"},
    "MFA": {"Persephone - words": "my|<eps>|map", "Persephone - phones": "m|aj|spn|m|æ|p"},
    "FAVE": {"Al - phone": "M|AY1|sp|br|M|AE1|P|ns", "Al - word": "my|sp|{BR}|map|{NS}"},
    "Gentle": {"words": "my|<unk>|map", "phones": "m_B|ay_E|oov_S|m_B|ae_I|p_E|sil"},
    "EasyAlign": {"phono": "maI m{p", "phones": "_|m|aI|m|{|p", "syll": "_|maI|m{p",
                  "words": "_|my|map", "ortho": "My map."},
    "SPPAS": {"Tokens": "my map", "Phones": "m-aI m-{-p", "PhonAlign": "#|m|aI|+|m|{|p|noise",
              "TokensAlign": "#|my|+|map|*", "PronTokAlign": "#|m-aI|m-{-p"},
    "Charsiu": {"phones": "[SIL]|M|AY|M|AE|P", "words": "[SIL]|my|map"},
    "Praat": {"sentence": "My map.", "word": "my|map", "phoneme": "m|aɪ|m|æ|p"},
    "more tiers": {"POS-MAU": "D|N", "ORT-MAU": "my|map", "MAU": "m|aI|m|{|p"},
    "tokens": {"words": "my|map", "tokens": "m|aɪ|m|æ|p"},
    "unnamed": {"words": "my|map", "remarks": "a cough", "Laute": "m|aI|m|{|p"},
}
# fmt: on


@pytest.mark.parametrize("aligner", ALIGNERS)
def test_each_aligners_phones_and_words_are_found(read, aligner, caplog):
    said = read(ALIGNERS[aligner])
    assert visemes(said) in ("p aa+ih p ae p", "p aa+y p ae p")
    assert (said.text, caplog.text) == ("my map", "")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("T r i: tS 3: tS", "th r ee sh er sh"),
        ('h\\ "E R 4 3` r\\ @U', "h eh r t er r schwa+u"),
        ("Q a x t S 2: n 6 pf Y C", "h aa k t sh oh t uh p+f u y"),
        ("? a_I t_s r OY", "h aa+ih s t aw+u"),
        ("n OY n", "t aw+u t"),
        ("G 9y s Ei r", "k aw+oo s eh+ee t"),
        ("b O~ Z u R H i A/", "p aw sh oo k w ee aa"),
        ("T e rr o B a J o", "th eh t oh w aa k oh"),
        ("p_cl p_rl i tts a LL O ddZ", "p p ee s aa l aw sh"),
        ("s' 1 ts` a p_h a_3", "s ih sh aa p aa"),
        ("S IY1 T", "s ee t"),
        ("sh iy bcl b ax-h", "sh ee p p schwa"),
        ("t y", "t oo"),
        ("k a1 s a0", "k aa s aa"),
        ("zh ong1 x iii4 q ve2", "sh oh+k sh ih sh w+eh"),
    ],
)
def test_the_alphabet_is_told_from_the_whole_tier(read, labels, expected, caplog):
    assert visemes(read({"phones": labels.replace(" ", "|")})) == expected
    assert not caplog.text


@pytest.mark.parametrize(
    "labels",
    ["she|thought|so", "HOW|ARE|YOU", "S i:|T O: t", "п|р|и", "B|R|I|G|H|T|S|P|O|T|S", "\\sh|\\ae"],
)
@pytest.mark.parametrize("name", ["phones", "Mary"])
def test_words_or_an_unknown_alphabet_are_refused(read, name, labels):
    with pytest.raises(FileError, match=f"the tier '{name}' holds words, or an alphabet other"):
        read({name: labels})


def test_sampa_that_shows_only_by_its_length_marks_becomes_ipa(read):
    assert read({"phones": "h|a|l|o:"}).symbols == ("h", "a", "l", "oː")


def test_a_tier_of_phones_may_be_chosen_whatever_else_its_name_says(read):
    said = read({"phones": "m|a", "phone tokens": "p|u"}, "phone tokens")
    assert (said.symbols, said.cues) == (("p", "u"), ())


def test_a_few_strays_are_named(read, caplog):
    assert read({"phones": "R|IH1|PT|DH|AH0"}).alphabet == "arpabet"
    assert "'PT'" in caplog.text


def test_a_few_tones_are_not_taken_for_phones(read):
    with pytest.raises(FileError, match="choose a tier from 'text', 'tones'"):
        read({"text": "she|thought|so", "tones": "H|L"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("end", ["\r\n", "\r", " ", " ! 2 comments\n"])
def test_any_encoding_and_line_end(read, encoding, end):
    text = "\ufeff" + textgrid({"phones": "m|æ|p"}).replace("\n", end)
    assert read(text, encoding=encoding).symbols == ("m", "æ", "p")


def test_a_short_textgrid_that_is_cut_short_is_refused(read):
    with pytest.raises(FileError, match="cut short"):
        read(textgrid({"phones": "m|æ|p"})[:-4])


@pytest.mark.parametrize("name", ["below-zero", "overlap", "gap"])
def test_rounding_in_a_textgrid(data, name):
    said, exact = (read_cues(data / f"cases/hair-gap/{n}.TextGrid") for n in (name, "exact"))
    assert said.symbols == exact.symbols
    assert (said.starts[0], said.duration) == pytest.approx((0.2, 1.16))
    if name == "overlap":
        assert (said.symbols[3], said.starts[3], said.ends[3]) == ("R", 0.44, 0.68)


def test_a_time_well_before_zero_does_not_lose_its_sign(read, data):
    text = (data / "cases/hair-gap/exact.TextGrid").read_text()
    with pytest.raises(FileError, match=r"not -0\.2"):
        read(text.replace("xmin = 0.2\n", "xmin = -0.2\n"))


def test_rounding_in_rhubarbs_cues(read):
    said = read("-2.8e-17\tX\n0.3\tA\n0.299\tD\n0.5\tX")
    assert (said.starts, said.ends) == ((0, 0.3, 0.3), (0.3, 0.3, 0.5))


def test_rhubarbs_cues_may_have_notes_but_no_broken_first_row(read):
    assert read("time,shape,note\n0,B,checked\n0.3,D\n0.5,X,end").symbols == ("B", "D")
    for row in ("n/a,B", ",B", "B,0.00"):
        with pytest.raises(FileError, match="line 2 must be seconds and a shape"):
            read(f"time,shape\n{row}\n0.3,D\n0.5,X")


def test_rhubarbs_frames_are_not_read_as_seconds(read):
    with pytest.raises(FileError, match="DAT, which counts frames"):
        read("MohoSwitch1\n1 X\n8 D\n12 X\n")


def test_an_utterance_takes_rounding_but_not_disorder():
    cue = Cue("word", -1e-9, -2e-9)
    said = Utterance(("M", "AA", "P"), (-1e-9, 0.3, 0.2995), (0.3, 0.2999, 0.4), cues=(cue,))
    assert (said.starts, said.ends, cue.start, cue.end) == ((0, 0.3, 0.3), (0.3, 0.3, 0.4), 0, 0)
    with pytest.raises(InputError, match=r"starts\[2\], of 'P', is before"):
        Utterance(("M", "AA", "P"), (0.3, 0.292, 0.284), (0.4, 0.4, 0.4))
