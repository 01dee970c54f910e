"""Starting a plug-in's process, asking it for scores, and making sure that it ends."""

import atexit
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import Any

import numpy as np
import psutil

from linkbench.methods.plugins import sources
from linkbench.methods.plugins.packing import Program
from linkbench.methods.plugins.server import FitRequest, Reply
from linkbench.methods.task import Usage
from linkbench.support.errors import LinkbenchError
from linkbench.support.processes import ONE_THREAD

_SERVE = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from linkbench.methods.plugins.server import serve; serve(sys.argv[1])"
)
# Waits for its input to close, which happens however this process ends, even by SIGKILL. It then
# kills the plug-in's process group and removes its folder. A thread in the plug-in's own process
# could not: a busy extension never lets it run.
_WATCHDOG = 'exec 3<&0; (read _ <&3; kill -9 "-$0"; rm -rf "$1") 2>/dev/null &'
_MOST_PROCESSES = 4


class _Process:
    """A process that runs one plug-in, in a process group of its own."""

    def __init__(self, program: Program) -> None:
        self.folder = tempfile.mkdtemp(prefix="linkbench-")
        self.fitted: FitRequest | None = None
        self.sources: set[str] = set()
        path = dict.fromkeys([*program.search_path, *map(os.path.abspath, sys.path)])
        self.child: Any
        self.child = subprocess.Popen(
            [sys.executable, "-c", _SERVE, self.folder, *path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=ONE_THREAD | dict(os.environ),
            start_new_session=True,
        )
        self.watchdog: Any = None
        if os.name == "posix":
            words = ["/bin/sh", "-c", _WATCHDOG, str(self.child.pid), self.folder]
            self.watchdog = subprocess.Popen(
                words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        self.child.stdout.read(1)  # it is ready, so its start does not count against a timeout

    def exchange(self, message: Any, timeout: float | None, usage: Usage) -> Any:
        timer = threading.Timer(timeout or 0, self.kill)
        timer.daemon, self.killed = True, False
        if timeout:
            timer.start()
        try:
            pickle.dump(message, self.child.stdin, pickle.HIGHEST_PROTOCOL)
            self.child.stdin.flush()
            reply: Reply = pickle.load(self.child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            if self.killed:
                raise LinkbenchError(f"it ran past its timeout of {timeout:g} s.") from None
            raise LinkbenchError(f"it crashed, with exit status {self.child.wait()}.") from None
        finally:
            timer.cancel()
        self.sources = reply.sources
        usage.sources |= reply.sources
        usage.seconds += reply.seconds
        return reply

    def kill(self) -> None:
        self.killed = True
        with suppress(psutil.Error):
            for process in psutil.Process(self.child.pid).children(recursive=True):
                process.kill()
        self.child.kill()

    def stop(self) -> None:
        if self.child.poll() is None:
            self.kill()
        for process in filter(None, (self.watchdog, self.child)):
            with suppress(OSError):
                process.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)


class _Running(threading.local):
    """A thread's plug-in processes, by the hash of their programs."""

    def __init__(self) -> None:
        self.processes: dict[str, _Process] = {}


_running = _Running()


def ask(request: FitRequest, pairs: np.ndarray | None, timeout: float | None, usage: Usage) -> Any:
    """Fit the plug-in unless it is fitted already, and return its scores of the pairs.

    With no pairs, return its matrix of scores, or None if it is a plug-in that scores pairs.
    """
    key = request.program.hash
    process = _running.processes.pop(key, None)
    if process and sources.changed(process.sources):  # it may hold an outdated import
        process.stop()
        process = None
    if len(_running.processes) == _MOST_PROCESSES:
        _stop_all()
    process = process or _Process(request.program)
    try:
        if process.fitted is not request or pairs is None:
            reply = process.exchange(request, timeout, usage)
            process.fitted = None if reply.failure else request
        if process.fitted and pairs is not None:
            reply = process.exchange(pairs, timeout, usage)
    except BaseException:
        process.stop()
        raise
    _running.processes[key] = process
    if reply.failure:
        raise LinkbenchError(reply.failure)
    return reply.scores


@atexit.register
def _stop_all() -> None:
    while _running.processes:
        _running.processes.popitem()[1].stop()
