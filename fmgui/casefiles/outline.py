"""Tells a program's code under study (the function with the bug, and its helpers) from its harness."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from fmgui.casefiles import syntax
from fmgui.casefiles.harness import BANNER
from fmgui.casefiles.syntax import (
    DEFINITIONS,
    IMPORTS,
    bound_names,
    lines_of,
    span,
    terminated,
    words,
)
from fmgui.model.case import Case, Source, Stage

_STATE = {"N", "observations"}


@dataclass(frozen=True)
class TopStatement:
    """A top-level statement, with its lines and the globals that it sets."""

    node: ast.stmt
    lines: range
    text: str
    binds: set[str]

    @property
    def subjects(self) -> set[str]:
        """`TABLE.update(...)` binds nothing, and goes with the name that it works on."""
        return self.binds or set(re.findall(r"^\w+", self.text))


@dataclass(frozen=True)
class ProgramOutline:
    """A program's lines and top-level statements, and where among them its code under study is."""

    lines: list[str]
    statements: list[TopStatement]  # none where the program does not parse
    study: range  # lines, from 1

    def text(self, start: int, stop: int | None = None) -> str:
        return "".join(self.lines[start - 1 : stop and stop - 1])


@lru_cache(maxsize=16)
def top_statements(code: str) -> list[TopStatement]:
    lines = lines_of(code)
    spans = ((node, span(node)) for node in syntax.statements(code) or ())
    return [
        TopStatement(
            node, rows, terminated("".join(lines[rows.start - 1 : rows.stop - 1])), bound_names([node])
        )
        for node, rows in spans
    ]


@lru_cache(maxsize=16)
def outline(program: str, entry: str) -> ProgramOutline:
    """Finds the code under study in a whole program whose fixtures call `entry`."""
    lines, statements = lines_of(program), top_statements(program)
    code, banner, _ = program.rpartition(BANNER)
    if banner:
        return ProgramOutline(lines, statements, range(1, len(lines_of(code)) + 1))
    return ProgramOutline(lines, statements, _by_syntax(statements, lines, entry) or _by_text(lines, entry))


def _by_syntax(statements: list[TopStatement], lines: list[str], entry: str) -> range | None:
    """The entry function and its neighbours, as far as the harness on either side."""
    middle = next((index for index, statement in enumerate(statements) if entry in statement.binds), None)
    if middle is None:
        return None
    first = last = middle
    while first > 0 and not _is_harness(statements[first - 1]):
        first -= 1
    while last + 1 < len(statements) and (
        entry in statements[last + 1].binds or not _is_harness(statements[last + 1])
    ):
        last += 1
    # At either end there may be imports, and data that is only the harness's.
    used = words(
        "".join(statement.text for statement in statements[first : last + 1] if _is_code(statement, entry))
    )
    for statement in reversed(statements[first : last + 1]):
        used |= (
            words(statement.text)
            if statement.binds & used and not isinstance(statement.node, IMPORTS)
            else set()
        )
    own = [
        index
        for index, statement in enumerate(statements[first : last + 1], first)
        if _is_code(statement, entry)
        or (statement.subjects & used and not isinstance(statement.node, IMPORTS))
    ]
    first, last = own[0], own[-1]
    start, floor = statements[first].lines.start, statements[first - 1].lines.stop if first else 1
    while start > floor and lines[start - 2].startswith("#"):
        start -= 1
    return range(start, statements[last].lines.stop)


def _is_code(statement: TopStatement, entry: str) -> bool:
    return isinstance(statement.node, DEFINITIONS) or entry in statement.binds


def _is_harness(statement: TopStatement) -> bool:
    if isinstance(statement.node, DEFINITIONS):
        return bool(re.search(r"\bobservations\.append\(", statement.text))
    reports = re.search(r"\b(?:check|print|exit)\(|\bSystemExit\b|\bobservations\b", statement.text)
    return bool(statement.binds & _STATE or reports)


def _by_text(lines: list[str], entry: str) -> range:
    """For a program that does not parse, or has no entry function: from its state to its `check`."""
    starts = [number for number, line in enumerate(lines, 1) if line.startswith(f"def {entry}(")]
    states = [number + 1 for number, line in enumerate(lines, 1) if re.match(r"observations *=", line)]
    start = min(starts[:1] + states[:1], default=1)
    ends = (
        number
        for number, line in enumerate(lines, 1)
        if number >= start and re.match(r"def check\(|check\(|fixtures *=|# The harness below", line)
    )
    return range(start, next(ends, len(lines) + 1))


def study_lines(case: Case, stage: Stage) -> range:
    """The lines of the stage's text, from 1, that are not harness."""
    source = case.lineup[stage]
    if source.harness or case.project:
        return range(1, len(lines_of(source.text)) + 1)
    return outline(source.text, case.entry).study


def code_under_study(case: Case, stage: Stage) -> str:
    """The stage's text less its harness, with the imports that it needs."""
    source = case.lineup[stage]
    return source.text if source.harness or case.project else bare_code(source.text, case.entry)


def entry_fields(declared: str | None, sources: Iterable[Source]) -> dict[str, Any]:
    """The `entry` and `entry_inferred` of a case whose programs have their own harness."""
    inferred = None if declared else _checked_entry([source.text for source in sources])
    return {"entry": declared or inferred or "solve", "entry_inferred": bool(inferred)}


def _checked_entry(programs: list[str]) -> str | None:
    """Where there is no `solve`: the function or class that the harness uses, and the stages disagree on."""
    if not programs or any("\ndef solve(" in program for program in programs):
        return None
    first, *others = map(top_statements, programs)
    if any("solve" in each.binds for each in first):
        return None
    defined = [each for each in first if isinstance(each.node, DEFINITIONS) or "= lambda" in each.text[:80]]
    code = [each for each in defined if not re.search(r"\bcheck\(|\bobservations\b", each.text)]
    # What follows the harness's own functions is its helper, unless all the code does.
    start = min((each.lines.start for each in defined if each not in code), default=0)
    code = [each for each in code if each.lines.start < start] or code
    texts = [{each.text for each in other} for other in others if other]
    changed = {name for each in code if any(each.text not in other for other in texts) for name in each.binds}
    while users := [each for each in code if each.binds - changed and words(each.text) & changed]:
        changed.update(*(each.binds for each in users))
    uses = Counter(word for each in first if each not in code for word in words(each.text))
    ranks = {
        name: (name in changed, not isinstance(each.node, ast.ClassDef), uses[name], each.lines.start)
        for each in code
        for name in each.binds
        if uses[name]
    }
    return max(ranks, key=ranks.__getitem__, default=None)


@lru_cache(maxsize=16)
def bare_code(program: str, entry: str) -> str:
    """A whole program less its harness, with the imports that the rest needs."""
    whole = outline(program, entry)
    code = whole.text(whole.study.start, whole.study.stop)
    used = words(code) | {"*"}
    imports = (
        statement.text
        for statement in whole.statements
        if isinstance(statement.node, IMPORTS)
        and statement.lines.start < whole.study.start
        and statement.binds & used
    )
    return "".join(dict.fromkeys(imports)) + code
