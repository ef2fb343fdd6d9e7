"""Opens compressed data and zip and tar archives in place, within limits. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from tarfile import TarError, TarFile
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable

Opener = Callable[[], IO[bytes] | None]  # opens one member of an archive
_BUFFER = 2**16
_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh.1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_TOOL_FOLDERS = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}


def is_ignored(name: str) -> bool:
    """Whether a file or folder is hidden, or is one that tools leave behind."""
    return name in _TOOL_FOLDERS or (name.startswith(".") and name not in (".", ".."))


class UnpackLimit:
    """How many bytes one file on disk may still unpack to."""

    def __init__(self, packed_size: int) -> None:
        by_ratio = min(packed_size * limits.EXPANSION_RATIO, limits.MOST_EXPANSION)
        self._limit = self.left = max(limits.FREE_EXPANSION, by_ratio)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            most = self._limit // limits.MIB
            raise Unreadable(f"it unpacks to more than the limit of {most:,} MiB for its size")


class _CountedStream(io.RawIOBase):
    """Unpacked bytes, each counted against a limit the first time that it is reached."""

    def __init__(self, stream: IO[bytes], limit: UnpackLimit) -> None:
        self._stream = stream
        self._limit = limit
        self._position = self._reached = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One small read at a time, so that what lies before a damaged part is not lost with it.
        data = cast(io.BufferedIOBase, self._stream).read1(len(buffer))
        buffer[: len(data)] = data
        self._move(self._position + len(data))
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            raise Unreadable("a compressed zip archive must be unpacked first")
        self._move(self._position + offset if whence == io.SEEK_CUR else offset)
        return self._stream.seek(self._position)

    def tell(self) -> int:
        return self._position

    def _move(self, position: int) -> None:
        self._limit.spend(max(0, position - self._reached))
        self._position, self._reached = position, max(position, self._reached)


class _BoundedReader(io.BufferedReader):
    """Refuses a huge read, since tarfile reads as much into memory as a header asks for."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > limits.IN_MEMORY_BYTES + 1:
            raise Unreadable("the archive is damaged: a header is far too large")
        return super().read(size)


def decompressor(stream: IO[bytes], head: bytes) -> Opener | None:
    """What opens the data inside `stream`, whose first bytes are `head`. None if it is not compressed."""
    return next(
        (partial(opens, stream) for mark, opens in _COMPRESSIONS.items() if re.match(mark, head)), None
    )


@contextmanager
def unpacked(opener: Opener, limit: UnpackLimit) -> Iterator[IO[bytes]]:
    """The stream that `opener` gives, counted against `limit`."""
    with _damage_named(), opener() or io.BytesIO() as stream:
        yield _BoundedReader(_CountedStream(stream, limit), _BUFFER)


def is_archive(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:262] == b"ustar"


def list_members(stream: IO[bytes], head: bytes) -> tuple[dict[str, Opener], Unreadable | None]:
    """An archive's files by name, and the damage that ended the list early, if any."""
    members: dict[str, Opener] = {}
    try:
        with _damage_named():
            for count, (given, opener) in enumerate(
                _zipped(stream) if head[:2] == b"PK" else _tarred(stream)
            ):
                if count >= limits.ARCHIVE_MEMBERS:
                    return {}, Unreadable(f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files")
                name = posixpath.normpath(given.replace("\\", "/")).lstrip("/")
                if opener and not any(map(is_ignored, name.split("/"))):
                    # A later copy under the same name is a file too.
                    members[f"{name} ({len(members) + 1})" if name in members else name] = opener
    except _Damaged as damage:
        return members, damage
    return members, None


class _Damaged(Unreadable):
    """An archive cannot be read beyond some point."""


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, TarError, EOFError, RuntimeError, ValueError, OverflowError, MemoryError) as error:
        raise _Damaged(f"the packed data is damaged or cut short ({error})") from error


def _zipped(stream: IO[bytes]) -> Iterator[tuple[str, Opener | None]]:
    archive = ZipFile(stream)
    for info in sorted(archive.filelist, key=lambda info: info.filename):
        yield info.filename, None if info.filename.endswith("/") else partial(_open_zipped, archive, info)


def _open_zipped(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unreadable("it is protected by a password: unpack the archive first")
    # zipfile unpacks the other methods with no bound on memory.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("it is zipped with another method than deflate: unpack the archive first")
    return archive.open(info)


def _tarred(stream: IO[bytes]) -> Iterator[tuple[str, Opener | None]]:
    """In the archive's own order, since compressed data is only quick to read forwards."""
    archive = TarFile(fileobj=stream)
    for info in archive:
        yield info.name, partial(archive.extractfile, info) if info.isfile() else None
