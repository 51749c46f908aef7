"""Other packages' layers, appraisers and outputs: finding them, and surviving their faults."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal, Protocol

from face_behaviour.animation.layers import FaceChannels, Layer
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import require
from face_behaviour.face.frame import Frame
from face_behaviour.mind.events import Stimulus
from face_behaviour.perception.words import TextAppraiser

Kind = Literal["layer", "appraiser", "output"]


class Output(Protocol):
    """Takes every frame, after the animator has published it."""

    def send(self, frame: Frame) -> None:
        """Do something with a frame, and return well before the next is due."""


def find_plugins(kind: Kind, names: str) -> list[EntryPoint]:
    """The entry points with some names, with commas between, in `face_behaviour.<kind>s`."""
    wanted = [name for name in names.split(",") if name.strip()]
    points = entry_points(group=f"face_behaviour.{kind}s") if wanted else ()
    installed = {point.name: point for point in points}
    if kind == "appraiser" and len(wanted) > 1:
        raise InputError(f"there can be only one appraiser, not {len(wanted)}")
    return [installed[require(kind, name, installed)] for name in wanted]


def load_plugins(kind: Kind, names: str, warn: Callable[[str], object]) -> list[Any]:
    """Make each plug-in by calling what its entry point names. One that fails is left out."""
    plugins = []
    for point in find_plugins(kind, names):
        try:
            plugins.append(point.load()())
        except BaseException as error:
            warn(_switched_off(kind, point.name, error))
    return plugins


class Guard:
    """Calls a plug-in until it raises. It is then switched off, with one warning."""

    def __init__(self, kind: Kind, plugin: object, warn: Callable[[str], object]) -> None:
        self._kind, self._warn, self.on = kind, warn, True
        self._name = getattr(plugin, "__name__", type(plugin).__name__)

    def run(self, call: Callable[..., Any], *arguments: Any) -> Any:
        """What a call returns, or None if the plug-in is off."""
        try:
            return call(*arguments) if self.on else None
        except BaseException as error:
            warning, self.on = _switched_off(self._kind, self._name, error), False
            self._warn(warning)
            return None


class GuardedLayer:
    """A layer that leaves the face as it was if it raises, or makes a value that is not finite."""

    def __init__(self, layer: Layer, warn: Callable[[str], object]) -> None:
        self._layer, self._guard = layer, Guard("layer", layer, warn)

    def apply(self, time: float, face: FaceChannels) -> None:
        """Apply the layer, unless it is off."""
        self._guard.run(self._apply, time, face)

    def _apply(self, time: float, face: FaceChannels) -> None:
        draft = FaceChannels(face.values.copy())
        self._layer.apply(time, draft)
        face.values = draft.values


def guarded_output(output: Output, warn: Callable[[str], object]) -> Callable[[Frame], None]:
    """An output's `send`, which does nothing once it has raised."""
    guard = Guard("output", output, warn)
    return lambda frame: guard.run(lambda: output.send(frame))


def guarded_appraiser(
    appraiser: TextAppraiser, warn: Callable[[str], object]
) -> Callable[[str], Mapping[str, float] | None]:
    """An appraiser that gives None once it has raised, or has given wrong weights."""
    guard = Guard("appraiser", appraiser, warn)

    def appraise(text: str) -> Mapping[str, float]:
        weights = {emotion: float(w) for emotion, w in dict(appraiser(text) or {}).items()}
        return Stimulus("words", weights=weights).weights  # which checks them

    return lambda text: guard.run(appraise, text)


def _switched_off(kind: Kind, name: str, error: BaseException) -> str:
    """The warning for any fault of a plug-in, even `sys.exit()`. Ctrl-C is raised again."""
    if isinstance(error, KeyboardInterrupt):
        raise error
    place = traceback.extract_tb(error.__traceback__)[-1]
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"the {kind} {name} is switched off: {cause} ({place.filename}:{place.lineno})"
