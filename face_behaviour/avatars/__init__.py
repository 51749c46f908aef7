"""Frames for screens and 3D characters: glTF, Live Link, VMC and the drawn face."""
