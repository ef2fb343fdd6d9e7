"""Find the files that changed since they were last read, and read them in batches."""

import os
import stat
import time
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fmgui import __version__
from fmgui.casefiles import LoadError, Summary, summaries, walk
from fmgui.casefiles.discovery import is_json_lines, share_of_summaries
from fmgui.catalog.entry import decode_name, encode_name, natural_order, stamp_of
from fmgui.model.case import sha256_of

_BATCH_SIZE = 1000
_BATCH_SECONDS = 0.2
_READ_BEFORE_COUNTING = 50  # files, so that the first rows need not wait for the size of the whole
_DIVIDED_BYTES = 1 << 20
_LONGEST_NAME = 500  # a list shows one line, so more would only cost memory


class ScannedContent(NamedTuple):
    """What the catalog keeps of a case once, however many files hold it."""

    signature: str  # a digest of the other fields, after the id
    sort_key: str
    shown: tuple[Any, ...]  # an Entry's fields from `key` to `withheld`
    words: tuple[str, str, str, str]  # what a search looks through


class ScannedLocation(NamedTuple):
    """Where a case was read. The fields are those of an Entry."""

    file: bytes
    position: int
    stamp: int
    path: bytes
    member: bytes
    item: int | None
    offset: int | None


class ScannedFile(NamedTuple):
    """A file that was read to its end."""

    stamp: int
    end: int  # the position after its last case
    problems: list[tuple[str, str]]  # where, and what is wrong there

    def joined(self, other: "ScannedFile") -> "ScannedFile":
        """With another share of the same file."""
        problems = sorted({*self.problems, *other.problems}, key=lambda problem: natural_order(problem[0]))
        return ScannedFile(self.stamp if self.stamp == other.stamp else 0, max(self.end, other.end), problems)


@dataclass
class ScanBatch:
    """What a scan has read since its last batch."""

    cases: list[tuple[ScannedContent, ScannedLocation]] = field(default_factory=list)
    finished: dict[bytes, ScannedFile] = field(default_factory=dict)
    divided: dict[bytes, ScannedFile] = field(default_factory=dict)  # finished once all scans have said so
    gone: list[bytes] = field(default_factory=list)
    fraction: float = 0.0  # of the bytes to read


class _Changed(NamedTuple):
    name: bytes  # far smaller than a Path, and there may be 100,000 waiting
    named: bool
    stamp: int
    size: int
    is_divided: bool


def scan(
    roots: Sequence[Path], stamps: Mapping[bytes, int], share: int = 0, shares: int = 1
) -> Generator[ScanBatch]:
    """Read each file under `roots` whose stamp is not the one in `stamps`.

    Several scans can divide the files between them, each taking its own `share`. They divide the lines of a
    large JSON Lines file too, if it is one of the roots.
    """

    def is_mine(name: bytes) -> bool:
        return zlib.crc32(name) % shares == share

    seen: set[bytes] = set()
    batch, due, done = ScanBatch(), 0.0, 0
    for file, total in _with_total(_changed_files(roots, stamps, is_mine, seen)):
        path, end, offset = Path(decode_name(file.name)), 0, 0
        problems = []
        for found in (
            share_of_summaries(path, share, shares) if file.is_divided else summaries(path, named=file.named)
        ):
            if isinstance(found, LoadError):
                problems.append((found.path, found.cause))
                continue
            if len(batch.cases) >= _BATCH_SIZE or (batch.cases and time.monotonic() > due):
                batch.fraction = (done + min(offset, file.size)) / total
                yield batch
                batch, due = ScanBatch(), time.monotonic() + _BATCH_SECONDS
            at = found.location
            other = b"" if at.path == path else encode_name(at.path)
            member = encode_name(at.member)
            position = at.item - 1 if file.is_divided and at.item else end
            where = ScannedLocation(file.name, position, file.stamp, other, member, at.item, at.offset)
            batch.cases.append((scanned_content(found), where))
            end, offset = position + 1, at.offset or 0
        (batch.divided if file.is_divided else batch.finished)[file.name] = ScannedFile(
            file.stamp, end, problems
        )
        done += file.size
    batch.gone = [name for name in stamps if is_mine(name) and name not in seen]
    batch.fraction = 1.0
    yield batch


def scanned_content(case: Summary) -> ScannedContent:
    names = (case.id, case.title, case.category, case.family, case.evaluation_group)
    kept = [name[:_LONGEST_NAME] for name in names]
    words = (case.id, case.title, case.contract, case.root_cause)
    everything = "\0".join((case.content_key, *kept, *words, str(case.withheld)))
    # With the id first, neighbours in a file are neighbours in the index, and a batch rewrites few pages.
    signature = f"{kept[0][-20:]!a} {sha256_of(everything)[:24]}"
    return ScannedContent(signature, natural_order(kept[0]), (case.content_key, *kept, case.withheld), words)


def scopes(roots: Sequence[Path]) -> list[Path]:
    """What the roots stand for: one file of a case folder stands for the folder."""
    return [root if os.path.isdir(root) else next(walk(root), root) for root in roots]


def is_small(roots: Sequence[Path], *, files: int = 300, size: int = 1 << 20) -> bool:
    """Whether reading would take less time than starting a process to do it. Never looks at more."""
    pending = [str(root) for root in roots]
    while pending and files >= len(pending) and size >= 0:
        path = pending.pop()
        files -= 1
        try:
            if os.path.isdir(path):
                with os.scandir(path) as children:
                    pending.extend(child.path for child in islice(children, files + 1))
            else:
                size -= os.path.getsize(path)
        except OSError:
            continue  # the reader will say what is wrong
    return not pending and size >= 0


def _with_total(files: Iterator[_Changed]) -> Iterator[tuple[_Changed, float]]:
    """Each file with the size of them all, which is infinite until they have been counted."""
    first = list(islice(files, _READ_BEFORE_COUNTING))
    if len(first) == _READ_BEFORE_COUNTING:
        yield from ((file, float("inf")) for file in first)
        rest = list(files)
        total = sum(file.size for file in first + rest)
    else:
        rest, total = first, sum(file.size for file in first)
    yield from ((file, total or 1) for file in rest)


def _changed_files(
    roots: Sequence[Path], stamps: Mapping[bytes, int], is_mine: Callable[[bytes], bool], seen: set[bytes]
) -> Iterator[_Changed]:
    named = set(map(encode_name, scopes(roots)))
    for root in roots:
        for path in walk(root):
            name = encode_name(path)
            if name not in seen and (is_mine(name) or name in named):
                seen.add(name)
                stamp, size = _stamp(path)
                if not stamp or stamps.get(name) != stamp:
                    is_divided = name in named and size > _DIVIDED_BYTES and is_json_lines(path)
                    if is_divided or is_mine(name):
                        yield _Changed(name, name in named, stamp, size, is_divided)


def _stamp(path: Path) -> tuple[int, int]:
    """What changes whenever a file or case folder does, and its size. 0 if it cannot be told."""
    try:
        states = [path.stat()]
        if stat.S_ISDIR(states[0].st_mode):
            states += [child.stat() for child in sorted(path.iterdir()) if child.is_file()]
        elif not stat.S_ISREG(states[0].st_mode):
            return 0, 0
    except OSError:
        return 0, 0
    # The change time catches a copy that kept its modification time. Another release may read otherwise.
    marks = " ".join(f"{state.st_size}:{state.st_mtime_ns}:{state.st_ctime_ns}" for state in states)
    return stamp_of(f"{__version__} {path} {marks}"), sum(state.st_size for state in states)
