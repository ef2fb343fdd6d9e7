"""The Python that runs case code, and how it is started."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from fmgui.running.errors import RunnerError

OLDEST = (3, 10)

# fmgui's folder is on the path only for a moment, so that nothing installed beside it can be imported.
_BOOT = (
    "import os, sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; import fmgui; sys.path.pop();"
    "os.environ.pop('LD_LIBRARY_PATH', None); from fmgui.worker.{} import main; main(*sys.argv[2:])"
)
_ASK = "import sys; print('%d.%d.%d' % sys.version_info[:3]); print(sys.executable)"
# Some interpreters cannot start without these.
_KEPT = ("LD_LIBRARY_PATH", "SYSTEMROOT")


@dataclass(frozen=True)
class Interpreter:
    executable: str
    version: str

    def command(self, module: str, *arguments: object) -> list[str]:
        packages = Path(__file__).parents[2]
        return [self.executable, "-S", "-c", _BOOT.format(module), str(packages), *map(str, arguments)]


def environment(scratch: str, hash_seed: int) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _KEPT if name in os.environ},
        **dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), scratch),
        "PYTHONHASHSEED": str(hash_seed % 2**32),
        "PYTHONUTF8": "1",
        "TZ": "UTC",
        # Each further arena reserves 64 MiB, and a few threads would use up the memory limit.
        "MALLOC_ARENA_MAX": "1",
        # Once in the server, and not again in each child.
        "LD_BIND_NOW": "1",
    }


def find_interpreter(name: str | None) -> Interpreter:
    if not name:
        return Interpreter(sys.executable, ".".join(map(str, sys.version_info[:3])))
    # It is asked for its real path, since a launcher such as pyenv's needs the user's environment.
    command = [os.path.expanduser(name), "-S", "-E", "-c", _ASK]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
        version, executable = os.fsdecode(done.stdout).splitlines()
        numbers = tuple(map(int, version.split(".")))
        interpreter = Interpreter(os.path.abspath(executable), version)
    except OSError as error:
        raise RunnerError(f"{name}: cannot start this interpreter: {error.strerror}") from error
    except (ValueError, subprocess.TimeoutExpired) as error:
        raise RunnerError(f"{name}: this is not a working Python interpreter") from error
    if numbers < OLDEST:
        raise RunnerError(f"{name}: this is Python {version}, and case code needs 3.10 or later")
    return interpreter
