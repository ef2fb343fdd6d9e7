"""The one folder that a child may write in."""

from __future__ import annotations

import os
from contextlib import suppress


def empty(folder: str) -> None:
    """Whatever was left: closed folders, links, or nesting deeper than a path can name."""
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


def remove(folder: str) -> None:
    with suppress(OSError):
        empty(folder)
        os.rmdir(folder)


def weight(folder: str) -> int:
    """About how many bytes of the disk it takes, while a child is still changing it."""
    total, waiting = 0, [folder]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                total += max(entry.stat(follow_symlinks=False).st_size, 4096)
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return total
