"""The parts of a case that a sign-off is about, as text, and reading their code and fixtures back.

Stored sign-offs depend on every detail of `content_of`. A change to it would make them all stale.
"""

import ast
import json
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from fmgui.casefiles.outline import outline
from fmgui.model.case import CASE_STAGES, Case, sha256_of
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import bare_words
from fmgui.model.values import decode, encode, show

Content = Mapping[str, str]  # by part
PARTS = ("contract", *CASE_STAGES, "fixtures", "rules", "project")
FIXTURE_LINE = "# (fixtures)"


class WrittenFixture(NamedTuple):
    """A fixture as text, which is all that a record's source tells of it without running."""

    label: str
    input: str
    expected: str


def content_of(case: Case) -> dict[str, str]:
    """The reviewed parts as text, in a form that does not depend on how the case was saved."""
    parts = {
        "contract": bare_words(case.contract),
        **{stage.value: _code(case.sources[stage].text) for stage in CASE_STAGES},
        "fixtures": "".join(sorted(map(_fixture_line, case.fixtures))),
        "rules": _rules(case),
        "project": case.project.listing if case.project else "",
    }
    return {part: text for part, text in parts.items() if text}


def fingerprint_of(content: Content) -> str:
    return sha256_of(json.dumps(dict(content), sort_keys=True, separators=(",", ":")))


def _code(text: str) -> str:
    body = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    return body and body + "\n"


def _fixture_line(fixture: Fixture) -> str:
    call = fixture.call
    fields = [fixture.label, list(call.args), dict(call.kwargs), fixture.expected, fixture.group]
    fields += [list(fixture.variants)] if fixture.variants else []
    return json.dumps([encode(field) for field in fields], sort_keys=True) + "\n"


def _rules(case: Case) -> str:
    """Only what departs from the defaults, so that a rule added later leaves old fingerprints alone."""
    comparison = case.comparison
    rules = (
        case.entry != "solve" and not case.entry_inferred and f"entry: {case.entry}",
        comparison.tolerance and f"tolerance: {float(comparison.tolerance)!r}",
        comparison.sequences_alike and "sequences alike",
        comparison.exceptions and f"exceptions: {', '.join(comparison.exceptions)}",
        case.fixtures and len(case.variants) > 1 and f"variants: {len(case.variants)}",
    )
    return "".join(f"{rule}\n" for rule in rules if rule)


def rules_in(content: Content) -> dict[str, str]:
    """The value of each rule by its name, such as {"entry": "area", "sequences alike": ""}."""
    rules = (line.partition(": ") for line in content.get("rules", "").splitlines())
    return {name: value for name, _, value in rules}


def read_fixture_line(line: str) -> Fixture | None:
    """The inverse of `_fixture_line`, or None: an imported sign-off can hold any text."""
    try:
        label, args, kwargs, expected, group, *variants = decode(json.loads(line))
        return Fixture(str(label), Call(tuple(args), dict(kwargs)), expected, str(group), tuple(*variants))
    except (ValueError, TypeError, RecursionError):
        return None


def fixtures_in(content: Content) -> list[WrittenFixture]:
    """Each once: a case folder's fixtures, or those that are written out in a record's sources."""
    if "fixtures" in content:
        return list(dict.fromkeys(map(_folder_fixture, content["fixtures"].splitlines())))
    return list(
        dict.fromkeys(found for stage in CASE_STAGES for found in split_stage(content, stage).fixtures)
    )


def _folder_fixture(line: str) -> WrittenFixture:
    if not (fixture := read_fixture_line(line)):
        return WrittenFixture("?", line, "?")
    limit = len(line) * 4
    return WrittenFixture(fixture.label, fixture.call.written("", limit)[1:-1], show(fixture.expected, limit))


class SplitStage(NamedTuple):
    """A stage's source, with its code told from its fixtures."""

    lines: list[str]  # all of them, with FIXTURE_LINE for each that holds fixtures
    code: list[str]  # the lines under study
    fixtures: list[WrittenFixture]


def split_stage(content: Content, stage: str) -> SplitStage:
    source = content.get(stage, "")
    if "fixtures" in content or "project" in content:  # a case folder's stage is bare code
        return SplitStage(source.splitlines(), source.splitlines(), [])
    return _split_program(source, rules_in(content).get("entry", "solve"))


@lru_cache(maxsize=12)
def _split_program(source: str, entry: str) -> SplitStage:
    program = outline(source, entry)
    lines, fixtures = [line.rstrip("\n") for line in program.lines], []
    code = lines[program.study.start - 1 : program.study.stop - 1]
    for statement in program.statements:
        if statement.lines.start >= program.study.stop and (found := _statement_fixtures(statement.node)):
            fixtures += found
            for number in statement.lines:
                lines[number - 1] = FIXTURE_LINE
    return SplitStage(lines, code, fixtures)


def _statement_fixtures(statement: ast.stmt) -> list[WrittenFixture]:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check"), fields, [])):
            return _table_fixtures(ast.Tuple(fields))
        case ast.Assign(value=table):
            return _table_fixtures(table)
    return []


def _table_fixtures(node: ast.expr) -> list[WrittenFixture]:
    """The (label, input, expected) rows of nested lists; nothing unless they hold only such rows."""
    if not isinstance(node, ast.List | ast.Tuple):
        return []
    match node.elts:
        case [ast.Constant(str(label)), given, expected]:
            return [WrittenFixture(label, ast.unparse(given), ast.unparse(expected))]
    groups = [_table_fixtures(item) for item in node.elts]
    return [row for group in groups for row in group] if all(groups) else []
