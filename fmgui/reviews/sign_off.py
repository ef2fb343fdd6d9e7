"""What a reviewer says in signing, whether it can be taken, and what of their own work goes with it."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from fmgui.casefiles import code_under_study
from fmgui.casefiles.reviewed.records import attached_fixtures, fixture_text
from fmgui.casefiles.suggestions import code_digest
from fmgui.model.case import LOCAL_REPAIR, Case, Stage
from fmgui.model.evidence import ChecklistItem, Evidence, FindingEntry, GridRow
from fmgui.model.fixture import Fixture
from fmgui.model.notes import Note
from fmgui.model.review import Decision, Review, Standing
from fmgui.reviews.evidence import ADDED_ANSWER


@dataclass(frozen=True)
class SignOff:
    """What a reviewer says in signing. `Store.sign` makes a `Review` of it for each case."""

    reviewer: str
    verdict: Decision
    note: str = ""  # on the case as a whole
    notes: Sequence[Note] = ()  # each on a fixture or a line
    proposed: Sequence[Fixture] = ()  # attached for the case's author, as is `repair`
    repair: str = ""

    def objection(self, evidence: Evidence) -> str:
        """Why it cannot be taken for a case with this evidence, or nothing."""
        if problem := name_problem(self.reviewer):
            return problem
        if self.accepts_without_reason and not evidence.holds:
            fault = "has not been run" if evidence.holds is None else "does not reproduce"
            return f"This case {fault}, so accepting it needs a written reason."
        return ""

    @property
    def accepts_without_reason(self) -> bool:
        return self.verdict is Decision.ACCEPT and not self.note.strip()

    def shared_notes(self) -> tuple[Note, ...]:
        """The notes, without the fixtures and the lines of a repair that are not attached."""
        attached = {fixture_text(Fixture(one.label, one.call, one.expected)) for one in self.proposed}

        def shared(note: Note) -> Note:
            if note.fixture and note.fixture.proposal not in attached:
                return replace(note, fixture=replace(note.fixture, proposal=""))
            if note.line and note.line.stage is Stage.REPAIR and not self.repair:
                return replace(note, line=replace(note.line, quote=""))
            return note

        return tuple(map(shared, self.notes))

    def shared_evidence(self, evidence: Evidence) -> Evidence:
        """Of a repair or added fixtures that are not attached, only counts are left."""
        if not self.proposed:
            evidence = _without_added_fixtures(evidence)
        return evidence if self.repair else _without_local_repair(evidence)


def dismissal_problem(reviewer: str, reason: str) -> str:
    """Why a dismissal cannot be taken, or nothing."""
    return name_problem(reviewer) or ("" if reason.strip() else "This needs a written reason.")


def name_problem(name: str) -> str:
    """Why `name` cannot go into the history, where it would stay for good; or nothing."""
    if not name.strip():
        return "This needs the reviewer's name."
    if any(letter == "\ufffd" or unicodedata.category(letter) == "Cs" for letter in name):
        return "The reviewer's name has a garbled letter. Type it again."
    return ""


def work_in_use(
    standing: Standing, reviewer: str, case: Case, repairs: Iterable[str], fixtures: Iterable[Fixture]
) -> tuple[int, ...]:
    """The clocks of others' sign-offs whose attached work is in the case, or in the reviewer's own."""
    own_codes = [*repairs, case.local_repair.code if case.local_repair else ""]
    own_fixtures = list(fixtures)

    def is_used(review: Review) -> bool:
        # What the case had already when the work was attached was not taken from it.
        has_changed = review.fingerprint != standing.fingerprint
        codes = [*own_codes, code_under_study(case, Stage.FIXED)] if has_changed else own_codes
        held = {fixture.key[1:] for fixture in (*own_fixtures, *(case.fixtures if has_changed else ()))}
        attached = {fixture.key[1:] for fixture in attached_fixtures(review)}
        has_repair = bool(review.repair) and code_digest(review.repair) in map(code_digest, codes)
        return has_repair or bool(attached and attached <= held)

    others = (review for review in standing.reviews if review.attached and not review.is_by(reviewer))
    return tuple(review.clock for review in others if is_used(review))


def _without_added_fixtures(evidence: Evidence) -> Evidence:
    findings = (
        replace(found, message=found.message.partition(ADDED_ANSWER)[0]) for found in evidence.findings
    )
    return replace(
        evidence, grid=tuple(row for row in evidence.grid if row.variants), findings=tuple(findings)
    )


def _without_local_repair(evidence: Evidence) -> Evidence:
    def item(checked: ChecklistItem) -> ChecklistItem:
        # After the colon comes the error that it raised.
        return (
            replace(checked, text=checked.text.partition(":")[0])
            if checked.topic == LOCAL_REPAIR
            else checked
        )

    def row(result: GridRow) -> GridRow:
        cell = result.cells.get(LOCAL_REPAIR)
        return (
            replace(result, cells={**result.cells, LOCAL_REPAIR: replace(cell, actual="")})
            if cell
            else result
        )

    def finding(found: FindingEntry) -> FindingEntry:
        message = "It is about the reviewer's local repair, which is not attached."
        return replace(found, message=message, witness="", alike=()) if found.of_local_repair else found

    return replace(
        evidence,
        local_repair=None,
        checklist=tuple(map(item, evidence.checklist)),
        grid=tuple(map(row, evidence.grid)),
        findings=tuple(map(finding, evidence.findings)),
    )
