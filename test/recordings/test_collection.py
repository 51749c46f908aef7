import pytest
from kit import faces

from face_behaviour.core.errors import FileError
from face_behaviour.recordings.collection import read_clips

TAKE = faces.acted((0, faces.REST), (3, faces.SMILE))


@pytest.fixture(autouse=True)
def take(write):
    return write("Takes/One.csv", faces.weights_csv(TAKE))


@pytest.mark.parametrize(
    "content",
    [
        "file,label,peak_frame,start_frame,end_frame\nTakes/One.csv,happiness,40,10,69\n",
        'My takes\n\nLabel;Notes;FILE;Peak Frame;start_frame;end_frame\r\n Happiness ;"a\nb";takes\\one.CSV;40,0;10;69\r\n',
        "file,label,peak_frame,start_frame,end_frame\nC:\\Users\\me\\Takes\\One.csv,happiness,40.0,10,69\n",
    ],
)
def test_a_manifest_as_people_write_it(write, content):
    (clip,) = read_clips(write("list.csv", content))
    assert (clip.name, clip.labels, clip.peaks) == ("One", ("happiness",), (30,))
    assert clip.recording.times[[0, -1]] == pytest.approx([10 / 30, 69 / 30], abs=1e-6)


def test_a_row_may_have_several_peaks_or_none(write):
    rows = "Takes/One.csv,fear > anger,10;50\nTakes/One.csv,fear,10|50\nTakes/One.csv,fear\n"
    clips = read_clips(write("list.csv", "file,label,peak_frame\n" + rows))
    assert [(clip.labels, clip.peaks) for clip in clips] == [
        *((("fear", "anger"), (10, 50)), (("fear", "fear"), (10, 50)), (("fear",), ()))
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gone.csv,fear,1", "no file 'gone.csv'"),
        ("Takes/One.csv,,1", "both a file and a label"),
        ("Takes/One.csv,fear,1.5", "must be a frame number"),
        ("Takes/One.csv,fear,91", "whose frames are 0 to 90"),
        ("Takes/One.csv,fear,20>10", "must be in order"),
        ("Takes/One.csv,fear>anger,5", "2 labels and 1 peak"),
    ],
)
def test_a_wrong_row_is_refused_at_its_line(write, row, message):
    with pytest.raises(FileError, match=f"list.csv:2: .*{message}"):
        read_clips(write("list.csv", f"file,label,peak_frame\n{row}\n"))


def test_a_folder_has_one_folder_for_each_label_and_its_litter_is_passed_over(write, tmp_path):
    for litter in ("Takes/._One.csv", "Takes/One_of_details.txt", "__MACOSX/x.csv", "notes.csv"):
        write(litter, "litter")
    assert [(clip.name, clip.labels) for clip in read_clips(tmp_path)] == [("One", ("takes",))]


def test_one_recording_alone_is_answered_with_the_option_that_it_needs(take):
    with pytest.raises(FileError, match="--labels"):
        read_clips(take)


@pytest.mark.parametrize(
    "content",
    [
        "start,end,label\n0.5,1.0,Big Smile\n2,2.5,fear\n",
        "Label;End;Start\nfear;2,5;2\nbig smile;1;0,5\n",
        "Session one\n0.5,1.0,big smile\n0:02,0:02.5,fear\n",
        "0.500000\t1.000000\tbig smile\n\\\t100.0\t900.0\n2.000000\t2.500000\tfear\n",
        "0,500000\t1,000000\tbig smile\r\n2,000000\t2,500000\tfear\r\n".encode("utf-16"),
    ],
)
def test_a_label_list_cuts_a_long_take(write, take, content):
    (clip,) = read_clips(take, labels=write("labels.txt", content))
    assert (clip.labels, clip.spans) == (("big smile", "fear"), ((15, 30), (60, 75)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,2,a\n1,3,b\n", ":2: the label overlaps the one on line 1"),
        ("2,1,a\n", ":1: .*a later end"),
        ("500,900,a\n", "after the recording ends"),
        ("0,5,1,5,a\n", "decimal commas"),
        ("nothing here\n", "has no labels"),
    ],
)
def test_a_wrong_label_list_is_refused(write, take, content, message):
    with pytest.raises(FileError, match=message):
        read_clips(take, labels=write("labels.txt", content))


def test_of_a_ck_plus_folder_the_labelled_sequences_are_read(write, tmp_path):
    filmed = faces.filmed(faces.acted((0, faces.REST), (0.3, faces.SMILE)), flat=True)
    for sequence in ("001", "002"):
        for frame, points in enumerate(faces.in_image(filmed), 1):
            lines = "".join(f"   {x:.7e}   {y:.7e}\n" for x, y, _ in points)
            write(f"ck/Landmarks/S005/{sequence}/S005_{sequence}_{frame:08}_landmarks.txt", lines)
    write("ck/Emotion/S005/001/S005_001_00000010_emotion.txt", "   5.0000000e+00\n")
    (clip,) = read_clips(tmp_path / "ck")
    assert (clip.name, clip.labels, clip.peaks, clip.subject) == (
        "S005_001",
        ("happiness",),
        (9,),
        "S005",
    )
    assert clip.recording.landmarks == pytest.approx(filmed.landmarks)
