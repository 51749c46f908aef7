"""Making sure that one node alone commands an output."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Empty

from face_behaviour.core.errors import FileError
from face_behaviour.nodes.hosting import qos
from face_behaviour.servos.handover import Handover, digest

_DISCOVERY = 3.2  # seconds in which any other owner is found, as Fast DDS announces itself every 3
_SELDOM = 2.0  # seconds between looks at the graph once a claim is confirmed
_LAPSE = 8.0  # seconds of a stall; after 10 or more, DDS tells others that the claim has ended

_CLAIM = "/_face_behaviour/owner_{output}/since_{since}_at_{site}"
_ANY_CLAIM = re.compile(_CLAIM.format(output=r"(\w+)", since=r"(\d+)", site=r"(\w+)"))


class Ownership:
    """A node's claim to its outputs.

    On one machine the locks on the handover's files decide. They are exact, hold while their
    process is paused, and end the moment that it dies. For other machines, users and containers,
    the owner has a hidden topic for each output. Nothing is sent on it: its name is the claim.

    Attributes:
        handover: The outputs' files, once this node has their locks.
        obstacle: Why it may not command, if that is more than a moment's wait.
        met_stranger: An owner was seen whose last commands and hold are not in those files.
    """

    def __init__(self, node: Node, outputs: Sequence[str]) -> None:
        self._node, self._outputs = node, {digest(output): output for output in outputs}
        self._domain = f"domain {node.context.get_domain_id()} "
        self._claims: list[Any] = []
        self._since = 0  # nanoseconds of the system's clock, which rank the claims
        self._claimed_at = self._looked = 0.0  # of the steady clock
        self.handover: Handover | None = None
        self.obstacle, self.met_stranger = "", False

    @property
    def claimed(self) -> bool:
        """Whether no other owner is known."""
        return bool(self._claims)

    @property
    def confirmed(self) -> bool:
        """Whether any other owner would have been found by now, so that motors may be commanded."""
        return self.claimed and not self._lapsed and self._looked - self._claimed_at > _DISCOVERY

    @property
    def _lapsed(self) -> bool:
        return time.monotonic() - self._looked > _LAPSE

    def record(self, output: str, positions: Mapping[str, float]) -> None:
        """Note what an output is about to be sent."""
        if self.handover:
            self.handover.record(self._domain + output, positions)

    def update(self) -> None:
        """Claim the outputs if they are free, or give way to an older claim."""
        self.handover, now = self.handover or self._lock(), time.monotonic()
        if self.handover is None or (self.confirmed and now - self._looked < _SELDOM):
            return
        if self._lapsed:
            self._withdraw()
        site, self._looked = self.handover.site, now
        if rival := self._older_claim(site):
            self._refuse(*rival)
            self.met_stranger = True
            self._withdraw()
        elif not self._claims:
            self._since, self._claimed_at, self.obstacle = time.time_ns(), now, ""
            topics = (_CLAIM.format(output=o, since=self._since, site=site) for o in self._outputs)
            self._claims = [self._node.create_publisher(Empty, t, qos.FRAMES) for t in topics]

    def close(self) -> None:
        """Leave the outputs to the next node."""
        if self.handover:
            self.handover.close()

    def _withdraw(self) -> None:
        while self._claims:
            self._node.destroy_publisher(self._claims.pop())

    def _lock(self) -> Handover | None:
        self.obstacle = ""
        try:
            return Handover(self._domain + output for output in self._outputs.values())
        except BlockingIOError as error:
            self._refuse("another node on this machine", error.filename.removeprefix(self._domain))
        except FileError as error:
            self.obstacle = str(error)
        return None

    def _older_claim(self, site: str) -> tuple[str, str] | None:
        """Its node and its output. One from this site is of a killed node, as its lock is free."""
        for topic, _ in self._node.get_topic_names_and_types():
            if not (claim := _ANY_CLAIM.fullmatch(topic)) or claim[3] == site:
                continue
            if claim[1] in self._outputs and (not self._claims or int(claim[2]) < self._since):
                for info in self._node.get_publishers_info_by_topic(topic):
                    owner = f"{info.node_namespace.rstrip('/')}/{info.node_name}"
                    return f"the node {owner}", self._outputs[claim[1]]
        return None

    def _refuse(self, owner: str, output: str) -> None:
        self.obstacle = f"{owner} already commands {output}; stop one of the two"
