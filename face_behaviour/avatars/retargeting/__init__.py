"""Animating a mesh that has no blendshapes from a recording's landmarks or markers."""
