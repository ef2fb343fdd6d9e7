"""A command's exit status, and its output on standard output and standard error."""

import json
import sys
from argparse import Namespace
from enum import IntEnum
from typing import Any

from fmgui.casefiles import LoadError


class Status(IntEnum):
    """A command's exit status."""

    OK = 0
    NOT_OK = 1
    BAD_INPUT = 2
    INTERRUPTED = 130
    READER_LEFT = 141


class CommandError(Exception):
    """A wrong call or unusable input that ends the command. The message is for the user."""


# Case text must not drive the terminal.
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def _printable(text: str, encoding: str | None) -> str:
    encoding = encoding or "utf-8"  # under a progress bar, the streams have none
    return text.translate(_CONTROLS).encode(encoding, "backslashreplace").decode(encoding)


def say(message: str) -> None:
    """A message, on standard error."""
    print(_printable(f"fmgui: {message}", sys.stderr.encoding), file=sys.stderr)


def emit(text: str) -> None:
    """A result, on standard output."""
    print(_printable(text, sys.stdout.encoding))


def emit_json(data: dict[str, Any]) -> None:
    """A result, as one line of strict JSON on standard output."""
    # Case values come here encoded, and so without cycles. Looking for them nearly doubles the time.
    print(json.dumps(data, allow_nan=False, check_circular=False))


def report_unreadable(error: LoadError, args: Namespace) -> None:
    """Names a bad input on standard error and, with --json, in a line of its own."""
    say(str(error))
    if getattr(args, "json", False):
        emit_json({"path": error.path, "error": error.cause})
