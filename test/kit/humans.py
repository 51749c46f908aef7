"""The content of ROS4HRI messages, and a perceiver to tell it to without ROS."""

from types import SimpleNamespace as Fields

import numpy as np

from face_behaviour.face import arkit
from face_behaviour.face.rig import Rig
from face_behaviour.perception.perceiver import Perceiver
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import load_rules

WIDTH, HEIGHT = 1280, 720
SMILE = {"mouthSmile": 0.9, "cheekSquint": 0.7, "mouthLowerDown": 0.3, "mouthUpperUp": 0.2}
_RIG = Rig()


def pixels(shapes=None, x=640):
    """The built-in synthetic face (68, 2), as a camera in front of it sees it."""
    weights = np.zeros(arkit.COUNT)
    for prefix, weight in (shapes or {}).items():
        weights[arkit.starting(prefix)] = weight
    return _RIG.landmarks(weights)[:, 1:] * (1500, -1500) + (x, 300)


def landmarks(xy, message=Fields, point=Fields):
    with_pupils = np.vstack([xy, xy[36:42].mean(axis=0), xy[42:48].mean(axis=0)])
    points = [point(x=x, y=y, c=1.0) for x, y in (with_pupils / (WIDTH, HEIGHT)).tolist()]
    return message(landmarks=points, width=WIDTH, height=HEIGHT)


def expression(name="", valence=0.0, arousal=0.0, confidence=0.9):
    return Fields(expression=name, valence=valence, arousal=arousal, confidence=confidence)


def speech(final, incremental=""):
    return Fields(final=final, incremental=incremental, confidence=0.9, locale="en_GB")


class Room:
    """A message reaches the perceiver only on a topic that it asks for."""

    def __init__(self, rules=None):
        self.perceiver = Perceiver(load_rules(rules), Recogniser.load())
        self.now, self.percepts = 1.8e9, []

    def send(self, topic, message):
        topic = topic if topic == "faces" or topic[0] == "/" else f"/humans/{topic}"
        if topic in self.perceiver.inputs():
            plain = isinstance(message, str | bool)
            self.percepts += self.perceiver.feed(
                topic, Fields(data=message) if plain else message, self.now
            )

    def track(self, kind, *ids):
        self.send(f"{kind}/tracked", Fields(ids=list(ids)))

    def person(self, name, face="", voice="", anonymous=False):
        for part, value in (("face_id", face), ("voice_id", voice), ("anonymous", anonymous)):
            self.send(f"persons/{name}/{part}", value)

    def wait(self, seconds, each=lambda: None, rate=30):
        for _ in range(round(seconds * rate)):
            each()
            self.now += 1 / rate
            self.percepts += self.perceiver.tick(self.now)

    def show(self, seconds, face, shapes=None, x=640):
        message = landmarks(pixels(shapes, x))
        self.wait(
            seconds,
            lambda: (self.track("faces", face), self.send(f"faces/{face}/landmarks", message)),
        )

    def sent(self, topic):
        return [value for name, value in self.percepts if name == topic]

    @property
    def stimuli(self):
        """Such as "arrived sam", with a question mark after a source that is anonymous."""
        return [f"{s.label} {s.source}{'?' * s.anonymous}" for s in self.sent("stimulus")]
