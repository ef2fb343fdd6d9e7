"""Reads and writes fixture files: checks in Python's notation, JSON or JSON Lines, told apart by content."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fmgui.casefiles import limits
from fmgui.casefiles.checks import Listed, as_check, parse_checks, read_confirmed, read_variants
from fmgui.casefiles.errors import Unreadable, errors_named
from fmgui.casefiles.json_records import JSON_FAULTS, json_cause
from fmgui.casefiles.literals import call_json, json_object
from fmgui.casefiles.text import as_typed, decode, encoding_notices, read_bytes
from fmgui.log import notify
from fmgui.model.fixture import Call, Fixture
from fmgui.model.values import Value, encode, show

_COMMENT = re.compile(r"^[ \t]*(?:#|//).*$", re.MULTILINE)
_SPACE = re.compile(r"\s*")
_DECIDING_KEYS = ("input", "args", "kwargs", "expected", "variants", "confirmed", "function")
_KEYS = (*_DECIDING_KEYS, "label", "group")
_MOST_UNUSED_KEYS = 5


@dataclass(frozen=True)
class FixtureFile:
    """The fixtures of a file, by variant."""

    variants: Mapping[int, list[Fixture]]  # numbered from 1, with no gap
    from_json: bool  # which cannot tell a tuple from a list
    unused_keys: tuple[str, ...] = ()

    @property
    def distinct(self) -> list[Fixture]:
        """Each fixture once, with the variants that hold it."""
        first, *others = self.variants.values()
        if not others:
            return first
        merged: dict[object, Fixture] = {}
        for number, fixtures in self.variants.items():
            for fixture in fixtures:
                known = merged.get(key := fixture.key, fixture)
                merged[key] = replace(fixture, variants=(*known.variants, number))
        return list(merged.values())

    def notices(self, name: str) -> list[str]:
        """What to tell the user of the file called `name`."""
        return [
            f"{name} has the key {show(key, 40)}, which is not used."
            + "".join(f" Is {meant!r} meant?" for meant in _resembling(key, _KEYS))
            for key in self.unused_keys[:_MOST_UNUSED_KEYS]
        ]


def read_fixtures(path: Path) -> list[Fixture]:
    """The distinct fixtures in a file. Raises LoadError."""
    with errors_named(path):
        file = parse_fixtures(data := read_bytes(path))
    notify(*encoding_notices(str(path), data), *file.notices(str(path)))
    return file.distinct


def parse_fixtures(data: bytes) -> FixtureFile:
    text = as_typed(decode(data))
    uncommented = _COMMENT.sub("", text)
    from_json = uncommented.lstrip().startswith(("[", "{"))
    items = _json_items(uncommented) if from_json else []
    listed = list(_from_json(items) if from_json else parse_checks(text))
    if not listed:
        raise Unreadable("it holds no fixture")
    limits.check_nesting(
        value
        for fixture, _ in listed
        for value in (*fixture.call.args, *fixture.call.kwargs.values(), fixture.expected)
    )
    keys = dict.fromkeys(str(key) for _, item in items if isinstance(item, dict) for key in item)
    return FixtureFile(_by_variant(listed), from_json, tuple(key for key in keys if key not in _KEYS))


def fixture_json(fixture: Fixture) -> dict[str, Value]:
    """`fixture` as a JSON fixture file has it, less its variants."""
    data = {"label": fixture.label, **call_json(fixture.call), "expected": encode(fixture.expected)}
    data["group"] = fixture.group
    return data if fixture.confirmed else {**data, "confirmed": False}


def write_fixtures(fixtures: Sequence[Fixture], entry: str) -> tuple[str, bytes]:
    """A file's name and bytes: checks, which are easier to edit, or JSON Lines where they cannot hold all."""
    with suppress(Unreadable, ValueError):
        checks = "".join(as_check(fixture, entry) + "\n" for fixture in fixtures).encode()
        if [read.key for read in parse_fixtures(checks).distinct] == [fixture.key for fixture in fixtures]:
            return "fixtures.py", checks
    return "fixtures.jsonl", "".join(
        json.dumps(fixture_json(fixture)) + "\n" for fixture in fixtures
    ).encode()


