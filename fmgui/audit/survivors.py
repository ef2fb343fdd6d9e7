"""Findings for the wrong versions that still pass. Each warning stands for one fixture that is missing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from fmgui.audit.solvers import describe
from fmgui.audit.trials import Survivor
from fmgui.model.findings import Finding, Severity, VersionKind
from fmgui.model.prose import counted, short_title
from fmgui.model.run import Answer

# Past these, a reviewer has enough to do. The rest come up once the case has the first fixtures.
_MOST_WARNINGS = {VersionKind.SIBLING: 12, VersionKind.SEARCH: 1, VersionKind.RULE: 2, VersionKind.EDIT: 3}


def by_witness(survivors: Sequence[Survivor]) -> list[list[Survivor]]:
    """Groups of one kind, the most telling first. The witness of a group's first member catches them all."""

    def order(survivor: Survivor) -> tuple[bool, int, bool, int]:
        kind = list(VersionKind).index(survivor.version.kind)
        return bool(survivor.witness.departure), kind, survivor.is_minor, survivor.version.rank

    groups: list[list[Survivor]] = []
    for survivor in sorted(survivors, key=order):
        if group := next((group for group in groups if _covers(group[0], survivor)), None):
            group.append(survivor)
        else:
            groups.append([survivor])
    return groups


def _covers(lead: Survivor, other: Survivor) -> bool:
    return (
        lead.version.kind is other.version.kind
        and lead.version.sibling is other.version.sibling
        and lead.witness.call.key in other.caught_on
        and bool(lead.witness.departure) == bool(other.witness.departure)
    )


def survivor_findings(
    groups: Sequence[Sequence[Survivor]], reference: str, fixtures: int, noun: str = "fixture"
) -> list[Finding]:
    """A warning for each of the most telling groups, and one note for all the others."""
    warnings, rest = list[Finding](), list[Finding]()
    passes = f"passes the one {noun}" if fixtures == 1 else f"passes all {fixtures:,} {noun}s"
    kinds, lines = Counter[VersionKind](), set[object]()
    for group in groups:
        lead, version = group[0], group[0].version
        first, *alike = findings = [_finding(survivor, reference, passes) for survivor in group]
        is_new = kinds[version.kind] < _MOST_WARNINGS[version.kind] and version.line not in lines
        # A minor slip is still the one sign of a gap, where the fixtures catch every likelier one.
        is_minor = lead.is_minor and (bool(warnings) or version.kind is not VersionKind.EDIT)
        if lead.witness.departure or is_minor or not is_new:
            rest += (replace(finding, severity=Severity.NOTE) for finding in findings)
            continue
        kinds[version.kind] += 1
        lines |= {version.line} - {None}
        also = f" The same input shows {counted(len(alike), 'more version')}." if alike else ""
        warnings.append(replace(first, message=first.message + also, alike=tuple(alike)))
    if not rest:
        return warnings
    first, *alike = rest
    also = f" There are {counted(len(alike), 'more version')} that pass." if len(alike) > 1 else ""
    also = " One more version passes." if len(alike) == 1 else also
    return [*warnings, replace(first, message=first.message + also, alike=tuple(alike))]


def _finding(survivor: Survivor, reference: str, passes: str) -> Finding:
    version, witness = survivor.version, survivor.witness
    answer, right = witness.answers[version.name], Answer(witness.expected)
    if len(witness.answers) > 1:
        differs = f"{describe(answer, right)} where {reference} {describe(right, answer)}"
    else:
        differs = f"{describe(answer, right)} on a fixture of its own, which expects something else"
    if witness.confirmed:
        message = f"{_subject(survivor)} {passes}, yet {differs}."
    else:
        message = f"{_subject(survivor)} {passes} too, and {differs}. Which is right?"
    return Finding(
        "wrong-solution-survives",
        witness.severity(Severity.WARNING),
        message + witness.caveat,
        witness,
        line=version.line,
        sibling=version.sibling.id if version.sibling else "",
        programs=(version.program,) if version.program else (),
    )


def _subject(survivor: Survivor) -> str:
    version = survivor.version
    name, line = version.name, version.line[1] if version.line else 0
    if version.sibling:
        title = short_title(version.sibling.title)
        return f"The sibling {name}" + (f" (“{title}”)" if title else "")
    if version.kind is VersionKind.RULE:
        return f"The rule “{name}”"
    if version.kind is VersionKind.SEARCH:
        return f"`broken`{name.removeprefix('broken')} (line {line}),"
    return f"{'With' if '` left out' in name else 'If you change'} {name} (line {line}), the code"
