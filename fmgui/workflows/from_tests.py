"""Turns a file of tests (asserts, pytest, unittest or doctests) into fixtures. The file runs in a child."""

import ast
import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from glob import escape
from pathlib import Path
from typing import Any, NamedTuple

from fmgui.casefiles.errors import LoadError, Unreadable, errors_named
from fmgui.casefiles.folder import find_entry
from fmgui.casefiles.syntax import parse, statements, words
from fmgui.casefiles.text import read_bytes, read_code
from fmgui.model.case import Stage
from fmgui.model.fixture import Call, Comparison, Fixture
from fmgui.model.prose import counted
from fmgui.model.values import Value, identity, show
from fmgui.running import CancelToken, Runner

_log = logging.getLogger(__name__)
_RESTARTS = 3  # after a test that hangs or crashes by itself
_TURNS = 4
_STEPS = 200_000
_DATA_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt")


class LeftOut(NamedTuple):
    """A test, or one assertion of a test, that did not become a fixture."""

    test: str
    line: int
    reason: str


@dataclass(frozen=True)
class ImportedTests:
    """What a test file says of one function, as the parts of a case."""

    entry: str
    fixtures: list[Fixture]
    comparison: Comparison
    left_out: list[LeftOut]

    def summary(self) -> str:
        text = f"Took {counted(len(self.fixtures), 'fixture')} for {self.entry}()."
        if self.comparison.tolerance:
            text += f" Floats may be off by {self.comparison.tolerance:g}, the most that a test allows."
        return text

    def left_out_lines(self) -> list[str]:
        """A line for each place in the file and reason, however many parameters it ran with."""
        tests = defaultdict(list)
        for test, line, reason in dict.fromkeys(self.left_out):
            tests[line, reason].append(test)
        lines = []
        for (line, reason), names in sorted(tests.items()):
            first, *others = [name for name in names if not name.startswith("line ")] or [""]
            more = f" and {len(others)} more" if others else ""
            lines.append(f"line {line}, {first}{more}: {reason}" if first else f"line {line}: {reason}")
        return lines


@dataclass(frozen=True)
class _Assertion:
    """That a call of `function` gives the fixture's expected value, as one test has it."""

    function: str
    fixture: Fixture  # labelled with the test's name
    line: int
    tolerance: float = 0.0
    listed: bool = False  # the test makes a list or tuple of the answer
    truth_only: bool = False  # it only says whether the answer is true
    exception: Sequence[str] = ()  # the class that it expects to be raised, then its bases


def import_tests(
    runner: Runner,
    path: Path,
    stages: Mapping[Stage, Path],
    entry: str | None = None,
    token: CancelToken | None = None,
) -> ImportedTests:
    """Raises LoadError, with each test's reason, if none becomes a fixture."""
    codes = {stage: read_code(file) for stage, file in stages.items()}
    functions = _functions(codes[Stage.BROKEN])
    if not (entry or functions):
        with errors_named(stages[Stage.BROKEN]):
            parse(codes[Stage.BROKEN])
            raise Unreadable("it defines no function at its top level, and a fixture can call nothing else")
    candidate = entry or _likeliest(codes, stages[Stage.BROKEN].stem)
    request = _request(path, stages) | {
        "code": codes.get(Stage.FIXED, codes[Stage.BROKEN]),
        "candidate": candidate,
    }
    if not entry and len(functions) > 1:
        tested = Counter(one.function for one in _run(runner, request | {"watched": [*functions]}, token)[0])
        suspects = _reaching_a_change(codes)
        entry = max(tested, key=lambda name: (name in suspects, tested[name]), default=None)
    entry = entry or candidate
    assertions, left_out = _run(runner, request | {"watched": [entry], "candidate": entry}, token)
    doubts = dict(_doubts(runner, assertions, list(codes.values()), entry, token))
    left_out += [LeftOut(assertions[i].fixture.label, assertions[i].line, why) for i, why in doubts.items()]
    kept = [one for index, one in enumerate(assertions) if index not in doubts]
    comparison = Comparison(
        float(f"{max((one.tolerance for one in kept), default=0.0):.3g}"),
        any(one.listed for one in kept),
        tuple(sorted({one.exception[0] for one in kept if one.exception})),
    )
    imported = ImportedTests(entry, _labelled([one.fixture for one in kept]), comparison, left_out)
    _log.info("%s: %s %d left out.", path, imported.summary(), len(left_out))
    if not kept:
        reasons = "".join(f"\n  {line}" for line in imported.left_out_lines())
        raise LoadError(
            str(path), f"no test of {entry}() could become a fixture{reasons or ': none was found'}"
        )
    return imported


def _functions(code: str) -> dict[str, ast.FunctionDef]:
    nodes = (node for node in statements(code) or () if isinstance(node, ast.FunctionDef))
    return {node.name: node for node in nodes if not node.name.startswith("test_")}


def _likeliest(codes: Mapping[Stage, str], namesake: str) -> str:
    """The function for tests that do not name it. Helpers usually come first."""
    with suppress(Unreadable):
        return find_entry(list(codes.values()), namesake)
    return list(_functions(codes[Stage.BROKEN]))[-1]


def _reaching_a_change(codes: Mapping[Stage, str]) -> set[str]:
    """The functions that differ between the stages, and those that call them."""
    broken, *others = (
        {name: ast.unparse(node) for name, node in _functions(codes[stage]).items()}
        for stage in sorted(codes, key=lambda stage: stage is not Stage.BROKEN)
    )
    found = {name for name in broken for other in others if other.get(name) != broken[name]}
    while callers := {name for name, text in broken.items() if words(text) & found} - found:
        found |= callers
    return found


