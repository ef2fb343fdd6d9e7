"""What an audit found."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.model.values import Value


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Witness:
    call: Call
    expected: Value
    answers: Mapping[str, Answer]  # by the name of what answered


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    witness: Witness | None = None


@dataclass(frozen=True)
class Audit:
    seed: int
    findings: tuple[Finding, ...] = ()
    not_checked: tuple[str, ...] = ()
