"""The part of someone's project that a case holds: its tests, and the files that they need."""

import hashlib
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
    uid: str = ""  # the case's, under which the user's choice of interpreter is remembered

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


def _digest(data: bytes) -> str:
    """Git changes the line ends of a text file between systems, and that makes it no other file."""
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()
