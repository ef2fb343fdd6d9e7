"""JSON records in a stream: one, an array of them, or one a line, without holding the whole file."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

from fmgui.intake import limits
from fmgui.intake.errors import LoadError, NotACase, Unreadable
from fmgui.intake.found import Findings, Found
from fmgui.intake.record import Record, is_record
from fmgui.intake.text import JSON_FAULTS, OR_WINDOWS_1252, json_cause, plain_layout
from fmgui.model.case import Location
from fmgui.model.values import Value

_NO_RECORD = "this JSON is not a case record (it has no implementations.broken)"
_TOO_FAR = "the distance to the next record is over the limit"
_CHUNK = 2**18
_FIELD = re.compile(r'"(abstract|category|contract|root_cause|failed_approach|implementations|broken)"\s*:')
_GAP = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()

# A place in the file, and what is there: parsed JSON, or the reason why it is none.
_Item = tuple[Location, Value]


def read_json(stream: IO[bytes], head: bytes, location: Location) -> Findings:
    """`head` is the start of `stream`, which is in UTF-8 or Windows-1252."""
    return _records(_lines(stream, location) if _is_json_lines(head) else _Values(stream, location).items())


def _is_json_lines(head: bytes) -> bool:
    """A later line starts an object at the margin, and the first does not open what holds it."""
    first, _, rest = head.lstrip(codecs.BOM_UTF8 + b" \t\r\n").partition(b"\n")
    opens = first.startswith(b"[") or (len(first) < 200 and first.rstrip().endswith((b"[", b"{", b",")))
    return not opens and bool(re.search(rb'(?m)^\{ *"', rest))


def lone_record(data: bytes) -> Record | None:
    """The quick way through for the usual file, which is one sound record and nothing else."""
    try:
        value = json.loads(data.decode()) if data.startswith(b"{") else None
    except JSON_FAULTS:
        return None
    return value if is_record(value) else None


def read_line(stream: IO[bytes], location: Location) -> Findings:
    stream.seek(location.offset or 0)
    return _records([(location, _parsed(stream.readline(limits.RECORD_BYTES + 1)))])


def _records(items: Iterable[_Item]) -> Findings:
    """Once a file has shown that it holds records, whatever else is in it is an error."""
    strays: list[LoadError] = []
    ours, misses = False, 0
    for location, value in items:
        if is_record(value):
            found: list[Found | LoadError] = [Found(location, value)]
            misses = 0
        else:
            found = list(_wrapped(value, location)) if location.item is None else []
            misses += 1
        if not found:
            cause = str(value) if isinstance(value, Unreadable) else _NO_RECORD
            strays.append(LoadError(str(location), cause))
        ours = ours or bool(found) or type(value) is Unreadable
        if ours:
            yield from strays
            yield from found
            strays.clear()
        if misses >= limits.STRAYS:
            if ours:
                raise Unreadable(f"stopped after {limits.STRAYS:,} items in a row that are not records")
            break
    if not ours:
        raise NotACase(strays[0].cause if strays else "the JSON holds no record")


def _wrapped(value: Value, location: Location) -> Findings:
    """Records inside an envelope, such as {"cases": [...]} or {"FA-1": {...}}."""
    fields = list(value.values()) if isinstance(value, dict) else []
    lists = [field for field in fields if isinstance(field, list) and any(map(is_record, field))]
    inner = [item for field in lists for item in field] + [field for field in fields if is_record(field)]
    if inner:
        yield from _records((replace(location, item=number), item) for number, item in enumerate(inner, 1))


def _fault(cause: str, text: str) -> Unreadable:
    """Broken JSON is a damaged case only if it has the look of one."""
    names = set(_FIELD.findall(text[:_CHUNK]))
    return Unreadable(cause) if len(names) > 1 or "implementations" in names else NotACase(cause)


def _lines(stream: IO[bytes], location: Location) -> Iterator[_Item]:
    number = offset = blanks = 0
    while line := stream.readline(limits.RECORD_BYTES + 1):
        number += 1
        blanks = blanks + 1 if line.isspace() or line.startswith((b"#", b"//")) else 0
        if not blanks:
            yield Location(location.path, location.member, number, offset), _parsed(line)
        end = offset + limits.PASSED_OVER_BYTES
        offset += len(line)
        while not line.endswith(b"\n") and offset < end and (line := stream.readline(_CHUNK)):
            offset += len(line)
        if offset >= end or blanks > limits.STRAYS:
            raise Unreadable(f"stopped at line {number}: {_TOO_FAR}")


def _parsed(line: bytes) -> Value:
    text = line.decode("utf-8", OR_WINDOWS_1252).lstrip("\ufeff")
    if len(line) > limits.RECORD_BYTES:
        return _fault(limits.TOO_LARGE, text)
    try:
        return json.loads(text)
    except JSON_FAULTS as fault:
        return _fault(json_cause(fault, one_line=True), text)


class _Values:
    """The top-level values of a stream, or the items of its array, decoded one at a time."""

    def __init__(self, stream: IO[bytes], location: Location) -> None:
        self._stream = stream
        self._location = location
        self._decoder = codecs.getincrementaldecoder("utf-8")(OR_WINDOWS_1252)
        self._text = ""
        self._place = 0
        self._lines_before = 0
        self._ended = False

    def items(self) -> Iterator[_Item]:
        in_array = self._take("[")
        number = 0
        while self._peek() and not (in_array and self._peek() == "]"):
            number += 1
            value = self._value()
            alone = number == 1 and not in_array and (isinstance(value, Unreadable) or not self._peek())
            yield self._location if alone else replace(self._location, item=number), value
            if isinstance(value, Unreadable):
                return
            self._take(",")
        if in_array and not self._take("]"):
            yield self._location, NotACase("the JSON is cut short: its array is not closed")
        elif self._peek():
            yield self._location, NotACase("there is more text after the JSON array")

    def _more(self, size: int) -> bool:
        data = b"" if self._ended else self._stream.read(size)
        self._ended = len(data) < size
        if data:
            self._lines_before += self._text.count("\n", 0, self._place)
            self._text = self._text[self._place :] + self._decoder.decode(data, self._ended)
            self._place = 0
        return bool(data)

    def _peek(self) -> str:
        for _ in range(limits.PASSED_OVER_BYTES // _CHUNK):
            self._place = gap.end() if (gap := _GAP.match(self._text, self._place)) else self._place
            if self._place < len(self._text) or not self._more(_CHUNK):
                return self._text[self._place : self._place + 1]
        raise Unreadable(_TOO_FAR)

    def _take(self, sign: str) -> bool:
        there = self._peek() == sign
        self._place += there
        return there

    def _value(self) -> Value:
        while True:
            try:
                value, self._place = _DECODER.raw_decode(self._text, self._place)
            except JSON_FAULTS as fault:
                held = len(self._text) - self._place
                if held > limits.RECORD_BYTES:
                    return _fault(limits.TOO_LARGE, self._text[self._place :])
                if _may_go_on(fault) and self._more(min(max(held, _CHUNK), limits.RECORD_BYTES + 1 - held)):
                    continue
                if not self._mend_spaces(fault):
                    return _fault(
                        json_cause(fault, lines_before=self._lines_before), self._text[self._place :]
                    )
            else:
                return value

    def _mend_spaces(self, fault: Exception) -> bool:
        """JSON copied from a web page may be laid out with no-break spaces."""
        if not isinstance(fault, json.JSONDecodeError) or self._text[fault.pos : fault.pos + 1] != "\xa0":
            return False
        self._text = self._text[: fault.pos] + plain_layout(self._text[fault.pos :])
        return True


def _may_go_on(fault: Exception) -> bool:
    """Whether the fault may be only that the rest has not been read yet."""
    return isinstance(fault, json.JSONDecodeError) and (
        fault.msg.startswith("Unterminated") or len(fault.doc) - fault.pos < 20
    )
