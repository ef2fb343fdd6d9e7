"""Where fmgui finds what it ships and keeps what it stores."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

CASES = _SHIPPED / "cases"
DOCS = _SHIPPED / "docs"
RESOURCES = _SHIPPED / "resources"


def home() -> Path:
    """The folder for everything that fmgui stores. It may not exist yet."""
    if override := os.environ.get("FMGUI_HOME"):
        return Path(override).expanduser().absolute()
    return platformdirs.user_data_path("fmgui", appauthor=False)
