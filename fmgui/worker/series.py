"""The files of a series: many requests in an inbox, and what their children left in an outbox.

The server has the kernel copy both. Were they ever in its memory, later children would inherit them.
"""

from __future__ import annotations

import io
import os
import struct
from collections.abc import Iterable, Iterator

from fmgui.worker.files import Files, size

# A child that takes longer, or leaves more, ends its series. Below these, no limit needs watching.
QUICK_SECONDS = 0.05
SMALL_BYTES = 256 * 1024

_REQUEST = struct.Struct("q")  # its length
_RESULT = struct.Struct("4q")  # the exit status, and the lengths of the report and the two outputs


def pack_requests(requests: Iterable[bytes]) -> bytes:
    return b"".join(_REQUEST.pack(len(request)) + request for request in requests)


def requests_in(inbox: int) -> Iterator[tuple[int, int]]:
    """Where each starts, and its length."""
    place = 0
    while heading := os.pread(inbox, _REQUEST.size, place):
        [length] = _REQUEST.unpack(heading)
        yield place + _REQUEST.size, length
        place += _REQUEST.size + length


def keep_result(status: int, files: Files, outbox: int) -> bool:
    """False if it is too large."""
    written = files.report, files.stdout, files.stderr
    lengths = list(map(size, written))
    if sum(lengths) > SMALL_BYTES:
        return False
    os.write(outbox, _RESULT.pack(status, *lengths))
    for file, length in zip(written, lengths, strict=True):
        copy(file, 0, length, outbox)
    return True


def unpack_results(outbox: bytes) -> Iterator[tuple[int, list[bytes]]]:
    stream = io.BytesIO(outbox)
    while heading := stream.read(_RESULT.size):
        status, *lengths = _RESULT.unpack(heading)
        yield status, list(map(stream.read, lengths))


def copy(source: int, start: int, length: int, target: int) -> None:
    end = start + length
    while start < end and (copied := os.sendfile(target, source, start, end - start)):
        start += copied
