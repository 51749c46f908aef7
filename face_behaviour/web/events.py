"""What the pages are told. docs/web.md describes it."""

from __future__ import annotations

import base64
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from face_behaviour.animation.repertoire import Repertoire
from face_behaviour.core.arrays import Floats
from face_behaviour.face.frame import Frame
from face_behaviour.mind.events import Reaction, Stimulus
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.runtime.messages import TimedSound

Event = dict[str, Any]


def frame(face: Frame) -> bytes:
    """The time as a float64, and the rest as float32, all little-endian."""
    values: Floats = np.concatenate([face.weights, face.angles, face.landmarks.ravel()])
    return struct.pack("<d", face.time) + values.astype("<f4").tobytes()


def character(mind_map: MindMap, repertoire: Repertoire) -> Event:
    """What an operator can choose from. Each stimulus has the emotion that it stirs most."""
    stirs = {name: mind_map.emotions[int(w.argmax())] for name, w in mind_map.stimuli.items()}
    return {
        "type": "character",
        "name": mind_map.name,
        "emotions": mind_map.emotions,
        "stimuli": list(stirs),
        "stirs": list(stirs.values()),
        "expressions": repertoire.names,
        "states": list(mind_map.states),
        "contexts": list(mind_map.contexts),
    }


def mood(weights: Mapping[str, float]) -> Event:
    """The weight of each emotion."""
    return {"type": "mood", "weights": dict(weights)}


def stimulus(felt: Stimulus) -> Event:
    """Something that has happened to the character."""
    about = {"label": felt.label, "source": felt.source, "intensity": felt.intensity}
    return {"type": "stimulus", **about}


def reaction(chosen: Reaction) -> Event:
    """What it does, and why."""
    keys = ("name", "cause", "source", "insight", "explanation")
    return {"type": "reaction", **{key: getattr(chosen, key) for key in keys}}


def state(name: str) -> Event:
    """The state that is held, or none."""
    return {"type": "state", "name": name}


def context(name: str) -> Event:
    """The background context, or none."""
    return {"type": "context", "name": name}


def limits(by_joint: Mapping[str, Mapping[str, float]]) -> Event:
    """Each joint's `min` and `max`, where it has them."""
    rows = {
        joint: {end: row[end] for end in ("min", "max") if end in row and np.isfinite(row[end])}
        for joint, row in by_joint.items()
    }
    return {"type": "limits", "joints": rows}


def joints(positions: Mapping[str, float]) -> Event:
    """The joints' commands."""
    return {"type": "joints", "positions": {name: round(p, 4) for name, p in positions.items()}}


def sound(timed: TimedSound) -> Event:
    """A sentence's 16-bit samples; or none, to stop those of that id."""
    rate, samples = (timed.sound.rate, timed.sound.samples.tobytes()) if timed.sound else (0, b"")
    encoded = base64.b64encode(samples).decode()
    return {"type": "sound", "id": timed.id, "start": timed.start, "rate": rate, "samples": encoded}


def notice(text: str) -> Event:
    """Something that the operator should know."""
    return {"type": "notice", "text": text}
