"""Works out which of a project's files its tests need.

The tests are first run among all the files that lie near them. The copy is what they opened there, and what
that can import. It is made larger only if a test then ends otherwise.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable, errors_named
from fmgui.casefiles.project import check_size
from fmgui.worker.project.config import config_file
from fmgui.workflows.project.imports import imported_files
from fmgui.workflows.project.tree import ProjectTree

_TRIAL_FILES, _TRIAL_BYTES = 3000, 16 * limits.MIB
_QUOTED_NAME = re.compile(rb"""["'/]([^"'/\\\n{}]+\.\w+)(?=["'])""")


class FileChoice:
    """The sets of files to try, for one module and its tests. Its methods raise LoadError."""

    def __init__(self, tree: ProjectTree, module: Path, tests: Path) -> None:
        self._tree, self._module, self._tests = tree, module, tests
        self._folder = tests if tests.is_dir() else tests.parent
        self._data: dict[Path, bytes] = {}
        self._imports: dict[Path, list[Path]] = {}
        own_folders = [self._folder, module.parent]
        self._near = list(dict.fromkeys(tree.nearby(own_folders)))
        self.test_files = tree.test_files(tests)
        self._check_size(self.test_files)
        above = [
            folder for folder in (self._folder, *self._folder.parents) if folder.is_relative_to(tree.top)
        ]
        config = config_file(self._folder, tree.top) or tree.top / "pyproject.toml"
        self._settings = list(filter(tree.may_copy, [config, *(folder / "conftest.py" for folder in above)]))
        self.reachable = self._with_imports([*self.test_files, *self._settings])

    def for_trial(self, opened: Collection[str] = ()) -> dict[str, bytes]:
        """All that the tests are known to need, and as much else as is quickly copied, the smallest first."""
        chosen = self._with_imports([*self.reachable, self._module, *self._existing(opened)])
        # A test that is skipped where its data is absent must not be skipped because that is large.
        self._check_size([*chosen, *(path for path in self._named() if _size(path) > limits.PROJECT_BYTES)])
        room = _TRIAL_BYTES
        others = sorted(self._near[: 2 * _TRIAL_FILES], key=lambda path: (path.suffix != ".py", _size(path)))
        for path in (*self._named(), *others):
            if (
                len(chosen) < _TRIAL_FILES
                and _size(path) <= min(room, limits.PROJECT_BYTES)
                and self._tree.may_copy(path)
            ):
                chosen.add(path)
                room -= _size(path)
        return self._read(chosen)

    def lacks(self, files: Collection[str], opened: Collection[str]) -> bool:
        """Whether a test tried to open a file that the project has, and `files` has not."""
        return any(
            self._tree.name_of(path) not in files and path != self._module for path in self._existing(opened)
        )

    def narrowest_first(self, opened: Collection[str]) -> Iterator[dict[str, bytes]]:
        """Compiled code opens files unseen, and a test may only ask whether one exists."""
        chosen = self._with_imports([*self._settings, self._module, *self._existing(opened)])
        stems = {path.with_suffix("") for path in self._named()}
        named = {path for path in self._near if path.with_suffix("") in stems}
        beside = {
            path
            for path in self._near
            if path.is_relative_to(self._folder) and self._folder != self._tree.top
        }
        for index, more in enumerate((set(), named, beside)):
            if index == 0 or more - chosen:
                chosen |= set(filter(self._tree.may_copy, more))
                self._check_size(chosen)
                yield self._read(chosen)

    def data_of(self, path: Path) -> bytes:
        if path not in self._data:
            with errors_named(path):
                self._data[path] = path.read_bytes()
        return self._data[path]

    def _existing(self, names: Collection[str]) -> list[Path]:
        return [path for path in map(self._tree.top.joinpath, names) if self._tree.may_copy(path)]

    def _named(self) -> list[Path]:
        """The files whose names are in the tests' strings."""
        tests = [*self.test_files, *self._settings]
        names = {os.fsdecode(name) for path in tests for name in _QUOTED_NAME.findall(self.data_of(path))}
        return [path for path in self._near if path.name in names and path.suffix != ".py"]

    def _with_imports(self, paths: Iterable[Path]) -> set[Path]:
        chosen, waiting, size = set[Path](), list(paths), 0
        while waiting:
            if (path := waiting.pop()) in chosen:
                continue
            chosen.add(path)
            if (size := size + _size(path)) > limits.PROJECT_BYTES or len(chosen) > limits.PROJECT_FILES:
                self._check_size(chosen)
            if path.suffix == ".py" or path == self._tests:
                if path not in self._imports:
                    packages = filter(
                        self._tree.may_copy, (folder / "__init__.py" for folder in path.parents)
                    )
                    imported = imported_files(self._tree, self._module, path, self.data_of(path))
                    self._imports[path] = [*packages, *imported]
                waiting += self._imports[path]
        return chosen

    def _check_size(self, paths: Collection[Path]) -> None:
        with errors_named(self._tree.top):
            try:
                check_size(len(paths), sum(map(_size, paths)))
            except Unreadable as refusal:
                largest = max(paths, key=_size)
                example = f"{self._tree.name_of(largest)} has {_size(largest) / limits.MIB:.1f} MiB"
                cause = f"{refusal} ({example})" if len(paths) <= limits.PROJECT_FILES else refusal
                raise Unreadable(f"{cause}. Name fewer tests, such as one file") from None

    def _read(self, paths: Iterable[Path]) -> dict[str, bytes]:
        return {
            self._tree.name_of(path): self.data_of(path) for path in sorted(paths) if path != self._module
        }


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
