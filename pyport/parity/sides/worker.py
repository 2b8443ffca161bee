"""A child process that does the risky work, and that can always be timed and ended.

Both sides of a check run in one: code that hangs, exits, prompts or crashes then takes down
nothing but its worker, and files that it writes land in a scratch folder.
"""

import contextlib
import importlib
import itertools
import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from pathlib import Path
from typing import IO, Any

import psutil

from pyport.parity.model.outcome import SKIPPED, Outcome, Status

SETUP_SECONDS = 120.0  # starting up and moving data are not held to the limit on one call
MOST_BYTES = 3 * 10**9  # that a worker may hold in memory, with the processes that it starts
PIPE_BYTES = 2**20
_PULSE = "PYPORT_PULSE"
Message = list[bytearray] | None  # None when the other end has gone
_dying = threading.Lock()
_request_pipes: weakref.WeakSet[IO[bytes]] = weakref.WeakSet()


class Stopped(Exception):
    """The worker hung or died during call number `call` (from 0) of a request, and is gone.

    One that outgrew its memory counts as hung: the code did not fail, but was cut short.
    """

    def __init__(self, call: int, hung: bool, outgrew: bool = False) -> None:
        super().__init__(call, hung, outgrew)
        self.call, self.hung, self.outgrew = call, hung, outgrew