def _request(path: Path, stages: Mapping[Stage, Path]) -> dict[str, Any]:
    """The test file, with the modules and data files near it that it names: a child can read no others."""
    text, folder = read_code(path), path.resolve().parent
    own_names = [file.stem for file in stages.values()]
    helpers: dict[str, str] = {}
    wanted = ["conftest", *_imported_names(text)]
    for name in wanted:
        if name not in (*helpers, *own_names) and os.path.isfile(folder / f"{name}.py"):
            helpers[name] = read_code(folder / f"{name}.py")
            wanted += _imported_names(helpers[name])
    quoted = set(re.findall(r"""["'](\w[\w/-]*\.\w+)["']""", "".join((text, *helpers.values()))))
    files = [file for name in quoted for file in (folder / name, *folder.glob(f"*/{name}"))]
    files += folder.parent.glob(f"*/{escape(own_names[0])}.*")
    data = {}
    for file in files:
        if file.suffix in _DATA_SUFFIXES and os.path.isfile(file) and not file.parent.name.startswith("."):
            with errors_named(file):
                data[os.path.relpath(file, folder)] = read_bytes(file)
    is_python = statements(text) is not None or not re.search(r"(?m)^\s*>>> ", text)
    return {"text": text, "is_python": is_python, "own_names": own_names, "helpers": helpers, "data": data}


def _imported_names(code: str) -> set[str]:
    return words(" ".join(re.findall(r"(?m)^\s*(?:from|import) .*", code)))


def _run(
    runner: Runner, request: dict[str, Any], token: CancelToken | None
) -> tuple[list[_Assertion], list[LeftOut]]:
    """Reads the file in a child, and again without each test that ends one."""
    fatal: list[LeftOut] = []
    while True:
        result = runner.run_job(
            "test_file", request | {"fatal": [one.test for one in fatal]}, token, turns=_TURNS
        )
        assertions, left_out, test, line = [], [], "", 1
        for message in result.messages:
            match message:
                case ["begun", str(test), int(line)]:
                    pass
                case ["unusable", str(test), int(line), str(reason)]:
                    left_out.append(LeftOut(test, line, reason))
                case [
                    "claim",
                    str(test),
                    int(line),
                    str(function),
                    [list(args), dict(kwargs)],
                    expected,
                    dict(more),
                ]:
                    with suppress(TypeError):  # a child's messages are not trusted
                        one = _Assertion(
                            function, Fixture(test, Call(tuple(args), kwargs), expected), line, **more
                        )
                        if one.exception:
                            one = replace(
                                one, fixture=replace(one.fixture, expected=f"raises {one.exception[0]}")
                            )
                        assertions.append(one)
                case ["too many"]:
                    left_out.append(
                        LeftOut(test, line, "the file asserts too much, so it is read only this far")
                    )
        if ["done"] in result.messages[-1:]:
            return assertions, left_out + fatal
        is_last = not test or len(fatal) == _RESTARTS
        rest = ", and what follows is not read" if is_last else ""
        fatal.append(LeftOut(test.partition("[")[0], line, f"it did not end ({result.cause.message}){rest}"))
        if is_last:
            return assertions, left_out + fatal


def _doubts(
    runner: Runner, assertions: list[_Assertion], codes: list[str], entry: str, token: CancelToken | None
) -> Iterator[tuple[int, str]]:
    """Each assertion that would ask more as a fixture than it does as a test, by index, with the reason."""
    bases = {base for one in assertions for base in one.exception[1:]}
    first_expected: dict[str, Value] = {}
    for index, one in enumerate(assertions):
        earlier = first_expected.setdefault(one.fixture.call.key, one.fixture.expected)
        if not Comparison(max(one.tolerance, 1e-9), True).matches(one.fixture.expected, earlier):
            yield index, "an earlier test expects another answer of the same call, so it depends on state"
        elif one.exception and one.exception[0] in bases:
            yield index, f"it allows any {one.exception[0]}, and another test expects one kind of that"
    loose = {index: one for index, one in enumerate(assertions) if one.truth_only or one.listed}
    calls = [one.fixture.call for one in loose.values()]
    for code in codes:
        answers = runner.call(code, entry, calls, token, comparison=Comparison(0.0, True), steps=_STEPS)
        for (index, one), answer in zip(loose.items(), answers, strict=True):
            gives = f"{entry}() gives {show(answer.value, 30)}"
            if answer.fault or (answer.value is None and one.fixture.expected is not False):
                continue
            if one.truth_only and answer.value not in (True, False):
                yield index, f"it only says whether the answer is true, and {gives}"
            elif one.listed and not isinstance(answer.value, list):
                yield index, f"it makes a list of the answer, and {gives}"


def _labelled(fixtures: list[Fixture]) -> list[Fixture]:
    """Each distinct one, with its test's name as words, and a number where that test has several."""
    distinct: dict[tuple[str, str], Fixture] = {}
    for fixture in fixtures:
        name, bracket, parameters = fixture.label.partition("[")
        label = f"{re.sub('^test_?', '', name).replace('_', ' ') or name} {bracket}{parameters}".strip()
        distinct.setdefault((fixture.call.key, identity(fixture.expected)), replace(fixture, label=label))
    totals, seen = Counter(fixture.label for fixture in distinct.values()), Counter[str]()
    numbered = []
    for fixture in distinct.values():
        seen[fixture.label] += 1
        label = f"{fixture.label} #{seen[fixture.label]}" if totals[fixture.label] > 1 else fixture.label
        numbered.append(replace(fixture, label=label))
    return numbered
