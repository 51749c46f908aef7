"""One message of each type in msg/, with values that are not the defaults."""

import numpy as np

from face_behaviour.bags.types import make

HEADER = {"stamp": {"sec": 3, "nanosec": 4}, "frame_id": "face"}
STEP = {"expression": "anger", "intensity": 0.5, "hold": 2.0, "share": 0.25}
FACE = {"id": "f", "xyz": [1, 2, 3], "extra_names": ["a"], "extra_xy": [4, 5], "bridged": True}
CUE = {"kind": "word", "start": 0.5, "end": 1.0, "value": "me", "intensity": 0.5}
FIELDS = {
    "Blendshapes": {"header": HEADER, "names": ["jawOpen"], "weights": [0.5]},
    "CrowdFrame": {"header": HEADER, "members": ["a"], "weights": [0.5], "xyz": [0.25, 0.5, 1]},
    "CrowdStimulus": {"members": ["a"], "stimulus": {"label": "bang", "intensity": 0.5}},
    "Cue": CUE,
    "Sound": {"header": HEADER, "id": "s", "rate": 22050, "samples": [-3, 4]},
    "Utterance": {"header": HEADER, "symbols": ["M"], "starts": [0.5], "ends": [1], "cues": [CUE]},
    "ExpressGoal": {"header": HEADER, "id": "g", "state": "asleep", "duration": -1, "priority": 7},
    "ExpressStatus": {"header": HEADER, "id": "g", "phase": "apex", "outcome": "cut_off"},
    "Face": FACE,
    "Faces": {"header": HEADER, "width": 640, "height": 480, "faces": [FACE, FACE]},
    "Landmarks": {"header": HEADER, "layout": "ibug68", "xyz": [0.25, 0.5, 1]},
    "Mood": {
        "header": HEADER,
        "emotions": ["fear"],
        "weights": [1],
        "dominant": "fear",
        "arousal": 0.5,
    },
    "Playback": {"header": HEADER, "reaction_id": "r", "name": "smile", "phase": "apex"},
    "Reaction": {"header": HEADER, "kind": 1, "hops": 2, "seed": 2**63 + 1, "steps": [STEP, STEP]},
    "Step": STEP,
    "Stimulus": {"header": HEADER, "label": "grüß", "anonymous": True, "weights": [0.125]},
}
_NESTED = {
    "header": "std_msgs/msg/Header",
    "stamp": "builtin_interfaces/msg/Time",
    "cues": "face_behaviour/msg/Cue",
    "faces": "face_behaviour/msg/Face",
    "stimulus": "face_behaviour/msg/Stimulus",
    "steps": "face_behaviour/msg/Step",
}


def build(message_type, fields):
    def value(name, given):
        if name not in _NESTED:
            return given
        if isinstance(given, list):
            return [build(_NESTED[name], item) for item in given]
        return build(_NESTED[name], given)

    return make(message_type, **{name: value(name, given) for name, given in fields.items()})


def write_all(out):
    for time, (name, fields) in enumerate(FIELDS.items()):
        out.add(f"/{name}", f"face_behaviour/msg/{name}")
        out.write(f"/{name}", time, build(f"face_behaviour/msg/{name}", fields))


def plain(message, like):
    """The fields of a message that `like` names, as plain data."""
    if isinstance(like, dict):
        return {name: plain(getattr(message, name), part) for name, part in like.items()}
    if isinstance(like, list):
        return [plain(item, like[0]) for item in message]
    return message.item() if isinstance(message, np.generic) else message
