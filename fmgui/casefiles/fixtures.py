"""Reads a fixture file: checks in Python's notation, JSON or JSON Lines, told apart by content."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from fmgui.casefiles import limits
from fmgui.casefiles.checks import Listed, parse_checks, read_variants
from fmgui.casefiles.errors import Unreadable, errors_named
from fmgui.casefiles.json_records import JSON_FAULTS, json_cause
from fmgui.casefiles.text import as_typed, decode, read_bytes
from fmgui.model.fixture import Call, Fixture
from fmgui.model.values import Value, show, untag

_COMMENT = re.compile(r"^[ \t]*(?:#|//).*$", re.MULTILINE)
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class FixtureFile:
    """The fixtures of a file, by variant."""

    variants: Mapping[int, list[Fixture]]  # numbered from 1, with no gap
    from_json: bool  # which cannot tell a tuple from a list

    @property
    def distinct(self) -> list[Fixture]:
        """Each fixture once, with the variants that hold it."""
        first, *others = self.variants.values()
        if not others:
            return first
        merged: dict[object, Fixture] = {}
        for number, fixtures in self.variants.items():
            for one in fixtures:
                known = merged.get(key := one.key, one)
                merged[key] = replace(one, variants=(*known.variants, number))
        return list(merged.values())


def read_fixtures(path: Path) -> list[Fixture]:
    """The distinct fixtures in a file. Raises LoadError."""
    with errors_named(path):
        return parse_fixtures(read_bytes(path)).distinct


def parse_fixtures(data: bytes) -> FixtureFile:
    text = as_typed(decode(data))
    uncommented = _COMMENT.sub("", text)
    from_json = uncommented.lstrip().startswith(("[", "{"))
    listed = list(_from_json(uncommented) if from_json else parse_checks(text))
    if not listed:
        raise Unreadable("it holds no fixture")
    limits.check_nesting(
        value for one, _ in listed for value in (*one.call.args, *one.call.kwargs.values(), one.expected)
    )
    return FixtureFile(_by_variant(listed), from_json)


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


def _from_json(text: str) -> Iterator[Listed]:
    documents = list(_documents(text))
    items: Iterable[tuple[str, Value]] = [(f"line {line}", value) for line, value in documents]
    if len(documents) == 1:
        whole = documents[0][1]
        if isinstance(whole, dict) and "fixtures" in whole:
            if not isinstance(whole["fixtures"], list):
                raise Unreadable('"fixtures" must be a list')
            items = _numbered(whole["fixtures"])
        elif isinstance(whole, list) and _is_listing(whole, one_line="\n" not in text.strip()):
            items = _numbered(whole)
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
    decoder = json.JSONDecoder(object_pairs_hook=_object)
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


def _object(pairs: list[tuple[str, Value]]) -> Value:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = [name for name, _ in pairs]
        raise Unreadable(f"an object has {max(fields, key=names[:1000].count)!r} twice")
    if fields.get("$type") == "object":
        raise Unreadable("an object known only by its description cannot be part of a fixture")
    try:
        return untag(fields)
    except ValueError as error:
        raise Unreadable(str(error)) from error


def _listed(item: Value, label: str) -> Listed:
    if _is_pair(item):
        return Fixture(label, Call(tuple(item[0])), item[1]), ()
    if not isinstance(item, dict):
        raise Unreadable(f'expected [[args], expected] or {{"input", "expected"}}, not {show(item, 60)}')
    if "expected" not in item:
        raise Unreadable('"expected" is missing')
    named = item.get("label")
    label = label if named is None else str(named)
    fixture = Fixture(label, _call(item), item["expected"], str(item.get("group") or ""))
    return fixture, read_variants(item.get("variants"))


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
