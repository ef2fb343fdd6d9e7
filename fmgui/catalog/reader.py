"""Scan in child processes, so that parsing never holds the window's interpreter lock.

A child runs only fmgui's own code, never a case's, so what it sends can be a pickle. It is not started by
`multiprocessing`, which would import from the working folder and run the caller's main module again.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import reduce
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from fmgui.casefiles import LoadError
from fmgui.casefiles.discovery import is_json_lines
from fmgui.catalog.scan import ScanBatch, ScannedFile, scan

if TYPE_CHECKING:  # the child would start more slowly
    from fmgui.running import CancelToken

_READERS = 2  # they bring cases about as fast as one connection can index them


def scan_in_children(
    roots: Sequence[Path], stamps: Mapping[bytes, int], token: CancelToken
) -> Generator[ScanBatch]:
    """Like `scan`. Raises LoadError if a child fails. No child outlasts this generator."""
    is_divisible = len(roots) > 1 or any(os.path.isdir(root) or is_json_lines(root) for root in roots)
    shares = _READERS if is_divisible else 1
    fractions = [0.0] * shares
    parts: dict[bytes, list[ScannedFile]] = defaultdict(list)
    try:
        with ExitStack() as cleanup:
            children = {share: _start(cleanup, token) for share in range(shares)}
            for share, child in children.items():
                with cast(IO[bytes], child.stdin) as pipe:
                    pickle.dump((roots, stamps, share, shares), pipe)
            while children:
                for share, child in list(children.items()):
                    if batch := pickle.load(cast(IO[bytes], child.stdout)):
                        fractions[share] = batch.fraction
                        batch.fraction = sum(fractions) / shares
                        for name, part in batch.divided.items():
                            parts[name].append(part)
                            if len(parts[name]) == shares:
                                batch.finished[name] = reduce(ScannedFile.joined, parts[name])
                        yield batch
                    else:
                        del children[share]
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        token.check()
        cause = f"the process that reads the files ended early ({error})"
        raise LoadError(", ".join(map(str, roots)), cause) from error


def _start(cleanup: ExitStack, token: CancelToken) -> subprocess.Popen[bytes]:
    # -P keeps the working folder, which may be a download, off the module path.
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C is for the parent to handle
    )
    cleanup.enter_context(child)
    cleanup.callback(child.kill)
    token.watch(child.kill)
    cleanup.callback(token.unwatch, child.kill)
    return child


def serve() -> None:
    """The child's side. If the parent dies, the next write fails and this ends too."""
    with suppress(BrokenPipeError, EOFError), open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
        for batch in scan(*pickle.load(sys.stdin.buffer)):
            pipe.write(pickle.dumps(batch))
            pipe.flush()
        pipe.write(pickle.dumps(None))
