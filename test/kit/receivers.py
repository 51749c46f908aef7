"""What Unreal and a VMC renderer do: listen, here on free ports of the loopback interface."""

import socket
import struct
from contextlib import suppress
from typing import NamedTuple

from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer


class Packet(NamedTuple):
    version: int
    device: str
    subject: str
    seconds: float
    values: tuple


def decode(packet):
    version, size, device, length = struct.unpack_from("!Bi36si", packet)
    subject, frame, part, rate, per, count, *values = struct.unpack(
        f"!{length}sifiiB61f", packet[45:]
    )
    assert (size, count) == (36, 61)
    return Packet(
        version, device.decode(), subject.decode(), (frame + part) * per / rate, tuple(values)
    )


class Unreal:
    def __init__(self):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.setblocking(False)
        self.port, self._packets = self.socket.getsockname()[1], []

    def packets(self):
        with suppress(BlockingIOError):
            while True:
                self._packets.append(decode(self.socket.recv(4096)))
        return self._packets


class Renderer:
    """python-osc's own server. A frame is the messages up to an Apply, by their first argument."""

    def __init__(self):
        dispatcher = Dispatcher()
        dispatcher.set_default_handler(self._handle)
        self._server = BlockingOSCUDPServer(("127.0.0.1", 0), dispatcher)
        self._server.timeout = 0.01
        self.socket, self.port = self._server.socket, self._server.server_address[1]
        self._frames, self._pending = [], {}

    def frames(self):
        self._server.handle_request()
        return self._frames

    def _handle(self, address, *arguments):
        if address == "/VMC/Ext/Blend/Apply":
            self._frames.append(self._pending)
            self._pending = {}
        elif address == "/VMC/Ext/Blend/Val":
            self._pending[arguments[0]] = arguments[1]
        else:
            self._pending[address] = arguments
