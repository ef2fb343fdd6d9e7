"""Says why a test cannot run here, and what to do about it."""

from typing import Any

CANNOT_RUN = "cannot run here"
_LEAVE_OUT = "Mock that in the test, or mark the test to be skipped."
_WORDS = {
    "package": (
        "it needs the package {name}, which the interpreter lacks. Choose one that has it, such as the"
        " project's virtual environment (--python, or Interpreter in the window). fmgui installs nothing."
    ),
    "network": f"it needs the network, which tests may not reach. {_LEAVE_OUT}",
    "process": f"it needs a subprocess, which tests may not start. {_LEAVE_OUT}",
    "system call": f"it needs a system call that tests may not make, such as chmod. {_LEAVE_OUT}",
    "outside file": "it needs {name}, which is outside the case. Move it into the project, or use tmp_path.",
    "hidden file": "it needs {name}, and no hidden or .env file is ever copied. Use a file of another name.",
}


def in_words(obstacle: Any) -> str:
    """For what `fmgui.worker.project.obstacles` sent. Empty for no obstacle."""
    match obstacle:
        case [str(kind), str(name)] if kind in _WORDS:
            return f"{CANNOT_RUN}: {_WORDS[kind].format(name=name[:200])}"
    return ""
