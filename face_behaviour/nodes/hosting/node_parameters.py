"""Declaring a node's parameters, and changing the tunable ones while it runs."""

from __future__ import annotations

from collections.abc import Callable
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
from face_behaviour.nodes.parameters import DRAWN_SEED, parameters_of


class NodeParameters:
    """Declares parameters as their rows in the table describe them.

    Args:
        node: Gets the parameters.
        role: The node's name in the table.
        changed: Is called while any parameter is being set.
    """

    def __init__(self, node: Node, role: str, changed: Callable[[], None]) -> None:
        self._node, self._rows, self._changed = node, parameters_of(role), changed
        self._tunable: dict[str, Callable[[Any], None]] = {}
        node.add_on_set_parameters_callback(self._on_set)

    def declare(self, name: str, on_change: Callable[[Any], None] | None = None) -> Any:
        """Declare a parameter, and return its value. Without `on_change` it is read-only."""
        row = self._rows[name]
        is_float = isinstance(row.default, float)  # it takes `30` as well as `30.0`
        descriptor = ParameterDescriptor(
            description=row.help,
            read_only=on_change is None,
            dynamic_typing=row.any_type or is_float,
        )
        if row.limits and is_float:
            low, high = map(float, row.limits)
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        elif row.limits:
            low, high = row.limits
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        try:
            value = self._node.declare_parameter(name, row.default, descriptor).value
        except ParameterException:
            raise self._refusal(name) from None
        if on_change:
            self._tunable[name] = on_change
        return self._checked(name, value)

    def seed(self) -> int:
        """Declare `seed`, and return the one to use."""
        given: int = self.declare("seed")
        return DRAWN_SEED if given < 0 else given

    def _checked(self, name: str, value: Any) -> Any:
        row = self._rows[name]
        if row.limits and type(value) not in (int, float):
            raise self._refusal(name)
        return row.parse(str(value))

    def _refusal(self, name: str) -> InputError:
        valid = self._rows[name].valid
        return InputError(f"{self._node.get_name()}: the parameter {name} must be {valid}")

    def _on_set(self, asked: list[Any]) -> SetParametersResult:
        """Of several that are set together, each is checked before any takes effect."""
        try:
            values = {
                p.name: self._checked(p.name, p.value) for p in asked if p.name in self._tunable
            }
            for name, value in values.items():
                self._tunable[name](value)
        except FaceBehaviourError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._changed()
        return SetParametersResult(successful=True)
