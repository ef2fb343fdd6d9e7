"""Which findings a dismissal covers: those that were there to be seen, and no later one."""

from collections.abc import Mapping
from typing import NamedTuple

from fmgui.model.case import LOCAL_REPAIR, sha256_of
from fmgui.model.findings import Finding
from fmgui.model.review import Dismissal
from fmgui.model.values import Value, identity


class Findings(NamedTuple):
    """Findings of one code, as a dismissal names them."""

    code: str
    keys: tuple[str, ...]


def finding_key(finding: Finding) -> str:
    """Equal for findings of one code and severity that show the same answers to the same inputs."""
    shown = [_shown(member) for member in (finding, *finding.alike)]
    return sha256_of(identity([finding.code, finding.severity.value, shown]))[:16]


def covering_keys(finding: Finding) -> tuple[str, ...]:
    """Those of `Standing.dismissed` that would cover `finding`.

    A dismissal from before version 3 has only a code. The case is still as it was then, so it goes on
    covering the case's own findings; but nothing says that the local repair is.
    """
    return (finding_key(finding),) if shows_local_repair(finding) else (finding_key(finding), finding.code)


def dismissal_of(finding: Finding, dismissed: Mapping[str, Dismissal]) -> Dismissal | None:
    return next((dismissed[key] for key in covering_keys(finding) if key in dismissed), None)


def shows_local_repair(finding: Finding) -> bool:
    witnesses = (member.witness for member in (finding, *finding.alike))
    return any(witness and LOCAL_REPAIR in witness.answers for witness in witnesses)


def _shown(finding: Finding) -> Value:
    if finding.witness is None:
        return finding.message
    answers = finding.witness.answers.values()
    # The answers of a program that is not deterministic would never be the same twice.
    given = [] if finding.code == "nondeterministic" else [[bool(one.fault), one.value] for one in answers]
    return [finding.witness.call.key, given]
