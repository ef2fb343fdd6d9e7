"""The part of someone's project that a case holds: its tests, and the files that they need."""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Project:
    """A copy of a project's files. Paths are from the project's top, with forward slashes.

    Each stage of the case is a whole version of one module, which `files` therefore leaves out.
    """

    module: str  # the path of the module under study
    tests: tuple[str, ...]  # the files and folders that pytest is given
    files: Mapping[str, bytes] = field(repr=False)
    # For tests that were written against another copy of the module.
    aliases: tuple[str, ...] = ()  # other names under which they import it
    bare_names: bool = False  # they use its names without importing them
    uid: str = ""  # the case's

    @cached_property
    def listing(self) -> str:
        """A line for each setting and file, which is equal exactly where two copies test alike."""
        lines = [
            f"module: {self.module}",
            *(f"tests: {path}" for path in self.tests),
            *(f"imported as: {name}" for name in self.aliases),
            *(["names need no import"] if self.bare_names else []),
            *(f"{path}: {_digest(data)}" for path, data in sorted(self.files.items())),
        ]
        return "".join(f"{line}\n" for line in lines)

    @property
    def key(self) -> str:
        """What the user's choices are remembered under. A case written by hand may have no uid."""
        return self.uid or self.listing

    def import_root(self, path: str) -> str:
        """The folder from which a file is imported. "" is the top.

        It is the first above the file that is no package, or a higher one from which an import names it.
        """
        folders = path.split("/")[:-1]
        depth = len(folders)
        while depth and "/".join([*folders[:depth], "__init__.py"]) in (*self.files, self.module):
            depth -= 1
        for higher in range(depth):
            package = re.escape(".".join(folders[higher:]))
            statement = re.compile(rf"(?m)^\s*(from|import) +{package}\b".encode())
            if any(name.endswith(".py") and statement.search(data) for name, data in self.files.items()):
                return "/".join(folders[:higher])
        return "/".join(folders[:depth])

    def import_name(self, path: str) -> str:
        """Such as `tiles.grid` for src/tiles/grid.py."""
        relative = path.removeprefix(self.import_root(path)).lstrip("/")
        return posixpath.splitext(relative)[0].removesuffix("/__init__").replace("/", ".")

    def module_defining(self, class_name: str) -> str | None:
        """The name of a module, other than the one under study, that has such a class."""
        definition = re.compile(
            rf"(?m)^(class +{re.escape(class_name)}\b|{re.escape(class_name)} *=)".encode()
        )
        paths = (
            path for path, data in self.files.items() if path.endswith(".py") and definition.search(data)
        )
        return next(map(self.import_name, paths), None)


def _digest(data: bytes) -> str:
    """Git changes the line ends of a text file between systems, and that makes it no other file."""
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()
