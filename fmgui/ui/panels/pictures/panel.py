"""The panel that holds the stages' pictures, or a value tree in their place."""

from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QStackedLayout, QToolButton

from fmgui.casefiles.literals import as_python
from fmgui.compare.values import differences
from fmgui.model.case import Stage
from fmgui.model.fixture import Fixture, Part
from fmgui.ui.actions import FIXTURE_MENU, Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.pictures import PictureController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.scratch import ScratchController
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.pictures.editor import PictureEditor
from fmgui.ui.panels.pictures.scratch import InputDialog, KeepDialog, ScratchBar
from fmgui.ui.panels.pictures.sharing import PictureSharing
from fmgui.ui.panels.pictures.values import ValueTree
from fmgui.ui.plots.figure import VALUES, Figure, StageCard
from fmgui.ui.plots.view import ZOOM, PictureView
from fmgui.ui.text import as_markup, label
from fmgui.ui.theme import GAP, TIGHT
from fmgui.ui.widgets.layouts import button, stack, tools


class PicturePanel(Panel):
    """Shows the selected row's figure, and lets its input be edited as a scratch input.

    Its `tools`, `map_button` and `scratch_bar` are in the summary, so the pictures have all of its height.
    """

    def __init__(
        self,
        context: Context,
        pictures: PictureController,
        scratch: ScratchController,
        proposals: ProposalController,
    ) -> None:
        super().__init__(context)
        self.pictures, self.scratch, self._proposals = pictures, scratch, proposals
        self.view = PictureView(context.theme.colours)
        self.tree = ValueTree()
        self._sharing = PictureSharing(context, pictures, self.view)
        self._shown: tuple[object, ...] = (None,)  # which input the view was last fitted for
        self.menu = QMenu(self)
        self._separator = self.menu.addSeparator()
        self._menu_commands = [*self._view_commands(), *self._sharing.picture_commands()]
        self._menu_actions = [self.menu.addAction(command.text) for command in self._menu_commands]
        self._view_actions = QActionGroup(self)
        self.menu.triggered.connect(self._perform)
        self.menu.aboutToShow.connect(self._list_views)
        self.editor = PictureEditor(self.view, self.scratch, self._menu_actions)
        self._build()
        pictures.changed.connect(self._show)
        self.pictures.slow.connect(self._show_progress)
        self.scratch.changed.connect(self._update_bar)
        self.pictures.map.changed.connect(self._update_bar)
        self.view.escaped.connect(self._escape)
        self.view.place_picked.connect(pictures.tracing.go_to_place)
        self.view.answer_picked.connect(self._go_to_answer)
        self.view.stage_picked.connect(self.state.pick_stage)
        self.editor.error_reported.connect(self._show_problem)
        self.scratch_bar.error_reported.connect(self._show_problem)
        self.state.results_changed.connect(self._show_emptiness)
        context.theme.changed.connect(self._restyle)
        self._show()

    def _build(self) -> None:
        self.scratch_bar = ScratchBar(self.state, self.scratch)
        self._keep_button = button("Add fixture…", self._keep, "Edit the input, then add it as a fixture")
        self._scratch_button = button("Edit", self._toggle_scratch)
        self._scratch_button.setCheckable(True)
        self.map_button = button(
            "Compare around the shape", self.pictures.map.toggle, "Mark every point where the stages differ"
        )
        self.map_button.setCheckable(True)
        more = button("View ▾", self._update_bar, "Draw it another way, fit, copy and export")
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setMenu(self.menu)
        self.problem = label(role="bad", wrap=True)
        self.problem.setContentsMargins(GAP, 0, GAP, TIGHT)
        self.problem.hide()
        self._pages = QStackedLayout()
        self._pages.addWidget(self.view)
        self._pages.addWidget(self.tree)
        self.tools.setLayout(tools(None, self._scratch_button, self._keep_button, more))
        self.setLayout(stack(self.problem, self._pages, grow=self._pages))
        self.view.setMinimumSize(240, 150)
        self.setFocusProxy(self.view)

    def commands(self) -> list[Command]:
        scratch, edit = self.scratch, partial(Command, "Edit", section=6)
        on_fixture = partial(Command, FIXTURE_MENU, enabled=lambda: scratch.can_start, section=1)
        return [
            edit(
                "Edit the input",
                self._toggle_scratch,
                "Ctrl+T",
                lambda: scratch.can_start,
                lambda: scratch.active,
            ),
            edit("Add fixture…", self._keep, "Ctrl+K", lambda: scratch.active),
            on_fixture("Edit the input", self._start_scratch),
            on_fixture("Type the input…", self._type),
            *self._sharing.input_commands(),
        ]

    def _view_commands(self) -> list[Command]:
        view = partial(Command, "", enabled=self._has_picture)
        return [
            view("Zoom in", partial(self.view.zoom, ZOOM)),
            view("Zoom out", partial(self.view.zoom, 1 / ZOOM)),
            view("Fit the picture", self.view.fit),
            view("Enlarge the next stage", self._enlarge_next),
        ]

    def _has_picture(self) -> bool:
        return bool(self.view.plots)

    def _mappable(self) -> bool:
        return bool(self.pictures.drawing and self.pictures.drawing.picture.mappable)

    def _perform(self, action: QAction) -> None:
        if action in self._menu_actions:
            self._menu_commands[self._menu_actions.index(action)].perform()
        else:
            self.pictures.choose(action.data())

    def _view_titles(self) -> tuple[list[str], str]:
        """All that this input can be shown as, and the one that it is."""
        drawing = self.pictures.drawing
        return [
            *(view.title for view in self.pictures.views),
            VALUES,
        ], drawing.view.title if drawing else VALUES

    def _list_views(self) -> None:
        for action in self._view_actions.actions():
            self.menu.removeAction(action)
            self._view_actions.removeAction(action)
            action.deleteLater()
        titles, shown = self._view_titles()
        for title in titles if self.pictures.views else ():
            action = QAction(title, self._view_actions, checkable=True, checked=title == shown)
            action.setData(title)
            self.menu.insertAction(self._separator, action)

    def _toggle_scratch(self) -> None:
        if self.scratch.active:
            self.scratch.leave()
        else:
            self._start_scratch()

    def _start_scratch(self) -> None:
        self.scratch.start()
        (self.view if self._has_picture() else self.scratch_bar.field).setFocus()

    def _escape(self) -> None:
        if self.view.enlarged is not None:
            self.view.enlarge(None)
        elif self.scratch.active and not self.scratch.is_edited:
            self.scratch.leave()

    def _go_to_answer(self, card: StageCard, keys: Part | None) -> None:
        """With no `keys`, to the first part of it that is wrong."""
        check, case = card.check, self.state.case
        if card.stage and check and case:
            wrong = [] if check.fault else differences(check.actual, check.expected, case.comparison)
            first = wrong[0].subject if wrong else ()
            self.pictures.tracing.go_to_answer(card.stage, first if keys is None else keys)

    def _enlarge_next(self) -> None:
        """After the last stage come all of them again."""
        self.view.enlarge(0 if self.view.enlarged is None else self.view.enlarged + 1)

    def _type(self) -> None:
        case, row = self.state.case, self.state.row
        if case and row and row.call:
            call = self.state.scratch.call if self.state.scratch else row.call
            InputDialog(self, case, call, self.scratch.change).open()

    def _keep(self) -> None:
        scratch, fixture = self.state.scratch, self.pictures.fixture
        if not (scratch and fixture):
            return
        expected, source, unproven = "", "Type the value that a correct solution gives.", False
        versus, has_value = fixture.versus()
        if scratch.has_expected:
            expected, source = as_python(scratch.expected), ""
        elif has_value and fixture.row.call is scratch.call:
            expected = as_python(fixture.row.expected)
            source = f"The value below is only what {versus}: check it against the contract."
            unproven = fixture.case.lineup[Stage.FIXED].is_unproven
        KeepDialog(
            self,
            scratch.label,
            scratch.call,
            expected,
            source,
            self._propose,
            unproven=unproven,
            answer=fixture.row.expected,
        ).open()

    def _propose(self, fixture: Fixture) -> None:
        self._proposals.propose([fixture])

    def _show_problem(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.setVisible(bool(message))

    def _show(self) -> None:
        figure = self.pictures.figure
        if figure and figure.has_picture:
            self._show_picture(figure, figure.drawing.view.title if figure.drawing else "")
        elif figure:
            self.view.show_message("")
            self.tree.show_figure(figure, self.context.theme.colours)
        else:
            self._show_emptiness()
        page = self.tree if figure and not figure.has_picture else self.view
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(page)
        self._update_bar()

    def _show_picture(self, figure: Figure, view_title: str) -> None:
        # A scratch copy goes on in the view of the fixture that it was copied from.
        row = self._shown[0] if self.scratch.active else figure.fixture.row.key
        shown = row, figure.fixture.case.id, self.scratch.sessions, view_title
        if shown != self._shown:
            self._shown = shown
            self.editor.field.hide()
            self.view.clear_selection()
            self.view.moved = {}
        self.view.show_figure(figure)

    def _show_progress(self) -> None:
        self.view.show_message("Laying out the picture…")
        self._pages.setCurrentWidget(self.view)
        self._update_bar()

    def _show_emptiness(self) -> None:
        state = self.state
        if state.row:
            return
        if not state.case:
            message = "Open a case, and its fixtures are drawn here."
        elif state.running:
            message = "Running the stages…"
        elif state.runs:
            message = "The programs reported no check, so there is nothing to draw."
        else:
            message = "Run the case to see its fixtures drawn."
        self.view.show_message(message)

    def _update_bar(self) -> None:
        self._keep_button.setEnabled(self.scratch.active)
        row = self.state.row
        locked = row.call.locked if row and row.call else ""
        self._scratch_button.setToolTip(as_markup(locked or "Try a copy of this input, to drag or type in"))
        self._scratch_button.setEnabled(self.scratch.can_start)
        self._scratch_button.setChecked(self.scratch.active)
        self.map_button.setVisible(self._mappable())
        self.map_button.setChecked(self.pictures.map.on)
        for command, action in zip(self._menu_commands, self._menu_actions, strict=True):
            action.setEnabled(not command.enabled or command.enabled())
        self.commands_changed.emit()

    def _restyle(self) -> None:
        self.view.set_colours(self.context.theme.colours)
        self._show()
