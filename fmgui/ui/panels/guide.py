"""Shows the manual that ships with fmgui, starting at its guide."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from fmgui.folders import DOCS
from fmgui.ui.text import label
from fmgui.ui.theme import GAP, TIGHT, WIDE, code_font
from fmgui.ui.widgets.layouts import bar, button, open_at, split, stack

_GUIDE = "guide.md"
_SIZE = QSize(1120, 820)
_CONTENTS_WIDTH = 220
_PICTURE_WIDTH = 820


class GuideDialog(QDialog):
    """A page of the manual beside its headings. It stays open while the user works in the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Guide")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = _Page()
        self.contents = QListWidget()
        self.contents.setAccessibleName("Headings of this page")
        self.contents.setWordWrap(True)
        self.contents.setSpacing(TIGHT)
        self.search = QLineEdit(placeholderText="Find on this page")
        self.search.setAccessibleName(self.search.placeholderText())
        self.notice = label(role="muted")
        self.back = button("‹ Back", self.page.backward)
        self.back.setEnabled(False)
        columns = split(Qt.Orientation.Horizontal, self.contents, self.page)
        columns.setStretchFactor(1, 1)
        columns.setSizes([_CONTENTS_WIDTH, _SIZE.width() - _CONTENTS_WIDTH])
        top = bar(self.back, button("Guide", self.page.home), self.notice, self.search, grow=self.notice)
        self.setLayout(stack(top, columns, grow=columns))
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.sourceChanged.connect(self._list_headings)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentTextChanged.connect(lambda text: self.page.scrollToAnchor(_anchor(text)))
        self.search.returnPressed.connect(self._find)
        open_at(self, _SIZE.width(), _SIZE.height())
        self.page.setSource(QUrl.fromLocalFile(DOCS / _GUIDE))
        self.page.setFocus()

    def _list_headings(self) -> None:
        self.notice.clear()
        self.contents.clear()
        blocks = _blocks(self.page.document())
        self.contents.addItems(
            [block.text() for block in blocks if block.blockFormat().headingLevel() in (1, 2)]
        )

    def _follow(self, link: QUrl) -> None:
        target = self.page.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
        elif target.fileName().endswith(".md") and Path(target.toLocalFile()).is_file():
            self.page.setSource(target)
        else:
            self.notice.setText(f"{target.fileName()} is in fmgui's source, and not in this manual.")

    def _find(self) -> None:
        """From the cursor on, and then from the top."""
        text = self.search.text()
        if not (found := self.page.find(text)):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            found = self.page.find(text)
        self.notice.setText("" if found else "Not on this page.")


class _Page(QTextBrowser):
    """Qt's Markdown, with what it lacks: anchors at headings, pictures that fit, and some space."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The manual")
        self.document().setDocumentMargin(WIDE)
        self.sourceChanged.connect(self._finish_page)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(self.source().resolved(QUrl(name)).toLocalFile())
        if image.width() > _PICTURE_WIDTH:
            ratio = self.devicePixelRatio()
            image = image.scaledToWidth(
                round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(ratio)
        return image

    def _finish_page(self, source: QUrl) -> None:
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        for block in _blocks(self.document()):
            self._style_block(block)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setCellPadding(TIGHT)
                style.setBorderBrush(self.palette().mid())
                style.setBorder(1)
                style.setBorderCollapse(True)
                style.setTopMargin(GAP)
                style.setBottomMargin(GAP)
                frame.setFormat(style)
        edit.endEditBlock()
        self.scrollToAnchor(source.fragment())

    def _style_block(self, block: QTextBlock) -> None:
        cursor, style = QTextCursor(block), block.blockFormat()
        if style.headingLevel():
            style.setTopMargin(WIDE + GAP)
            style.setBottomMargin(GAP)
        elif style.nonBreakableLines():
            style.setBackground(self.palette().window())
        cursor.setBlockFormat(style)
        for piece in block.textFormats():
            letters = piece.format
            if style.headingLevel() and piece.start == 0:
                letters.setAnchor(True)
                letters.setAnchorNames([_anchor(block.text())])
            if letters.fontFixedPitch() or style.nonBreakableLines():
                letters.setFont(code_font())
            if letters.anchorHref():
                letters.setForeground(self.palette().link())
            cursor.setPosition(block.position() + piece.start)
            cursor.setPosition(block.position() + piece.start + piece.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(letters)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _anchor(heading: str) -> str:
    """As GitHub names it, which is what the pages' links use."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
