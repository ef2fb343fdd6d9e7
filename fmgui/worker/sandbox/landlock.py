"""Which files a child may open: the standard library and any packages to read, a scratch folder to write."""

from __future__ import annotations

import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress

from fmgui.worker.sandbox.syscalls import address, syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _MAKE_SYMLINK, _REFER, _TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
_READ = _READ_FILE | _READ_DIR
_CHANGE = (
    _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MAKE_SYMLINK | _REFER | _TRUNCATE
)
_FOR_FILES = _WRITE_FILE | _READ_FILE | _TRUNCATE
# How many rights over files each version of Landlock knows. Later ones have at least the last.
_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero"),
)
_WORKER = os.path.dirname(os.path.dirname(__file__))


class Ruleset:
    """The paths allowed, built once for each child to apply. Raises OSError where there is no Landlock."""

    def __init__(self, scratch: str, packages: Iterable[str]) -> None:
        self.version = syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
        self._handled = (1 << _RIGHTS.get(self.version, 16)) - 1
        attributes = bytearray(struct.pack("Q", self._handled))
        self._descriptor = syscall(_CREATE_RULESET, address(attributes), len(attributes))
        for path in (*_SYSTEM, *_interpreter_files(), _WORKER, *packages):
            with suppress(FileNotFoundError, PermissionError):
                self._allow(path, _READ)
        self._allow(os.devnull, _FOR_FILES)
        self._allow(scratch, _READ | _CHANGE)

    def apply(self) -> None:
        syscall(_RESTRICT_SELF, self._descriptor)
        os.close(self._descriptor)

    def _allow(self, path: str, rights: int) -> None:
        target = os.open(path, os.O_PATH)
        try:
            rights &= self._handled if os.path.isdir(path) else self._handled & _FOR_FILES
            rule = bytearray(struct.pack("=Qi", rights, target))
            syscall(_ADD_RULE, self._descriptor, _PATH_BENEATH, address(rule))
        finally:
            os.close(target)


def _interpreter_files() -> list[str]:
    library = os.path.dirname(os.__file__)
    beside = os.path.dirname(library)
    paths = [library, *(path for path in sys.path if path.endswith("lib-dynload"))]
    paths.append(os.path.join(sys.base_prefix, "share", "zoneinfo"))
    if not beside.startswith(_SYSTEM):
        # An interpreter such as conda's brings its own SQLite, zlib and so on.
        paths += [os.path.join(beside, name) for name in os.listdir(beside) if ".so" in name]
    return paths
