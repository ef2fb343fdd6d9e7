"""Copies what a case needs out of a project, and runs its tests on the copy to be sure of that."""

import ast
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from fmgui.casefiles.errors import LoadError, Unreadable
from fmgui.casefiles.folder import find_entry
from fmgui.casefiles.syntax import statements
from fmgui.casefiles.text import read_code
from fmgui.model.case import Stage
from fmgui.model.project import Project
from fmgui.model.prose import counted
from fmgui.model.run import Outcome
from fmgui.running import CancelToken, Runner
from fmgui.running.project.obstacles import CANNOT_RUN
from fmgui.running.project.suite import SuiteResult
from fmgui.worker.project.styles import has_test_functions, is_script
from fmgui.workflows.project.copying import FileChoice
from fmgui.workflows.project.imports import other_names_for, syntax_of
from fmgui.workflows.project.tree import ProjectTree, find_interpreters, find_top

_MOST_TRIALS = 5


@dataclass(frozen=True)
class ImportedProject:
    """The copy of a project, and what its tests made of `broken`."""

    project: Project
    entry: str
    top: Path
    tests: Path
    outcomes: Mapping[str, Outcome]
    notes: tuple[str, ...]

    def summary(self) -> str:
        counts = Counter(self.outcomes.values())
        words = {Outcome.FAILED: "failed", Outcome.PASSED: "passed", Outcome.NOT_RUN: "not run"}
        parts = ", ".join(f"{counts[outcome]} {word}" for outcome, word in words.items() if counts[outcome])
        return f"pytest has {counted(len(self.outcomes), 'test')} for {self.project.module}: {parts}."

    def copied(self) -> list[str]:
        """Every file that the case will hold, by its path in the project."""
        return sorted([self.project.module, *self.project.files])


def import_project(
    runner: Runner,
    stages: Mapping[Stage, Path],
    tests: Path,
    *,
    module: Path | None = None,
    top: Path | None = None,
    entry: str | None = None,
    uid: str = "",
    token: CancelToken | None = None,
) -> ImportedProject:
    """Raises LoadError and RunnerError.

    `module` is where the module lies in the project, if `broken` lies elsewhere. `uid` is the case's, for
    which an interpreter may be remembered.
    """
    codes = {stage: read_code(path) for stage, path in stages.items()}
    module, tests = located(module or stages[Stage.BROKEN]), located(tests)
    tree = ProjectTree(Path(os.path.realpath(top)) if top else find_top(module, tests))
    _check_places(tree, module, tests)
    choice = FileChoice(tree, module, tests)
    own_tests = _own_tests(codes, module.stem) if tests == module else {}
    paths = tuple(own_tests) or (tree.name_of(tests),)
    project = Project(tree.name_of(module), paths, {}, bare_names=bool(own_tests), uid=uid)
    guess = entry or _likeliest_function(codes, module.stem)

    def run_all(files: Mapping[str, bytes], go_on: bool) -> list[SuiteResult]:
        copy = replace(project, files={**files, **own_tests})
        return [
            runner.run_tests(copy, codes[stage], guess, token, go_on=go_on)
            for stage in sorted(codes, key=list(Stage).index)
        ]

    opened: set[str] = set()
    for _ in range(_MOST_TRIALS):
        results = run_all(files := choice.for_trial(opened), go_on=True)
        opened = opened.union(*(result.opened for result in results))
        is_unused = not (
            results[0].was_imported or module in choice.reachable or project.aliases or project.bare_names
        )
        if is_unused:
            project, opened = _for_another_copy(project, choice, codes[Stage.BROKEN], results[0]), set()
        elif not choice.lacks(files, opened):
            break
    _check_result(results[0], project, tree, tests)

    wanted = [result.outcomes for result in results]
    copies = choice.narrowest_first(opened)
    narrowest = next(copies)
    # Where even the widest differs, the tests are unsteady, and more files would not help.
    fitting = (
        files
        for files in chain([narrowest], copies)
        if [each.outcomes for each in run_all(files, False)] == wanted
    )
    project = replace(
        project, files={**(narrowest if narrowest == files else next(fitting, narrowest)), **own_tests}
    )
    notes = (
        *results[0].notes,
        *(f"{check.group}: {check.fault.message}" for check in results[0].uncollected if check.fault),
    )
    entry = entry or _most_suspect(results, guess)
    return ImportedProject(project, entry, tree.top, tests, wanted[0], notes)


