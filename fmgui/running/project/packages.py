"""Finds the packages that an interpreter has installed, and lends it pytest where it has none."""

import os
import site
import subprocess
import sys
from dataclasses import replace
from importlib.machinery import PathFinder
from importlib.util import find_spec

from fmgui.running.workers import Interpreter, RunnerError, find_interpreter
from fmgui.worker.sandbox.packages import Packages

_ASK = (
    "import site; print(*[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE),"
    " *site.getsitepackages(), sep='\\n')"
)
# pytest and what it imports. Python 3.10 needs the last three too.
_PYTEST = (
    *("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama"),
    *("exceptiongroup", "tomli", "typing_extensions"),
)


def with_packages(python: str | None) -> Interpreter:
    """The interpreter that `python` names, or else our own, with its packages. Raises RunnerError."""
    interpreter = find_interpreter(python)
    folders = [
        folder for folder in (_folders_of(python) if python else _own_folders()) if os.path.isdir(folder)
    ]
    has_pytest = PathFinder.find_spec("pytest", folders) is not None
    lent = () if has_pytest else tuple((name, path) for name in _PYTEST if (path := _own_copy(name)))
    return replace(interpreter, packages=Packages(tuple(folders), lent))


def _own_folders() -> list[str]:
    return [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()


def _folders_of(python: str) -> list[str]:
    command = [os.path.expanduser(python), "-E", "-X", "utf8", "-c", _ASK]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise RunnerError(f"{python}: this interpreter does not say where its packages are") from error
    return os.fsdecode(done.stdout).splitlines()


def _own_copy(name: str) -> str | None:
    spec = sys.modules[name].__spec__ if name in sys.modules else find_spec(name)
    if not (spec and spec.origin):
        return None
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin
