"""Lays a project's copy out in the scratch folder, and imports from it."""

from __future__ import annotations

import ast
import linecache
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from fmgui.model.project import Project
from fmgui.model.values import CASE_MODULES
from fmgui.worker.faults import FaultData
from fmgui.worker.program import FILENAME
from fmgui.worker.project.styles import is_bare_assert
from fmgui.worker.sandbox.packages import PROJECT_PLACE

Edit = Callable[[ast.Module, str], ast.Module]  # of a file's tree; it is given the file's text too
_TEST_FILE = re.compile(r"(^|/)(tests?/|test[^/]*$|conftest\.py$)|_tests?\.py$")
_PYTEST_FRAME = re.compile(r'(?m)^  File "(.*[/\\](_?pytest\w*|pluggy|unittest|importlib)[/\\]|<frozen ).*\n')


def _unchanged(tree: ast.Module, _text: str) -> ast.Module:
    return tree


class ProjectCopy:
    """The project on disk, with `text` as its module under study, and a finder of its modules.

    That module is compiled under the name that all case code has, by which faults and traces know it.
    """

    def __init__(self, project: Project, text: str) -> None:
        self.project, self.text = project, text
        self.scratch = Path.cwd()
        self.top = self.scratch / "project"
        self.prefix = f"{self.top}{os.sep}"
        self.edit_module: Edit = _unchanged
        self.edit_tests: Edit = _unchanged
        self.on_load: Callable[[ModuleType], None] = lambda _module: None
        self.was_imported = False  # or an import of the module was at least begun
        self.loaded: list[ModuleType] = []  # pytest may import one file under two names
        for path, data in {**project.files, project.module: text.encode("utf-8", "replace")}.items():
            (self.top / path).parent.mkdir(parents=True, exist_ok=True)
            (self.top / path).write_bytes(data)
        linecache.cache[FILENAME] = len(text), None, text.splitlines(keepends=True), FILENAME
        os.chdir(self.top)
        self._prepare_imports()

    @classmethod
    def from_request(cls, request: Mapping[str, Any]) -> ProjectCopy:
        return cls(Project(*request["project"]), request["text"])

    def _prepare_imports(self) -> None:
        root = self.top / self.project.import_root(self.project.module)
        self._name = self.project.import_name(self.project.module)
        roots = dict.fromkeys(map(str, (root, self.top, self.top / "src")))
        sys.path[PROJECT_PLACE:PROJECT_PLACE] = roots
        sys.dont_write_bytecode = True
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        # The worker imports some packages ahead, and the project may have one of the same name.
        for name in (self._name.partition(".")[0], *self.project.aliases):
            if name in self.project.aliases or name not in sys.stdlib_module_names:
                for loaded in [key for key in sys.modules if f"{key}.".startswith(f"{name}.")]:
                    del sys.modules[loaded]

    def relative(self, path: str | os.PathLike[str]) -> str:
        """From the project's top. Empty for a path outside it."""
        text = os.fspath(path)
        return text[len(self.prefix) :].replace(os.sep, "/") if text.startswith(self.prefix) else ""

    def in_own_terms(self, fault: FaultData) -> FaultData:
        """With the project's paths in its text, and without pytest's frames."""
        outcome, message, traceback, line = fault
        traceback = _PYTEST_FRAME.sub("", traceback).replace(self.prefix, "")
        traceback = traceback.replace(f'"{FILENAME}"', f'"{self.project.module}"')
        return outcome, message.replace(self.prefix, "").replace(str(self.scratch), "…"), traceback, line

    def is_test_file(self, relative: str) -> bool:
        return relative in self.project.tests or bool(_TEST_FILE.search(relative))

    def module(self) -> ModuleType:
        """The module under study, imported now if nothing has imported it yet."""
        if not self.loaded:
            package = self._name.rpartition(".")[0]
            if package:
                import_module(package)
        if not self.loaded:
            file = str(self.top / self.project.module)
            spec = spec_from_file_location(self._name, file, loader=_ModuleLoader(self._name, file, self))
            assert spec and spec.loader
            module = sys.modules[self._name] = module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[self._name]
                raise
            if package:
                setattr(sys.modules[package], self._name.rpartition(".")[2], module)
        return self.loaded[0]

    def names_for_tests(self) -> dict[str, Any]:
        """What a test file can use without importing it."""
        names = vars(self.module()) if self.project.bare_names else {}
        return {name: value for name, value in names.items() if not name.startswith(("__", "test"))}

    def run_tests_file(self, text: str, path: str, namespace: dict[str, Any]) -> None:
        """Runs a test file's top level. Its own copies of the module's functions give way to the real."""
        given = self.names_for_tests()
        tree = ast.parse(text, path)
        definitions = (ast.FunctionDef, ast.ClassDef)
        tree.body = [node for node in tree.body if not (isinstance(node, definitions) and node.name in given)]
        namespace.update(given)
        exec(compile(self.edit_tests(tree, text), path, "exec", dont_inherit=True), namespace)

    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        if name in self.project.aliases:
            return ModuleSpec(name, _AliasLoader(name, "", self))
        spec = PathFinder.find_spec(name, path)
        if spec is None and any(alias.startswith(f"{name}.") for alias in self.project.aliases):
            return ModuleSpec(name, None, is_package=True)
        if not (spec and spec.origin and (relative := self.relative(os.path.abspath(spec.origin)))):
            return None
        CASE_MODULES.add(name)
        if relative == self.project.module:
            spec.loader = _ModuleLoader(name, spec.origin, self)
        elif relative.endswith(".py") and self.is_test_file(relative):
            spec.loader = _TestsLoader(name, os.path.abspath(spec.origin), self)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, copy: ProjectCopy) -> None:
        super().__init__(name, path)
        self._copy = copy


class _ModuleLoader(_Loader):
    def exec_module(self, module: ModuleType) -> None:
        copy = self._copy
        copy.was_imported = True
        CASE_MODULES.add(module.__name__)
        tree = ast.parse(copy.text, FILENAME)
        if copy.project.bare_names:  # its own asserts are among the tests, and must not stop its import
            tree.body = [node for node in tree.body if not is_bare_assert(node)]
        tree = copy.edit_module(tree, copy.text)
        copy.loaded.append(module)
        try:
            exec(compile(tree, FILENAME, "exec", dont_inherit=True), vars(module))
        except BaseException:
            copy.loaded.remove(module)
            raise
        copy.on_load(module)


class _TestsLoader(_Loader):
    def exec_module(self, module: ModuleType) -> None:
        self._copy.run_tests_file(self.get_source(self.name) or "", self.path, vars(module))


class _AliasLoader(_Loader):
    def exec_module(self, module: ModuleType) -> None:
        del sys.modules[self.name]
        sys.modules[self.name] = self._copy.module()
