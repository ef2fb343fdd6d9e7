"""What the case says of itself, under the grid, and a dialog on where it comes from."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fmgui.model.case import Case, Integrity, Origin, Source
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.panels.base import Panel
from fmgui.ui.widgets.document import Document, DocumentDialog
from fmgui.ui.widgets.layouts import stack

_INTEGRITY = {
    Integrity.EXACT: ("✓ matches its SHA-256", "good"),
    Integrity.RECOVERED: ("✓ text recovered; it matches its SHA-256", "good"),
    Integrity.MISMATCH: ("✗ does not match its SHA-256", "bad"),
    Integrity.UNHASHED: ("– came with no hash", "muted"),
}


class DetailsPanel(Panel):
    """What stands against the case, then its contract and the rest of its prose."""

    written = Signal()  # and so `wanted_height` may have changed

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.prose = Document(context.theme, "The case's contract and text")
        self.prose.setProperty("role", "inset")
        self._warnings: list[tuple[str, str]] = []  # each with its ink
        self.setLayout(stack(self.prose))
        self.state.finished.connect(self._finished)
        self.state.case_changed.connect(self._write)
        context.theme.changed.connect(self._write)

    def commands(self) -> list[Command]:
        return [Command("View", "Hashes and provenance", self.show_origin, "", self._has_case, section=7)]

    @property
    def wanted_height(self) -> int:
        return round(self.prose.document().size().height())

    def show_origin(self) -> None:
        if self.state.case:
            OriginDialog(self, self.context, self.state.case).open()

    def _has_case(self) -> bool:
        return self.state.case is not None

    def _current_warnings(self) -> list[tuple[str, str]]:
        case, result = self.state.case, self.state.result
        notes = dict.fromkeys(note for run in self.state.runs for note in run.notes)
        return [
            *((f"✗ {reason}", "bad") for reason in (result.verdict.reasons if result else ())),
            *((f"⚠ {notice}", "warn") for notice in (*(case.notices if case else ()), *notes)),
        ]

    def _finished(self) -> None:
        """Writing again would lose the reader's place."""
        if self._warnings != self._current_warnings():
            self._write()

    def _write(self) -> None:
        self.prose.clear()
        self._warnings = self._current_warnings()
        for warning, ink in self._warnings:
            self.prose.paragraph(warning, ink)
        if case := self.state.case:
            for heading, text in (
                ("Contract", case.contract or "This case states no contract."),
                ("Stated cause", case.root_cause),
                ("The failure", case.abstract),
                ("The unsuccessful fix", case.failed_approach),
                ("The repair", case.repair_text),
                ("Why it matters", case.relevance),
                ("Limitations", case.limitations),
            ):
                self.prose.section(heading, text)
        self.written.emit()


class OriginDialog(DocumentDialog):
    """Each source's hash, and the case's provenance."""

    def __init__(self, parent: QWidget, context: Context, case: Case) -> None:
        self.origin = Document(context.theme, "Hashes and provenance")
        super().__init__(parent, "Hashes and provenance", self.origin)
        self._write_origin(case)

    def _write_origin(self, case: Case) -> None:
        for stage, source in case.sources.items():
            self._write_source(stage.value, source)
        if case.local_repair:
            self._write_source("local repair", case.local_repair.source)
        if case.digest:
            self.origin.heading("Case digest: not checkable from the public fields")
            self.origin.paragraph(case.digest, code=True)
        facts = {
            "file": case.location or "pasted text",
            "category": case.category,
            "family": case.family,
            "evaluation group": case.evaluation_group,
            "related record": case.related,
            **{name.replace("_", " "): value for name, value in case.provenance.items()},
        }
        self.origin.section(
            "Provenance", "\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact)
        )

    def _write_source(self, name: str, source: Source) -> None:
        words, ink = {
            Origin.PUBLISHED: _INTEGRITY[source.integrity],
            Origin.LOCAL: ("◆ not the archive's", "local"),
            Origin.WITHHELD: ("– withheld for the archive's members", "muted"),
            Origin.ABSENT: ("– not part of this case", "muted"),
        }[source.origin]
        self.origin.heading(f"{name}  {words}", ink)
        if source.present:
            self.origin.paragraph(source.sha256, code=True)
        if source.integrity is Integrity.MISMATCH:
            self.origin.paragraph(f"{source.claimed_sha256} (claimed)", "bad", code=True)
        self.origin.paragraph(source.note, "muted")
