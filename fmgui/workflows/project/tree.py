"""A project on disk: its top, its tests, its virtual environments, and the files that may be copied."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from fmgui.casefiles.folder import SETTINGS_FILE, STAGE_FILES
from fmgui.casefiles.project import is_environment, is_never_copied
from fmgui.model.case import Stage
from fmgui.worker.project.config import config_file

_MOST_ENTRIES = 20_000  # that are looked at in one walk
_MARKERS = ("pyproject.toml", "setup.py")
_TEST_FILE = re.compile(r"test_.*\.py|.*_test\.py")


def find_top(module: Path, tests: Path) -> Path:
    """pytest's rootdir for these tests, or else the nearest folder that holds both them and the module."""
    start = tests if tests.is_dir() else tests.parent
    config = config_file(start)
    marked = (
        folder
        for folder in (start, *start.parents)
        if any(os.path.isfile(folder / name) for name in _MARKERS)
    )
    rootdir = config.parent if config else next(marked, None)
    if rootdir and module.is_relative_to(rootdir):
        return rootdir
    top = Path(os.path.commonpath([module.parent, start]))
    # A package is imported from the folder above it.
    while (top / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    return top


def find_tests(module: Path) -> Path | None:
    """The likeliest tests of a module: a file named after it, or else the project's folder of tests."""
    for folder in list(module.parents)[:6]:
        if _is_shared(folder):
            break
        for name in ("tests", "test", "testing"):
            if os.path.isdir(folder / name) and ProjectTree(folder).test_files(folder / name):
                return folder / name
        for name in (f"test_{module.stem}.py", f"{module.stem}_test.py"):
            if os.path.isfile(folder / name):
                return folder / name
        if len(beside := list(filter(_TEST_FILE.fullmatch, _names_in(folder)))) > 0:
            return folder / beside[0] if len(beside) == 1 else folder
        if any(os.path.exists(folder / name) for name in (*_MARKERS, ".git")):
            break
    return None


def find_interpreters(top: Path) -> list[Path]:
    """Those of the virtual environments at a project's top. None is started."""
    folders = (top / name for name in _names_in(top) if is_environment(top / name))
    names = ("bin/python", "Scripts/python.exe", "python.exe")
    return [folder / name for folder in folders for name in names if os.path.isfile(folder / name)]


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _is_shared(folder: Path) -> bool:
    """Whether it is the user's home or lies above it, and so holds much more than one project."""
    return Path.home().is_relative_to(folder)


class ProjectTree:
    """The files under a project's top that a case may hold."""

    def __init__(self, top: Path) -> None:
        self.top = top

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.top).as_posix()

    def may_copy(self, path: Path) -> bool:
        """Whether this is a file that is not hidden, nor in an environment, nor a link to such a one."""
        for form, top in ((path, self.top), (Path(os.path.realpath(path)), Path(os.path.realpath(self.top)))):
            if not form.is_relative_to(top) or any(map(is_never_copied, form.relative_to(top).parts)):
                return False
            if any(is_environment(top / folder) for folder in form.relative_to(top).parents[:-1]):
                return False
        return os.path.isfile(path) and os.access(path, os.R_OK) and self.name_of(path).isprintable()

    def test_files(self, tests: Path) -> list[Path]:
        """Those in a folder of tests that have the usual names, or the one file that `tests` is."""
        return (
            [path for path in self.walk([tests]) if _TEST_FILE.fullmatch(path.name)]
            if tests.is_dir()
            else [tests]
        )

    def nearby(self, starts: Iterable[Path]) -> Iterator[Path]:
        """The files under `starts`, then the project's others, as far as a quick look goes."""
        yield from self.walk(starts)
        if not _is_shared(self.top):
            yield from self.walk([self.top])

    def walk(self, starts: Iterable[Path]) -> Iterator[Path]:
        """Level by level. It passes over environments, links to folders, and other cases."""
        waiting, seen = deque(starts), 0
        while waiting and seen < _MOST_ENTRIES:
            folder = waiting.popleft()
            names = [name for name in _names_in(folder) if not is_never_copied(name)][: _MOST_ENTRIES - seen]
            seen += len(names)
            for path in map(folder.joinpath, names):
                if not os.path.isdir(path):
                    if os.path.isfile(path) and (not path.is_symlink() or self.may_copy(path)):
                        yield path
                elif not (path.is_symlink() or is_environment(path) or _is_case(path)):
                    waiting.append(path)


def _is_case(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in (SETTINGS_FILE, STAGE_FILES[Stage.BROKEN]))
