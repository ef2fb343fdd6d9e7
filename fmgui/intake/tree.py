"""The files and case folders under a path."""

import os
from collections.abc import Iterator
from pathlib import Path

from fmgui.intake.folder import CASE_FILES, is_case_folder

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}


def is_clutter(name: str) -> bool:
    """Hidden files, and what tools leave behind."""
    return name in _CLUTTER or (name.startswith(".") and name not in (".", ".."))


def walk(path: Path) -> Iterator[Path]:
    """In order of name. A folder that cannot be listed is yielded too, so that reading it says why."""
    if not os.path.isdir(path):
        folder = path.name in CASE_FILES and os.path.isfile(path) and is_case_folder(own_files(path.parent))
        yield path.parent if folder else path
        return
    visited: set[str] = set()
    pending = [iter([(path, True)])]
    while pending:
        for child, is_folder in pending[-1]:
            if not is_folder:
                yield child
            elif (real := os.path.realpath(child)) not in visited:
                visited.add(real)
                pending.append(_children(child))
                break
        else:
            pending.pop()


def own_files(folder: Path) -> list[str]:
    """Those of a case folder's files that `folder` has."""
    return [name for name in CASE_FILES if os.path.isfile(folder / name)]


def _children(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Each path, and whether to go into it."""
    try:
        with os.scandir(folder) as listing:
            kinds = {entry.name: kind for entry in listing if (kind := _kind(entry))}
    except OSError:
        yield folder, False
        return
    own = [name for name in CASE_FILES if kinds.get(name) == "file"]
    if is_case_folder(own):
        yield folder, False
        for name in own:
            del kinds[name]
    for name in sorted(kinds):
        yield folder / name, kinds[name] == "folder"


def _kind(entry: os.DirEntry[str]) -> str | None:
    """None for clutter, pipes, devices and broken links."""
    try:
        return None if is_clutter(entry.name) else "file" if entry.is_file() else "folder" * entry.is_dir()
    except OSError:
        return None
