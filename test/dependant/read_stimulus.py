#!/usr/bin/env python3
"""Reads a Stimulus from standard input, and says what of face_behaviour that loaded."""

import sys

import yaml
from rclpy.serialization import deserialize_message, serialize_message

from face_behaviour.msg import Stimulus

given = yaml.safe_load(sys.stdin)
sent = serialize_message(Stimulus(label=given["label"], intensity=given["intensity"]))
stimulus = deserialize_message(sent, Stimulus)
loaded = {name.split(".")[1] for name in sys.modules if name.startswith("face_behaviour.")}
print(stimulus.label, stimulus.intensity, *sorted(n for n in loaded if "typesupport" not in n))
