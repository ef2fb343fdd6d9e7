"""The sign-off dialog: the evidence, a verdict, a note and a name."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QHBoxLayout, QRadioButton, QWidget

from fmgui.casefiles.reviewed.content import content_of
from fmgui.model.case import Case
from fmgui.model.evidence import Evidence
from fmgui.model.notes import Note
from fmgui.model.prose import counted, short_title
from fmgui.model.review import Decision, Standing
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.sign_off import SignOff
from fmgui.ui.context import Context
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.panels.reviews import pages
from fmgui.ui.panels.reviews.dialogs import NoteEdit, ReviewDialog, bind_keys, name_edit
from fmgui.ui.text import label
from fmgui.ui.theme import WIDE
from fmgui.ui.widgets.layouts import open_at

_VERDICTS = {
    Decision.ACCEPT: ("Accept", "A"),
    Decision.CHANGES: ("Request changes", "C"),
    Decision.REJECT: ("Reject", "R"),
}
_KEYS = {ord(letter): verdict for verdict, (_, letter) in _VERDICTS.items()}


class SignOffExtras(QWidget):
    """Each box shows only where there is something to tick."""

    def __init__(self) -> None:
        super().__init__()
        self.fixtures = QCheckBox()
        self.repair = QCheckBox()
        self.variants = QCheckBox()
        for box in (self.fixtures, self.repair):
            box.setToolTip(
                "It goes into this sign-off, for whoever gets the export. You keep it in any case."
            )
        self._repair_passes: bool | None = None
        self._ticked_by_hand: set[object] = set()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(WIDE)
        for box in (self.fixtures, self.repair, self.variants):
            box.clicked.connect(self._clicked)
            layout.addWidget(box)
        layout.addStretch()

    def offer(self, fixtures: int, evidence: Evidence, variants: int) -> bool:
        """Returns whether any box shows."""
        has_repair, self._repair_passes = evidence.local_repair is not None, evidence.local_repair_passes
        doubts = {True: "", False: " (it fails)", None: " (not run)"}
        self.repair.setText(f"Attach my re&pair{doubts[self._repair_passes]}")
        self.fixtures.setText(f"Attac&h {counted(fixtures, 'added fixture')}")
        self.variants.setText(f"Also sign {counted(variants, 'other &variant')}")
        self.fixtures.setVisible(bool(fixtures))
        self.repair.setVisible(has_repair)
        self.variants.setVisible(bool(variants))
        return bool(fixtures or has_repair or variants)

    def follow(self, verdict: Decision | None) -> None:
        """Whoever requests changes usually means to attach their work, but not a repair that fails."""
        for box, is_sound in ((self.fixtures, True), (self.repair, bool(self._repair_passes))):
            if box not in self._ticked_by_hand:
                box.setChecked(is_sound and verdict is Decision.CHANGES)

    def _clicked(self) -> None:
        self._ticked_by_hand.add(self.sender())


class SignOffDialog(ReviewDialog):
    """Signs one content of one case, and closes if the window comes to show anything else."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        reviews: ReviewController,
        proposals: ProposalController,
        case: Case,
        draft: Note,
    ) -> None:
        super().__init__(parent, "Sign off", f"{case.id}  {short_title(case.title)}", "Sign", "Not now (Esc)")
        self.case = case
        self.verdict: Decision | None = None  # never preset, so that no slip of a key can sign
        self.evidence: Evidence
        self._state, self._reviews, self._proposals = context.state, reviews, proposals
        self._saving = False
        self._problem = ""
        self._shown_standing: Standing | None = None
        self.page = pages.RichTextView(context.theme, "Checklist")
        self.choices = {
            verdict: QRadioButton(f"{text} ({key})") for verdict, (text, key) in _VERDICTS.items()
        }
        self.note = NoteEdit(reviews, case, draft)
        self.name = name_edit(self._state.reviewer)
        self.extras = SignOffExtras()
        self._form = QFormLayout()
        self._standing = label(role="muted", wrap=True)
        self._lay_out()
        self._connect()
        reviews.find_variants(case)
        self._gather()
        self._show_status()
        open_at(self, 780, 580)
        (self.choices[Decision.ACCEPT] if reviews.is_name_known else self.name).setFocus()

    def choose(self, verdict: Decision) -> None:
        if not self._saving:
            self.verdict, self._problem = verdict, ""
            self.note.setFocus()
        for offered, choice in self.choices.items():
            choice.setChecked(offered is self.verdict)
        self.extras.follow(self.verdict)
        self._show_status()

    def confirm(self) -> None:
        if self._saving or not self._is_open_case():
            return
        self._problem = self._objection()
        self._set_saving(not self._problem)
        if self.verdict and self._problem:
            (self.note if self.name.text().strip() else self.name).setFocus()
        elif self.verdict:
            variants = self._reviews.variants if self.extras.variants.isChecked() else ()
            self._reviews.sign(self.case, self._sign_off(self.verdict), self.evidence, variants)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside the text boxes, a verdict's letter needs no Alt, and the page keys scroll the checklist."""
        if event.key() in _KEYS and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
            self.choose(_KEYS[event.key()])
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.page.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def reject(self) -> None:
        if not self._saving:
            super().reject()

    def _lay_out(self) -> None:
        verdicts = QHBoxLayout()
        verdicts.setSpacing(WIDE)
        for choice in self.choices.values():
            # Otherwise the arrow keys would pick a verdict, and not just move to it.
            choice.setAutoExclusive(False)
            verdicts.addWidget(choice)
        verdicts.addStretch()
        self.note.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + WIDE)
        form = self._form
        form.addRow("Revie&wer", self.name)
        form.addRow("Verdict", verdicts)
        form.addRow("&Note", self.note)
        form.addRow("", self.extras)
        self.body.addWidget(self._standing)
        self.body.addWidget(self.page, 1)
        self.body.addLayout(form)

    def _connect(self) -> None:
        for verdict, choice in self.choices.items():
            choice.clicked.connect(self._picked)
            # Not a mnemonic, which clicks a moment later: the note's first letters would be lost.
            bind_keys(choice, f"Alt+{_VERDICTS[verdict][1]}", self._picked)
        self.name.returnPressed.connect(self.choices[Decision.ACCEPT].setFocus)
        self.extras.fixtures.clicked.connect(self._edited)
        self.name.textEdited.connect(self._edited)
        self.note.textChanged.connect(self._edited)
        self._reviews.changed.connect(self._reviews_changed)
        self._proposals.changed.connect(self._gather)
        self._reviews.variants_found.connect(self._gather)
        self._reviews.signing_ended.connect(self._signing_ended)
        self._state.case_changed.connect(self._case_changed)
        for signal in (self._state.results_changed, self._state.audit_changed, self._state.repair_changed):
            signal.connect(self._gather)

    def _picked(self) -> None:
        source = (self.sender(), self.sender().parent())
        self.choose(next(verdict for verdict, choice in self.choices.items() if choice in source))

    def _edited(self) -> None:
        self._problem = ""
        self._show_status()

    def _reviews_changed(self) -> None:
        # Every keystroke in the note comes here too.
        if self._reviews.standing is not self._shown_standing:
            self._gather()
        self._show_status()

    def _is_open_case(self) -> bool:
        shown = self._state.case
        if shown is None or shown.key != self.case.key:
            return False
        return shown is self.case or content_of(shown) == content_of(self.case)

    def _case_changed(self) -> None:
        if self._is_open_case() or not self.isVisible():
            return
        if not self._saving:
            reloaded = self._state.case and self._state.case.key == self.case.key
            cause = "it changed on disk" if reloaded else "another case was opened"
            self._state.report_problem(f"{self.case.id} was not signed, because {cause}. Your note is kept.")
        self.done(QDialog.DialogCode.Rejected)

    def _gather(self) -> None:
        state = self._state
        if state.case and self._is_open_case() and not self._saving:
            self.case = state.case
            result = state.result if state.result and state.result.case.lineup == self.case.lineup else None
            with_added = replace(self.case, added_fixtures=tuple(self._proposals.fixtures))
            self.evidence = evidence_of(with_added, result, state.audit, state.standing)
            self._shown_standing = self._reviews.standing
            self.page.set_markup(self._markup(), keep_scroll=True)
            fixtures, variants = len(self._proposals.fixtures), len(self._reviews.variants)
            offers = self.extras.offer(fixtures, self.evidence, variants)
            self.extras.follow(self.verdict)
            self._form.setRowVisible(self.extras, offers)
            self._edited()

    def _markup(self) -> str:
        page = ""
        if others := pages.verdicts(self._reviews.standing or Standing(), self._state.reviewer):
            page += others + pages.paragraph("Checked now", "heading")
        if self._state.running:
            page += pages.paragraph("Running: the checklist fills in by itself.", "warn")
        return page + pages.checklist(self.evidence) + pages.findings(self.evidence)

    def _show_status(self) -> None:
        self._standing.setText(self._background())
        self.set_confirm(_VERDICTS[self.verdict][0] if self.verdict else "Sign", not self._saving)
        if self._saving:
            self.say("Saving…")
            return
        if self.verdict:
            hint = self._objection() or self._kept_back() or "If a case is left in your queue, it opens next."
        elif self.name.text().strip():
            hint = "Choose your verdict, or press its letter (with Alt, from a text box)."
        else:
            hint = "Type your name and press Return."
        self.say(hint, self._problem or self._reviews.drafts.fault)

    def _kept_back(self) -> str:
        is_kept = self._proposals.fixtures and not self.extras.fixtures.isChecked()
        return "Your added fixtures will not be attached." if is_kept else ""

    def _background(self) -> str:
        standing, changes = self._reviews.standing, self._reviews.changes
        sentences = [pages.standing_line(standing, changes, self._state.approvals)] if standing else []
        if notes := self._reviews.anchored_drafts:
            sentences.append(f"{counted(len(notes), 'note')} of yours will go with your verdict.")
        return " ".join(sentences)

    def _objection(self) -> str:
        if self.verdict is None:
            return "Choose a verdict first: Alt+A accepts, Alt+C requests changes, Alt+R rejects."
        if self.verdict is Decision.ACCEPT and self._state.running and self.evidence.holds is None:
            return "The case is still running. Wait for the checklist, then sign."
        sign_off = self._sign_off(self.verdict)
        if objection := sign_off.objection(self.evidence):
            return objection
        if sign_off.accepts_without_reason and (errors := self.evidence.open_errors):
            return f"Accepting over the error {', '.join(errors)} needs a note."
        return ""

    def _sign_off(self, verdict: Decision) -> SignOff:
        repair = self.case.local_repair
        return SignOff(
            self.name.text(),
            verdict,
            self.note.toPlainText(),
            self._reviews.anchored_drafts,
            self._proposals.fixtures if self.extras.fixtures.isChecked() else (),
            repair.code if repair and self.extras.repair.isChecked() else "",
        )

    def _signing_ended(self, case: Case, problem: str) -> None:
        if not (self._saving and case is self.case and self.isVisible()):
            return
        if problem:
            # Everything typed stays, ready for another try.
            self._problem = f"Not signed. {problem}"
            self._set_saving(False)
        else:
            self.accept()

    def _set_saving(self, saving: bool) -> None:
        self._saving = saving
        self.note.setReadOnly(saving)
        self.name.setReadOnly(saving)
        self.extras.setEnabled(not saving)
        self._show_status()
