"""Sets a repair that did not come with a case into the case's own harness."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fmgui.casefiles.errors import Unreadable, errors_named
from fmgui.casefiles.folder import has_harness
from fmgui.casefiles.harness import BANNER, clear_of
from fmgui.casefiles.outline import ProgramOutline, TopStatement, bare_code, outline, top_statements
from fmgui.casefiles.suggestions import is_suggestion, without_mark
from fmgui.casefiles.syntax import (
    IMPORTS,
    bound_names,
    lines_of,
    parse,
    terminated,
    without_main_block,
    words,
)
from fmgui.casefiles.text import unix_lines
from fmgui.model.case import Case, Origin, Repair, Source, Stage

_LOCAL = "A local repair, not the archive's."
_SUGGESTED = "An unedited suggested repair: unproven, and not the archive's."


def with_repair(case: Case, code: str, note: str = "") -> Case:
    """`case` with `code` as its local repair, even if it does not compile: its run will point at the line."""
    broken = case.sources[Stage.BROKEN]
    text = _prepared(code, case.entry)
    if case.project:  # a whole version of the module, which nothing is set into
        text, harness = terminated(without_mark(unix_lines(code))), ""
    elif broken.harness:
        harness = clear_of(broken.harness, [text])
    elif BANNER in broken.text:
        text, harness = text + clear_of(broken.text[broken.text.rindex(BANNER) :], [text]), ""
    else:
        whole = outline(broken.text, case.entry)
        note += _warning_of_clashes(whole, text)
        text, harness = _spliced(whole, text, case.entry), ""
    suggested = is_suggestion(code)
    note = f"{_SUGGESTED if suggested else _LOCAL} {note.strip()}".strip()
    source = Source(Origin.LOCAL, text, harness, note=note, suggested=suggested)
    return replace(case, local_repair=Repair(code, source))


def check_solver(path: Path, code: str, entry: str) -> None:
    """Raises LoadError unless the file's code can stand in for a case's entry function."""
    with errors_named(path):
        entry = entry.partition(".")[0]  # of a method, its class
        if not bound_names(parse(code).body) & {"solve", entry}:
            names = " or ".join(dict.fromkeys(("solve", entry)))
            raise Unreadable(f"it defines no function named {names}")


def _prepared(code: str, entry: str) -> str:
    code = terminated(without_mark(unix_lines(code)))
    if has_harness(code):
        code = bare_code(code, entry)
    code = without_main_block(code)
    if _defines(code, "solve") and not _defines(code, entry):
        code += f"{entry} = solve\n"
    return code


def _defines(code: str, name: str) -> bool:
    return bool(re.search(rf"^(?:def {name}\b|{name} *=)", code, re.MULTILINE))


def _warning_of_clashes(broken: ProgramOutline, code: str) -> str:
    def names(statements: Iterable[TopStatement]) -> set[str]:
        return {
            name
            for statement in statements
            if not isinstance(statement.node, IMPORTS)
            for name in statement.binds
        }

    harness = names(statement for statement in broken.statements if statement.lines.start not in broken.study)
    study = names(statement for statement in broken.statements if statement.lines.start in broken.study)
    shared = sorted(names(top_statements(code)) & harness - study)
    return f" Rename its {', '.join(shared)}: the harness uses that name too." if shared else ""


def _spliced(broken: ProgramOutline, code: str, entry: str) -> str:
    """The broken program with `code` in place of its code under study."""
    head, tail = broken.text(1, broken.study.start), broken.text(broken.study.stop)
    statements = top_statements(code)
    kept = _still_needed(broken, tail + code, {entry}.union(*(statement.binds for statement in statements)))
    middle = next((statement.lines.start for statement in broken.statements if entry in statement.binds), 0)
    before = "".join(statement.text for statement in kept if statement.lines.start < middle)
    after = "".join(statement.text for statement in kept if statement.lines.start >= middle)
    head, code = _with_imports_once(broken, head, code, statements)
    return terminated(head) + before + code + after + tail


def _still_needed(broken: ProgramOutline, users: str, replaced: set[str]) -> list[TopStatement]:
    """What the harness or the repair uses of the old code, and the repair does not define itself."""
    old = [statement for statement in broken.statements if statement.lines.start in broken.study]
    spare = [statement for statement in old if statement.binds - replaced]
    if not spare:
        return []
    needed, kept = words(users) - replaced, set[str]()
    while found := [statement for statement in spare if statement.binds & needed - kept]:
        kept.update(*(statement.binds for statement in found))
        needed |= words("".join(statement.text for statement in found)) - replaced
    return [statement for statement in old if statement.subjects & kept - replaced]


def _with_imports_once(
    broken: ProgramOutline, head: str, code: str, statements: list[TopStatement]
) -> tuple[str, str]:
    """Drops the imports that `head` has already, and moves `__future__` ones to where they must be."""
    known, lines = set(lines_of(head)), lines_of(code)
    futures = ""
    for statement in statements:
        if isinstance(statement.node, IMPORTS) and ";" not in statement.text:
            future = isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"
            if future and statement.text not in known:
                futures += statement.text
            if future or statement.text in known:
                lines[statement.lines.start - 1 : statement.lines.stop - 1] = [""] * len(statement.lines)
    if futures:
        docstring = broken.statements and isinstance(broken.statements[0].node, ast.Expr)
        top = broken.text(1, broken.statements[0].lines.stop) if docstring else ""
        head = top + futures + head[len(top) :]
    return head, "".join(lines)
