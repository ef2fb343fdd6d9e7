"""Every case under the paths that were given, one at a time."""

import io
import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from fmgui.intake import limits
from fmgui.intake.errors import LoadError, NotACase, Unreadable
from fmgui.intake.folder import case_from_folder, is_case_folder
from fmgui.intake.found import Findings, Found, best_described, guarded
from fmgui.intake.jsons import lone_record
from fmgui.intake.streams import Allowance, Reading, read_stream
from fmgui.intake.summary import CLASH, Summary, content_key, is_of_page, stem_of
from fmgui.intake.text import read_bytes
from fmgui.intake.tree import is_clutter, own_files, walk
from fmgui.model.case import Case, Location

_SMALL_FILE = 2**18
_BUFFER = 2**16
_AHEAD = 200  # how many cases a page waits for its record


def discover(paths: Iterable[Path]) -> Iterator[Case | LoadError]:
    return _each_once(_everything(paths))


def _everything(paths: Iterable[Path]) -> Iterator[Case | LoadError]:
    for root in map(Path, paths):
        empty = True
        is_folder = os.path.isdir(root)
        for path in walk(root):
            named = not is_folder or (path == root and len(list(islice(walk(root), 2))) == 1)
            for item in _cases(_findings(path, named=named)):
                empty = False
                yield item
        if empty:
            yield LoadError(str(root), "there is no case in this folder")


def summaries(path: Path, *, named: bool) -> Iterator[Summary | LoadError]:
    """Of one path that `walk` gave. Unless it was `named`, it may be no case at all."""
    for item in _findings(path, named=named):
        try:
            yield item if isinstance(item, LoadError) else item.summary()
        except LoadError as error:
            yield error


def load(location: Location) -> Case:
    failure = LoadError(str(location), "the case is no longer there: its file has changed")
    for item in _findings(location.path, named=True, wanted=location):
        if isinstance(item, Found) and item.location == location:
            return item.case()
        if isinstance(item, LoadError) and (item.path in str(location) or str(location) in item.path):
            failure = item
    raise failure


def from_text(text: str, name: str) -> list[Case]:
    """The cases in pasted text. Raises LoadError if any part of it cannot be read."""
    data = text.encode("utf-8", "replace")
    location = Location(Path(name))
    findings = read_stream(io.BytesIO(data), location, Reading(Allowance(0)))
    cases = []
    for item in _each_once(_cases(guarded(findings, location, named=True))):
        if isinstance(item, LoadError):
            raise item
        cases.append(replace(item, location=None))
    return cases


def _cases(findings: Findings) -> Iterator[Case | LoadError]:
    for item in findings:
        try:
            yield item if isinstance(item, LoadError) else item.case()
        except LoadError as error:
            yield error


def _findings(path: Path, *, named: bool, wanted: Location | None = None) -> Findings:
    location = Location(path)
    return guarded(_read(location, wanted), location, named=named)


def _read(location: Location, wanted: Location | None) -> Findings:
    path = location.path
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        yield from _read_folder(location)
        return
    # A pipe cannot be read twice, and a small file is quicker to read at once.
    in_memory = status.st_size < _SMALL_FILE
    with open(path, "rb", buffering=0 if in_memory else _BUFFER) as file:
        stream: IO[bytes] = file
        if in_memory:
            data = file.read() if stat.S_ISREG(status.st_mode) else _drained(file)
            if len(data) <= limits.RECORD_BYTES and (record := lone_record(data)):
                yield Found(location, record)
                return
            stream = io.BytesIO(data)
        yield from read_stream(stream, location, Reading(Allowance(status.st_size), wanted))


def _drained(pipe: IO[bytes]) -> bytes:
    data = bytearray()
    while chunk := pipe.read(_BUFFER):
        data += chunk
        if len(data) > limits.PIPED_BYTES:
            raise Unreadable(f"a pipe may carry at most {limits.PIPED_BYTES // limits.MIB} MiB: name a file")
    return bytes(data)


def _read_folder(location: Location) -> Findings:
    folder = location.path
    listing = os.listdir(folder)
    names = own_files(folder)
    if not is_case_folder(names):
        raise NotACase("there is no case in this folder")
    case = case_from_folder(names, lambda name: read_bytes(folder / name), location)
    others = (folder / name for name in sorted(listing) if name not in names and not is_clutter(name))
    yield best_described(case, location, (_findings(path, named=False) for path in others if path.is_file()))


def _each_once(items: Iterable[Case | LoadError]) -> Iterator[Case | LoadError]:
    # Small hashes, so that memory stays flat over a whole archive.
    ids, keys, pages_alone = set[int](), set[int](), set[int]()
    for item, key in _without_pages_of_records(items):
        if isinstance(item, LoadError):
            yield item
        elif hash(key) not in keys and (is_of_page(key) or hash(stem_of(key)) not in pages_alone):
            yield replace(item, notices=(*item.notices, CLASH)) if hash(item.id) in ids else item
            ids.add(hash(item.id))
            keys.add(hash(key))
            if is_of_page(key):
                pages_alone.add(hash(stem_of(key)))


def _without_pages_of_records(items: Iterable[Case | LoadError]) -> Iterator[tuple[Case | LoadError, str]]:
    """In order, with their keys. A record says more than its page, whichever of the two comes first."""
    records = set[int]()
    waiting: deque[tuple[Case | LoadError, str]] = deque()
    for item in chain(items, [None]):
        if item:
            key = content_key(item) if isinstance(item, Case) else ""
            waiting.append((item, key))
            if not is_of_page(key):
                records.add(hash(stem_of(key)))
        while waiting and (item is None or len(waiting) > _AHEAD or not is_of_page(waiting[0][1])):
            first, key = waiting.popleft()
            if not (is_of_page(key) and hash(stem_of(key)) in records):
                yield first, key
