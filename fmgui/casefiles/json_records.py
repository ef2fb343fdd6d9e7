"""Finds the records in JSON: one, an array of them, or one a line, without holding the whole file."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

from fmgui.casefiles import limits
from fmgui.casefiles.errors import LoadError, NotACase, Unreadable
from fmgui.casefiles.record import Record, is_record
from fmgui.casefiles.summary import Contents, FoundCase
from fmgui.casefiles.text import decode, encoding_notices, plain_layout
from fmgui.log import notify
from fmgui.model.case import Location
from fmgui.model.values import Value

JSON_FAULTS = (ValueError, RecursionError)
_NO_RECORD = "this JSON is not a case record (it has no implementations.broken)"
_CUT_SHORT = "the JSON is cut short"
_BLOCK = 2**18
_LINES_A_SHARE = 50
_FIELD = re.compile(r'"(abstract|category|contract|root_cause|failed_approach|implementations|broken)"\s*:')
_NEXT_SIGN = re.compile(r"[^\s\ufeff,]")
_DECODER = json.JSONDecoder()

# A location, and the JSON value there or the Unreadable that says why there is none.
_Item = tuple[Location, Value]


def read_json(stream: IO[bytes], head: bytes, location: Location) -> Contents:
    """The records in `stream`, whose first bytes are `head`."""
    first, _, rest = head.lstrip(codecs.BOM_UTF8 + b" \t\r\n").partition(b"\n")
    opens = first.startswith(b"[") or (len(first) < 200 and first.rstrip().endswith((b"[", b"{", b",")))
    is_json_lines = not opens and re.search(rb'(?m)^\{ *"', rest)
    return _records(_lines(stream, location) if is_json_lines else _values(stream, location))


def read_line(stream: IO[bytes], location: Location) -> Contents:
    """The record on the line of JSON Lines that starts at `location.offset`."""
    stream.seek(location.offset or 0)
    return _records([(location, _parse_line(stream.readline(limits.RECORD_BYTES + 1), location))])


def read_share(stream: IO[bytes], location: Location, share: int, shares: int) -> Contents:
    """One of `shares` parts of JSON Lines that are known to hold records."""
    return _records(_lines(stream, location, share, shares), holds_records=True)


def plain_record(data: bytes) -> Record | None:
    """The usual file or line, which is one record in UTF-8 and nothing else. None for all others."""
    if not data.startswith(b"{") or len(data) > limits.RECORD_BYTES:
        return None
    try:
        value = json.loads(data)
    except JSON_FAULTS:
        return None
    return value if is_record(value) else None


def json_cause(fault: Exception, *, one_line: bool = False, lines_before: int = 0) -> str:
    """One of JSON_FAULTS in words for the user."""
    if isinstance(fault, RecursionError):
        return limits.TOO_DEEP
    if not isinstance(fault, json.JSONDecodeError):
        return "a number in the JSON has too many digits"
    if fault.msg.startswith("Unterminated") or not fault.doc[fault.pos :].strip():
        return _CUT_SHORT
    line = "" if one_line else f"line {fault.lineno + lines_before}, "
    problem = fault.msg.removesuffix(" at")
    return f"not valid JSON at {line}column {fault.colno}: {problem[0].lower()}{problem[1:]}"


def _records(items: Iterable[_Item], *, holds_records: bool = False) -> Contents:
    """Once a file has shown that it holds records, whatever else is in it is an error."""
    errors: list[LoadError] = []
    misses = 0
    for location, value in items:
        if is_record(value):
            found: list[FoundCase | LoadError] = [FoundCase(location, value)]
            misses = 0
        else:
            found = list(_wrapped(value, location)) if location.item is None else []
            misses += 1
        if not found:
            errors.append(
                LoadError(str(location), str(value) if isinstance(value, Unreadable) else _NO_RECORD)
            )
        holds_records = holds_records or bool(found) or type(value) is Unreadable
        if holds_records:
            yield from errors + found
            errors.clear()
        if misses >= limits.NON_RECORDS:
            if holds_records:
                raise Unreadable(f"stopped after {limits.NON_RECORDS:,} items in a row that are not records")
            break
    if not holds_records:
        raise NotACase(errors[0].cause if errors else "the JSON holds no record")


def _wrapped(value: Value, location: Location) -> Contents:
    """The records inside an object, such as {"cases": [...]} or {"FA-1": {...}}."""
    fields = list(value.values()) if isinstance(value, dict) else []
    lists = [field for field in fields if isinstance(field, list) and any(map(is_record, field))]
    inner = [item for field in lists for item in field] + [field for field in fields if is_record(field)]
    if inner:
        yield from _records((replace(location, item=number), item) for number, item in enumerate(inner, 1))


def _fault(cause: str, text: str) -> Unreadable:
    """Broken JSON is a damaged case only if it has the look of one."""
    names = set(_FIELD.findall(text[:_BLOCK]))
    return Unreadable(cause) if len(names) > 1 or "implementations" in names else NotACase(cause)


def _lines(stream: IO[bytes], location: Location, share: int = 0, shares: int = 1) -> Iterator[_Item]:
    number = offset = blanks = 0
    while line := stream.readline(limits.RECORD_BYTES + 1):
        number += 1
        blanks = blanks + 1 if line.isspace() or line.startswith((b"#", b"//")) else 0
        if not blanks and number // _LINES_A_SHARE % shares == share:
            yield Location(location.path, location.member, number, offset), _parse_line(line, location)
        end = offset + limits.SKIPPED_BYTES
        offset += len(line)
        while not line.endswith(b"\n") and offset < end and (line := stream.readline(_BLOCK)):
            offset += len(line)
        if offset >= end or blanks > limits.NON_RECORDS:
            raise Unreadable(f"stopped at line {number}: the distance to the next record is over the limit")


def _parse_line(line: bytes, location: Location) -> Value:
    try:
        if len(line) > limits.RECORD_BYTES:
            return _fault(limits.TOO_LARGE, ascii(line[:_BLOCK]))
        if record := plain_record(line):
            return record
        if is_record(value := json.loads(decode(line))):
            notify(*encoding_notices(str(location.path), line))
        return value
    except Unreadable as fault:
        return _fault(str(fault), ascii(line))
    except JSON_FAULTS as fault:
        return _fault(json_cause(fault, one_line=True), ascii(line))


def _values(stream: IO[bytes], location: Location) -> Iterator[_Item]:
    """The items of the stream's array, or else its top-level values."""
    reader = _JsonReader(stream, str(location.path))
    in_array = reader.take("[")
    number = 0
    while reader.peek() and not (in_array and reader.peek() == "]"):
        number += 1
        value = reader.value()
        if is_record(value):
            notify(*reader.take_notices())
        alone = number == 1 and not in_array and (isinstance(value, Unreadable) or not reader.peek())
        yield location if alone else replace(location, item=number), value
        if isinstance(value, Unreadable):
            return
    if in_array and not reader.take("]"):
        yield location, NotACase(f"{_CUT_SHORT}: its array is not closed")
    elif reader.peek():
        yield location, NotACase("there is more text after the JSON array")


