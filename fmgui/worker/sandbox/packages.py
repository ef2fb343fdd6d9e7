"""The installed packages that a worker for projects may import. Any other worker has none."""

from __future__ import annotations

import json
import site
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from os.path import dirname
from typing import NamedTuple

# Where a project's own folders go in `sys.path`: after the standard library, before any installed copy.
PROJECT_PLACE = len(sys.path)


class Packages(NamedTuple):
    """An interpreter's package folders and, if pytest is not in them, fmgui's own copy of it."""

    folders: tuple[str, ...] = ()
    lent: tuple[tuple[str, str], ...] = ()  # the name of each top-level module, and its folder or file

    @classmethod
    def from_json(cls, text: str) -> Packages:
        folders, lent = json.loads(text)
        return cls(tuple(folders), tuple(map(tuple, lent)))

    @property
    def paths(self) -> list[str]:
        return [*self.folders, *(path for _, path in self.lent)]

    def make_importable(self) -> None:
        for folder in self.folders:
            site.addsitedir(folder)
        if self.lent:
            sys.meta_path.append(self)

    def find_spec(self, name: str, _path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        """Finds a lent module, and nothing else that is installed beside it."""
        path = dict(self.lent).get(name)
        return PathFinder.find_spec(name, [dirname(path)]) if path else None
