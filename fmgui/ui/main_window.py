"""Puts the panels in their places and their commands in the menus."""

import sys
from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from fmgui.reviews.store import StoreError
from fmgui.ui.actions import FIXTURE_MENU, LINE_MENU, Actions, Command, add_context_menu
from fmgui.ui.context import Context
from fmgui.ui.controllers.attached import AttachedWorkController
from fmgui.ui.controllers.audit import AuditController
from fmgui.ui.controllers.batch import BatchController
from fmgui.ui.controllers.candidates import CandidateController
from fmgui.ui.controllers.case_flow import CaseFlow
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.nearby_repair import NearbyRepairController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.controllers.pictures import PictureController
from fmgui.ui.controllers.project import ProjectController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.questions import QuestionController
from fmgui.ui.controllers.repair import RepairController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.controllers.run import RunController
from fmgui.ui.controllers.scratch import ScratchController
from fmgui.ui.controllers.sharing import SharingController
from fmgui.ui.controllers.sources import SourceController
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.files import FileCommands
from fmgui.ui.help import help_commands
from fmgui.ui.panels.base import Panel, Tabs
from fmgui.ui.panels.candidates import CandidateBar
from fmgui.ui.panels.code import CodePanel
from fmgui.ui.panels.details import DetailsPanel
from fmgui.ui.panels.facts import Topic, verdict_in_full
from fmgui.ui.panels.findings import FindingsPanel
from fmgui.ui.panels.grid import GridPanel
from fmgui.ui.panels.header import Header
from fmgui.ui.panels.library import CaseSwitcher, LibraryPanel
from fmgui.ui.panels.library.model import Column
from fmgui.ui.panels.output import OutputDialog
from fmgui.ui.panels.pictures import PicturePanel
from fmgui.ui.panels.project import ProjectBar
from fmgui.ui.panels.repair import RepairPanel
from fmgui.ui.panels.reviews import ReviewPanel
from fmgui.ui.panels.settings import SettingsDialog
from fmgui.ui.panels.status import Banner, RunStatus
from fmgui.ui.panels.summary import SummaryPanel
from fmgui.ui.panels.trace import TracePanel
from fmgui.ui.text import message_box
from fmgui.ui.widgets.layouts import split, stack

_MESSAGE_MS = 8000
_SIZE = QSize(1440, 860)
_FRAME = QSize(16, 60)  # room for a title bar and borders, whose size is unknown until the window shows
_GRID_WIDTHS = 420, 520  # the least and the most that it starts with
_TEXT_SHARE = 0.25  # of the grid's column, which a long grid leaves to the contract
_HEIGHTS = (5700, 4300)  # of the pictures and the tabs, in proportion


