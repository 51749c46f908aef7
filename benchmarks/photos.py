"""How often `recognise` names the emotion in a photo, alone and beside one of the face at rest.

The photos are the first frame and the peak of each video in DATA/pedfe/videos. The same frames of
all the clips' tracked landmarks give a larger sample.
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path

from face_behaviour.perception.recognition import NEUTRAL, Recogniser, clips
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.photo import read_photo
from face_behaviour.tracking.libraries import opencv


def photo(video, frame):
    """One frame of a video, saved as JPEG and read again."""
    capture = opencv().VideoCapture(str(video))
    for _ in range(frame):
        capture.grab()
    with tempfile.NamedTemporaryFile(suffix=".jpg") as file:
        opencv().imwrite(file.name, capture.read()[1])
        return read_photo(file.name, ReadOptions())


def report(title, examples):
    """Print the counts for examples of a label, a face at rest and its peak."""
    model, counts = Recogniser.load(), Counter()
    for label, rest, peak in examples:
        alone = clips.recognise(model, peak).reading.label
        counts["right alone"] += alone == label
        counts["neutral alone"] += alone == NEUTRAL
        beside = clips.recognise_against(model, peak, rest).reading.label
        counts["right with a rest"] += beside == label
        counts["rests that are neutral"] += clips.recognise(model, rest).reading.label == NEUTRAL
    print(f"{len(examples)} {title}:", ", ".join(f"{name} {n}" for name, n in counts.items()))


def main():
    """Measure the photos, and then the tracked frames."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "pedfe"
    tracked = {clip.name: clip for clip in read_clips(folder / "all.csv")}
    with (folder / "videos" / "videos.csv").open() as stream:
        videos = [folder / "videos" / row["file"] for row in csv.DictReader(stream)]
    filmed = [(video, tracked[video.stem]) for video in videos]
    report("photos", [(c.labels[0], photo(v, 0), photo(v, c.peaks[0])) for v, c in filmed])
    cut = [(c.labels[0], c.recording.cut, c.peaks[0]) for c in tracked.values()]
    report("tracked frames", [(label, part([0]), part([peak])) for label, part, peak in cut])


if __name__ == "__main__":
    main()
