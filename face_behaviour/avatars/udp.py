"""The address to which live frames go, and a UDP socket that never blocks."""

from __future__ import annotations

import ipaddress
import re
import socket
from collections.abc import Iterable
from typing import NamedTuple

from face_behaviour.core.errors import InputError, quote
from face_behaviour.core.names import fold
from face_behaviour.files.yaml_tree import BOOLEANS

LOOPBACK = "127.0.0.1"

_LAST_PORT = 65535
_SWITCHES = {**BOOLEANS, "": False, "0": False, "1": True}
_ADDRESS = re.compile(r"(?:\[(?P<ipv6>[\w:.%]+)\]|(?P<host>[\w.-]*))(?::(?P<port>[0-9]{1,5}))?")


class Address(NamedTuple):
    """A host and a UDP port."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(setting: str, text: str, usual_port: int) -> Address | None:
    """Parse HOST[:PORT]. `true` or a port alone means this machine; empty or `false`, None."""
    text = text.strip()
    if (switch := _SWITCHES.get(fold(text))) is not None:
        return Address(LOOPBACK, usual_port) if switch else None
    if match := _ADDRESS.fullmatch(f":{text}" if text.isdigit() else text):
        address = Address(
            match["ipv6"] or match["host"] or LOOPBACK, int(match["port"] or usual_port)
        )
        if 0 < address.port <= _LAST_PORT and _is_host(address.host):
            return address
    valid = f"true, false or HOST[:PORT], such as {LOOPBACK}:{usual_port}"
    raise InputError(f"{setting} must be {valid}, not {quote(text)}")


def _is_host(host: str) -> bool:
    """Refuse a mistyped `192.168.1`, which the resolver would take for another address."""
    if ":" in host or re.fullmatch(r"[\d.]+", host):
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return False
    return True


class Sender:
    """Sends to one address. Its name is looked up once, here, as that can take seconds."""

    def __init__(self, address: Address) -> None:
        self.address = address
        try:
            found = socket.getaddrinfo(*address, type=socket.SOCK_DGRAM)
            # IPv4 first: `localhost` is also ::1, where renderers seldom listen.
            family, _, _, _, target = min(found, key=lambda entry: entry[0] != socket.AF_INET)
            self._socket = socket.socket(family, socket.SOCK_DGRAM)
        except (OSError, UnicodeError) as error:
            raise InputError(f"cannot send to {address}: {error}; check the host") from None
        self._target = target
        self._socket.setblocking(False)

    def send(self, packets: Iterable[bytes]) -> str | None:
        """Send a frame's packets. If one fails, skip the rest and return the reason."""
        try:
            for packet in packets:
                self._socket.sendto(packet, self._target)
        except OSError as error:
            return error.strerror or str(error)
        return None

    def close(self) -> None:
        """Release the socket."""
        self._socket.close()
