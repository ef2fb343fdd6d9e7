"""The files through which a child gets its job and answers it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import NamedTuple


class Files(NamedTuple):
    """Files and not pipes: a child writes without waking anyone, and nothing is lost when it dies."""

    request: int
    report: int
    stdout: int
    stderr: int


def size(file: int) -> int:
    return os.fstat(file).st_size


def read(file: int, limit: int) -> bytes:
    length = min(size(file), limit)
    if length == 0:
        return b""
    if sys.platform != "win32":
        return os.pread(file, length, 0)
    os.lseek(file, 0, os.SEEK_SET)
    return os.read(file, length)


def clear(files: Iterable[int]) -> None:
    """Their offsets too, or one child could leave a number there for the next."""
    for file in files:
        os.ftruncate(file, 0)
        os.lseek(file, 0, os.SEEK_SET)
