#!/usr/bin/env python3
"""Reads a Stimulus from standard input, and says what of face_behaviour that loaded."""

import sys

from rclpy.serialization import deserialize_message

from face_behaviour.msg import Stimulus

stimulus = deserialize_message(sys.stdin.buffer.read(), Stimulus)
loaded = {name.split(".")[1] for name in sys.modules if name.startswith("face_behaviour.")}
print(stimulus.label, stimulus.intensity, *sorted(n for n in loaded if "typesupport" not in n))