class MainWindow(QMainWindow):
    """Builds the controllers, which hold state and run tasks, and hands them to the panels that show them."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        context.tasks.setParent(self)  # and so the state and the theme, which are freed with the window
        self._closed = False
        self._warned_of_loss = False
        # Slots are called in the order of connecting: what is outdated must go before `flow` starts anew.
        self.runs = RunController(context, self)
        self.scratch = ScratchController(context, self)
        self.proposals = ProposalController(context, self)
        self.repairs = RepairController(context, self)
        self.cases = LibraryController(context, self)
        self.reviewing = ReviewController(context, self.cases, self)
        self.sharing = SharingController(context, self.cases, self)
        self.auditing = AuditController(context, self.cases, self)
        self.open_case = OpenCaseController(context, self.cases, self)
        self.batch = BatchController(context, self.cases, self)
        self.candidates = CandidateController(context, self.cases, self.proposals, self.repairs, self)
        self.tracing = TraceController(context, self)
        self.questions = QuestionController(context, self.proposals, self)
        nearby = NearbyRepairController(context, self.cases, self)
        self.flow = CaseFlow(context, self.runs, self.candidates, nearby, self.tracing, self.auditing, self)
        self.files = FileCommands(context, self.cases, self.open_case, self)
        self.banner = Banner(context)
        self.project = ProjectController(context, self)
        self.project_bar = ProjectBar(context, self.project, self.proposals)
        self.library = LibraryPanel(context, self.cases, self.open_case, self.batch)
        self.candidate_bar = CandidateBar(context, self.candidates, self.flow, self.questions)
        self.grid = GridPanel(context, self.proposals, self.reviewing.notes)
        self.switcher = CaseSwitcher(self.cases, self.open_case)
        self.header = Header(context, self.switcher, self.grid.variants)
        self.trace = TracePanel(context, self.tracing)
        self.pictures = PicturePanel(
            context, PictureController(context, self.tracing, self), self.scratch, self.proposals
        )
        self.summary = SummaryPanel(context, self.tracing, self.pictures)
        self.code = CodePanel(
            context, SourceController(context, self), self.tracing, self.reviewing.notes, self.candidate_bar
        )
        self.findings = FindingsPanel(
            context, self.flow, self.auditing, self.questions, self.reviewing, self.open_case
        )
        self.repair = RepairPanel(context, self.repairs)
        self.details = DetailsPanel(context)
        attached = AttachedWorkController(context, self.proposals, self.repairs, self)
        self.reviews = ReviewPanel(
            context, self.reviewing, self.proposals, self.sharing, attached, self.open_case
        )
        self.run_status = RunStatus(context)
        self._arrange()
        self._panels: list[Panel] = list(self.findChildren(Panel))
        commands = self.files.commands()
        commands += [command for panel in self._panels for command in panel.commands()]
        commands += self.tabs.commands()
        self.commands = Actions(self.menuBar(), [*self._own_commands(), *commands, *help_commands(self)])
        self.commands.menus["File"].insertMenu(
            self.commands.find("Open the bundled cases"), self.files.recent_menu
        )
        add_context_menu(self.grid.table, partial(self.commands.of_menu, FIXTURE_MENU))
        add_context_menu(self.code.table, partial(self.commands.of_menu, LINE_MENU))
        self._connect()
        self._restore_layout()
        self._show_page()
        self.setAcceptDrops(True)

    def _arrange(self) -> None:
        self.tabs = Tabs(
            {
                "Code": self.code,
                "Trace": self.trace,
                "Findings": self.findings,
                "Repair": self.repair,
                "Reviews": self.reviews,
            }
        )
        self._left = split(Qt.Orientation.Vertical, self.grid, self.details)
        right = split(Qt.Orientation.Vertical, self.pictures, self.tabs)
        columns = split(Qt.Orientation.Horizontal, self._left, right)
        columns.setStretchFactor(1, 1)
        self._left.setStretchFactor(1, 1)
        self._case_page = QWidget()
        self._case_page.setLayout(stack(self.header, self.project_bar, self.summary, columns, grow=columns))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.library)
        self._pages.addWidget(self._case_page)
        self._splitters = {"columns": columns, "right": right}
        whole = QWidget()
        whole.setLayout(stack(self.banner, self._pages, grow=self._pages))
        self.setCentralWidget(whole)
        self.statusBar().addWidget(self.header.evidence)  # a message takes its place for a moment
        self.statusBar().addPermanentWidget(self.run_status)
        self.statusBar().setSizeGripEnabled(False)

    def _connect(self) -> None:
        state = self.context.state
        state.announced.connect(self._say)
        state.case_changed.connect(self._show_page)
        self.library.case_chosen.connect(self._case_chosen)
        self.cases.opening.connect(self.banner.dismiss)
        self.proposals.changed.connect(self.flow.set_added_fixtures)
        self.run_status.python.clicked.connect(self._ask_python)
        self.project.reload_needed.connect(self._reload)
        self.header.facts.clicked.connect(self.show_topic)
        self.header.evidence.clicked.connect(self.show_topic)
        self.grid.rows_changed.connect(self._fit_grid)
        self.details.written.connect(self._fit_grid)
        self.header.run_button.clicked.connect(self._run_or_stop)
        self.header.sign_button.clicked.connect(self.commands.find("Sign off…").trigger)
        # Once, after every listener has caught up with the change.
        stale = QTimer(self, singleShot=True, interval=0)
        stale.timeout.connect(self.commands.refresh)
        for signal in (
            state.results_changed,
            state.row_changed,
            state.scratch_changed,
            state.activities_changed,
            state.audit_changed,
            state.reviews_changed,
            self.flow.busy_changed,
            self.context.undo.indexChanged,
            *(panel.commands_changed for panel in self._panels),
        ):
            signal.connect(lambda *_: stale.start())
        self.commands.refresh()

    def _ask_python(self) -> None:
        case = self.context.state.case
        if case and case.project:
            self.project_bar.ask_interpreter()
        else:
            self.ask_settings()

    def _own_commands(self) -> list[Command]:
        role, undo = QAction.MenuRole, self.context.undo
        run = partial(Command, "Run", section=1)
        output = partial(self.show_topic, Topic.OUTPUT)
        # Elsewhere the window manager has a key for it.
        minimise = Command("View", "Minimise", self.showMinimized, "Ctrl+M", section=9)
        return [
            Command("File", "Quit", self.close, "Ctrl+Q", section=10, role=role.QuitRole),
            Command("Edit", "Undo", undo.undo, "Ctrl+Z", undo.canUndo, section=1),
            Command("Edit", "Redo", undo.redo, "Ctrl+Shift+Z", undo.canRedo, section=1),
            Command("Edit", "Settings…", self.ask_settings, "Ctrl+,", section=9, role=role.PreferencesRole),
            Command("View", "Reset the layout", self.reset_layout, section=9),
            *([minimise] if sys.platform == "darwin" else ()),
            run("Run again", self._reload, "Ctrl+R"),
            run("Stop", self.flow.stop, "Ctrl+.", self._is_working),
            run("Show the output", output, enabled=lambda: bool(self.context.state.runs)),
            Command(FIXTURE_MENU, "Show the output", output, section=9),
        ]

    def ask_settings(self) -> None:
        dialog = SettingsDialog(self, self.context, self.reviewing)
        dialog.running_changed.connect(self.flow.run_again)
        dialog.open()

    def show_topic(self, topic: Topic) -> None:
        """What a badge reports, in full."""
        if (case := self.context.state.case) is None:
            return
        if topic is Topic.VERDICT:
            message_box(self, "Does the case reproduce?", verdict_in_full(self.context.state, case)).open()
        elif topic is Topic.ORIGIN:
            self.details.show_origin()
        elif topic is Topic.OUTPUT:
            OutputDialog(self, self.context, case).open()
        else:
            tabs = {Topic.FINDINGS: self.findings, Topic.REPAIR: self.repair, Topic.REVIEWS: self.reviews}
            self.tabs.focus(tabs[topic])

    def reset_layout(self) -> None:
        least, most = _GRID_WIDTHS
        width = min(max(self.width() // 3, least), most)
        self._splitters["columns"].setSizes([width, self.width() - width])
        self._splitters["right"].setSizes(list(_HEIGHTS))
        self._fit_grid()
        self.tabs.bring_forward(self.code)

    def save_work(self) -> list[str]:
        """Write what is unsaved, and wait for the writes that have begun. Returns what stood in the way."""
        self.repairs.save_typed()
        problems = [str(error) for error in self.context.tasks.finish_writes()]
        try:
            self.context.store.flush()
        except StoreError as error:
            problems.append(str(error))
        return problems

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_grid()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and self.files.can_take(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if (problems := self.save_work()) and not self._warned_of_loss:
            self._warned_of_loss = True
            advice = "Some of your work is not saved. Mend the cause, or close again to leave without it."
            self.context.state.report_problem(f"{advice} {problems[0]}")
            event.ignore()
            return
        self._closed = True
        self._store_layout()
        self.context.close()
        self.cases.close()

    def _restore_layout(self) -> None:
        settings = self.context.settings
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(_SIZE))
        if isinstance(geometry := settings.value("window/geometry"), QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != _SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset_layout()
        for name, splitter in self._splitters.items():
            if isinstance(saved := settings.value(f"window/{name}"), QByteArray):
                splitter.restoreState(saved)

    def _store_layout(self) -> None:
        settings = self.context.settings
        settings.setValue("window/geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            settings.setValue(f"window/{name}", splitter.saveState())

    def _reload(self) -> None:
        """A case that is read again runs by itself. A pasted one has no file to read."""
        if self.context.state.case and self.context.state.case.location:
            self.files.reload()
        else:
            self.flow.run_again()
        self.cases.reload()

    def _is_working(self) -> bool:
        return self.flow.busy or self.auditing.comparing

    def _run_or_stop(self) -> None:
        if self.context.state.running:
            self.flow.stop()
        else:
            self.flow.run_again()

    def _fit_grid(self) -> None:
        """The grid takes the height of its rows, so that what it does not need goes to the contract."""
        room = self._left.height()
        height = min(
            self.grid.wanted_height, room - min(self.details.wanted_height, round(room * _TEXT_SHARE))
        )
        self._left.setSizes([height, room - height - self._left.handleWidth()])

    def _say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def _show_page(self) -> None:
        """The table of cases shows while no case is open."""
        case = self.context.state.case
        self.setWindowTitle(f"{case.id[:80]} – fmgui" if case else "fmgui")
        page = self._case_page if case else self.library
        if not page.isVisible():
            self._pages.setCurrentWidget(page)
            (self.grid if case else self.library).setFocus()

    def _case_chosen(self, column: Column) -> None:
        tabs = {Column.FINDINGS: self.findings, Column.REVIEW: self.reviews}
        self.tabs.bring_forward(tabs.get(column, self.code))
        # The second half of a double click must not land on the case, where it could edit a picture.
        ignore_mouse = partial(self._case_page.setAttribute, Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        ignore_mouse(True)
        QTimer.singleShot(QApplication.doubleClickInterval(), self, partial(ignore_mouse, False))
