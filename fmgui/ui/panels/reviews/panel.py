"""The Reviews tab: where the open case stands, and the commands that change that."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from fmgui.model.fixture import Fixture
from fmgui.model.notes import Anchor, LineAnchor, Note
from fmgui.model.review import Discussion, Review, Standing
from fmgui.reviews.changes import describe_changes
from fmgui.ui.actions import FIXTURE_MENU, LINE_MENU, Command, add_context_menu
from fmgui.ui.context import Context
from fmgui.ui.controllers.attached import AttachedWorkController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.controllers.sharing import SharingController
from fmgui.ui.file_dialogs import ask_file
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.reviews import pages
from fmgui.ui.panels.reviews.attached import AttachedWorkDialog
from fmgui.ui.panels.reviews.deciding import DismissalDialog
from fmgui.ui.panels.reviews.dialogs import FixtureChooser
from fmgui.ui.panels.reviews.history import HistoryItem, HistoryList
from fmgui.ui.panels.reviews.notes import NoteDialog
from fmgui.ui.panels.reviews.sharing import SharingStrip
from fmgui.ui.panels.reviews.signoff import SignOffDialog
from fmgui.ui.text import label, set_role
from fmgui.ui.widgets.layouts import bar, button, split, stack, tools

_HOW_TO = (
    "Sign off when you have decided. A checklist shows what was checked and what was not.",
    "Before that, right-click a fixture or a line of code to add a note to it.",
)
_LONGEST_HEADLINE = 300


class ReviewPanel(Panel):
    """The history on the left and the selected entry on the right. It opens the dialogs of reviewing."""

    def __init__(
        self,
        context: Context,
        reviews: ReviewController,
        proposals: ProposalController,
        sharing: SharingController,
        attached: AttachedWorkController,
        open_case: OpenCaseController,
    ) -> None:
        super().__init__(context)
        self.dialog: SignOffDialog | None = None
        self.headline = label(wrap=True)
        self.history = HistoryList(context.theme)
        self.page = pages.RichTextView(context.theme, "The selected sign-off or note")
        self.strip = SharingStrip(context, sharing)
        self._reviews, self._proposals, self._attached = reviews, proposals, attached
        self._open_case = open_case
        self._shown: object = None
        self.attached_button = button("Attached work…", self.see_attached, "See it before any of it is run")
        self.export_button = button(
            "Export…", self.strip.ask_export, "One file with the case and its reviews"
        )
        self.import_button = button(
            "Import",
            sharing.import_open_case,
            "Keep this file's reviews of the case, so that your own copy has them",
        )
        self.tools.setLayout(tools(self.attached_button, self.import_button, self.export_button))
        self.row_buttons: dict[str, QToolButton] = {
            command.text: button(command.text, command.perform) for command in self._row_commands()
        }
        selected = QWidget()
        selected.setLayout(stack(self.page, bar(None, *self.row_buttons.values()), grow=self.page))
        columns = split(Qt.Orientation.Horizontal, self.history, selected)
        columns.setSizes([4200, 5800])
        self.setLayout(stack(bar(self.headline, grow=self.headline), columns, self.strip, grow=columns))
        self.focus_target = self.history
        add_context_menu(self.history, self._row_commands)
        reviews.changed.connect(self._refresh)
        reviews.notes.opened.connect(self._open_notes)
        context.theme.changed.connect(self._refresh)
        proposals.preview_needed.connect(self._preview_proposals)
        attached.previewed.connect(self._show_attached)
        sharing.report_started.connect(self.come_forward)
        self.history.currentItemChanged.connect(self._show_item)
        self.history.itemActivated.connect(self._activate)
        self._refresh()

    def commands(self) -> list[Command]:
        return [
            Command("Review", "Sign off…", self.sign_off, "Ctrl+Return", self._has_case, section=1),
            Command("File", "Add fixtures from a file…", self._ask_fixtures, "", self._has_case, section=2),
            Command(FIXTURE_MENU, "Add a note…", self._note_on_fixture, section=7),
            Command(
                FIXTURE_MENU, "Confirm the expected value", self._confirm, "", self._can_confirm, section=7
            ),
            Command(LINE_MENU, "Add a note…", self._note_on_line, section=7),
        ]

    def sign_off(self) -> None:
        self._reviews.when_drafts_are_read(lambda: self._edit(self._reviews.latest_draft(Note(""))))

    def see_attached(self) -> None:
        """That of the selected sign-off, or else the latest."""
        review = self._item.review
        if offer := review if review and review.attached else self.state.standing.latest_attached():
            self._attached.preview(offer)

    def _row_commands(self) -> list[Command]:
        """What can be done to the selected row: its context menu, and the buttons under its page."""

        def is_done(done: bool) -> bool:
            return self._discussion is not None and self._discussion.is_done is done

        state, command = self.state, partial(Command, "")
        return [
            command(
                "Go there", self._go_to_note, "", lambda: bool(self._item.note and self._item.note.anchor)
            ),
            command("Edit…", self._edit_selected, "", lambda: bool(self.history.draft)),
            command("Answer…", self._answer, "", lambda: self._discussion is not None),
            command("Mark done", self._toggle_done, "", partial(is_done, False)),
            command("Reopen", self._toggle_done, "", partial(is_done, True)),
            command("Dismiss…", self._dismiss, "", lambda: self._vote in state.standing.counted),
            command("Restore…", self._dismiss, "", lambda: self._vote in state.standing.set_aside),
        ]

    @property
    def _item(self) -> HistoryItem:
        return self.history.item or HistoryItem()

    @property
    def _vote(self) -> Review | None:
        return None if self._item.note else self._item.review

    @property
    def _discussion(self) -> Discussion | None:
        item = self._item
        return (
            self.state.standing.discussions_of(item.review)[item.index] if item.review and item.note else None
        )

    def _has_case(self) -> bool:
        return self.state.case is not None

    def _refresh(self) -> None:
        standing = self._reviews.standing
        if standing:
            line = pages.standing_line(standing, self._reviews.changes, self.state.approvals)
            text, role = f"{standing.state.symbol} {line}", standing.state.tone
        elif self._reviews.read_fault:
            text, role = "⚠ The reviews cannot be read.", "bad"
        else:
            text, role = "Reading the reviews…" if self.state.case else "No case is open.", "muted"
        self.headline.setText(text[:_LONGEST_HEADLINE] + "…" * (len(text) > _LONGEST_HEADLINE))
        set_role(self.headline, role)
        self.history.fill(standing or Standing(), self._reviews.drafts.items)
        self.history.setVisible(self.history.item is not None)
        self.attached_button.setVisible(self.state.standing.latest_attached() is not None)
        self.import_button.setVisible(bool(self.state.case and self.state.case.history))
        self.export_button.setVisible(bool(self.state.standing.history))
        self._show_item()

    def _show_item(self) -> None:
        fault = self._reviews.drafts.fault or self._reviews.read_fault
        # Every keystroke in a note comes here, and a diff is too slow to make again for each.
        if (shown := (self.history.item, self._reviews.standing, fault, self._has_case())) != self._shown:
            self._shown = shown
            self.page.set_markup((pages.paragraph(fault, "bad") if fault else "") + self._item_page())
            for command in self._row_commands():
                self.row_buttons[command.text].setVisible(bool(command.enabled and command.enabled()))

    def _item_page(self) -> str:
        item, standing = self._item, self._reviews.standing
        if not self._has_case():
            return pages.paragraph("Open a case to see its sign-offs.", "muted")
        if self._discussion:
            return pages.discussion_page(self._discussion)
        if item.note:
            return pages.note_page(item.note) + pages.paragraph("It goes with your next sign-off.", "muted")
        if item.review and standing:
            changes = pages.changes_page(describe_changes(item.review.content, standing.content))
            return changes + pages.review_page(item.review, standing)
        if item.entry and standing:
            return pages.entry_page(item.entry, standing.status_of(item.entry))
        return "".join(pages.paragraph(line, "muted") for line in _HOW_TO if standing)

    def _activate(self) -> None:
        if self._item.note and self._item.note.anchor:
            self._go_to_note()
        else:
            self._edit_selected()

    def _go_to_note(self) -> None:
        if self._item.note:
            self._reviews.notes.go_to(self._item.note)

    def _answer(self) -> None:
        if self._item.note and self._item.note.anchor:
            self._open_notes(self._item.note.anchor)

    def _toggle_done(self) -> None:
        case, discussion = self.state.case, self._discussion
        if case and discussion and self._reviews.is_name_known:
            self._reviews.reply(case, discussion, self.state.reviewer, "", done=not discussion.is_done)
        else:
            self._answer()  # which asks for the name

    def _dismiss(self) -> None:
        if self.state.case and self._vote:
            DismissalDialog(self, self.context, self._reviews, self.state.case, self._vote).open()

    def _note_on_fixture(self) -> None:
        if self.state.row:
            self._reviews.notes.open_row(self.state.row)

    def _can_confirm(self) -> bool:
        return bool(self._proposals.selected and not self._proposals.selected.confirmed)

    def _confirm(self) -> None:
        if fixture := self._proposals.selected:
            self._proposals.keep([replace(fixture, confirmed=True)])
            self.state.announce(f"The expected value of {fixture.label} is confirmed.")

    def _note_on_line(self) -> None:
        if self.state.code_cursor:
            self._reviews.notes.open_line(*self.state.code_cursor)

    def _open_notes(self, anchor: Anchor) -> None:
        blank = Note("", line=anchor) if isinstance(anchor, LineAnchor) else Note("", fixture=anchor)
        notes = self._reviews.notes
        self._reviews.when_drafts_are_read(lambda: self._edit([blank, *notes.at(anchor).drafts][-1]))

    def _edit_selected(self) -> None:
        if self.history.draft:
            self._edit(self.history.draft)

    def _edit(self, draft: Note) -> None:
        """A note on the case as a whole is the note of a sign-off."""
        case = self.state.case
        if case and draft.anchor:
            NoteDialog(self, self.context, self._reviews, case, draft, draft.anchor).open()
        elif case and not self.dialog:
            self.dialog = SignOffDialog(self, self.context, self._reviews, self._proposals, case, draft)
            self.dialog.finished.connect(self._dialog_closed)
            self.dialog.accepted.connect(lambda: self._open_case.open_next_in_queue(f"{case.id} is signed. "))
            self.dialog.open()

    def _dialog_closed(self) -> None:
        self.dialog = None

    def _show_attached(self, review: Review) -> None:
        if self.state.case:
            AttachedWorkDialog(self, self.context, self._attached, self.state.case, review).open()

    def _ask_fixtures(self) -> None:
        ask_file(self, "Add fixtures", "Fixtures (*.json *.jsonl *.py)", self._proposals.add_file)

    def _preview_proposals(self, fixtures: list[Fixture]) -> None:
        dialog = FixtureChooser(
            self, "Add", fixtures, self._proposals.keep, self._proposals.doubtful_inputs()
        )
        self.state.case_changed.connect(dialog.reject)
        dialog.open()