def located(path: Path) -> Path:
    """Without links among its folders, so that two paths into one project agree."""
    if not os.path.exists(path):
        raise LoadError(str(path), "no such file or directory")
    return Path(os.path.realpath(path)) if path.is_dir() else Path(os.path.realpath(path.parent)) / path.name


def _check_places(tree: ProjectTree, module: Path, tests: Path) -> None:
    for path in (module, tests):
        if not path.is_relative_to(tree.top):
            raise LoadError(str(path), f"it is not inside the project, {tree.top}")
        if not (path.is_dir() or tree.may_copy(path)):
            raise LoadError(
                str(path),
                "it is hidden, in a virtual environment or outside the project, so it is never copied",
            )
    if module.suffix != ".py":
        raise LoadError(str(module), "tests can import it only if its name ends in .py")


def _own_tests(codes: Mapping[Stage, str], stem: str) -> dict[str, bytes]:
    """For a module that is its own tests: a file of them, where they could not stay in each stage's code."""
    broken = codes[Stage.BROKEN]
    tree = ast.Module(statements(broken) or [], [])
    has_functions = has_test_functions(tree)
    mark = "def test" if has_functions else ">>> "
    if is_script(tree) or (has_functions and not all(mark in code for code in codes.values())):
        return {f"test_{stem}.py": broken.encode()}
    if all(mark in code for code in codes.values()):
        return {}
    owners = (
        node for node in ast.walk(tree) if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
    )
    return {f"test_{stem}.txt": "\n\n".join(filter(None, map(ast.get_docstring, owners))).encode()}


def _for_another_copy(project: Project, choice: FileChoice, code: str, result: SuiteResult) -> Project:
    """For tests that never import the module: they were written for it under another name, or for no name."""
    nodes = [node for path in choice.test_files for node in syntax_of(path, choice.data_of(path))]
    said = " ".join(check.fault.message for check in result.checks if check.fault)
    aliases = other_names_for(code, Path(project.module).stem, nodes, said)
    return replace(project, aliases=tuple(aliases), bare_names=not aliases)


def _check_result(result: SuiteResult, project: Project, tree: ProjectTree, tests: Path) -> None:
    """Raises LoadError unless the tests ran, and had to do with the module."""
    blocked = [
        f"{check.group} {check.fault.message}"
        for check in result.uncollected
        if check.fault and check.fault.message.startswith(CANNOT_RUN)
    ]
    if blocked or result.fault:
        cause = blocked[0] if blocked else result.fault.describe() if result.fault else ""
        offers = find_interpreters(tree.top) if "interpreter" in cause else []
        raise LoadError(str(tests), cause + "".join(f" The project has {path}" for path in offers[:1]))
    is_called = any(check.call for check in result.checks)
    if not result.was_imported or (project.bare_names and not is_called):
        raise LoadError(str(tests), f"these tests never use {project.module}")


def _likeliest_function(codes: Mapping[Stage, str], namesake: str) -> str:
    """For tests that do not name one. Helpers usually come first."""
    body = statements(codes[Stage.BROKEN]) or ()
    names = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names = [name for name in names if not name.lower().startswith("test")]
    with suppress(Unreadable):
        if (found := find_entry(list(codes.values()), namesake)) in names:
            return found
    return names[-1] if names else "solve"


def _most_suspect(results: list[SuiteResult], guess: str) -> str:
    """The function whose calls fail the most tests, or else the one that the most tests call."""
    calls = [(check, check.call.function) for check in results[0].checks if check.call]
    failing = Counter(
        function for _, function in {(check.group, name) for check, name in calls if check.missed}
    )
    called = Counter(function for _, function in calls)
    return max(called, key=lambda function: (failing[function], called[function]), default=guess)
