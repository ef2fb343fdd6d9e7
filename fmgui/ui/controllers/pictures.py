"""Keeps the figure of the selected row up to date, building it off the GUI thread."""

from PySide6.QtCore import QObject, QTimer, Signal

from fmgui.pictures import Examples, View
from fmgui.ui.context import Context
from fmgui.ui.controllers.disagreement import DisagreementMap, map_key
from fmgui.ui.controllers.scratch import SCRATCH_KEY
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.plots.figure import VALUES, Drawing, Figure, FixtureView, compose, draw_input, examples_of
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
        self._tracing = tracing
        self.map = DisagreementMap(context, self)
        self.fixture: FixtureView | None = None
        self.figure: Figure | None = None
        self.views: list[View] = []
        self._task = LatestTask(context.tasks)
        self._chosen = ""  # the title of the view that the user picked for this case
        self._working_on: object = None
        self._outdated = False
        self._examples: Examples | None = None
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self.slow)
        state.case_changed.connect(self._case_changed)
        state.results_changed.connect(self._results_changed)
        for signal in (
            state.row_changed,
            state.picked_stage_changed,
            state.activities_changed,
            state.repair_changed,
            state.finished,
        ):
            signal.connect(self._follow_state)
        self.map.changed.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self._task.busy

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
        elif self.busy and self._working_on == (fixture.row.key, self._chosen):
            # A layout cannot be interrupted, so a second one for the same row would only slow the first.
            self._outdated = True
        else:
            self._outdated, self._working_on = False, (fixture.row.key, self._chosen)
            if not (self.figure and self.figure.fixture.row.key == fixture.row.key):
                self._slow.start()
            self._task.spawn(self._build(fixture, self._chosen, None if anew else self.drawing))

    def _fixture(self) -> FixtureView:
        state, explanation = self._state, self._tracing.explanation
        assert state.case and state.row
        scratch = state.scratch if state.row.key == SCRATCH_KEY else None
        # The row follows the scratch input a moment late.
        current = scratch if scratch and scratch.call is state.row.call else None
        return FixtureView(
            state.case,
            state.row,
            self._examples,
            state.activities,
            explanation.summary if explanation else "",
            has_expected=not scratch or bool(current and current.has_expected),
            others=current.others if current else {},
            waiting=state.running or bool(scratch),
            picked=state.picked_stage if state.picked_stage in state.row.missed_by else None,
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
        legend = drawing.picture.how_to_edit if drawing and editing else ""
        return views, compose(fixture, drawing, legend=legend), None

    def _show(self, views: list[View], figure: Figure | None) -> None:
        self._slow.stop()
        self.views, self.figure = views, figure
        self.changed.emit()
