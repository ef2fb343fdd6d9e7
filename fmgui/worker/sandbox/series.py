"""The files of a series: jobs that a worker goes through one after another, without waiting for fmgui.

Requests lie in an inbox, and what their children wrote goes to an outbox. The server has the kernel copy
both: were they ever in its memory, later children would inherit them.
"""

from __future__ import annotations

import io
import os
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fmgui.worker.sandbox.files import ChildFiles, clear, size

# A child that takes longer, or writes more, is the last of its series. Below these, no limit needs watching.
QUICK_MILLISECONDS = 50
_SMALL_BYTES = 256 * 1024

_REQUEST = struct.Struct("q")  # its length
_OUTPUT = struct.Struct("4q")  # the exit status, and the lengths of the report and the two streams


class SeriesFiles(NamedTuple):
    """The descriptors of the inbox and the outbox. No child has them."""

    inbox: int
    outbox: int

    def put_requests(self, requests: Iterable[bytes]) -> None:
        """In fmgui, before the series starts."""
        clear(self)
        os.pwrite(self.inbox, b"".join(_REQUEST.pack(len(each)) + each for each in requests), 0)

    def hand_out(self, files: ChildFiles) -> Iterator[bool]:
        """In the server: puts each request in turn where a child will read it. Yields whether more follow."""
        position, end = 0, size(self.inbox)
        while position < end:
            [length] = _REQUEST.unpack(os.pread(self.inbox, _REQUEST.size, position))
            clear(files)
            _copy(self.inbox, position + _REQUEST.size, length, files.request)
            position += _REQUEST.size + length
            yield position < end

    def keep_output(self, status: int, files: ChildFiles) -> bool:
        """In the server, once a child has ended. False if it wrote too much."""
        written = files.report, files.stdout, files.stderr
        lengths = list(map(size, written))
        if sum(lengths) > _SMALL_BYTES:
            return False
        os.write(self.outbox, _OUTPUT.pack(status, *lengths))
        for file, length in zip(written, lengths, strict=True):
            _copy(file, 0, length, self.outbox)
        return True

    def outputs(self) -> Iterator[tuple[int, bytes, bytes, bytes]]:
        """In fmgui: the exit status, report, standard output and standard error of each that was kept."""
        stream = io.BytesIO(os.pread(self.outbox, size(self.outbox), 0))
        while heading := stream.read(_OUTPUT.size):
            status, report, stdout, stderr = _OUTPUT.unpack(heading)
            yield status, stream.read(report), stream.read(stdout), stream.read(stderr)


def _copy(source: int, start: int, length: int, target: int) -> None:
    end = start + length
    while start < end and (copied := os.sendfile(target, source, start, end - start)):
        start += copied
