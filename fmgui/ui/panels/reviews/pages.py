"""Evidence, sign-offs and diffs as Qt rich text. Every word of the user's goes through `_text`."""

import html
from collections.abc import Iterable, Sequence
from itertools import cycle

from PySide6.QtWidgets import QTextBrowser

from fmgui.model.evidence import ChecklistItem, Evidence, GridCell
from fmgui.model.notes import Note
from fmgui.model.prose import code_spans, counted, visible
from fmgui.model.review import Discussion, HistoryEntry, Review, ReviewState, Standing, person
from fmgui.model.run import Outcome
from fmgui.reports.diffs import DiffLine, unified
from fmgui.reviews.changes import Change
from fmgui.reviews.evidence import with_notes_folded
from fmgui.ui.theme import GAP, TIGHT, Theme, code_font
from fmgui.workflows.attached import fixture_lines

_GRID_ROWS = 100


class RichTextView(QTextBrowser):
    """Shows the markup that the functions below make, in the theme's colours."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self._theme = theme
        self._markup = ""
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(GAP)
        theme.changed.connect(self._paint)

    def set_markup(self, markup: str, *, keep_scroll: bool = False) -> None:
        if markup != self._markup:
            self._markup = markup
            self._paint(keep_scroll)

    def _paint(self, keep_scroll: bool = True) -> None:
        colours = self._theme.colours
        inks = "".join(
            f".{ink} {{color: {getattr(colours, ink)}}}" for ink in ("good", "bad", "warn", "muted")
        )
        self.document().setDefaultStyleSheet(
            f"{inks} .old {{background-color: {colours.bad_ground}}}"
            f".new {{background-color: {colours.good_ground}}}"
            f".code {{font-family: '{code_font().family()}', monospace; white-space: pre-wrap}}"
            f".note {{white-space: pre-wrap}} p {{margin: 0 0 {TIGHT}px 0}} td {{padding-right: {GAP}px}}"
            f".heading {{font-weight: 600; margin-top: {GAP}px}}"
        )
        position = self.verticalScrollBar().value() if keep_scroll else 0
        self.setHtml(self._markup)
        self.verticalScrollBar().setValue(position)


def _text(text: object, style: str = "") -> str:
    escaped = html.escape(visible(text))
    return f"<span class='{style}'>{escaped}</span>" if style else escaped


def paragraph(text: object, style: str = "") -> str:
    return f"<p class='{style}'>{_text(text)}</p>"


def _table(rows: Iterable[Sequence[str]]) -> str:
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return (
        "<table cellspacing='0' cellpadding='1'>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
    )


def checklist_table(items: Iterable[ChecklistItem]) -> str:
    return _table(
        (
            f"<b>{_text(item.mark.symbol, item.mark.tone)}</b>",
            f"<nobr>{_text(item.topic)}</nobr>",
            _text(item.text),
        )
        for item in items
    )


def checklist(evidence: Evidence) -> str:
    page = checklist_table(evidence.checklist)
    if evidence.not_checked:
        page += paragraph("Not checked", "heading")
        page += _table((_text("–", "muted"), _text(line)) for line in evidence.not_checked)
    return page


def findings(evidence: Evidence) -> str:
    if not evidence.findings:
        return ""
    return paragraph("Findings", "heading") + _table(
        (
            f"<nobr>{_text(finding.level, finding.tone)}</nobr>",
            f"{_message(finding.message)} {_text(finding.dismissed, 'muted')}",
        )
        for finding in with_notes_folded(evidence.findings)
    )


def _message(message: str) -> str:
    return "".join(map(_text, code_spans(message), cycle(("", "code"))))


def note_page(note: Note, review: Review | None = None) -> str:
    """With the line that it is on or, where the sign-off's grid has just one of that name, the fixture."""
    quote = note.line.quote if note.line else ""
    if note.fixture and review:
        rows = [row for row in review.evidence.grid if row.label == note.fixture.label]
        quote = f"{rows[0].input} → {rows[0].expected}" if len(rows) == 1 else ""
    place = paragraph(f"On {note.anchor or 'the case'}", "muted")
    return place + (quote and paragraph(quote, "code")) + paragraph(note.text, "note")


def discussion_page(discussion: Discussion) -> str:
    replies = (paragraph(f"↳ {line}", "note") for line in discussion.reply_lines)
    return note_page(discussion.note, discussion.review) + "".join(replies)


def entry_page(entry: HistoryEntry, status: str) -> str:
    tone, aside = (entry.tone, entry.when) if status == "current" else ("muted", f"{entry.when} · {status}")
    return (
        f"<p><b>{_text(f'{entry.symbol} {entry.caption}', tone)}</b> by {_text(entry.reviewer)} "
        f"{_text(f'· {aside}', 'muted')}</p>"
    ) + (paragraph(entry.note.strip(), "note") if entry.note.strip() else "")


