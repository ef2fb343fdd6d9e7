"""Walks files and folders, and gives every case under them, one at a time."""

import io
import logging
import os
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from fmgui.casefiles.archives import UnpackLimit, is_ignored
from fmgui.casefiles.contents import Unpacking, best_described, in_memory, read_stream, with_errors
from fmgui.casefiles.errors import READ_FAULTS, LoadError, NotACase
from fmgui.casefiles.folder import (
    CASE_FILES,
    SETTINGS_FILE,
    case_from_folder,
    holds_project,
    is_case_folder,
    parse_settings,
)
from fmgui.casefiles.json_records import plain_record, read_share
from fmgui.casefiles.limits import RECORD_BYTES
from fmgui.casefiles.project import PROJECT, copied_files, has_project
from fmgui.casefiles.summary import CLASH, Contents, FoundCase, Summary, content_key, is_of_page, stem_of
from fmgui.casefiles.text import read_bytes
from fmgui.model.case import Case, Location

T = TypeVar("T")
_log = logging.getLogger(__name__)
_SMALL_FILE = 2**18
_BUFFER = 2**16
_SHARE_BUFFER = 2**18  # each reader goes through the whole of a large file
_AHEAD = 200  # how many cases a page waits for its record


def discover(paths: Iterable[Path]) -> Iterator[Case | LoadError]:
    """Each distinct case under `paths`, and an error for each input that cannot be read."""
    return _each_once(item for path in paths for item in _cases_under(Path(path)))


def summaries(path: Path, *, named: bool) -> Iterator[Summary | LoadError]:
    """What a catalog needs of one path that `walk` gave. Unless the user `named` it, it may hold no case."""
    return _built(FoundCase.summary, _contents(path, named=named))


def is_json_lines(path: Path) -> bool:
    """Whether the file starts with two records, a line each. Then `share_of_summaries` can read it."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    try:
        with open(path, "rb") as file:
            first, second = file.readline(RECORD_BYTES), file.readline(RECORD_BYTES)
    except OSError:
        return False
    return bool(plain_record(second) and plain_record(first))


def share_of_summaries(path: Path, share: int, shares: int) -> Iterator[Summary | LoadError]:
    """Like `summaries`, for one of several readers that divide the lines of a file between them."""

    def contents() -> Contents:
        with open(path, "rb", buffering=_SHARE_BUFFER) as file:
            yield from read_share(file, Location(path), share, shares)

    return _built(FoundCase.summary, with_errors(contents(), Location(path), named=True))


def load(location: Location) -> Case:
    """The one case that was found at `location` before. Raises LoadError."""
    failure = LoadError(str(location), "the case is no longer there: its file has changed")
    for item in _contents(location.path, named=True, wanted=location):
        if isinstance(item, FoundCase) and item.location == location:
            return item.case()
        if isinstance(item, LoadError) and (item.path in str(location) or str(location) in item.path):
            failure = item
    raise failure


def from_text(text: str, name: str) -> list[Case]:
    """The cases in pasted text. Raises LoadError if any part of it cannot be read."""
    location = Location(Path(name))
    contents = read_stream(
        io.BytesIO(text.encode("utf-8", "replace")), location, Unpacking(UnpackLimit(0), named=True)
    )
    cases = []
    for item in _each_once(_built(FoundCase.case, with_errors(contents, location, named=True))):
        if isinstance(item, LoadError):
            raise item
        cases.append(replace(item, location=None))
    return cases


def walk(path: Path) -> Iterator[Path]:
    """The files and case folders under `path`, by name. One file of a case folder stands for the folder."""
    if not os.path.isdir(path):
        in_folder = (
            path.name in CASE_FILES and os.path.isfile(path) and is_case_folder(_own_files(path.parent))
        )
        yield path.parent if in_folder else path
        return
    visited: set[str] = set()
    pending = [iter([(path, True)])]
    while pending:
        for child, is_folder in pending[-1]:
            if not is_folder:
                yield child
            elif (real := os.path.realpath(child)) not in visited:
                visited.add(real)
                pending.append(_children(child))
                break
        else:
            pending.pop()


def _children(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Each path in `folder`, and whether to go into it."""
    try:
        with os.scandir(folder) as entries:
            is_folder = {entry.name: entry.is_dir() for entry in entries if _is_readable(entry)}
    except OSError:
        yield folder, False  # reading it will say why it cannot be listed
        return
    own = [name for name in CASE_FILES if is_folder.get(name) is False]
    if is_case_folder(own):
        yield folder, False
        for name in own:
            del is_folder[name]
        if holds_project(own) and _names_a_project(folder):
            is_folder.pop(PROJECT, None)
    for name in sorted(is_folder):
        yield folder / name, is_folder[name]


