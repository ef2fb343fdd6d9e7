"""Where the open case's notes lie: on which lines of code, and on which fixtures."""

from collections import defaultdict
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles.reviewed.records import parse_fixture
from fmgui.compare.grid import Row, build_rows
from fmgui.model.case import Stage
from fmgui.model.notes import Anchor, FixtureAnchor, LineAnchor, Note
from fmgui.model.review import Discussion
from fmgui.reviews.anchors import find_line, find_row, fixture_anchor, line_anchor
from fmgui.ui.controllers.saved_items import SavedItems
from fmgui.ui.state import Scratch, State

_LONGEST_TOOLTIP = 600


@dataclass
class NoteMark:
    """The notes on one line or one fixture, which a margin shows as one mark."""

    discussions: list[Discussion] = field(default_factory=list)
    drafts: list[Note] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.discussions) + len(self.drafts)

    @property
    def is_open(self) -> bool:
        return bool(self.drafts) or not all(discussion.is_done for discussion in self.discussions)

    @property
    def tooltip(self) -> str:
        """Plain text."""
        lines = []
        for discussion in self.discussions:
            lines += [f"{discussion.review.reviewer}: {discussion.note.text}", *discussion.reply_lines]
        text = "\n".join([*lines, *(f"Your draft: {draft.text}" for draft in self.drafts)])
        return text[:_LONGEST_TOOLTIP] + "…" * (len(text) > _LONGEST_TOOLTIP)


class NoteController(QObject):
    """Finds the sign-offs' notes and the reviewer's drafts in the case as it is now."""

    changed = Signal()  # any mark
    opened = Signal(object)  # the Anchor whose notes the user wants to see, or to add to

    def __init__(self, state: State, drafts: SavedItems[Note], parent: QObject) -> None:
        super().__init__(parent)
        self._state, self._drafts = state, drafts
        self._marks: dict[Anchor, NoteMark] = {}
        self._noted_labels: set[str] = set()
        for signal in (state.standing_changed, state.repair_changed, drafts.changed):
            signal.connect(self._place)

    def on_lines(self, stage: Stage) -> dict[int, NoteMark]:
        """By the number of the line in the stage's source."""
        case, marks = self._state.case, {}
        for anchor, mark in self._marks.items():
            if (
                case
                and isinstance(anchor, LineAnchor)
                and (line := find_line(anchor, case))
                and line[0] is stage
            ):
                marks[line[1]] = mark
        return marks

    def on_row(self, row: Row) -> NoteMark | None:
        return self._marks.get(fixture_anchor(row)) if row.label in self._noted_labels else None

    def at(self, anchor: Anchor) -> NoteMark:
        return self._marks.get(self._as_it_is_now(anchor), NoteMark())

    def open_line(self, stage: Stage, number: int) -> None:
        if self._state.case and (anchor := line_anchor(self._state.case, stage, number)):
            self.opened.emit(anchor)

    def open_row(self, row: Row) -> None:
        self.opened.emit(fixture_anchor(row))

    def go_to(self, note: Note) -> None:
        """Show the fixture or the line that `note` is about."""
        if note.fixture:
            self._go_to_fixture(note.fixture)
        elif note.line and self._state.case and (line := find_line(note.line, self._state.case)):
            self._state.pick_line(*line)
        else:
            self._state.announce("That line is not in the code as it is now.")

    def _place(self) -> None:
        marks: defaultdict[Anchor, NoteMark] = defaultdict(NoteMark)
        for discussion in self._state.standing.discussions:
            if discussion.note.anchor:
                marks[self._as_it_is_now(discussion.note.anchor)].discussions.append(discussion)
        for draft in self._drafts.items:
            if draft.anchor:
                marks[self._as_it_is_now(draft.anchor)].drafts.append(draft)
        if marks or self._marks:
            self._marks = dict(marks)
            self._noted_labels = {anchor.label for anchor in marks if isinstance(anchor, FixtureAnchor)}
            self.changed.emit()

    def _as_it_is_now(self, anchor: Anchor) -> Anchor:
        """A line may have moved since the note was written."""
        case = self._state.case
        if case and isinstance(anchor, LineAnchor) and (line := find_line(anchor, case)):
            return line_anchor(case, *line) or anchor
        return anchor

    def _go_to_fixture(self, anchor: FixtureAnchor) -> None:
        state = self._state
        if row := find_row(anchor, state.rows):
            state.select(row.key)
        elif row := find_row(anchor, build_rows(state.runs)):
            state.set_variant(None)
            state.select(row.key)
        else:
            try:
                fixture = parse_fixture(anchor.proposal)
            except ValueError:
                state.announce("That fixture is not among the results.")
                return
            state.set_scratch(Scratch(fixture.label, fixture.call, fixture.expected, has_expected=True))
            state.announce("That fixture was added by the reviewer, and is not in your grid.")
