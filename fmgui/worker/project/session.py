"""Starts pytest on a project's copy, as its own configuration says, less what cannot work in one process."""

from __future__ import annotations

import ast
import os
import random
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from fmgui.worker.project.config import config_file
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.scripts import ScriptFile
from fmgui.worker.project.styles import has_test_functions, is_script

# Every test runs, in this process and in one order, and does the same each time. Options of absent plugins
# are passed over.
_OPTIONS: dict[str, Any] = {
    "maxfail": 0, "usepdb": False, "stepwise": False, "collectonly": False, "lf": False, "pastebin": None,
    "numprocesses": 0, "dist": "no", "tx": [], "forked": False, "no_cov": True, "cov_source": [],
    "hypothesis_seed": 0, "randomly_seed": 0, "randomly_reorganize": False,
}  # fmt: skip
_ARGUMENTS = ("--assert=plain", "--continue-on-collection-errors", "--tb=short", "--color=no", "--no-header")


def import_plugins() -> None:
    """For the server: pytest's plugins, built-in and installed, so that no child has to import them."""
    if "_pytest.doctest" not in sys.modules:
        from importlib.metadata import entry_points

        from _pytest.config import default_plugins

        for name in (*(f"_pytest.{plugin}" for plugin in default_plugins), "doctest", "unittest.mock"):
            with suppress(ImportError):
                __import__(name)
        for plugin in entry_points(group="pytest11"):
            with suppress(Exception):  # each child will meet it again, and report it
                plugin.load()


class Session:
    """A plugin that every job on a project builds on. `run_tests` takes the place of pytest's own loop."""

    def __init__(self, copy: ProjectCopy, request: Mapping[str, Any]) -> None:
        self.copy, self.request = copy, request

    def start(self) -> int:
        """Gives pytest's exit status."""
        copy = self.copy
        paths = [copy.top / path for path in copy.project.tests]
        arguments = [*_ARGUMENTS, f"--basetemp={copy.scratch / 'tmp'}", *self._style_arguments(paths)]
        # pytest would change the mode of a cache folder that it made itself, which is not allowed.
        (copy.scratch / "cache").mkdir()
        arguments += ["-o", f"cache_dir={copy.scratch / 'cache'}"]
        start = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
        if not config_file(start, copy.top):
            # Or pytest would look above the scratch folder.
            (copy.scratch / "pytest.ini").touch()
            arguments += [f"--rootdir={copy.top}", f"--confcutdir={copy.top}"]
        if self.request["contained"]:
            # A contained process may not change a file's mode or times, and a copy is as good without.
            shutil.copymode = shutil.copystat = lambda *_paths, **_options: None
        random.seed(0)
        sys.argv = ["pytest"]
        return int(pytest.main([*arguments, *map(str, paths)], plugins=[self]))

    def run_tests(self, session: pytest.Session) -> None:
        raise NotImplementedError

    def id_of(self, node: pytest.Item | pytest.Collector) -> str:
        """pytest's node id, from the project's top even where its rootdir is another folder."""
        _, separator, names = node.nodeid.partition("::")
        return f"{self.copy.relative(node.path) or '.'}{separator}{names}"

    def _style_arguments(self, paths: list[Path]) -> list[str]:
        """A file that is named as tests, and has only doctests, is meant to be run as doctests."""
        arguments = []
        for path in filter(Path.is_file, paths):
            if path.suffix != ".py":
                arguments += [f"--doctest-glob={path.name}"]
            elif b">>> " in path.read_bytes() and not _is(has_test_functions, path):
                arguments += ["--doctest-modules"]
        return arguments

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Any:
        _override(early_config.known_args_namespace)
        outcome = yield
        if outcome.excinfo:
            self.on_start_failed(outcome.excinfo[1])

    def on_start_failed(self, error: BaseException) -> None:
        """A conftest.py could not be imported."""

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Any:
        _override(config.option)
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> ScriptFile | None:
        relative = self.copy.relative(module_path)
        if relative not in self.copy.project.tests or not _is(is_script, module_path):
            return None
        script = ScriptFile.from_parent(parent, path=module_path)
        script.copy, script.entry = self.copy, self.request["entry"]
        return script

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if doctest := getattr(item, "dtest", None):
            doctest.globs.update(self.copy.names_for_tests())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.run_tests(session)
        return True


def _override(options: Any) -> None:
    vars(options).update({name: value for name, value in _OPTIONS.items() if hasattr(options, name)})


def _is(test: Callable[[ast.Module], bool], path: Path) -> bool:
    with suppress(SyntaxError, ValueError):  # pytest will report it
        return test(ast.parse(path.read_bytes()))
    return False
