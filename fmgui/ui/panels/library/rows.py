"""The library's rows, which are group headings and cases: their model, and how each is painted."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from fmgui.catalog.entry import Entry
from fmgui.catalog.library import Library, Listing
from fmgui.catalog.query import CaseMarks, Grouping, Verified
from fmgui.model.findings import Severity
from fmgui.model.prose import counted, short_title
from fmgui.model.review import ReviewState
from fmgui.ui.text import as_markup, one_line
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme
from fmgui.ui.widgets import Index

_NAMELESS = {
    Grouping.CATEGORY: "No category",
    Grouping.FAMILY: "Family unknown",
    Grouping.EVALUATION_GROUP: "Evaluation group unknown",
}
_RESULT_MARKS = {Verified.HOLDS: ("✓", "holds", "good"), Verified.FAILS: ("✗", "fails", "bad")}
_INDENT = WIDE + TIGHT
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class GroupHeading:
    """The row above a group's cases."""

    name: str  # as the cases give it
    title: str
    counts: str
    collapsed: bool


class ListingModel(QAbstractListModel):
    """A listing as one flat column, because Qt's tree and list views visit every row to lay it out."""

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.library = library
        self.listing = Listing()
        self.collapsed: frozenset[str] = frozenset()
        self._lines: list[Entry | str] = []  # a text is the name of a group
        self._headings: dict[str, GroupHeading] = {}

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self._lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        line = self.at(index.row())
        if isinstance(line, GroupHeading):
            text = f"{line.title}\n{line.counts}{', collapsed' if line.collapsed else ''}"
        else:
            text = self._describe(line)
        return as_markup(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def show(self, listing: Listing, collapsed: Iterable[str]) -> None:
        self.collapsed = frozenset(collapsed)
        lines: list[Entry | str] = []
        for name, entries in listing.groups.items():
            if listing.query.grouping.has_headings:
                lines.append(name)
            if name not in self.collapsed:
                lines += entries
        resized = len(lines) != len(self._lines)
        if resized:
            self.beginResetModel()
        self.listing, self._lines, self._headings = listing, lines, {}
        if resized:
            self.endResetModel()

    def at(self, row: int) -> Entry | GroupHeading:
        line = self._lines[row]
        if isinstance(line, Entry):
            return line
        if line not in self._headings:
            entries, marks = self.listing.groups[line], self.listing.marks
            left = sum(marks[entry.number].needs_me for entry in entries)
            counts = f"{counted(len(entries), 'case')} · " + (f"{left:,} to sign" if left else "none for you")
            title = group_title(line, self.listing.query.grouping)
            self._headings[line] = GroupHeading(line, title, counts, line in self.collapsed)
        return self._headings[line]

    def looks(self, rows: range) -> list[tuple[Entry | GroupHeading, CaseMarks | None]]:
        """All that decides how these rows are painted."""
        lines = (self.at(row) for row in rows if 0 <= row < len(self._lines))
        return [(it, self.listing.marks[it.number] if isinstance(it, Entry) else None) for it in lines]

    def row_of(self, line: Entry | str | None) -> int | None:
        """The row of a case, or of a heading by its group's name."""
        try:
            return None if line is None else self._lines.index(line)
        except ValueError:
            return None

    def _describe(self, entry: Entry) -> str:
        """In words, all that a row shows by its marks, and what it has no room for."""
        result, conflicts = self.library.results.get(entry), self.listing.snapshot.conflicts
        marks = self.listing.marks[entry.number]
        verified, codes = (
            marks.verified.value.lower(),
            ", ".join(dict.fromkeys(code for _, code in marks.findings or ())),
        )
        lines = (
            f"{entry.id}  {entry.title}",
            f"Result: {verified} ({result.run_with})" if result else f"Result: {verified}",
            result.reason if result else "",
            "Not audited" if marks.findings is None else f"Findings: {codes or 'none'}",
            f"Review: {marks.review.caption.lower()}{'; in your queue' if marks.needs_me else ''}",
            "The repair is withheld." if entry.withheld else "",
            "⚑ Another open case has this id and different content." if entry.id in conflicts else "",
            f"Family: {entry.family or 'unknown'}",
            f"Evaluation group: {entry.evaluation_group or 'unknown'}",
            str(entry.location or "Pasted; it is not kept when fmgui closes."),
        )
        return "\n".join(filter(None, lines))


def group_title(name: str, grouping: Grouping) -> str:
    return one_line(name) or _NAMELESS[grouping]


def row_height(font: QFont) -> int:
    return 2 * QFontMetrics(font).height() + 2 * TIGHT + 2


class RowPainter(QStyledItemDelegate):
    """Paints a row on two lines: the id and marks over the title, or a group's name over its counts."""

    def __init__(self, model: ListingModel, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.open_entry: Entry | None = None
        self._model, self._theme = model, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, box, colours = self._model.at(index.row()), option.rect, self._theme.colours
        indent = _INDENT if self._model.listing.query.grouping.has_headings else GAP + 2
        upper = box.adjusted(indent, TIGHT + 1, -GAP, -box.height() // 2)
        lower = upper.translated(0, upper.height())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(line, GroupHeading):
            painter.fillRect(box, QColor(colours.window))
            self._arrow(painter, QPointF(box.left() + _INDENT / 2, upper.center().y() + 1), line.collapsed)
            _write(painter, upper, line.title, colours.text, _styled(option.font, bold=True))
            _write(painter, lower, line.counts, colours.muted, _styled(option.font, small=True))
        else:
            if line == self.open_entry:
                painter.fillRect(box, QColor(colours.selection))
                painter.fillRect(QRect(box.left(), box.top(), 3, box.height()), QColor(colours.accent))
            self._first_line(painter, upper, line, option.font)
            _write(painter, lower, short_title(line.title) or "No title", colours.muted, option.font)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colours.accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5))
        painter.restore()

    def _first_line(self, painter: QPainter, box: QRect, entry: Entry, font: QFont) -> None:
        colours, small, name = self._theme.colours, _styled(font, small=True), one_line(entry.id)
        metrics, marks = QFontMetrics(small), self._marks(entry)
        texts = [f"{symbol} {word}".strip() for symbol, word, _, _ in marks]
        needed = sum(metrics.horizontalAdvance(text) + GAP + TIGHT for text in texts)
        if needed + QFontMetrics(font).horizontalAdvance(name) > box.width():
            texts = [symbol for symbol, _, _, _ in marks]
        painter.setFont(small)
        right = box.right() + 1
        for text, (_, _, tone, boxed) in zip(texts, marks, strict=True):
            width = metrics.horizontalAdvance(text) + (GAP if boxed else 0)
            spot = QRect(right - width, box.top(), width, box.height())
            if boxed:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(getattr(colours, f"{tone}_ground")))
                painter.drawRoundedRect(spot, TIGHT, TIGHT)
            painter.setPen(QColor(getattr(colours, tone)))
            painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, text)
            right -= width + TIGHT + 2
        _write(
            painter, QRect(box.left(), box.top(), right - box.left(), box.height()), name, colours.text, font
        )

    def _marks(self, entry: Entry) -> list[tuple[str, str, str, bool]]:
        """From the right: symbol, word, colour, and whether it is boxed (a review is, a result is not)."""
        known = self._model.listing.marks[entry.number]
        review, errors, warnings = (
            known.review,
            known.severities[Severity.ERROR],
            known.severities[Severity.WARNING],
        )
        signed = review is not ReviewState.UNSIGNED
        marks = [(review.symbol, review.value if signed else "", review.tone, signed)]
        if result := _RESULT_MARKS.get(known.verified):
            marks.append((*result, False))
        if errors or warnings:
            marks.append((f"‼{errors}", "", "bad", False) if errors else (f"⚠{warnings}", "", "warn", False))
        if entry.id in self._model.listing.snapshot.conflicts:
            marks.append(("⚑", "", "warn", False))
        return marks

    def _arrow(self, painter: QPainter, centre: QPointF, collapsed: bool) -> None:
        corners = [(-1.5, -3.5), (2, 0), (-1.5, 3.5)] if collapsed else [(-3.5, -1.5), (0, 2), (3.5, -1.5)]
        painter.setPen(QPen(QColor(self._theme.colours.muted), 1.5))
        painter.drawPolyline([centre + QPointF(x, y) for x, y in corners])


def _styled(font: QFont, *, bold: bool = False, small: bool = False) -> QFont:
    styled = QFont(font)
    if bold:
        styled.setWeight(QFont.Weight.DemiBold)
    if small:
        styled.setPointSizeF(font.pointSizeF() * 0.9)
    return styled


def _write(painter: QPainter, box: QRect, text: str, colour: str, font: QFont) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(
        box, _LEFT, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    )