def _by_variant(listed: list[Listed]) -> dict[int, list[Fixture]]:
    last = max((max(numbers) for _, numbers in listed if numbers), default=1)
    variants = {
        number: [fixture for fixture, numbers in listed if not numbers or number in numbers]
        for number in range(1, last + 1)
    }
    for number, fixtures in variants.items():
        if not fixtures:
            raise Unreadable(f"variant {number} has no fixture, though variant {last} has")
    return variants


def _json_items(text: str) -> list[tuple[str, Value]]:
    """Each fixture as JSON has it, after the words for its place in the file."""
    documents = list(_documents(text))
    items = [(f"line {line}", value) for line, value in documents]
    if len(documents) == 1:
        whole = documents[0][1]
        if isinstance(whole, dict) and "fixtures" in whole:
            if not isinstance(whole["fixtures"], list):
                raise Unreadable('"fixtures" must be a list')
            items = _numbered(whole["fixtures"])
        elif isinstance(whole, list) and _is_listing(whole, one_line="\n" not in text.strip()):
            items = _numbered(whole)
    return items


def _from_json(items: Iterable[tuple[str, Value]]) -> Iterator[Listed]:
    for number, (where, item) in enumerate(items, 1):
        try:
            yield _listed(item, f"fixture {number}")
        except Unreadable as fault:
            raise Unreadable(f"{where}: {fault}") from None


def _numbered(items: list[Value]) -> list[tuple[str, Value]]:
    return [(f"fixture {number}", item) for number, item in enumerate(items, 1)]


def _is_pair(item: Value) -> bool:
    return isinstance(item, list) and len(item) == 2 and isinstance(item[0], list)


def _is_listing(whole: list[Value], *, one_line: bool) -> bool:
    """Whether a file's only array is a list of fixtures, rather than one `[[args], expected]`."""
    if not _is_pair(whole):
        return True
    if all(map(_is_pair, whole)) and one_line:
        raise Unreadable(
            "its only line could be one fixture or a list of two: "
            'write each on a line of its own as {"args": [...], "expected": ...}'
        )
    return all(map(_is_pair, whole))


def _documents(text: str) -> Iterator[tuple[int, Value]]:
    """Each top-level JSON value, and the line that it starts on."""
    decoder = json.JSONDecoder(object_pairs_hook=json_object)
    line, start, end = 1, 0, 0
    while (found := _SPACE.match(text, end)) and found.end() < len(text):
        line += text.count("\n", start, found.end())
        start = found.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except JSON_FAULTS as fault:
            cause = json_cause(fault)
            raise Unreadable(cause if " at line " in cause else f"line {line}: {cause}") from fault
        yield line, value


def _listed(item: Value, label: str) -> Listed:
    if _is_pair(item):
        return Fixture(label, Call(tuple(item[0])), item[1]), ()
    if not isinstance(item, dict):
        raise Unreadable(f'expected [[args], expected] or {{"input", "expected"}}, not {show(item, 60)}')
    for key in item:
        # To go on without it would run another fixture than the one that was meant.
        if key not in _KEYS and (meant := _resembling(str(key), _DECIDING_KEYS)) and meant[0] not in item:
            raise Unreadable(f"a fixture has no key {show(key, 40)}. Is {meant[0]!r} meant?")
    if "expected" not in item:
        raise Unreadable('"expected" is missing')
    named = item.get("label")
    label = label if named is None else str(named)
    group, confirmed = str(item.get("group") or ""), read_confirmed(item.get("confirmed", True))
    callee = item.get("function") or ""
    if not isinstance(callee, str):
        raise Unreadable('"function" must be a name in quotes')
    fixture = Fixture(label, _call(item), item["expected"], group, confirmed=confirmed, callee=callee)
    return fixture, read_variants(item.get("variants"))


def _resembling(key: str, keys: Sequence[str]) -> list[str]:
    return difflib.get_close_matches(key.strip().lower(), keys, 1, 0.75)


def _call(item: dict[str, Value]) -> Call:
    if ("input" in item) == ("args" in item or "kwargs" in item):
        raise Unreadable('give either "input", or "args" and "kwargs"')
    if "input" in item:
        return Call((item["input"],))
    args, kwargs = item.get("args", []), item.get("kwargs") or {}
    if not isinstance(args, list | tuple):
        raise Unreadable('"args" must be a list')
    if not isinstance(kwargs, dict) or not all(isinstance(name, str) for name in kwargs):
        raise Unreadable('"kwargs" must be an object')
    return Call(tuple(args), kwargs)
