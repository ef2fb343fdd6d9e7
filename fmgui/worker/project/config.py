"""Which file configures pytest. fmgui asks this of a project, and the child of its copy."""

from __future__ import annotations

import os
import re
from pathlib import Path

# In pytest's order, each with the section that it must have to count.
_SECTIONS = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": r"^\s*\[\s*tool\.pytest\b",
    "tox.ini": r"^\[pytest\]",
    "setup.cfg": r"^\[tool:pytest\]",
}
CONFIG_FILES = tuple(_SECTIONS)


def config_file(start: Path, top: Path | None = None) -> Path | None:
    """The nearest one in or above the folder `start`, and not above `top`."""
    for folder in (start, *start.parents):
        for name, section in _SECTIONS.items():
            path = folder / name
            readable = os.path.isfile(path) and os.access(path, os.R_OK)
            if readable and re.search(section.encode(), path.read_bytes(), re.MULTILINE):
                return path
        if folder == top:
            break
    return None
