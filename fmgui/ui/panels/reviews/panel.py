"""The Reviews tab: where the open case stands, and the commands that change that."""

from functools import partial

from PySide6.QtCore import Qt

from fmgui.model.fixture import Fixture
from fmgui.model.review import Note, Review, ReviewState, Standing, Vote
from fmgui.reviews.anchors import fixture_anchor, line_anchor
from fmgui.reviews.changes import describe_changes
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.handback import HandbackController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.controllers.sharing import SharingController
from fmgui.ui.file_dialogs import ask_file
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.reviews import pages
from fmgui.ui.panels.reviews.deciding import DismissalDialog, TeamDialog
from fmgui.ui.panels.reviews.dialogs import FixtureChooser, NoteDialog
from fmgui.ui.panels.reviews.handback import HandbackDialog
from fmgui.ui.panels.reviews.history import HistoryList
from fmgui.ui.panels.reviews.sharing import SharingStrip
from fmgui.ui.panels.reviews.signoff import SignOffDialog
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar, button, split, stack

_HOW_TO = (
    "Press Ctrl+Return to sign this case off. A checklist shows what was checked and what was not.",
    "Before that, Ctrl+Shift+N puts a note on the selected fixture, and Ctrl+Shift+L on a line of code.",
)


class ReviewPanel(Panel):
    """The history on the left and the selected entry on the right. It opens the dialogs of reviewing."""

    def __init__(
        self,
        context: Context,
        reviews: ReviewController,
        proposals: ProposalController,
        sharing: SharingController,
        handback: HandbackController,
        open_case: OpenCaseController,
    ) -> None:
        super().__init__(context)
        self.dialog: SignOffDialog | None = None
        self.headline = ElidedLabel()
        self.history = HistoryList(context.theme)
        self.page = pages.RichTextView(context.theme, "The selected sign-off or note")
        self.strip = SharingStrip(context, sharing)
        self._reviews, self._proposals, self._handback = reviews, proposals, handback
        self._open_case = open_case
        self._shown: object = None
        self._buttons = {
            button("Note on fixture…", self.note_on_fixture, "Ctrl+Shift+N"): self._has_row,
            button("Note on line…", self.note_on_line, "Ctrl+Shift+L"): self._has_case,
        }
        self.handback_button = button("See what was handed back…", self.see_handback, "Ctrl+Shift+H")
        self.aside_button = button(
            "Set aside…", self.set_aside, "Take the selected verdict out, with a reason"
        )
        columns = split(Qt.Orientation.Horizontal, self.history, self.page)
        columns.setSizes([380, 620])
        top = bar(self.headline, self.handback_button, self.aside_button, *self._buttons, grow=self.headline)
        self.setLayout(stack(top, columns, self.strip, grow=columns))
        reviews.changed.connect(self._refresh)
        context.theme.changed.connect(self._refresh)
        proposals.changed.connect(self.commands_changed)
        proposals.preview_needed.connect(self._preview_proposals)
        handback.previewed.connect(self._show_handback)
        sharing.report_started.connect(self.come_forward)
        self.history.currentItemChanged.connect(self._show_item)
        self.history.itemActivated.connect(self._activate)
        self.history.edit_key.activated.connect(self._edit_selected_draft)
        for signal in (self.state.row_changed, self.state.results_changed):
            signal.connect(self._enable_buttons)
        self._refresh()

    def commands(self) -> list[Command]:
        review, edit = partial(Command, "Review", section=2), partial(Command, "Edit", section=7)
        proposals = self._proposals
        return [
            review("Sign off…", self.sign_off, "Ctrl+Return", self._has_case, section=1),
            review("Note on fixture…", self.note_on_fixture, "Ctrl+Shift+N", self._has_row),
            review("Note on line…", self.note_on_line, "Ctrl+Shift+L", self._has_case),
            review("Edit draft note…", self._edit_selected_draft, "", lambda: bool(self.history.draft)),
            review(
                "See what was handed back…",
                self.see_handback,
                "Ctrl+Shift+H",
                lambda: bool(self._offer),
                section=3,
            ),
            review(
                "Set aside or restore the verdict…", self.set_aside, "", lambda: bool(self._vote), section=3
            ),
            review("Name and approvals…", self._ask_team, section=9),
            Command("File", "Add fixtures from a file…", self._ask_fixtures, "", self._has_case, section=2),
            edit("Remove this proposed fixture", self._remove_one, "", lambda: bool(proposals.selected)),
            edit("Remove proposed fixtures…", self._remove_many, "", lambda: bool(proposals.fixtures)),
            edit(
                "Undo keeping or removing fixtures", proposals.undo, "Ctrl+Alt+Z", lambda: proposals.can_undo
            ),
        ]

    def sign_off(self) -> None:
        self._edit_latest(Note(""))

    def note_on_fixture(self) -> None:
        if fixture := self._proposals.selected if self.state.scratch else self.state.row:
            self._edit_latest(Note("", fixture=fixture_anchor(fixture)))
        else:
            self.state.announce("Keep this input as a proposed fixture first; then it can take a note.")

    def note_on_line(self) -> None:
        case, cursor = self.state.case, self.state.code_cursor
        if anchor := line_anchor(case, *cursor) if case and cursor else None:
            self._edit_latest(Note("", line=anchor))
        else:
            self.state.announce("Pick a line in the Code tab first.")

    def see_handback(self) -> None:
        if self._offer:
            self._handback.preview(self._offer)

    def set_aside(self) -> None:
        if self._vote:
            self._ask_reason(self._vote)

    @property
    def _offer(self) -> Review | None:
        """The selected sign-off if it hands something back, or else the latest that does."""
        review = self.history.item.review if self.history.item else None
        return review if review and review.handed_back else self._reviews.handback

    @property
    def _vote(self) -> Review | None:
        """The selected sign-off, if it counts or is set aside."""
        review, standing = self.history.item.review if self.history.item else None, self._reviews.standing
        return review if standing and review in (*standing.counted, *standing.set_aside) else None

    def _ask_reason(self, target: str | Vote) -> None:
        if self.state.case:
            DismissalDialog(self, self.context, self._reviews, self.state.case, target).open()

    def _ask_team(self) -> None:
        TeamDialog(self, self.context, self._reviews).open()

    def _show_handback(self, review: Review) -> None:
        if self.state.case:
            HandbackDialog(self, self.context, self._handback, self.state.case, review).open()

    def _has_case(self) -> bool:
        return self.state.case is not None

    def _has_row(self) -> bool:
        return self.state.row is not None

    def _enable_buttons(self) -> None:
        for widget, enabled in self._buttons.items():
            widget.setEnabled(enabled())

    def _refresh(self) -> None:
        standing = self._reviews.standing
        if standing:
            line = pages.standing_line(standing, self._reviews.changes, self.state.approvals)
            text, role = f"{standing.state.symbol} {line}", standing.state.tone
        elif self._reviews.read_fault:
            text, role = "⚠ The reviews cannot be read.", "bad"
        else:
            text, role = "Reading the reviews…" if self.state.case else "No case is open.", "muted"
        self.headline.say(text, role)
        self.history.fill(standing or Standing(), self._reviews.drafts.items)
        self.history.setVisible(self.history.item is not None)
        self._enable_buttons()
        self._show_item()

    def _show_item(self) -> None:
        fault = self._reviews.drafts.fault or self._reviews.read_fault
        # Every keystroke in a note comes here, and a diff is too slow to make again for each.
        if (shown := (self.history.item, self._reviews.standing, fault, self._has_case())) != self._shown:
            self._shown = shown
            self.page.set_markup((pages.paragraph(fault, "bad") if fault else "") + self._item_page())
            self._show_buttons()
            self.commands_changed.emit()

    def _show_buttons(self) -> None:
        """Setting aside has a button only where it settles something, or can be undone."""
        vote, standing = self._vote, self._reviews.standing or Standing()
        is_aside = vote in standing.set_aside
        self.handback_button.setVisible(self._offer is not None)
        self.aside_button.setVisible(bool(vote) and (is_aside or standing.state is ReviewState.DISPUTED))
        self.aside_button.setText("Restore…" if is_aside else "Set aside…")
        self.aside_button.setAccessibleName(self.aside_button.text())

    def _item_page(self) -> str:
        item, case, standing = self.history.item, self.state.case, self._reviews.standing
        if case is None:
            return pages.paragraph("Choose a case in the library to see its sign-offs.", "muted")
        if item and item.note:
            action = "goes there" if item.review else "goes there, and F2 edits it"
            hint = f"Return {action}." if item.note.anchor else "Return takes up your sign-off again."
            return pages.note_page(item.note, item.review) + pages.paragraph(hint, "muted")
        if item and item.review and standing:
            changes = pages.changes_page(describe_changes(item.review.content, standing.content))
            return changes + pages.review_page(item.review, standing.status_of(item.review))
        if item and item.entry and standing:
            return pages.entry_page(item.entry, standing.status_of(item.entry))
        return "".join(pages.paragraph(line, "muted") for line in _HOW_TO if standing)

    def _activate(self) -> None:
        item = self.history.item
        if item and item.note and item.note.anchor:
            self._reviews.go_to(item.note)
        else:
            self._edit_selected_draft()

    def _edit_selected_draft(self) -> None:
        if self.history.draft:
            self._edit(self.history.draft)

    def _edit_latest(self, blank: Note) -> None:
        self._reviews.when_drafts_are_read(lambda: self._edit(self._reviews.latest_draft(blank)))

    def _edit(self, draft: Note) -> None:
        """A note on the case as a whole is the note of a sign-off."""
        case = self.state.case
        if case and draft.anchor:
            NoteDialog(self, self._reviews, case, draft).open()
        elif case and not self.dialog:
            self.dialog = SignOffDialog(self, self.context, self._reviews, self._proposals, case, draft)
            self.dialog.finished.connect(self._dialog_closed)
            self.dialog.accepted.connect(lambda: self._open_case.open_next_in_queue(f"{case.id} is signed. "))
            self.dialog.open()

    def _dialog_closed(self) -> None:
        self.dialog = None

    def _ask_fixtures(self) -> None:
        ask_file(self, "Add fixtures", "Fixtures (*.json *.jsonl)", self._proposals.add_file)

    def _preview_proposals(self, fixtures: list[Fixture]) -> None:
        self._show_for_case(
            FixtureChooser(self, "Keep", fixtures, self._proposals.keep, self._proposals.doubtful_inputs())
        )

    def _remove_one(self) -> None:
        if self._proposals.selected:
            self._proposals.remove([self._proposals.selected])

    def _remove_many(self) -> None:
        self._show_for_case(FixtureChooser(self, "Remove", self._proposals.fixtures, self._proposals.remove))

    def _show_for_case(self, dialog: FixtureChooser) -> None:
        self.state.case_changed.connect(dialog.reject)
        dialog.open()