class Worker:
    """Calls the functions of `module` in a child process, one request at a time.

    The child adds a byte to its pulse file before each call that it makes for a request, and one
    after the last. That is how a timeout bounds one call of a batch, and says which.
    """

    deadline = float("inf")  # by time.monotonic: a request that lasts beyond it has hung

    def __init__(self, module: str, env: dict[str, str]) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="pyport-"))
        self.pulse = self.folder / "pulse"
        self.home = self.folder / "home"
        self.home.mkdir()
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        own = {"PYTHONPATH": path, "TMPDIR": str(self.folder), _PULSE: str(self.pulse)}
        self._process = self._launch(module, env | own)
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        _request_pipes.add(self._requests)
        self._replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
        reader = (self._process.stdout, self._replies)
        threading.Thread(target=_read_messages, args=reader, daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self.folder, os.getpid())
        self._owner = os.getpid()
        self._busy = False

    def _launch(self, module: str, env: dict[str, str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-B", "-c", f"import {__name__} as w; w.serve({module!r})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=PIPE_BYTES,
            cwd=self.home,
            env=env,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends the child
        )

    @property
    def ready(self) -> bool:
        """Whether this process can send a request. A reply that nobody waited for rules it out."""
        return self._owner == os.getpid() and not self._busy and self._process.poll() is None

    def send(self, function: str, *args: Any) -> None:
        self.pulse.write_bytes(b"")
        self._busy = True
        with contextlib.suppress(BrokenPipeError):  # `receive` reports the death
            _write_message(self._requests, (function, args))

    def receive(self, timeout: float = SETUP_SECONDS, calls: int = 0) -> Any:
        """The reply to the last request. An exception in the child is raised here."""
        try:
            value, error = _opened(self._wait(timeout, calls))
        except BaseException:
            self.close()
            raise
        self._busy = False
        if error:
            raise error
        return value

    def _wait(self, timeout: float, calls: int) -> list[bytearray]:
        beats, since = 0, time.monotonic()
        family = [psutil.Process(self._process.pid)]
        for tick in itertools.count(1):
            with contextlib.suppress(queue.Empty):
                if reply := self._replies.get(timeout=0.05):
                    return reply
                raise Stopped(max(self.pulse.stat().st_size - 1, 0), hung=False)
            if (now := self.pulse.stat().st_size) != beats:
                beats, since = now, time.monotonic()
            limit = timeout if 0 < beats <= calls else max(timeout, SETUP_SECONDS)
            if time.monotonic() > min(since + limit, self.deadline):
                break
            if tick % 10 == 0:  # listing them is slow
                with contextlib.suppress(psutil.Error):
                    family[1:] = family[0].children(recursive=True)
            if sum(map(_resident_bytes, family)) > MOST_BYTES:
                raise Stopped(max(beats - 1, 0), hung=True, outgrew=True)
        raise Stopped(max(beats - 1, 0), hung=True)


def _resident_bytes(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def let_go_of_inherited() -> None:
    """In a forked process. A worker ends when its pipe closes, so no copy may hold that open."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for pipe in _request_pipes:
        if not pipe.closed:
            os.dup2(nowhere, pipe.fileno(), inheritable=False)


def lost(stopped: Stopped, calls: int, timeout: float, language: str) -> list[Outcome]:
    """The outcomes of a batch whose worker hung or died."""
    outcome = Outcome(Status.CRASHED, message=f"crashed {language}")
    if stopped.hung:
        why = f"did not finish within {timeout:g} s (an endless loop? --timeout allows longer)"
        if stopped.outgrew:
            why = f"used more than the limit of {MOST_BYTES / 1e9:g} GB of memory"
        outcome = Outcome(Status.HUNG, message=why)
    return [outcome if i == min(stopped.call, calls - 1) else SKIPPED for i in range(calls)]


def open_pulse() -> IO[bytes]:
    """In the child: the file that takes a byte for each call."""
    return Path(os.environ[_PULSE]).open("ab", buffering=0)


def scratch_folder() -> Path:
    """In the child: the folder that holds its working and temporary files, and goes with it."""
    return Path(os.environ[_PULSE]).parent


def _write_message(pipe: IO[bytes], message: Any) -> None:
    """Lengths, then parts: the reading thread builds nothing, and arrays are not copied."""
    buffers: list[pickle.PickleBuffer] = []
    body = pickle.dumps(message, protocol=5, buffer_callback=buffers.append)
    parts = [memoryview(body), *(buffer.raw() for buffer in buffers)]
    pickle.dump([part.nbytes for part in parts], pipe)
    pipe.writelines(parts)
    pipe.flush()


def _read_messages(pipe: Any, messages: queue.SimpleQueue[Message]) -> None:
    with pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            parts = [bytearray(length) for length in pickle.load(pipe)]
            if any(pipe.readinto(part) < len(part) for part in parts):
                break
            messages.put(parts)
    messages.put(None)


def _opened(parts: list[bytearray]) -> Any:
    return pickle.loads(parts[0], buffers=parts[1:])


def kill_descendants(pid: int) -> list[psutil.Process]:
    children = []
    with contextlib.suppress(psutil.NoSuchProcess):
        children = psutil.Process(pid).children(recursive=True)
    for child in children:
        with contextlib.suppress(psutil.NoSuchProcess):
            child.kill()
    return children


def _end(process: subprocess.Popen[bytes], folder: Path, owner: int) -> None:
    if owner != os.getpid():  # a forked copy must leave its parent's worker alone
        return
    with contextlib.suppress(BrokenPipeError):
        assert process.stdin
        process.stdin.close()  # the child's cue to end what it started, and then itself
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        kill_descendants(process.pid)
        process.kill()
        process.wait()
    shutil.rmtree(folder, ignore_errors=True)


def die() -> None:
    """In the child: end at once, with everything that it started."""
    with _dying:
        psutil.wait_procs(kill_descendants(os.getpid()), timeout=0.5)
        os._exit(1)


def serve(module: str) -> None:
    """The child's whole life."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    folder = scratch_folder()
    messages: queue.SimpleQueue[Message] = queue.SimpleQueue()

    def listen() -> None:
        _read_messages(requests, messages)
        shutil.rmtree(folder, ignore_errors=True)  # a parent that was killed cannot tidy up
        die()

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    functions = importlib.import_module(module)
    while message := messages.get():
        function, args = _opened(message)
        try:
            _write_message(replies, (getattr(functions, function)(*args), None))
        except Exception as error:
            _write_message(replies, (None, error))
    listener.join()
