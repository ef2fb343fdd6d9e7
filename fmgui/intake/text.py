"""Bytes as text, in whichever encoding an editor or a browser saved them."""

import codecs
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import IO

from fmgui.intake import limits
from fmgui.intake.errors import Unreadable, reading

_ODD_SPACES = "\xa0\u2007\u202f"
_TEXT_OR_ODD_SPACE = re.compile(
    rf"""(#.*|(\"\"\"|\'\'\')(?s:\\.|.)*?(?:\2|\Z)|(["'])(?:\\.|(?!\3).)*+\3?)|[{_ODD_SPACES}]"""
)
_FENCED = re.compile(r"\s*(`{3,}|~{3,})[\w ]*(?=\n)")
_CODING = re.compile(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# An error handler rather than a second attempt, so that it also serves a stream.
OR_WINDOWS_1252 = "fmgui.windows-1252"
codecs.register_error(OR_WINDOWS_1252, _as_windows_1252)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, by the byte-order mark or by a zero in every other byte."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if 0 not in head[:2]:
        return None
    even, odd = head[:200:2], head[1:200:2]
    for letters, zeros, encoding in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if 0 not in letters and zeros.count(0) > 0.8 * len(zeros):
            return encoding
    return None


def decode(data: bytes) -> str:
    encoding = wide_encoding(data)
    text = data.decode(encoding, "replace") if encoding else data.decode("utf-8", OR_WINDOWS_1252)
    return text.lstrip("\ufeff")


def unix_lines(text: str) -> str:
    return re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text


def plain_spaces(text: str) -> str:
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    return text


def plain_layout(code: str) -> str:
    """No-break spaces mean nothing in Python, TOML or JSON, except inside a string or a comment."""
    if not any(space in code for space in _ODD_SPACES):
        return code
    return _TEXT_OR_ODD_SPACE.sub(lambda found: found[1] or " ", code)


def as_typed(data: bytes) -> str:
    """A file that someone wrote, or pasted with its Markdown fence. Its lines keep their numbers."""
    text = unix_lines(decode(data))
    if (fence := _FENCED.match(text)) and text.rstrip().endswith(f"\n{fence[1]}"):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix(fence[1])
    return plain_layout(text)


def storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def read_whole(stream: IO[bytes]) -> bytes:
    data = stream.read(limits.RECORD_BYTES + 1)
    if len(data) > limits.RECORD_BYTES:
        raise Unreadable(limits.TOO_LARGE)
    return data


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return read_whole(stream)


def decode_code(data: bytes) -> str:
    """A Python file, which may declare its encoding."""
    if declared := _CODING.match(data):
        # An editor may have saved it otherwise, and left the declaration.
        with suppress(LookupError, ValueError):
            data = data.decode(declared[1].decode()).encode()
    code = as_typed(data)
    if "\0" in code:
        raise Unreadable("this is binary data, not Python source")
    return code


def read_code(path: Path) -> str:
    with reading(path):
        return decode_code(read_bytes(path))


JSON_FAULTS = (ValueError, RecursionError)


def json_cause(fault: Exception, *, one_line: bool = False, lines_before: int = 0) -> str:
    if isinstance(fault, RecursionError):
        return limits.TOO_DEEP
    if not isinstance(fault, json.JSONDecodeError):
        return "a number in the JSON has too many digits"
    if fault.msg.startswith("Unterminated") or not fault.doc[fault.pos :].strip():
        return "the JSON is cut short"
    line = "" if one_line else f"line {fault.lineno + lines_before}, "
    problem = fault.msg.removesuffix(" at")
    return f"not valid JSON at {line}column {fault.colno}: {problem[0].lower()}{problem[1:]}"