def verdicts(standing: Standing, reviewer: str) -> str:
    """The other reviewers' latest verdicts and reasons, with any that were set aside and why."""
    latest = {person(review.reviewer): review for review in standing.reviews if not review.is_by(reviewer)}
    page = ""
    for review in latest.values():
        page += entry_page(review, standing.status_of(review))
        page += paragraph(f"Attaches {review.attached}.", "muted") if review.attached else ""
    page += "".join(entry_page(entry, "current") for entry in standing.dismissals if entry.verdict_of)
    if waiting := [discussion for discussion in standing.discussions if not discussion.is_done]:
        page += paragraph(counted(len(waiting), "open note"), "heading")
        for discussion in waiting:
            note = discussion.note
            page += paragraph(f"{discussion.review.reviewer}, on {note.anchor}: {note.text}", "note")
    return page


def attached_fixtures(review: Review) -> str:
    lines = fixture_lines(review)
    rest = paragraph(f"and {len(lines) - _GRID_ROWS} more", "muted") if lines[_GRID_ROWS:] else ""
    shown = "".join(paragraph(line, "code") for line in lines[:_GRID_ROWS])
    return shown and paragraph("Attached fixtures", "heading") + shown + rest


def review_page(review: Review, standing: Standing) -> str:
    evidence = review.evidence
    python = f", Python {evidence.python}" if evidence.python else ""
    local = evidence.local_repair if evidence.local_repair != review.repair else ""
    stages = (
        (
            f"<nobr>{_text(stage.name)}</nobr>",
            _text(stage.provenance, "muted"),
            _text(stage.sha256 or "", "code"),
        )
        for stage in evidence.stages
    )
    return "".join(
        (
            entry_page(review, standing.status_of(review)),
            *map(discussion_page, standing.discussions_of(review)),
            attached_fixtures(review),
            paragraph("Attached repair", "heading") + paragraph(review.repair, "code")
            if review.repair
            else "",
            paragraph("Checked when it was signed", "heading"),
            checklist(evidence),
            findings(evidence),
            _grid(evidence),
            paragraph("Sources", "heading"),
            _table([*stages, ("fingerprint", "", _text(review.fingerprint, "code"))]),
            paragraph(f"fmgui {evidence.fmgui}{python}", "muted"),
            paragraph("Local repair", "heading") + paragraph(local, "code") if local else "",
        )
    )


def _grid(evidence: Evidence) -> str:
    if not evidence.grid:
        return ""
    titles = {stage.name: stage.title for stage in evidence.stages if stage.has_code}
    heads = [_text(head, "muted") for head in ("fixture", "expected", *titles.values())]
    rows = [
        [_text(row.label), _text(row.expected), *(_cell(row.cells.get(name)) for name in titles)]
        for row in evidence.grid[:_GRID_ROWS]
    ]
    left_out = len(evidence.grid) - len(rows)
    rest = paragraph(f"and {counted(left_out, 'more fixture')}", "muted") if left_out else ""
    return paragraph("Results", "heading") + _table([heads, *rows]) + rest


def _cell(cell: GridCell | None) -> str:
    if cell is None:
        return _text("–", "muted")
    mark = cell.mark
    return _text(mark, "good") if cell.outcome is Outcome.PASSED else _text(f"{mark} {cell.actual}", "bad")


def changes_page(changes: Iterable[Change]) -> str:
    return "".join(
        f"<p class='heading'>Since it was signed: {_message(change.summary)}</p>"
        + "".join(paragraph(line, "code") for line in change.details)
        + diff(change.before, change.after)
        for change in changes
    )


def diff(before: str, after: str) -> str:
    rows = "".join(map(_diff_row, unified(before, after))) if before != after else ""
    return rows and f"<table width='100%' cellspacing='0'>{rows}</table>"


def _diff_row(line: DiffLine) -> str:
    ground = {"-": "old", "+": "new", "…": "muted"}.get(line.sign, "")
    code = "".join(
        f"<b><u>{_text(piece.text)}</u></b>" if piece.changed else _text(piece.text) for piece in line.pieces
    )
    margin = _text(f"{line.number or ''} {line.sign}", "code")
    return (
        f"<tr><td class='{ground}' width='52' align='right'>{margin}</td>"
        f"<td class='{ground}'><span class='code'>{code}</span></td></tr>"
    )


def standing_line(standing: Standing, changes: Iterable[Change], approvals: int | None) -> str:
    """Where the case stands, in plain sentences."""
    notes = f"{counted(standing.open_notes, 'open note')}." if standing.open_notes else ""
    state = "Changes taken." if standing.state is ReviewState.LOOK_AGAIN else _state_line(standing, changes)
    is_short = approvals and standing.state is ReviewState.ACCEPTED and not standing.is_approved(approvals)
    tally = f"It has {standing.acceptances} of {approvals} approvals." if is_short else ""
    return " ".join(filter(None, (state, tally, standing.look_again, notes)))


def _state_line(standing: Standing, changes: Iterable[Change]) -> str:
    if standing.state is ReviewState.UNSIGNED:
        return "No verdict counts: each was dismissed." if standing.set_aside else "Not signed yet."
    if standing.state is ReviewState.STALE:
        summary = ", ".join(change.summary for change in changes).replace("`", "")
        return f"Stale. Since it was signed: {summary}."
    if standing.state is ReviewState.DISPUTED:
        sides = (f"{vote.caption.lower()} by {vote.reviewer}" for vote in standing.counted)
        return f"Disputed: {', '.join(sides)}."
    return f"{standing.state.caption} by {', '.join(vote.reviewer for vote in standing.counted)}."
