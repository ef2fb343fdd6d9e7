"""The Repair tab: write a repair of your own. It runs as you type, and is kept."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache, partial

from PySide6.QtWidgets import QMenu, QToolButton

from fmgui.casefiles.suggestions import as_suggestion, without_mark
from fmgui.compare.grid import build_rows, totals
from fmgui.compare.sources import split_lines
from fmgui.model.case import Stage
from fmgui.ui.context import Context
from fmgui.ui.controllers.repair import RepairController, starting_stage
from fmgui.ui.file_dialogs import ask_file, ask_output
from fmgui.ui.panels.base import Panel
from fmgui.ui.widgets.code_editor import CodeEditor
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar, button, stack, tools
from fmgui.workflows.outputs import Output


class RepairPanel(Panel):
    """An editor for a `RepairController`, under a line that says how the repair fares."""

    def __init__(self, context: Context, repairs: RepairController) -> None:
        super().__init__(context)
        self._repairs = repairs
        self._text: str | None = ""  # in the editor; None while it is being filled
        self.editor = CodeEditor(context.theme, "Local repair")
        self.status = ElidedLabel("muted")
        self.starts = QMenu(self)
        self.starts.aboutToShow.connect(self._list_starts)
        start = QToolButton()
        start.setText("Start from ▾")
        start.setAccessibleName("Start from")
        start.setMenu(self.starts)
        start.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.switch_button = button(
            "Show the other version", repairs.switch_version, "Both are kept until you discard one."
        )
        self._export = button("Export patch…", self._ask_patch)
        self._discard = button("Discard", repairs.discard, "Forget this repair. Undo brings it back.")
        self.tools.setLayout(tools(start, self._export, self._discard))
        top = bar(self.status, self.switch_button, grow=self.status)
        self.setLayout(stack(top, self.editor, grow=self.editor))
        self.focus_target = self.editor
        self.switch_button.hide()
        self.editor.textChanged.connect(self._edited)
        repairs.opened.connect(self._show_case)
        repairs.replaced.connect(partial(self._fill, self.editor.replace_text))
        repairs.versions_changed.connect(self._offer_other_version)
        self.state.results_changed.connect(self._show_status)

    def _has_repair(self) -> bool:
        return bool(self.state.case and self.state.case.local_repair)

    def _show_case(self, code: str) -> None:
        case = self.state.case
        self.editor.setEnabled(case is not None)
        self._fill(self.editor.setPlainText, code)
        self._show_status()

    def _list_starts(self) -> None:
        self.starts.clear()
        case = self.state.case
        for stage, source in case.sources.items() if case else ():
            if source.present:
                self.starts.addAction(stage.value, partial(self._repairs.start_from, stage))
        if case and case.candidate:
            self.starts.addAction(
                "the suggested repair", partial(self._repairs.adopt, as_suggestion(case.candidate.code))
            )
        self.starts.addAction("a file, followed as you save it…", self._ask_file)

    def _fill(self, put: Callable[[str], None], code: str) -> None:
        self._text = None
        put(code)
        self._text = self.editor.code()

    def _edited(self) -> None:
        """The editor also reports a change of its colours."""
        if self._text is not None and self._text != self.editor.code():
            self._text = self.editor.code()
            self._repairs.type(self._text)

    def _offer_other_version(self) -> None:
        self.switch_button.setVisible(bool(self._repairs.other_versions))

    def _ask_file(self) -> None:
        ask_file(self, "Repair from a file", "Python (*.py)", self._repairs.link)

    def _ask_patch(self) -> None:
        if self.state.case:
            name = f"{self.state.case.id}-repair.patch"
            kinds, export = "Patch (*.patch *.diff)", self._repairs.export_patch
            ask_output(self, self.context, Output.PATCH, "Export the repair", name, kinds, export)

    def _show_status(self) -> None:
        case = self.state.case
        self._export.setEnabled(self._has_repair())
        self._discard.setEnabled(self._has_repair())
        self.editor.mark_fault(None)
        if case is None:
            return
        if not case.local_repair:
            stage = starting_stage(case)
            self.editor.set_numbers(_numbers_in(case.lineup[stage].text, self._text or ""))
            start = "a copy of broken" if stage is Stage.BROKEN else "the suggested repair, unproven"
            self.status.say(
                f"This is {start}. Edit it, and it runs as you type, as your local repair.", "muted"
            )
            return
        self.editor.set_numbers(
            _numbers_in(case.local_repair.source.text, without_mark(case.local_repair.code))
        )
        runs = [run for run in self.state.runs if run.stage is case.repair_stage]
        faults = [
            fault for run in runs for fault in (*(check.fault for check in run.checks), run.fault) if fault
        ]
        origin = f"Following {linked}." if (linked := self._repairs.linked) else case.local_repair.source.note
        rows = build_rows(runs)
        passed, ran = totals(rows, case.repair_stage)
        if faults:
            line = faults[0].line
            self.editor.mark_fault(line)
            self.status.say(f"⚠ {f'Line {line}: ' if line else ''}{faults[0].message}", "warn")
        elif self.state.result is None:
            self.status.say(f"{'Running…' if self.state.running else 'Not run.'} {origin}", "muted")
        else:
            missed = sum(case.repair_stage in row.missed_by for row in rows if not row.variants)
            sign, role = ("✓", "good") if passed == ran > 0 and not missed else ("✗", "bad")
            added = f", and misses {missed} that you added" if missed else ""
            scope = "distinct fixtures over all variants" if len(case.variants) > 1 else "fixtures"
            text = f"{sign} Passes {passed} of {ran} {scope}{added}. {origin}"
            self.status.say(text, role)


@lru_cache(maxsize=1)
def _numbers_in(program: str, code: str) -> list[int | None]:
    """The number of each line of `code` in the `program` that it is set into, as other panes show it."""
    lines = split_lines(code)
    numbers: list[int | None] = [None] * len(lines)
    for at, start, size in SequenceMatcher(None, lines, split_lines(program)).get_matching_blocks():
        numbers[at : at + size] = range(start + 1, start + size + 1)
    return numbers
