"""The errors that say why an input cannot be read."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager


class LoadError(Exception):
    """An input that cannot be used. The message names it, and the cause."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class Unreadable(Exception):
    """A cause without a file's name, raised by code that does not know which file it is reading."""


class NotACase(Unreadable):
    """Looks nothing like a case: an error in a file that was named, and skipped inside a folder."""


_INVALID_NAME = 123  # what Windows says of a wildcard that matched nothing
READ_FAULTS = (Unreadable, OSError, EOFError, zlib.error, lzma.LZMAError)


def cause_of(fault: BaseException) -> str:
    """One of READ_FAULTS in words for the user."""
    if isinstance(fault, Unreadable):
        return str(fault)
    if getattr(fault, "winerror", None) == _INVALID_NAME:
        return "no such file or directory"
    if isinstance(fault, OSError) and fault.strerror:
        return fault.strerror[0].lower() + fault.strerror[1:]
    return f"the compressed data is damaged or cut short ({fault})"


@contextmanager
def errors_named(name: object) -> Iterator[None]:
    """Turns whatever goes wrong in reading a file into a LoadError with its name."""
    try:
        yield
    except READ_FAULTS as fault:
        raise LoadError(str(name), cause_of(fault)) from fault
