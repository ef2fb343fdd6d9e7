"""Lets pytest run a file of bare asserts, or one that defines `check(candidate)`, as one test."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import pytest

from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.styles import defines_check


class ScriptFile(pytest.File):
    """A file in which pytest itself would find no test."""

    copy: ProjectCopy
    entry: str  # the function that `check` is given

    def collect(self) -> Iterator[pytest.Item]:
        yield ScriptItem.from_parent(self, name="asserts")


class ScriptItem(pytest.Item):
    """Runs the file as `python FILE` would."""

    def runtest(self) -> None:
        assert isinstance(self.parent, ScriptFile)
        copy, text = self.parent.copy, decode_source(self.path.read_bytes())
        tree = ast.parse(text, str(self.path))
        namespace: dict[str, Any] = {"__name__": "__main__", "__file__": str(self.path)}
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(self.path.parent)
            if copy.project.bare_names:
                namespace["candidate"] = getattr(copy.module(), self.parent.entry, None)
            try:
                copy.run_tests_file(text, str(self.path), namespace)
            except SystemExit as end:
                if end.code:
                    raise AssertionError(f"it exits with status {end.code}") from end
            if defines_check(tree):
                namespace["check"](getattr(copy.module(), self.parent.entry))

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        excinfo.traceback = excinfo.traceback.cut(path=self.path)
        return excinfo.getrepr(style="short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
