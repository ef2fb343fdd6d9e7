"""Which files the user has opened, and which of the cases in them they have closed again."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fmgui.catalog.entry import Entry, encode_name
from fmgui.catalog.indexing import real_path
from fmgui.catalog.scan import scopes


@dataclass(frozen=True)
class OpenFiles:
    """Files and folders, less some of their cases. The methods that take entries look at the disk."""

    paths: tuple[Path, ...] = ()
    closed: frozenset[str] = frozenset()  # content keys
    added: tuple[Path, ...] = ()  # those of `paths` that have not been read through since they were opened

    def adding(self, paths: Iterable[Path]) -> "OpenFiles":
        added = tuple(dict.fromkeys([*self.added, *(path.absolute() for path in paths)]))
        return replace(self, paths=tuple(dict.fromkeys(self.paths + added)), added=added)

    def closing(self, entries: Iterable[Entry]) -> "OpenFiles":
        return replace(self, closed=self.closed | {entry.key for entry in entries}, added=())

    def without(self, paths: Iterable[Path]) -> "OpenFiles":
        gone = set(paths)
        return OpenFiles(tuple(path for path in self.paths if path not in gone), self.closed)

    def shown(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        """All but the closed ones. Opening a file again brings its closed cases back."""
        if not self.closed:
            return entries
        closed = self.closed - {entry.key for entry in entries_in(self.added, entries)}
        return [entry for entry in entries if entry.key not in closed]

    def after_reading(self, entries: Sequence[Entry]) -> "OpenFiles":
        """Without the paths whose cases are all closed, and the added ones that gave none.

        An older path that gives none stays, since a case that is being edited may not load for a while.
        """
        shown = self.shown(entries)
        files, shown_files = (sorted({entry.file for entry in each}) for each in (entries, shown))
        paths = tuple(
            path
            for path in self.paths
            if _files_in(path, shown_files) or not (path in self.added or _files_in(path, files))
        )
        hidden = {entry.key for entry in entries} - {entry.key for entry in shown} if self.closed else set()
        return OpenFiles(paths, frozenset(hidden))

    def path_of(self, entry: Entry) -> Path | None:
        """The opened file or folder that `entry` came from."""
        return next((path for path in reversed(self.paths) if _files_in(path, [entry.file])), None)


def entries_in(paths: Sequence[Path], entries: Sequence[Entry]) -> list[Entry]:
    """Those of `entries` that were read from `paths`."""
    files = sorted({entry.file for entry in entries}) if paths else []
    wanted = {file for path in paths for file in _files_in(path, files)}
    return [entry for entry in entries if entry.file in wanted] if wanted else []


def _files_in(path: Path, files: Sequence[bytes]) -> list[bytes]:
    """Those of the sorted `files` that are `path`, or inside it."""
    top = scopes([real_path(path)])[0]
    name, inside = encode_name(top), encode_name(os.path.join(top, ""))
    ranges = (name, name + b"\0"), (inside, inside + b"\xff")
    return [
        file for low, high in ranges for file in files[bisect_left(files, low) : bisect_left(files, high)]
    ]
