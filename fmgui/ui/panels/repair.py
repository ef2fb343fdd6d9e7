"""The Repair tab: write a repair of your own. It runs as you type, and is kept."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton

from fmgui.compare.grid import build_rows, totals
from fmgui.compare.sources import align
from fmgui.model.case import Case, Repair, Stage
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.repair import RepairController
from fmgui.ui.file_dialogs import ask_file, ask_target
from fmgui.ui.panels.base import Panel
from fmgui.ui.widgets.code_editor import CodeEditor
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar, button, stack, tools


class RepairPanel(Panel):
    """An editor for a `RepairController`, under a line that says how the repair fares."""

    def __init__(self, context: Context, repairs: RepairController) -> None:
        super().__init__(context)
        self._repairs = repairs
        self._text: str | None = ""  # in the editor; None while it is being filled
        self.editor = CodeEditor(context.theme, "Local repair")
        self.status = ElidedLabel("muted")
        self._starts = QMenu(self)
        start = QToolButton()
        start.setText("Start from ▾")
        start.setAccessibleName("Start from")
        start.setMenu(self._starts)
        start.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.switch_button = button(
            "Show the other window's version", repairs.switch_version, "Both are kept until you discard one."
        )
        self._export = button("Export patch…", self._ask_patch)
        self._discard = button(
            "Discard", repairs.discard, "Forget this repair. Undo in the editor brings it back."
        )
        self.tools.setLayout(tools(start, self._export, self._discard))
        top = bar(self.status, self.switch_button, grow=self.status)
        self.setLayout(stack(top, self.editor, grow=self.editor))
        self.setFocusProxy(self.editor)
        self.switch_button.hide()
        self.editor.textChanged.connect(self._edited)
        repairs.opened.connect(self._show_case)
        repairs.replaced.connect(partial(self._fill, self.editor.replace_text))
        repairs.versions_changed.connect(self._offer_other_version)
        self.state.results_changed.connect(self._show_status)

    def commands(self) -> list[Command]:
        def has_case() -> bool:
            return self.state.case is not None

        repairs, edit = self._repairs, partial(Command, "Edit", section=8)
        return [
            edit("Write a repair", self._begin, "Ctrl+E", has_case),
            edit("Repair from a file…", self._ask_file, "", has_case),
            edit("Discard the repair", repairs.discard, "", self._has_repair),
            Command("File", "Export repair as patch…", self._ask_patch, "", self._has_repair),
        ]

    def _has_repair(self) -> bool:
        return bool(self.state.case and self.state.case.local_repair)

    def _begin(self) -> None:
        self.come_forward()
        self.editor.setFocus()

    def _show_case(self, code: str) -> None:
        case = self.state.case
        self.editor.setEnabled(case is not None)
        self._fill(self.editor.setPlainText, code)
        self._starts.clear()
        for stage, source in case.sources.items() if case else ():
            if source.present:
                self._starts.addAction(stage.value, partial(self._repairs.start_from, stage))
        self._starts.addAction("A file…", self._ask_file)

    def _fill(self, put: Callable[[str], None], code: str) -> None:
        self._text = None
        put(code)
        self._text = self.editor.toPlainText()

    def _edited(self) -> None:
        """The editor also reports a change of its colours."""
        if self._text is not None and self._text != self.editor.toPlainText():
            self._text = self.editor.toPlainText()
            self._repairs.type(self._text)

    def _offer_other_version(self) -> None:
        self.switch_button.setVisible(bool(self._repairs.other_versions))

    def _ask_file(self) -> None:
        ask_file(self, "Repair from a file", "Python (*.py)", self._repairs.link)

    def _ask_patch(self) -> None:
        if self.state.case:
            name = f"{self.state.case.id}-repair.patch"
            ask_target(self, "Export the repair", name, "Patch (*.patch *.diff)", self._repairs.export_patch)

    def _show_status(self) -> None:
        case = self.state.case
        self._export.setEnabled(self._has_repair())
        self._discard.setEnabled(self._has_repair())
        self.editor.mark_fault(None)
        self.editor.set_lines_above(_lines_above(case, self._text or "") if case else 0)
        if not (case and case.local_repair):
            self.status.say(
                "Edit this copy of broken: it runs on every variant as you type, as a local repair.", "muted"
            )
            return
        runs = [run for run in self.state.runs if run.stage is case.repair_stage]
        faults = [
            fault for run in runs for fault in (*(check.fault for check in run.checks), run.fault) if fault
        ]
        origin = f"Following {linked}." if (linked := self._repairs.linked) else case.local_repair.source.note
        rows = build_rows(runs)
        passed, ran = totals(rows, case.repair_stage)
        if faults:
            own = _editor_line(case.local_repair, faults[0].line)
            line = own and own + self.editor.lines_above
            self.editor.mark_fault(line)
            self.status.say(f"⚠ {f'Line {line}: ' if line else ''}{faults[0].message}", "warn")
        elif self.state.result is None:
            self.status.say(f"{'Running…' if self.state.running else 'Not run.'} {origin}", "muted")
        else:
            missed = sum(case.repair_stage in row.missed_by for row in rows if not row.variants)
            sign, role = ("✓", "good") if passed == ran > 0 and not missed else ("✗", "bad")
            added = f", and misses {missed} that you added" if missed else ""
            text = f"{sign} Passes {passed} of {ran} distinct fixtures over all variants{added}. {origin}"
            self.status.say(text, role)


def _lines_above(case: Case, unedited: str) -> int:
    """How far down its program the repair starts, so that a line has one number here and in the Code tab."""
    repair = case.local_repair
    texts = (repair.source.text, repair.code) if repair else (case.sources[Stage.BROKEN].text, unedited)
    starts = [re.search(rf"(?m)^(?:def|class) {re.escape(case.entry)}\b", text) for text in texts]
    whole, own = (found.string.count("\n", 0, found.start()) if found else 0 for found in starts)
    return max(whole - own, 0)


def _editor_line(repair: Repair, number: int | None) -> int | None:
    """From a line of the whole program to the same line of the repair alone."""
    for whole, own in align([repair.source.text, repair.code]) if number else ():
        if whole and own and whole.number == number and not own.changed:
            return own.number
    return None
