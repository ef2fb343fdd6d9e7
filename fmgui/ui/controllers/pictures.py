"""Keeps the figure of the selected row up to date, building it off the GUI thread."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from fmgui.pictures import Examples, View
from fmgui.ui.context import Context
from fmgui.ui.controllers.disagreement import DisagreementMap, map_key
from fmgui.ui.controllers.scratch import SCRATCH_KEY
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.plots.compose import compose
from fmgui.ui.plots.figure import VALUES, Drawing, Figure, FixtureView, draw_input, examples_of
from fmgui.ui.tasks import LatestTask, in_thread

# Until then the last picture stays up, so that quick changes do not flicker.
_SLOW_MS = 200


class PictureController(QObject):
    """The selected row's figure, the views that its input can be drawn in, and the disagreement map."""

    fixture_changed = Signal()  # at once, while the figure may take a moment
    changed = Signal()
    slow = Signal()  # what is on show is another input's, and the new one is taking a while

    def __init__(self, context: Context, tracing: TraceController, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state = context.state
        self.tracing = tracing
        self.map = DisagreementMap(context, self)
        self.fixture: FixtureView | None = None
        self.figure: Figure | None = None
        self.views: list[View] = []
        self._task = LatestTask(context.tasks)
        self._chosen = ""  # the title of the view that the user picked for this case
        self._working_on: object = None
        self._outdated = False
        self._early: tuple[list[View], Figure] | None = None  # ready before its trace, and held back
        self._examples: Examples | None = None
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self._waited)
        state.case_changed.connect(self._case_changed)
        state.results_changed.connect(self._results_changed)
        for signal in (
            state.row_changed,
            state.picked_stage_changed,
            state.activities_changed,
            state.repair_changed,
            state.finished,
            tracing.position_changed,
            tracing.explanation_changed,
        ):
            signal.connect(self._follow_state)
        self.map.changed.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self._task.busy or self._early is not None

    @property
    def drawing(self) -> Drawing | None:
        return self.figure.drawing if self.figure else None

    def choose(self, title: str) -> None:
        """Draw this case's inputs in the view of that title, where they can be."""
        self._chosen = title
        self._refresh(anew=True)

    def _case_changed(self) -> None:
        self._chosen = ""
        self._follow_state()

    def _results_changed(self) -> None:
        if case := self._state.case:
            self._examples = examples_of(case, self._state.runs)

    def _follow_state(self) -> None:
        fixture = self._fixture() if self._state.case and self._state.row else None
        if fixture is None or fixture != self.fixture:
            self.fixture = fixture
            self._refresh()
            self.fixture_changed.emit()

    def _refresh(self, *, anew: bool = False) -> None:
        """`anew` keeps nothing of the drawing that is on show."""
        fixture = self.fixture
        if fixture is None:
            self._task.cancel()
            self.map.forget()
            self._show([], None)
        elif self._task.busy and self._working_on == (fixture.row.key, self._chosen):
            # A layout cannot be interrupted, so a second one for the same row would only slow the first.
            self._outdated = True
        else:
            self._outdated, self._working_on = False, (fixture.row.key, self._chosen)
            if not (self.figure and self.figure.fixture.row.key == fixture.row.key):
                self._slow.start()
            previous = self._early[1].drawing if self._early else self.drawing
            self._task.spawn(self._build(fixture, self._chosen, None if anew else previous))

    def _fixture(self) -> FixtureView:
        state, tracing = self._state, self.tracing
        watch = tracing.watch
        assert state.case and state.row
        scratch = state.scratch if state.row.key == SCRATCH_KEY else None
        # The row follows the scratch input a moment late.
        current = scratch if scratch and scratch.call is state.row.call else None
        return FixtureView(
            state.case,
            state.row,
            self._examples,
            state.activities,
            tracing.sentence,
            has_expected=not scratch or bool(current and current.has_expected),
            others=current.others if current else {},
            waiting=state.running or bool(scratch),
            picked=state.picked_stage if state.picked_stage in state.row.missed_by else None,
            watch=watch,
            position=tracing.position if tracing.is_stepping else None,
            variable=tracing.variable if watch and tracing.variable in watch.names else "",
        )

    async def _build(self, fixture: FixtureView, chosen: str, previous: Drawing | None) -> None:
        try:
            built = await in_thread(lambda _: self._compose(fixture, chosen, previous))
        except Exception:
            # Data that defeats a picture can still be read as values. The fault is reported all the same.
            if chosen != VALUES:
                self.choose(VALUES)
            raise
        views, figure, key = built
        self.map.follow(fixture.case, figure.drawing.picture if figure.drawing else None, key)
        if self._slow.isActive() and self.tracing.busy and fixture.row.key != SCRATCH_KEY:
            # The variables are about to come, and would move the picture.
            self._early = views, figure
        else:
            self._show(views, figure)
        if self._outdated:
            self._refresh()

    def _compose(
        self, fixture: FixtureView, chosen: str, previous: Drawing | None
    ) -> tuple[list[View], Figure, object]:
        """On a task's thread. The last result is the `map_key`, where the map is on."""
        editing = fixture.row.key == SCRATCH_KEY and not fixture.others
        views, drawing = draw_input(fixture, chosen, previous, edited=editing)
        if drawing and self.map.on and (key := map_key(fixture.case, drawing.picture)):
            return views, compose(fixture, drawing, *self.map.marks_for(fixture.case, key)), key
        if chosen == VALUES and not fixture.variable:
            fixture = replace(fixture, watch=None)
        legend = drawing.picture.how_to_edit if drawing and editing else ""
        return views, compose(fixture, drawing, legend=legend), None

    def _waited(self) -> None:
        if self._early and self.fixture and self._early[1].fixture.row.key == self.fixture.row.key:
            self._show(*self._early)
        else:
            self.slow.emit()

    def _show(self, views: list[View], figure: Figure | None) -> None:
        self._slow.stop()
        self._early = None
        self.views, self.figure = views, figure
        self.changed.emit()