def _names_a_project(folder: Path) -> bool:
    try:
        return has_project(parse_settings(read_bytes(folder / SETTINGS_FILE)))
    except READ_FAULTS:
        return True  # the case will be reported, and its copy holds no other


def _is_readable(entry: os.DirEntry[str]) -> bool:
    """False for pipes, devices and broken links, and for what is ignored."""
    try:
        return not is_ignored(entry.name) and (entry.is_file() or entry.is_dir())
    except OSError:
        return False


def _own_files(folder: Path) -> list[str]:
    return [name for name in CASE_FILES if os.path.isfile(folder / name)]


def _cases_under(root: Path) -> Iterator[Case | LoadError]:
    _log.debug("Reading %s", root)
    empty, is_folder = True, os.path.isdir(root)
    for path in walk(root):
        named = not is_folder or (path == root and len(list(islice(walk(root), 2))) == 1)
        for item in _built(FoundCase.case, _contents(path, named=named)):
            empty = False
            yield item
    if empty:
        yield LoadError(str(root), "there is no case in this folder")


def _built(build: Callable[[FoundCase], T], contents: Contents) -> Iterator[T | LoadError]:
    for item in contents:
        try:
            yield item if isinstance(item, LoadError) else build(item)
        except LoadError as error:
            yield error


def _contents(path: Path, *, named: bool, wanted: Location | None = None) -> Contents:
    location = Location(path)
    return with_errors(_read(location, wanted, named=named), location, named=named)


def _read(location: Location, wanted: Location | None, *, named: bool) -> Contents:
    status = os.stat(location.path)
    if stat.S_ISDIR(status.st_mode):
        yield _read_folder(location)
        return
    unpacking = Unpacking(UnpackLimit(status.st_size), wanted, named=named)
    with open(location.path, "rb", buffering=_BUFFER) as file:
        if status.st_size >= _SMALL_FILE:
            yield from read_stream(file, location, unpacking)
            return
        # A pipe cannot be read twice, and a small file is quicker to read at once.
        data = file.read() if stat.S_ISREG(status.st_mode) else in_memory(file, "what comes through a pipe")
    if record := plain_record(data):
        yield FoundCase(location, record)
    else:
        yield from read_stream(io.BytesIO(data), location, unpacking)


def _read_folder(location: Location) -> FoundCase:
    folder = location.path
    listed, own = sorted(os.listdir(folder)), _own_files(folder)
    if not is_case_folder(own):
        raise NotACase("there is no case in this folder")
    copied = copied_files(folder) if holds_project(own) and _names_a_project(folder) else []
    case = case_from_folder([*own, *copied], lambda name: read_bytes(folder / name), location)
    others = (folder / name for name in listed if name not in own and not is_ignored(name))
    return best_described(case, location, (_contents(path, named=False) for path in others if path.is_file()))


def _each_once(items: Iterable[Case | LoadError]) -> Iterator[Case | LoadError]:
    # Small hashes, so that memory stays flat over a whole archive.
    ids, keys, pages_alone = set[int](), set[int](), set[int]()
    for item, key in _without_pages_of_records(items):
        if isinstance(item, LoadError):
            yield item
        elif hash(key) not in keys and (is_of_page(key) or hash(stem_of(key)) not in pages_alone):
            clashes = hash(item.id) in ids and not item.history
            yield replace(item, notices=(*item.notices, CLASH)) if clashes else item
            if not item.history:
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
