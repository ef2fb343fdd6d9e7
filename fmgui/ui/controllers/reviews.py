"""Where the open case stands, its draft notes, and adding to its history."""

import subprocess
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import with_repair
from fmgui.model.case import Case
from fmgui.model.evidence import Evidence
from fmgui.model.findings import Finding
from fmgui.model.notes import Anchor, Note
from fmgui.model.prose import counted
from fmgui.model.review import Discussion, HistoryEntry, Standing, Vote
from fmgui.reviews.changes import Change
from fmgui.reviews.dismissals import Findings, covering_keys, finding_key
from fmgui.reviews.sign_off import SignOff
from fmgui.reviews.standing import stale_changes
from fmgui.reviews.store import StoreError
from fmgui.reviews.work import DRAFTS
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.notes import NoteController
from fmgui.ui.controllers.saved_items import SavedItems
from fmgui.ui.tasks import LatestTask, Task, in_thread, writing

_NAME_SETTING = "reviews/reviewer"
_APPROVALS_SETTING = "reviews/approvals"


class ReviewController(QObject):
    """Reads the open case's history from the store, and adds to it."""

    changed = Signal()  # `standing`, `read_fault` or `drafts`
    signing_ended = Signal(object, str)  # the Case, and why it was not signed or ""
    variants_found = Signal()
    entry_written = Signal(str)  # a dismissal or a reply: why it was not saved, or ""

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.drafts = SavedItems(context, DRAFTS, self)
        self.notes = NoteController(context.state, self.drafts, self)
        self.standing: Standing | None = None  # None while it is read, and where it cannot be
        self.changes: list[Change] = []  # since a stale case was last signed
        self.read_fault = ""
        self.variants: list[Case] = []  # the records that differ from the open one only in N, once found
        self._context, self._state, self._cases = context, context.state, cases
        self._twice_drafted: set[Anchor | None] = set()
        self._waiting: Callable[[], None] | None = None
        self._reading, self._finding = LatestTask(context.tasks), LatestTask(context.tasks)
        self._state.case_changed.connect(self._case_changed)
        self._state.reviews_changed.connect(self._refresh)
        self.drafts.changed.connect(self._drafts_changed)
        self.drafts.window_activated.connect(self._look_again)
        approvals = str(context.settings.value(_APPROVALS_SETTING))
        self._state.approvals = int(approvals) or None if approvals.isdecimal() else None
        self._state.reviewer = str(context.settings.value(_NAME_SETTING) or "")
        if not self._state.reviewer:
            context.tasks.spawn(self._guess_name())

    @property
    def is_name_known(self) -> bool:
        """False while it is only a guess, which the reviewer should see before it goes into a history."""
        return bool(self._state.reviewer and self._context.settings.value(_NAME_SETTING))

    @property
    def anchored_drafts(self) -> list[Note]:
        """The notes on fixtures and lines, which go with the next sign-off."""
        return [note for note in self.drafts.items if note.anchor]

    def latest_draft(self, blank: Note) -> Note:
        """The draft with the same anchor as `blank`, or else `blank`."""
        return next((note for note in reversed(self.drafts.items) if note.anchor == blank.anchor), blank)

    def save_draft(self, case: Case, old: Note, text: str) -> Note:
        """Give a draft new text. Blank text deletes it."""
        new = replace(old, text=text)
        self.drafts.edit([old], [new] if text.strip() else [], case)
        return new

    def when_drafts_are_read(self, then: Callable[[], None]) -> None:
        if self.drafts.ready:
            then()
        else:
            self._waiting = then

    def set_team(self, reviewer: str, approvals: int | None) -> None:
        self._remember_name(reviewer)
        self._context.settings.setValue(_APPROVALS_SETTING, approvals or 0)
        self._state.approvals = approvals
        self._state.reviews_changed.emit()
        self.changed.emit()

    def find_variants(self, case: Case) -> None:
        self.variants = []
        self._finding.spawn(self._find_variants(case))

    def sign(self, case: Case, sign_off: SignOff, evidence: Evidence, variants: Sequence[Case] = ()) -> None:
        """Each of `variants` is run first, and gets an entry of its own. All are signed, or none."""
        self._remember_name(sign_off.reviewer)
        self._context.tasks.spawn(self._sign(case, sign_off, evidence, variants))

    def is_dismissed(self, target: Finding | Vote) -> bool:
        if isinstance(target, Vote):
            return target in self._state.standing.set_aside
        return self._state.dismissal_of(target) is not None

    def dismiss(self, case: Case, target: Finding | Vote, reviewer: str, reason: str, undo: bool) -> None:
        self._remember_name(reviewer)
        named: Findings | Vote
        if isinstance(target, Vote):
            named = target
        else:
            named = Findings(target.code, covering_keys(target) if undo else (finding_key(target),))
        write = partial(self._context.store.dismiss, case, named, reviewer, reason, undo)
        self._context.tasks.spawn(self._write_entry(write))

    def reply(self, case: Case, to: Discussion, reviewer: str, text: str, *, done: bool) -> None:
        self._remember_name(reviewer)
        write = partial(self._context.store.reply, case, to, reviewer, text, done=done)
        self._context.tasks.spawn(self._write_entry(write))

    async def _find_variants(self, case: Case) -> None:
        self.variants = await in_thread(lambda task: self._cases.snapshot.load_variants(case, task.token))
        self.variants_found.emit()

    def _check(self, case: Case, variants: Sequence[Case], task: Task) -> list[tuple[Case, Evidence]]:
        """On a task's thread: runs `variants` with the repair and requirements that `case` has."""
        from fmgui.workflows.signing import gather_evidence

        alike = [replace(variant, requirements=case.requirements) for variant in variants]
        if repair := case.local_repair:
            alike = [with_repair(variant, repair.code) for variant in alike]
        audits = self._cases.stored_audits(case, task)
        return gather_evidence(audits, self._context.store, alike, token=task.token)

    async def _sign(
        self, case: Case, sign_off: SignOff, evidence: Evidence, variants: Sequence[Case]
    ) -> None:
        try:
            others = await in_thread(partial(self._check, case, variants)) if variants else []
            for other, its_evidence in others:
                if objection := sign_off.objection(its_evidence):
                    self.signing_ended.emit(case, f"{other.id}: {objection}")
                    return
            review, *_ = await writing(
                partial(self._context.store.sign, sign_off, [(case, evidence), *others])
            )
        except (StoreError, RunnerError) as error:
            self._state.report_problem(f"{case.id} was not signed. {error}")
            self.signing_ended.emit(case, str(error))
            return
        self.drafts.refresh()
        signed = f"{case.id} and {counted(len(others), 'variant')}" if others else case.id
        self._state.announce(f"{signed}: {review.caption.lower()} by {review.reviewer}")
        self._state.reviews_changed.emit()
        self.signing_ended.emit(case, "")

    async def _write_entry(self, write: Callable[[], HistoryEntry]) -> None:
        try:
            entry = await writing(write)
        except StoreError as error:
            self._state.report_problem(str(error))
            self.entry_written.emit(str(error))
            return
        self._state.announce(f"{entry.case}: {entry.caption} by {entry.reviewer}")
        self._state.reviews_changed.emit()
        self.entry_written.emit("")

    def _remember_name(self, reviewer: str) -> None:
        self._state.reviewer = reviewer.strip()
        self._context.settings.setValue(_NAME_SETTING, self._state.reviewer)

    async def _guess_name(self) -> None:
        name = await in_thread(lambda task: _git_name())
        if name and not self._state.reviewer:
            self._state.reviewer = name
            self._state.reviews_changed.emit()

    async def _read_standing(self, case: Case, announce: bool) -> None:
        def read(_: Task) -> tuple[Standing, list[Change]]:
            standing = self._context.store.standing(case)
            return standing, stale_changes(standing)

        standing, fault = None, ""
        changes: list[Change] = []
        try:
            standing, changes = await in_thread(read)
        except StoreError as error:
            fault = str(error)
        if (standing, fault) != (self.standing, self.read_fault):
            self._set_standing(standing, changes, fault)
            if announce:
                self._state.reviews_changed.emit()

    def _set_standing(self, standing: Standing | None, changes: list[Change], fault: str) -> None:
        self.standing, self.changes, self.read_fault = standing, changes, fault
        self._state.set_standing(standing or Standing())
        self.changed.emit()

    def _refresh(self, *, announce: bool = False) -> None:
        self._reading.cancel()
        if self._state.case:
            self._reading.spawn(self._read_standing(self._state.case, announce))

    def _look_again(self) -> None:
        if not self._reading.busy:
            self._refresh(announce=True)

    def _case_changed(self) -> None:
        self._waiting = None
        self._refresh()
        self._set_standing(None, [], "")

    def _drafts_changed(self) -> None:
        versions = Counter(note.anchor for note in self.drafts.items)
        twice = {anchor for anchor, count in versions.items() if count > 1}
        for anchor in twice - self._twice_drafted:
            self._state.report_problem(
                f"Two windows wrote a note on {anchor or 'this case'}. Both are kept, in the Reviews tab."
            )
        self._twice_drafted = twice
        self.changed.emit()
        if self.drafts.ready and (then := self._waiting):
            self._waiting = None
            then()


def _git_name() -> str:
    """git's `user.name`, asked in the home folder so that a downloaded repository has no say."""
    try:
        done = subprocess.run(
            ["git", "config", "user.name"],
            cwd=Path.home(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=5,
        )
    except (OSError, RuntimeError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace").strip()
