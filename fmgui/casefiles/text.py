"""Turns the bytes of a file into text, and undoes what editors and web pages do to its layout."""

import re
import tokenize
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable, errors_named
from fmgui.log import notify

_LEGACY = "cp1252"
ENCODINGS = ("utf_8", "utf_16", "utf_32", _LEGACY)
_ODD_SPACES = "\xa0\u2007\u202f"
_TEXT_OR_ODD_SPACE = re.compile(
    rf"""(#.*|(\"\"\"|\'\'\')(?s:\\.|.)*?(?:\2|\Z)|(["'])(?:\\.|(?!\3).)*+\3?)|[{_ODD_SPACES}]"""
)
_FENCED = re.compile(r"\s*(`{3,}|~{3,})[\w ]*(?=\n)")


def text_and_encoding(data: bytes, encodings: Sequence[str] = ENCODINGS) -> tuple[str, str]:
    """The text in `data`, and the codec that writes it back. All that users bring is decoded here."""
    # With no sample to judge by, the first encoding that fits wins. Code does not look like prose.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=[*encodings], preemptive_behaviour=False
    ).best()
    if match is None:
        raise Unreadable(f"this is not text in {' or '.join(encodings).replace('_', '-')}: save it as UTF-8")
    return str(match), "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding


def decode(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    """The text in `data`, without a byte-order mark. Raises Unreadable."""
    return text_and_encoding(data, encodings)[0].lstrip("\ufeff")


def python_encodings(data: bytes) -> Sequence[str]:
    """The encodings that a Python file may be in: the one that it declares, else the usual ones."""
    # `tokenize` gives up on a line that is not UTF-8, though the declaration may be on that very line.
    lines = (line.decode("utf-8", "ignore").encode() for line in data.splitlines(keepends=True))
    try:
        declared, _ = tokenize.detect_encoding(lambda: next(lines, b""))
    except SyntaxError as error:
        raise Unreadable(f"its coding comment cannot be followed ({error.msg})") from error
    return ENCODINGS if declared.startswith(("utf-8", "utf8", "ascii")) else [declared]


def encoding_notices(name: str, data: bytes, encodings: Sequence[str] = ENCODINGS) -> list[str]:
    """Names the legacy encoding in which a file is read, unless that is the only one of `encodings`."""
    if data.isascii() or encodings != ENCODINGS or text_and_encoding(data)[1] != _LEGACY:
        return []
    return [
        f"{name} is not UTF-8, so it was read as Windows-1252. If its accents look wrong, save it as UTF-8."
    ]


def decode_code(data: bytes) -> str:
    """The source in a Python file, cleaned by `as_typed`."""
    code = as_typed(decode(data, python_encodings(data)))
    if "\0" in code:
        raise Unreadable("this is binary data, not Python source")
    return code


def read_whole(stream: IO[bytes]) -> bytes:
    """All of a stream, or a refusal if that is more than one case may take."""
    data = stream.read(limits.RECORD_BYTES + 1)
    if len(data) > limits.RECORD_BYTES:
        raise Unreadable(limits.TOO_LARGE)
    return data


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return read_whole(stream)


def read_text(path: Path) -> str:
    """The text of a file of any size. Raises LoadError."""
    with errors_named(path):
        return decode(path.read_bytes())


def read_code(path: Path) -> str:
    """The source in a Python file. Raises LoadError."""
    with errors_named(path):
        code = decode_code(data := read_bytes(path))
    notify(*encoding_notices(str(path), data, python_encodings(data)))
    return code


def as_typed(text: str) -> str:
    """`text` with plain line ends and spaces, and no Markdown fence around it. Lines keep their numbers."""
    text = unix_lines(text)
    if (fence := _FENCED.match(text)) and text.rstrip().endswith(f"\n{fence[1]}"):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix(fence[1])
    return plain_layout(text)


def unix_lines(text: str) -> str:
    return re.sub(r"\r{1,2}\n|\r", "\n", text) if "\r" in text else text


def plain_spaces(text: str) -> str:
    """`text` with a space for each no-break space."""
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    return text


def plain_layout(code: str) -> str:
    """`plain_spaces` for Python, TOML or JSON, which leaves strings and comments alone."""
    if not any(space in code for space in _ODD_SPACES):
        return code
    return _TEXT_OR_ODD_SPACE.sub(lambda found: found[1] or " ", code)


def storable(text: str) -> str:
    """`text` without halves of surrogate pairs, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
