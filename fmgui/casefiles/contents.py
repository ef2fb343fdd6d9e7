"""Finds the cases in one file. What it holds is told from its content, never from its name."""

import codecs
import io
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

from fmgui.casefiles import archives, limits
from fmgui.casefiles.archives import Opener, UnpackLimit, unpacked
from fmgui.casefiles.errors import READ_FAULTS, LoadError, NotACase, Unreadable, cause_of
from fmgui.casefiles.folder import CASE_FILES, case_from_folder, holds_project, is_case_folder
from fmgui.casefiles.json_records import read_json, read_line
from fmgui.casefiles.page import case_from_page, split_pages, text_of_html
from fmgui.casefiles.project import PROJECT, check_size, is_never_copied
from fmgui.casefiles.reviewed.export_file import is_export
from fmgui.casefiles.reviewed.signed_case import signed_cases
from fmgui.casefiles.summary import Contents, FoundCase, fallback_id
from fmgui.casefiles.text import decode, encoding_notices, read_whole, unix_lines
from fmgui.log import notify
from fmgui.model.case import Case, Location

_HEAD = 2**16
_NEIGHBOURS = 10  # how many files beside a case folder's own are looked at for its record
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|\0?(?:[^\0]\0){4}")  # UTF-16 or UTF-32
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf|\xc2?\xa0|\s)*+(?:\{|\[(?:\xc2?\xa0|\s)*+(?:[\[\]{"\d]|null|\Z))')
_RECORD_LINE = re.compile(rb'(?:[^`\n].*+\n+){1,2}\{ *".*"implementations"')  # after one or two damaged ones
_HTML = re.compile(r"\s*(?:<!--.*?-->\s*|<\?xml.*?>\s*)*+<(?:!doctype|[a-z]\w*)[\s>]", re.I | re.DOTALL)
_RECORD_START = re.compile(r'^[ \t]*[\[{]\s*["{]', re.MULTILINE)


@dataclass(frozen=True)
class Unpacking:
    """How deep inside one file on disk the reading is, and what it looks for."""

    limit: UnpackLimit
    wanted: Location | None = None  # only this case is sought, so the others may be passed over
    archives: int = 0
    compressions: int = 0
    named: bool = False  # by the user. A review export that lies among cases would only repeat them

    def wants(self, location: Location) -> bool:
        return not self.wanted or f"{self.wanted.member}/".startswith(f"{location.member}/")


def read_stream(stream: IO[bytes], location: Location, unpacking: Unpacking) -> Contents:
    """Every case in a seekable stream. Raises NotACase if there is nothing like one."""
    head = stream.read(512)
    stream.seek(0)
    if opener := archives.decompressor(stream, head):
        if unpacking.compressions >= 2 + unpacking.archives:
            raise Unreadable("it is compressed more than twice over")
        yield from _read_packed(opener, location, replace(unpacking, compressions=unpacking.compressions + 1))
    elif archives.is_archive(head):
        yield from _read_archive(stream, head, location, unpacking)
    elif _WIDE_TEXT.match(head):
        # JSON is streamed as bytes, which needs an encoding that agrees with ASCII.
        data = in_memory(stream, "text that is not UTF-8")
        text = decode(data, [json.detect_encoding(head)])
        yield from _read_text(io.BytesIO(text.encode()), location, unpacking)
    elif b"\0" in head or head.startswith(b"%PDF"):
        raise NotACase("this is a binary file, not a case")
    else:
        yield from _read_text(stream, location, unpacking)


def with_errors(contents: Contents, location: Location, *, named: bool) -> Contents:
    """`contents`, with a fault as its last item. Only a file that the user `named` must hold a case."""
    try:
        yield from contents
    except LoadError as error:
        yield error
    except READ_FAULTS as fault:
        if named or not isinstance(fault, NotACase):
            yield LoadError(str(location), cause_of(fault))


def best_described(case: Case, location: Location, neighbours: Iterable[Contents]) -> FoundCase:
    """A folder's case; or, where it is bare programs beside their own record or page, that one."""
    programs = {stage: source.text.rstrip() for stage, source in case.sources.items() if source.present}
    if not (case.fixtures or case.project or case.title or case.contract):
        for contents in islice(neighbours, _NEIGHBOURS):
            with suppress(LoadError):
                if isinstance(first := next(contents, None), FoundCase):
                    theirs = first.case().sources
                    if all(theirs[stage].text.rstrip() == text for stage, text in programs.items()):
                        return first
    return FoundCase(location, case)


def in_memory(stream: IO[bytes], what: str) -> bytes:
    """All of a stream that cannot be read in pieces. `what` names it in the refusal."""
    data = stream.read(limits.IN_MEMORY_BYTES + 1)
    if len(data) > limits.IN_MEMORY_BYTES:
        raise Unreadable(f"{what} may be {limits.IN_MEMORY_BYTES // limits.MIB} MiB at most")
    return data


def _read_text(stream: IO[bytes], location: Location, unpacking: Unpacking) -> Contents:
    if unpacking.wanted and unpacking.wanted.offset is not None:
        return read_line(stream, unpacking.wanted)
    head = stream.readline(limits.RECORD_BYTES + 1) + stream.read(_HEAD)
    stream.seek(0)
    if not head.strip(codecs.BOM_UTF8 + b" \t\r\n"):
        raise NotACase(
            "the file is empty" if len(head) < _HEAD else "it starts with far too much white space"
        )
    if unpacking.named and not unpacking.archives and is_export(head):
        cases = signed_cases(in_memory(stream, "a review export"), location, unpacking.wanted)
        return (FoundCase(where, case) for where, case in cases)
    if _JSON_START.match(head) or _RECORD_LINE.match(head):
        return read_json(stream, head, location)
    data = stream.read(limits.RECORD_BYTES + 1)
    try:
        return _read_document(
            unix_lines(decode(read_whole(io.BytesIO(data)))),
            location,
            encoding_notices(location.path.name, data),
        )
    except Unreadable as fault:
        if re.search(rb"(?i)case contract|1 / the failure", data):
            raise
        raise NotACase(str(fault)) from fault


def _read_document(text: str, location: Location, notices: list[str]) -> Contents:
    """Pages, saved as text, Markdown or HTML; or a record with no more than a few lines around it."""
    text = text_of_html(text) if _HTML.match(text) else text
    pages = split_pages(text)
    for number, page in enumerate(pages, 1):
        item = replace(location, item=number) if len(pages) > 1 else location
        case = case_from_page(page, item, fallback_id(item))
        yield FoundCase(item, replace(case, notices=(*case.notices, *notices)))
    if not pages:
        start = _RECORD_START.search(text) if '"implementations"' in text else None
        end = max(text.rfind("}"), text.rfind("]")) + 1
        if not start or len((text[: start.start()] + text[end:]).split()) >= 40:
            raise NotACase("this is not a case: neither a JSON record nor the text of a case's page")
        notify(*notices)
        yield from read_json(io.BytesIO(text[start.start() : end].encode("utf-8", "replace")), b"", location)


def _read_packed(opener: Opener, location: Location, unpacking: Unpacking) -> Contents:
    with unpacked(opener, unpacking.limit) as stream:
        yield from read_stream(stream, location, unpacking)


def _read_archive(stream: IO[bytes], head: bytes, location: Location, unpacking: Unpacking) -> Contents:
    if unpacking.archives >= limits.ARCHIVE_DEPTH:
        raise Unreadable(f"archives are nested deeper than the limit of {limits.ARCHIVE_DEPTH}")
    if unpacking.archives:  # an archive's reader goes back and forth, which unpacked data is slow at
        stream = io.BytesIO(in_memory(stream, "an archive inside another"))
    members, damage = archives.list_members(stream, head)
    empty = True
    for member, contents in _members(members, location, replace(unpacking, archives=unpacking.archives + 1)):
        for item in with_errors(contents, member, named=False) if unpacking.wants(member) else ():
            empty = False
            yield item
        if unpacking.limit.left < 0:
            return
    if damage or empty:
        raise damage or NotACase("there is no case in this archive")


def _members(
    members: Mapping[str, Opener], archive: Location, unpacking: Unpacking
) -> Iterator[tuple[Location, Contents]]:
    """Each file and case folder in an archive, with contents that are read only if they are asked for."""

    def inside(name: str) -> Location:
        return Location(archive.path, "/".join(filter(None, (archive.member, name))))

    def read_file(name: str) -> Contents:
        return _read_packed(members[name], inside(name), unpacking)

    def read_folder(folder: str) -> Contents:
        files, size = {}, 0
        for file in (*case_files[folder], *copied[folder]):
            with unpacked(members[posixpath.join(folder, file)], unpacking.limit) as stream:
                files[file] = read_whole(stream)
            if file not in CASE_FILES:
                check_size(len(copied[folder]), size := size + len(files[file]))
        neighbours = (with_errors(read_file(name), inside(name), named=False) for name in others[folder])
        yield best_described(
            case_from_folder(files, files.__getitem__, inside(folder)), inside(folder), neighbours
        )

    case_files, others = defaultdict(list), defaultdict(list)
    for name in members:
        folder, file = posixpath.split(name)
        if file in CASE_FILES:
            case_files[folder].append(file)
        else:
            others[folder].append(name)
    copied = defaultdict(list)
    for name in members:
        for found in re.finditer(f"(?:^|/)(?={PROJECT}/)", name):
            folder, file = name[: found.start()], name[found.end() :]
            if holds_project(case_files.get(folder, ())) and not any(map(is_never_copied, file.split("/"))):
                copied[folder].append(file)
    in_copies = {posixpath.join(folder, file) for folder, files in copied.items() for file in files}
    for name in (name for name in members if name not in in_copies):
        folder, file = posixpath.split(name)
        if not (file in CASE_FILES and is_case_folder(case_files[folder])):
            yield inside(name), read_file(name)
        elif file == case_files[folder][0]:
            yield inside(folder), read_folder(folder)
