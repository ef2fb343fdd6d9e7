"""An entry of the history as one line of JSON and back. The store and exported files hold the same lines."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, is_dataclass
from enum import StrEnum
from functools import cache
from inspect import signature
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from fmgui.casefiles.fixtures import fixture_json
from fmgui.casefiles.reviewed.content import fingerprint_of
from fmgui.model.case import sha256_of
from fmgui.model.fixture import Call, Fixture
from fmgui.model.review import Dismissal, HistoryEntry, Reply, Review, Vote
from fmgui.model.values import decode

T = TypeVar("T")

FORMAT = "fmgui-review"
VERSION = 3
_KINDS = {Review: "sign-off", Dismissal: "dismissal", Reply: "reply"}
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", re.ASCII)
_MAX_CLOCK = 2**53
_FIELD_ORDER = (
    *("case", "reviewer", "verdict", "time", "note", "notes", "title"),
    *("clock", "fingerprint", "evidence", "content"),
)


class RecordError(ValueError):
    """A line is not a sound entry. The message says what is wrong with it."""


@dataclass(frozen=True)
class Record:
    """An entry together with the line that stands for it."""

    entry: HistoryEntry
    checksum: str  # of every other field, so it also identifies the entry
    line: str  # keeps any fields that this release does not know

    @property
    def order(self) -> tuple[int, str]:
        """Sorts a history oldest first, and alike wherever it is merged."""
        return self.entry.clock, self.checksum


def _number(text: str) -> float:
    """The format has only whole numbers, which some JSON tools write back as 4.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


DECODER = json.JSONDecoder(parse_float=_number)


def record_of(entry: HistoryEntry) -> Record:
    fields = {**asdict(entry), "format": FORMAT, "version": VERSION, "kind": _KINDS[type(entry)]}
    fields = {name: value for name, value in fields.items() if value or name not in ("proposed", "repair")}
    # Through the reader, so that nothing is ever written that cannot be read again.
    return parse_record(json.dumps({**fields, "checksum": _checksum(fields)}))


def parse_record(line: str) -> Record:
    try:
        fields = DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise RecordError("not a whole JSON object") from error
    return record_from(fields)


def record_from(fields: Any) -> Record:
    """Check a decoded line. Raises RecordError."""
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise RecordError("not an fmgui review")
    if not 1 <= (version := from_json(int, fields.get("version"), "version")) <= VERSION:
        raise RecordError(f"review format {version}, and this fmgui reads {VERSION}: upgrade fmgui")
    checksum = fields.pop("checksum", None)
    if checksum != _checksum(fields):
        raise RecordError("does not match its checksum, so it was edited or damaged")
    entry = entry_from(fields, Review)
    if isinstance(entry, Review):
        _check_sign_off(entry)
    elif isinstance(entry, Dismissal) and bool(entry.finding) == bool(entry.verdict_of):
        raise RecordError("it names neither one finding nor one verdict")
    if not (entry.reviewer.strip() and _TIME.fullmatch(entry.time) and 0 <= entry.clock < _MAX_CLOCK):
        raise RecordError("has no valid reviewer, time or clock")
    return Record(entry, checksum, _line({**fields, "checksum": checksum}))


def entry_from(fields: Mapping[str, Any], sign_off: type[Vote]) -> HistoryEntry:
    """A sign-off is read as `sign_off`: whole as a Review, or just its Vote."""
    name = "sign-off" if fields["version"] == 1 else fields.get("kind")
    for kind, known in _KINDS.items():
        if name == known:
            return from_json(sign_off if kind is Review else kind, fields, known)
    raise RecordError("a kind of entry that this fmgui does not know: upgrade fmgui")


def fixture_text(fixture: Fixture) -> str:
    """As a line of a fixture file. As text within an entry, no JSON tool can alter its numbers."""
    return json.dumps(fixture_json(fixture) | ({"variants": fixture.variants} if fixture.variants else {}))


def parse_fixture(text: str) -> Fixture:
    """The inverse of `fixture_text`. Raises RecordError."""
    try:
        return fixture_from(json.loads(text))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise RecordError("a fixture that it carries cannot be read") from error


def call_from(data: Any) -> Call:
    return Call(tuple(decode(data["args"])), dict(decode(data["kwargs"])), str(data.get("function", "")))


def fixture_from(data: Any) -> Fixture:
    label, group = (from_json(str, data[name], name) for name in ("label", "group"))
    variants = from_json(tuple[int, ...], data.get("variants", []), "variants")
    confirmed = bool(data.get("confirmed", True))
    return Fixture(label, call_from(data), decode(data["expected"]), group, variants, confirmed)


def _check_sign_off(review: Review) -> None:
    if review.fingerprint != fingerprint_of(review.content):
        raise RecordError("its fingerprint is not that of its content")
    attached_fixtures(review)


def attached_fixtures(review: Review) -> list[Fixture]:
    return [parse_fixture(text) for text in review.proposed]


def _checksum(fields: Mapping[str, Any]) -> str:
    return sha256_of(json.dumps(fields, sort_keys=True, separators=(",", ":")))


def _line(fields: Mapping[str, Any]) -> str:
    """The same text however the fields were ordered, with what a person looks for in a diff first."""
    order = [*(name for name in _FIELD_ORDER if name in fields), *sorted(fields.keys() - _FIELD_ORDER)]
    pairs = (f"{json.dumps(name)}: {json.dumps(fields[name], sort_keys=True)}" for name in order)
    return "{" + ", ".join(pairs) + "}"


def from_json(kind: type[T], data: Any, where: str) -> T:
    """`data`, from JSON, as the annotated type `kind`. Raises RecordError where it does not fit."""
    return cast(T, _build(kind, data, where))


def _build(kind: Any, data: Any, where: str) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if data is None else _build(inner[0], data, where)
    if origin is tuple and isinstance(data, list):
        return tuple(_build(inner[0], item, where) for item in data)
    if origin is Mapping and isinstance(data, dict):
        return {name: _build(inner[1], item, where) for name, item in data.items()}
    if type(data) is kind:
        return data
    if isinstance(kind, type):
        if is_dataclass(kind) and isinstance(data, dict):
            types = _field_types(kind)
            wanted = (name for name in types if name in data or name in _required_fields(kind))
            return kind(**{name: _build(types[name], data.get(name), name) for name in wanted})
        if issubclass(kind, StrEnum) and data in list(kind):
            return kind(data)
    raise RecordError(f"its field “{where}” is missing or of the wrong kind")


_field_types = cache(get_type_hints)


@cache
def _required_fields(kind: type) -> set[str]:
    return {name for name, field in signature(kind).parameters.items() if field.default is field.empty}
