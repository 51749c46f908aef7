"""A run's messages in memory, to plant faults in and write as a bag again."""

import copy
from dataclasses import dataclass

from face_behaviour.bags.reader import Bag
from face_behaviour.bags.writer import BagWriter
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.runs.reading import read_run

FRAMES = ("blendshapes", "landmarks", "head")
VALUES = {"blendshapes": "weights", "landmarks": "xyz", "head": "position", "joint_commands": "position", "mood": "weights"}  # fmt: skip


@dataclass
class Sent:
    topic: str
    time: int
    message: object

    @property
    def values(self):
        return getattr(self.message, VALUES[self.topic])

    @property
    def stamp(self):
        return self.message.header.stamp.sec * 10**9 + self.message.header.stamp.nanosec

    @stamp.setter
    def stamp(self, nanoseconds):
        stamp = self.message.header.stamp
        stamp.sec, stamp.nanosec = divmod(int(nanoseconds), 10**9)

    @property
    def stamped(self):
        return hasattr(self.message, "header")

    def delay(self, seconds):
        self.time += round(seconds * 1e9)
        if self.stamped:
            self.stamp += round(seconds * 1e9)


class Tape:
    def __init__(self, path):
        with Bag(path) as bag:
            self.start = bag.start
            self.types = {name.rpartition("/")[2]: t.message_type for name, t in bag.topics.items()}
            self.sent = [
                Sent(entry.topic.rpartition("/")[2], entry.time, entry.message)
                for entry in bag.messages(list(bag.topics))
            ]
        for sent in self.on(*VALUES):
            setattr(sent.message, VALUES[sent.topic], sent.values.copy())  # they were read-only

    def on(self, *topics, start=-1.0, stop=1e9):
        return [
            sent
            for sent in self.sent
            if sent.topic in topics and start <= (sent.time - self.start) / 1e9 + 1e-6 < stop
        ]

    def remove(self, messages):
        gone = set(map(id, messages))
        self.sent = [sent for sent in self.sent if id(sent) not in gone]

    def keep(self, *topics):
        self.types = {topic: self.types[topic] for topic in topics}
        self.sent = self.on(*topics)
        return self

    def loop(self, seconds):
        """Play it all again so much later, with the same stamps and ids."""
        self.sent += [
            Sent(s.topic, s.time + seconds * 10**9, copy.copy(s.message)) for s in self.sent
        ]

    def write(self, path, namespaces=("/face",)):
        with BagWriter(path) as out:
            for namespace in namespaces:
                for topic, kind in self.types.items():
                    out.add(f"{namespace}/{topic}", kind)
            for sent in sorted(self.sent, key=lambda sent: sent.time):
                for namespace in namespaces:
                    out.write(f"{namespace}/{sent.topic}", sent.time, sent.message)
        return path

    def judge(self, path):
        return Evaluation(read_run(self.write(path))).as_dict()


def as_if_live(tape, rng):
    """Another clock, late and uneven arrivals, and stimuli with no stamp and no id."""
    for sent in tape.sent:
        sent.time += 1_700_000_000 * 10**9 + int(rng.uniform(0, 0.008) * 1e9)
        if sent.stamped:
            sent.stamp += 500 * 10**9
        if sent.topic == "stimulus":
            sent.stamp, sent.message.id = 0, ""
    tape.start += 1_700_000_000 * 10**9
