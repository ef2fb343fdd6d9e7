"""Every case under the paths that were given, one at a time."""

import io
import json
import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO

from fmgui.intake import limits
from fmgui.intake.errors import LoadError, NotACase, Unreadable
from fmgui.intake.folder import case_from_folder, is_case_folder
from fmgui.intake.found import Findings, Found, best_described, guarded
from fmgui.intake.jsons import lone_record
from fmgui.intake.streams import Allowance, Reading, read_stream
from fmgui.intake.summary import CLASH, Summary, content_key
from fmgui.intake.text import read_bytes
from fmgui.intake.tree import is_clutter, own_files, walk
from fmgui.model.case import Case, Location

_SMALL_FILE = 2**18
_BUFFER = 2**16


def discover(paths: Iterable[Path]) -> Iterator[Case | LoadError]:
    seen = _Seen()
    for root in map(Path, paths):
        empty = True
        is_folder = os.path.isdir(root)
        for path in walk(root):
            named = not is_folder or (path == root and len(list(islice(walk(root), 2))) == 1)
            for item in _cases(_findings(path, named=named)):
                empty = False
                if isinstance(item, LoadError):
                    yield item
                elif case := seen.admit(item):
                    yield case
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
    seen, cases = _Seen(), []
    for item in _cases(guarded(findings, location, named=True)):
        if isinstance(item, LoadError):
            raise item
        if case := seen.admit(item):
            cases.append(replace(case, location=None))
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


class _Seen:
    """Small keys of the cases so far, so that memory stays flat over a whole archive."""

    def __init__(self) -> None:
        self._ids: set[int] = set()
        self._forms: set[int] = set()
        self._contents: set[int] = set()

    def admit(self, case: Case) -> Case | None:
        """None for a case seen before."""
        key = content_key(case)
        recordings = [source.recording for source in case.sources.values() if source.recording]
        rendered = any(recording.rendered for recording in recordings)
        values = [(seen.label, seen.actual, seen.expected) for one in recordings for seen in one.observations]
        # A page has its recorded values only as text, so they are compared only with another page's.
        form, content = hash((key, rendered)), hash((key, json.dumps(values, sort_keys=True)))
        known = content in self._contents or (
            hash((key, not rendered)) in self._forms and form not in self._forms
        )
        clash = hash(case.id) in self._ids
        self._ids.add(hash(case.id))
        self._forms.add(form)
        self._contents.add(content)
        if known:
            return None
        return replace(case, notices=(*case.notices, CLASH)) if clash else case
