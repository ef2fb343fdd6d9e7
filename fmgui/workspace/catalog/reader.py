"""Scan in a child process, so that parsing never holds the window's interpreter lock.

The child runs only fmgui's own code, never a case's, so what it sends can be a pickle.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from fmgui.workspace.catalog.scan import Batch, scan


class ReaderError(Exception):
    """The child could not start, or ended before its work did."""


def scan_in_child(
    roots: Sequence[Path], stamps: Mapping[bytes, int], cancelled: Callable[[], bool]
) -> Generator[Batch]:
    """`scan`, cut short when `cancelled()` turns true. The child never outlasts this generator."""
    child = _start()
    assert child.stdin and child.stdout
    over = threading.Event()
    watcher = threading.Thread(target=_kill_when_over, args=(child, over, cancelled), daemon=True)
    watcher.start()
    try:
        with child.stdin:
            pickle.dump((roots, stamps), child.stdin)
        while batch := pickle.load(child.stdout):
            yield batch
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        if not cancelled():
            raise ReaderError("the process that reads the files ended early") from error
    finally:
        over.set()
        watcher.join()
        child.stdout.close()
        child.wait()


def _start() -> subprocess.Popen[bytes]:
    try:
        # -P keeps the working folder, which may be a download, off the module path.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
    except OSError as error:
        raise ReaderError(f"the process that reads the files could not start: {error}") from error


def _kill_when_over(
    child: subprocess.Popen[bytes], over: threading.Event, cancelled: Callable[[], bool]
) -> None:
    while not (over.wait(0.02) or cancelled()):
        pass
    child.kill()


def _serve() -> None:
    # If the parent dies, the next write fails and this ends too.
    with suppress(BrokenPipeError, EOFError), open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
        for batch in scan(*pickle.load(sys.stdin.buffer)):
            pipe.write(pickle.dumps(batch))
            pipe.flush()
        pipe.write(pickle.dumps(None))


if __name__ == "__main__":
    _serve()
