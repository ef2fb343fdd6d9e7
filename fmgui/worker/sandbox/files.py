"""The files through which a child gets its job and answers it, and the one folder that it may write in."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

REPLY_BYTES = 4  # of each number that a server sends, so that two never run together


class ChildFiles(NamedTuple):
    """Descriptors of files, not pipes: a child writes without waking anyone, and its death loses nothing."""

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
    """Empties them and resets their offsets, or one child could leave a number there for the next."""
    for file in files:
        os.ftruncate(file, 0)
        os.lseek(file, 0, os.SEEK_SET)


def empty_folder(folder: str) -> None:
    """Removes whatever was left: closed folders, links, or nesting deeper than a path can name."""
    lifted = 0
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                while os.path.lexists(spare := os.path.join(folder, str(lifted))):
                    lifted += 1
                os.rename(inner.path, spare)
            os.rmdir(entry.path)


def remove_folder(folder: str) -> None:
    with suppress(OSError):
        empty_folder(folder)
        os.rmdir(folder)


def folder_size(folder: str) -> int:
    """About how many bytes of the disk it takes, while a child is still changing it."""
    total, waiting = 0, [folder]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                # On Windows, the size in `entry` lags behind a file that is open.
                total += max(os.lstat(entry.path).st_size, 4096)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total
