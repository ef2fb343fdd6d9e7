"""What each stage printed, how it ended, and the selected fixture's traceback."""

from PySide6.QtWidgets import QWidget

from fmgui.model.case import Case, Stage
from fmgui.model.run import Replay, StageRun
from fmgui.ui.context import Context
from fmgui.ui.widgets.document import Document, DocumentDialog


class OutputDialog(DocumentDialog):
    """Has a column for each stage."""

    def __init__(self, parent: QWidget, context: Context, case: Case) -> None:
        self.pages = {stage: Document(context.theme, f"Output of {stage}") for stage in case.runnable}
        super().__init__(parent, "Output", *self.pages.values())
        self.state = context.state
        self.state.results_changed.connect(self._write)
        self._write()

    def _write(self) -> None:
        case = self.state.case
        for stage, page in self.pages.items():
            page.clear()
            if case and stage in case.runnable:
                self._write_stage(case, stage, page)

    def _write_stage(self, case: Case, stage: Stage, page: Document) -> None:
        row = self.state.row
        variant = self.state.variant or (row.variants[0] if row and row.variants else case.variant)
        run = next((run for run in self.state.runs if (run.stage, run.variant) == (stage, variant)), None)
        name = case.stage_name(stage) + (f", variant {variant}" if len(case.variants) > 1 else "")
        if run is None:
            page.heading(f"{name}: {'running…' if self.state.running else 'not run'}")
            return
        ending = "no exit status" if run.exit_code is None else f"exit status {run.exit_code}"
        page.heading(f"{name}: {run.outcome.replace('_', ' ')}, {ending}", "text")
        if run.replay is Replay.DIFFERS:
            page.paragraph(f"≠ {run.replay_note}", "bad")
        elif run.replay is Replay.SAME:
            page.paragraph("Its results are the recorded ones.", "muted")
        if run.fault:
            page.paragraph(f"⚠ {run.fault.message}", "warn")
        check = row.checks.get(stage) if row else None
        if check and check.fault:
            page.section(f"On {check.label}", check.fault.traceback or check.fault.message, code=True)
        elif check and check.in_test:
            page.section(f"On {check.in_test.test}", check.in_test.failure, code=True)
        page.section("Standard error", run.stderr, code=True)
        page.section("Standard output", _printed(run), code=True)
        if not (run.fault or run.stderr or _printed(run)):
            page.paragraph("It printed nothing but its results, which are in the grid.", "muted")


def _printed(run: StageRun) -> str:
    """Standard output without the harness's line of JSON, unless that line may be what went wrong."""
    before, _, last = run.stdout.rstrip("\n").rpartition("\n")
    is_report = last.startswith("{") and '"observations"' in last
    return before if is_report and run.checks and run.replay is not Replay.DIFFERS else run.stdout
