"""Zip and tar archives, read in place: nothing is unpacked to disk."""

import io
import posixpath
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import IO

from fmgui.intake import limits
from fmgui.intake.errors import NotACase, Unreadable
from fmgui.intake.folder import CASE_FILES, case_from_folder, is_case_folder
from fmgui.intake.found import Findings, best_described, guarded
from fmgui.intake.streams import Reading, metered, read_stream
from fmgui.intake.text import read_whole
from fmgui.intake.tree import is_clutter
from fmgui.model.case import Location

_Opener = Callable[[], IO[bytes] | None]
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    NotImplementedError,
    ValueError,
    OverflowError,
    RecursionError,
    MemoryError,
)


def read_archive(stream: IO[bytes], is_zip: bool, location: Location, reading: Reading) -> Findings:
    if reading.depth >= limits.ARCHIVE_DEPTH:
        raise Unreadable(f"archives are nested deeper than the limit of {limits.ARCHIVE_DEPTH}")
    if reading.depth:
        stream = _in_memory(stream)
    reading = replace(reading, depth=reading.depth + 1)
    faults: list[Unreadable] = []
    with _damage_named():
        members = _zip_members(stream) if is_zip else _tar_members(stream, faults)
    empty = True
    for name, findings in _contents(members, location, reading):
        for item in guarded(findings, _inside(location, name), named=False):
            empty = False
            yield item
        if reading.allowance.spent:
            return
    if faults or empty:
        raise faults[0] if faults else NotACase("there is no case in this archive")


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unreadable(f"the archive is damaged or cut short ({error})") from error


def _in_memory(stream: IO[bytes]) -> IO[bytes]:
    """An archive's reader goes back and forth, which unpacked data is slow at."""
    data = stream.read(limits.INNER_ARCHIVE_BYTES + 1)
    if len(data) > limits.INNER_ARCHIVE_BYTES:
        raise Unreadable(
            f"an archive inside another may be {limits.INNER_ARCHIVE_BYTES // limits.MIB} MiB at most"
        )
    return io.BytesIO(data)


def _zip_members(stream: IO[bytes]) -> dict[str, _Opener]:
    archive = zipfile.ZipFile(stream)
    _check_count(len(archive.filelist))
    files = sorted(
        (info for info in archive.filelist if not info.filename.endswith("/")), key=lambda i: i.filename
    )
    return _by_name([(info.filename, partial(_open_zipped, archive, info)) for info in files])


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unreadable("it is protected by a password: unpack the archive first")
    # zipfile unpacks the other methods with no bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("it is zipped with another method than deflate: unpack the archive first")
    return archive.open(info)


def _tar_members(stream: IO[bytes], faults: list[Unreadable]) -> dict[str, _Opener]:
    """In the archive's own order, since compressed data is only quick to read forwards."""
    archive = tarfile.TarFile(fileobj=stream)
    files: list[tuple[str, _Opener]] = []
    try:
        for count, info in enumerate(archive):
            _check_count(count)
            if info.isfile():
                files.append((info.name, partial(archive.extractfile, info)))
    except (tarfile.TarError, EOFError) as error:
        faults.append(Unreadable(f"the archive is damaged or cut short ({error})"))
    return _by_name(files)


def _check_count(count: int) -> None:
    if count > limits.ARCHIVE_MEMBERS:
        raise Unreadable(f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files")


def _by_name(files: list[tuple[str, _Opener]]) -> dict[str, _Opener]:
    members: dict[str, _Opener] = {}
    for given, opener in files:
        name = base = posixpath.normpath(given.replace("\\", "/")).lstrip("/")
        if not any(map(is_clutter, name.split("/"))):
            if name in members:
                name = f"{base} ({len(members) + 1})"  # a later copy under the same name is a file too
            members[name] = opener
    return members


def _inside(location: Location, name: str) -> Location:
    return Location(location.path, "/".join(filter(None, (location.member, name))))


def _contents(
    members: Mapping[str, _Opener], location: Location, reading: Reading
) -> Iterator[tuple[str, Findings]]:
    """Each file and case folder, to be read only if it is asked for."""
    folders: dict[str, dict[str, _Opener]] = defaultdict(dict)
    beside: dict[str, list[str]] = defaultdict(list)
    for name, opener in members.items():
        folder, file = posixpath.split(name)
        if file in CASE_FILES:
            folders[folder][file] = opener
        else:
            beside[folder].append(name)
    for name, opener in members.items():
        folder, file = posixpath.split(name)
        files = folders.get(folder, {})
        if not (file in files and is_case_folder(files)):
            if _is_wanted(_inside(location, name), reading):
                yield name, _file(opener, _inside(location, name), reading)
        elif file == next(iter(files)) and _is_wanted(_inside(location, folder), reading):
            neighbours = (
                guarded(_file(members[other], place, reading), place, named=False)
                for other in beside[folder]
                if (place := _inside(location, other))
            )
            yield folder, _folder(files, neighbours, _inside(location, folder), reading)


def _is_wanted(location: Location, reading: Reading) -> bool:
    return not reading.wanted or f"{reading.wanted.member}/".startswith(f"{location.member}/")


@contextmanager
def _opened(opener: _Opener, reading: Reading) -> Iterator[IO[bytes]]:
    with _damage_named(), opener() or io.BytesIO() as stream:
        yield metered(stream, reading.allowance)


def _file(opener: _Opener, location: Location, reading: Reading) -> Findings:
    with _opened(opener, reading) as stream:
        yield from read_stream(stream, location, reading)


def _folder(
    files: Mapping[str, _Opener], neighbours: Iterator[Findings], location: Location, reading: Reading
) -> Findings:
    contents = {}
    for name, opener in files.items():
        with _opened(opener, reading) as stream:
            contents[name] = read_whole(stream)
    yield best_described(case_from_folder(contents, contents.__getitem__, location), location, neighbours)
