"""Declaring a node's parameters, and changing the tunable ones while it runs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.core.random_streams import settle_seed

LARGEST_SEED = 2**63 - 1
RATES = (1.0, 500.0)

DRAWN_SEED = settle_seed(None)  # one for all the nodes of a process or a launch, to be given again

Change = Callable[[], None]
Retune = Callable[[Any], Change]  # checks a new value, and returns what puts it into effect


class Parameters:
    """One that is declared with no way to change it is read-only.

    Args:
        node: Theirs.
        changed: Is called while any parameter is being set.
    """

    def __init__(self, node: Node, changed: Change) -> None:
        self._node, self._changed = node, changed
        self._tunable: dict[str, Retune] = {}
        node.add_on_set_parameters_callback(self._on_set)

    def text(self, name: str, description: str, retune: Retune | None = None) -> str | None:
        """A text, such as a path. Empty, its default, is None here."""
        return str(self._declare(name, "", "text", description, retune)) or None

    def word(self, name: str, default: str, description: str) -> str:
        """A text that may be `true` or a number, which a command line gives as other types."""
        return str(self._declare(name, default, "text", description, dynamic_typing=True))

    def flag(self, name: str, description: str) -> bool:
        """A switch, which is off by default."""
        return bool(self._declare(name, False, "true or false", description))

    def whole(self, name: str, default: int, ends: tuple[int, int], description: str) -> int:
        """A whole number within its ends."""
        low, high = ends
        valid = f"a whole number from {low} to {high}"
        limits = [IntegerRange(from_value=low, to_value=high)]
        return int(self._declare(name, default, valid, description, integer_range=limits))

    def number(
        self,
        name: str,
        default: float,
        ends: tuple[float, float],
        description: str,
        change: Callable[[float], None] | None = None,
        *,
        unit: str,
    ) -> float:
        """A number within its ends. It takes `30` as well as `30.0`."""
        low, high = ends
        valid = f"a number from {low:g} to {high:g} {unit}"

        def checked(value: Any) -> float:
            if type(value) not in (int, float) or not low <= value <= high:
                raise self._refusal(name, valid)
            return float(value)

        retune = None if change is None else lambda value: partial(change, checked(value))
        limits = [FloatingPointRange(from_value=low, to_value=high)]
        options = {"floating_point_range": limits, "dynamic_typing": True}
        return checked(self._declare(name, default, valid, description, retune, **options))

    def seed(self) -> int:
        """Declare `seed`, and return the one to use."""
        description = "Makes the behaviour repeatable; -1 draws a seed."
        given = self.whole("seed", -1, (-1, LARGEST_SEED), description)
        return DRAWN_SEED if given < 0 else given

    def rate(self, change: Callable[[float], None] | None = None, default: float = 60.0) -> float:
        """Declare `rate`."""
        return self.number("rate", default, RATES, "Frames a second.", change, unit="Hz")

    def _declare(
        self,
        name: str,
        default: Any,
        valid: str,
        description: str,
        retune: Retune | None = None,
        **more: Any,
    ) -> Any:
        descriptor = ParameterDescriptor(description=description, read_only=not retune, **more)
        try:
            value = self._node.declare_parameter(name, default, descriptor).value
        except ParameterException:
            raise self._refusal(name, valid) from None
        if retune:
            self._tunable[name] = retune
        return value

    def _refusal(self, name: str, valid: str) -> InputError:
        return InputError(f"{self._node.get_name()}: the parameter {name} must be {valid}")

    def _on_set(self, asked: list[Any]) -> SetParametersResult:
        """Of several that are set together, all take effect or none does."""
        try:
            changes = [self._tunable[p.name](p.value) for p in asked if p.name in self._tunable]
        except FaceBehaviourError as error:
            return SetParametersResult(successful=False, reason=str(error))
        for change in changes:
            change()
        self._changed()
        return SetParametersResult(successful=True)
