"""A voice in a process of its own, so that neither loading nor speaking delays a frame."""

from __future__ import annotations

import logging
import os
import subprocess
import sys
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import NamedTuple

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.speech.agenda import choose_voice
from face_behaviour.speech.text.sentence import Sentence, Word
from face_behaviour.speech.voice import open_voice
from face_behaviour.speech.voices.spoken import Spoken

_NICENESS = 10
_WARM_UP = Sentence((Word("a", "a"),))
_ENDED = "the voice's process has ended; it starts again for the next text"


class Reply(NamedTuple):
    """A sentence, or the `problem` that kept it from being made."""

    spoken: Spoken | None = None
    problem: str = ""
    failed_to_start: bool = False


class Synthesist:
    """Takes one request at a time, and never blocks. The process starts when it is first needed.

    Attributes:
        silence: Why the voice has no sound, once that is known.
    """

    def __init__(self, voice: str, language: str, speaker: str) -> None:
        self.silence = ""
        self._settings = voice, language, speaker
        self._process: subprocess.Popen[bytes] | None = None
        self._ready = self._asked = False

    @property
    def free(self) -> bool:
        """Whether it can be asked. Until it can, `poll` it."""
        return self._ready and not self._asked

    def start(self) -> None:
        """Start the process, unless it runs."""
        if self._process and self.free and self._process.poll() is not None:
            self.close()  # it ended between two requests, which need cost no text
        if self._process is None:
            self._pipe, other = Pipe()
            with other:
                self._process = subprocess.Popen(
                    [sys.executable, "-m", __name__, str(other.fileno()), *self._settings],
                    stdin=subprocess.DEVNULL,
                    pass_fds=[other.fileno()],
                    start_new_session=True,  # Ctrl-C is for the node; this ends with its pipe
                )

    def ask(self, sentence: Sentence, speed: float) -> None:
        """Have a sentence made."""
        self._asked = True
        with suppress(OSError):  # `poll` will find that it has gone
            self._pipe.send((sentence, speed))

    def poll(self) -> Reply | None:
        """The reply, if it has come."""
        try:
            if self._process is None or not self._pipe.poll():
                return None
            reply: Reply = Reply(*self._pipe.recv())
        except (EOFError, OSError):
            was_ready = self._ready
            self.close()
            return Reply(None, _ENDED, failed_to_start=not was_ready)
        if not self._ready:
            self._ready, self.silence = True, reply.problem
            return None
        self._asked = False
        return reply

    def close(self) -> None:
        """End the process."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._pipe.close()
        self._process, self._ready, self._asked = None, False, False


def _serve(pipe: Connection, name: str, language: str, speaker: str) -> None:
    os.nice(_NICENESS)
    logging.disable()  # each sentence carries its own warning to the node
    try:
        chosen, silence = choose_voice(name)
        voice = open_voice(chosen, language, speaker or None)
    except FaceBehaviourError as error:
        voice, silence = open_voice(), str(error)
    with suppress(FaceBehaviourError):  # dictionaries load now, and not as the first reply waits
        voice.speak(_WARM_UP)
    pipe.send((None, silence))
    while True:
        sentence, speed = pipe.recv()
        try:
            pipe.send((voice.speak(sentence, speed), ""))
        except FaceBehaviourError as error:
            pipe.send((None, str(error)))


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve(Connection(int(sys.argv[1])), *sys.argv[2:])
