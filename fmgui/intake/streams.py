"""What a stream of bytes holds, told from its content and never from its name."""

import codecs
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any, cast

from fmgui.intake import limits
from fmgui.intake.errors import NotACase, Unreadable
from fmgui.intake.found import Findings
from fmgui.intake.jsons import read_json, read_line
from fmgui.intake.text import decode, unix_lines, wide_encoding
from fmgui.model.case import Location

_HEAD = 2**16
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf|\xc2?\xa0|\s)*+(?:\{|\[(?:\xc2?\xa0|\s)*+(?:[\[\]{"\d]|null|\Z))')
# JSON Lines whose first line or two are damaged.
_RECORD_LINE = re.compile(rb'(?:[^`\n].*+\n+){1,2}\{ *".*"implementations"')


class Allowance:
    """How many bytes one file on disk may still unpack to."""

    def __init__(self, packed_size: int) -> None:
        by_ratio = min(packed_size * limits.EXPANSION_RATIO, limits.MOST_EXPANSION)
        self._limit = self._left = max(limits.FREE_EXPANSION, by_ratio)

    def spend(self, size: int) -> None:
        self._left -= size
        if self.spent:
            raise Unreadable(
                f"it unpacks to more than the limit of {self._limit // limits.MIB:,} MiB for its size"
            )

    @property
    def spent(self) -> bool:
        return self._left < 0


@dataclass(frozen=True)
class Reading:
    """What goes along as one file is unpacked."""

    allowance: Allowance
    wanted: Location | None = None  # only this case is sought, so the others may be passed over
    depth: int = 0  # of archives
    layers: int = 0  # of compression


class _Metered(io.RawIOBase):
    """Unpacked bytes, counted against an allowance the first time that they are reached."""

    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream = stream
        self._allowance = allowance
        self._place = self._reached = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One small read at a time, so that what lies before a damaged part is not lost with it.
        data: bytes = cast(io.BufferedIOBase, self._stream).read1(len(buffer))
        buffer[: len(data)] = data
        self._move(self._place + len(data))
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            raise Unreadable("a compressed zip archive must be unpacked first")
        self._move(offset + (self._place if whence == io.SEEK_CUR else 0))
        return self._stream.seek(self._place)

    def tell(self) -> int:
        return self._place

    def _move(self, place: int) -> None:
        self._allowance.spend(max(0, place - self._reached))
        self._place, self._reached = place, max(place, self._reached)


class _Modest(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        # tarfile reads as much into memory as a header asks for.
        if size and size > limits.INNER_ARCHIVE_BYTES + 1:
            raise Unreadable("the archive is damaged: a header is far too large")
        return super().read(size)


def metered(stream: IO[bytes], allowance: Allowance) -> IO[bytes]:
    return _Modest(_Metered(stream, allowance), _HEAD)


def _decompressor(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    if head.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.open
    if head.startswith(b"BZh") and head[4:10] == b"1AY&SY":
        import bz2

        return bz2.open
    if head.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.open
    return None


def read_stream(stream: IO[bytes], location: Location, reading: Reading) -> Findings:
    """Every case in a seekable stream. Raises NotACase if there is nothing like one."""
    head = stream.read(512)
    stream.seek(0)
    if unpack := _decompressor(head):
        if reading.layers >= 2 + reading.depth:
            raise Unreadable("it is compressed more than twice over")
        with unpack(stream) as unpacked:
            inner = replace(reading, layers=reading.layers + 1)
            yield from read_stream(metered(unpacked, reading.allowance), location, inner)
    elif head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:262] == b"ustar":
        from fmgui.intake.archives import read_archive

        yield from read_archive(stream, head.startswith(b"PK"), location, reading)
    elif encoding := wide_encoding(head):
        yield from _read_text(_Recoded.of(stream, encoding), location, reading)
    elif b"\0" in head or head.startswith(b"%PDF"):
        raise NotACase("this is a binary file, not a case")
    else:
        yield from _read_text(stream, location, reading)


def _read_text(stream: IO[bytes], location: Location, reading: Reading) -> Findings:
    if reading.wanted and reading.wanted.offset is not None:
        return read_line(stream, reading.wanted)
    head = _head(stream)
    stream.seek(0)
    if not head.strip(codecs.BOM_UTF8 + b" \t\r\n"):
        raise NotACase(
            "the file is empty" if len(head) < _HEAD else "the file starts with far too much white space"
        )
    if _JSON_START.match(head) or _RECORD_LINE.match(head):
        return read_json(stream, head, location)
    from fmgui.intake.documents import read_document

    data = stream.read(limits.RECORD_BYTES + 1)
    return read_document(unix_lines(decode(data)), location, too_large=len(data) > limits.RECORD_BYTES)


def _head(stream: IO[bytes]) -> bytes:
    """The start of a text, into its second line if it has one."""
    head = stream.readline(limits.RECORD_BYTES + 1)
    return head + stream.read(_HEAD)


class _Recoded(io.RawIOBase):
    """UTF-16 or UTF-32 as UTF-8, so that the readers know one encoding."""

    def __init__(self, stream: IO[bytes], encoding: str) -> None:
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._ready = b""
        self._place = 0

    @classmethod
    def of(cls, stream: IO[bytes], encoding: str) -> IO[bytes]:
        return io.BufferedReader(cls(stream, encoding), _HEAD)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready and (data := self._stream.read(_HEAD)):
            self._ready = self._decoder.decode(data).encode()
        taken, self._ready = self._ready[: len(buffer)], self._ready[len(buffer) :]
        buffer[: len(taken)] = taken
        self._place += len(taken)
        return len(taken)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._stream.seek(0)
        self._decoder.reset()
        self._ready, self._place = b"", 0
        while self._place < offset and self.readinto(bytearray(min(_HEAD, offset - self._place))):
            pass
        return self._place

    def tell(self) -> int:
        return self._place
