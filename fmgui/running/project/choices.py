"""What the user has chosen for each project case. It is kept in their own folder, and never in the case."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from fmgui.files import write_file
from fmgui.folders import home
from fmgui.model.case import sha256_of

_FORMAT = 1


@dataclass(frozen=True)
class ProjectChoices:
    """The interpreter that runs a case's tests, and the files that the case was copied from."""

    python: str = ""
    top: str = ""
    module: str = ""
    tests: str = ""
    stages: dict[str, str] = field(default_factory=dict)  # the original of each stage's file
    stamps: dict[str, str] = field(default_factory=dict)  # a digest of each original, as it was copied


def choices_for(uid: str) -> ProjectChoices:
    """Nothing is chosen for a case that came from someone else."""
    try:
        stored = json.loads(_path(uid).read_bytes()) if uid else {}
        return ProjectChoices(**{each.name: stored[each.name] for each in fields(ProjectChoices)})
    except (OSError, ValueError, LookupError, TypeError):
        return ProjectChoices()


def remember(uid: str, choices: ProjectChoices) -> None:
    """Raises FileError or OSError."""
    _path(uid).parent.mkdir(parents=True, exist_ok=True)
    write_file(_path(uid), json.dumps({"format": _FORMAT, **asdict(choices)}, indent=1).encode())


def forget(uid: str) -> None:
    _path(uid).unlink(missing_ok=True)


def _path(uid: str) -> Path:
    # A case's file gives the uid, so it must not be able to spell a path.
    return home() / "projects" / f"{sha256_of(uid)[:32]}.json"
