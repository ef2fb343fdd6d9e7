"""The few Linux calls that Python does not wrap."""

from __future__ import annotations

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl = _libc.syscall, _libc.prctl
_syscall.argtypes = _prctl.argtypes = [ctypes.c_long] * 5
_syscall.restype = ctypes.c_long

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_NO_NEW_PRIVS = 38


def syscall(number: int, first: int = 0, second: int = 0, third: int = 0, fourth: int = 0) -> int:
    return _checked(_syscall(number, first, second, third, fourth))


def prctl(option: int, value: int) -> None:
    _checked(_prctl(option, value, 0, 0, 0))


def address(buffer: bytearray) -> int:
    """Good for as long as the buffer lives and keeps its size."""
    return ctypes.addressof(ctypes.c_char.from_buffer(buffer))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
