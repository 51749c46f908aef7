"""What surrounds a launch file: a pushed namespace, a parent's parameters, and `params_file`."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from face_behaviour.core.errors import unknown
from face_behaviour.core.names import find
from face_behaviour.core.ros_names import topic_name
from face_behaviour.nodes.launching.params_file import EVERY_NODE, Override, read_params_file
from face_behaviour.nodes.main import NODES, OPTIONAL_NODES
from face_behaviour.nodes.parameters import parameters_of

log = logging.getLogger(__name__)

LAUNCHED_NODES = (*NODES, *OPTIONAL_NODES, "web")
RCLPY_PARAMETERS = ("use_sim_time", "start_type_description_service")  # every node has these

# No node declares these, but a file may set them, in a section that applies to that node.
_SWITCHES = {"web": ("web",), "mind": ("composed", "respawn")}
_OWN_NAMES = (*LAUNCHED_NODES, "composed", "*", "**")  # a section that ends so may be meant for us
_QOS_OVERRIDES = "qos_overrides."  # `ros2 param dump` may write these


class LaunchScope:
    """Resolves namespaces, and finds the values that files give a node.

    Args:
        params_file: A ROS 2 parameter file, or empty.
        pushed: The namespace of `PushRosNamespace`.
        inherited: What a parent has set for every node, as launch_ros keeps it: a name and a value
            for each `SetParameter`, and a path for each `SetParametersFromFile`.
    """

    def __init__(
        self,
        params_file: str = "",
        pushed: str = "/",
        inherited: Iterable[tuple[str, Any] | str] = (),
    ) -> None:
        self._path, self._pushed = params_file, pushed
        self._own = read_params_file(params_file) if params_file else []
        self._inherited = [override for item in inherited for override in _overrides(item)]

    def resolve(self, namespace: str) -> str:
        """The absolute namespace. One without a leading slash goes under the pushed one."""
        full = namespace if namespace.startswith("/") else full_name(self._pushed, namespace)
        return topic_name(full.rstrip("/")) if full.strip("/") else "/"

    def overrides(self, namespace: str, node: str) -> dict[str, Override]:
        """By name, the values for one node of the character in an absolute namespace.

        `params_file` wins over a parent. In each, the more specific section wins, then the later.
        """
        return {
            name: override
            for layer in (self._inherited, self._own)
            for override in sorted(layer, key=lambda override: override.specificity)
            if self._applies(override, namespace, node)
            and (name := find(override.name, _settable(node)))
        }

    def check_unused(self, namespaces: Sequence[str]) -> None:
        """Tell of the values in `params_file` that none of those characters takes.

        An unknown parameter under a node's full name is an error. Anything else is a warning, as
        the file may serve other nodes too.
        """
        everyone = [(namespace, node) for namespace in namespaces for node in LAUNCHED_NODES]
        strays: dict[str, None] = {}
        ignored: dict[str, None] = {}
        applies = False
        for override in self._own:
            nodes = [pair for pair in everyone if self._applies(override, *pair)]
            applies |= bool(nodes)
            if not nodes:
                if override.section.rpartition("/")[2] in _OWN_NAMES:
                    strays[override.section] = None
            elif not override.name.startswith(_QOS_OVERRIDES) and not any(
                find(override.name, _settable(node)) for _, node in nodes
            ):
                namespace, node = nodes[0]
                if override.section == full_name(namespace, node):
                    kind = f"parameter of {node}"
                    raise override.error(unknown(kind, override.name, _settable(node)))
                ignored[f"{override.name} (line {override.line})"] = None
        if ignored:
            log.warning(
                "%s: ignored, as no node of the section has such a parameter: %s",
                self._path,
                ", ".join(ignored),
            )
        if strays or (self._path and not applies):
            log.warning(
                "%s: %s applies to no node of this launch; name one as in %s or /**/mind",
                self._path,
                ", ".join(strays) or "the file",
                full_name(namespaces[0], "mind"),
            )

    def _applies(self, override: Override, namespace: str, node: str) -> bool:
        """ROS takes a relative section from the root alone, where `mind:` would never apply."""
        name = full_name(namespace, node)
        return any(override.applies_to(name, base) for base in ("/", self._pushed, namespace))


def full_name(namespace: str, name: str) -> str:
    """A name under an absolute namespace, which may be the root."""
    return f"{namespace.rstrip('/')}/{name}"


def _settable(node: str) -> tuple[str, ...]:
    return (*parameters_of(node), *_SWITCHES.get(node, ()), *RCLPY_PARAMETERS)


def _overrides(item: tuple[str, Any] | str) -> list[Override]:
    if isinstance(item, str):
        return read_params_file(item)
    name, value = item
    written = list(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return [Override(EVERY_NODE, name, written, "SetParameter")]