class _JsonReader:
    """Hands a stream to `json` a value at a time. ijson would refuse NaN, and crash on long numbers."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name
        self._notices: list[str] = []
        self._text = ""
        self._position = self._lines_before = 0

    def peek(self) -> str:
        """The next character after white space and commas; empty at the end."""
        while not (found := _NEXT_SIGN.search(self._text, self._position)):
            if not self._read_more():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, sign: str) -> bool:
        if there := self.peek() == sign:
            self._position += 1
        return there

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def value(self) -> Value:
        while True:
            try:
                value, self._position = _DECODER.raw_decode(self._text, self._position)
                return value
            except JSON_FAULTS as fault:
                rest = self._text[self._position :]
                # JSON copied from a web page may be laid out with no-break spaces.
                if isinstance(fault, json.JSONDecodeError) and self._text.startswith("\xa0", fault.pos):
                    self._text = self._text[: fault.pos] + plain_layout(self._text[fault.pos :])
                elif len(rest) > limits.RECORD_BYTES and json_cause(fault) == _CUT_SHORT:
                    return _fault(limits.TOO_LARGE, rest)
                elif len(rest) > limits.RECORD_BYTES or not self._read_more():
                    return _fault(json_cause(fault, lines_before=self._lines_before), rest)

    def _read_more(self) -> bool:
        held = len(self._text) - self._position
        if held > limits.RECORD_BYTES:
            raise Unreadable("the distance to the next record is over the limit")
        data = bytearray(self._stream.read(min(max(held, _BLOCK), limits.RECORD_BYTES + 1 - held)))
        # A block ends between words, so that it cuts no character, number or escape in two.
        while (
            len(data) <= limits.RECORD_BYTES and data[-1:] not in b' ,"\n' and (more := self._stream.read(1))
        ):
            data += more
        if data:
            self._lines_before += self._text.count("\n", 0, self._position)
            self._text, self._position = self._text[self._position :] + decode(bytes(data)), 0
            self._notices = self._notices or encoding_notices(self._name, bytes(data))
        return bool(data)
