"""Help shows the manual in the window, from files."""

import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument

from fmgui.folders import DOCS
from fmgui.ui.panels.guide import GuideDialog
from tests.ui.driving import press

FILLER = "A paragraph.\n\n" * 80


@pytest.fixture
def guide(window, tmp_path, monkeypatch):
    (tmp_path / "images").mkdir()
    picture = QImage(1640, 100, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(tmp_path / "images/wide.png"))
    (tmp_path / "guide.md").write_text(
        f"# Start\n\n![wide](images/wide.png)\n\n{FILLER}## The end\n\n{FILLER}"
    )
    (tmp_path / "more.md").write_text(f"# More\n\n{FILLER}## The `--id` flag\n\nA needle.\n\n{FILLER}")
    monkeypatch.setattr("fmgui.ui.panels.guide.DOCS", tmp_path)
    press(window, "F1")
    return window.findChild(GuideDialog)


def test_f1_shows_the_bundled_guide(window):
    press(window, "F1")
    title = re.match(r"# (.*)", (DOCS / "guide.md").read_text(encoding="utf-8"))[1]
    assert window.findChild(GuideDialog).contents.item(0).text() == title


def test_a_wide_picture_is_fitted_and_a_heading_can_be_gone_to(guide):
    picture = guide.page.loadResource(QTextDocument.ResourceType.ImageResource.value, QUrl("images/wide.png"))
    assert (picture.width(), picture.height()) == (820, 50)
    guide.contents.setCurrentRow(1)
    assert guide.page.verticalScrollBar().value() > 1000


def test_a_link_leads_to_a_heading_of_another_page_and_back(guide):
    guide.page.anchorClicked.emit(QUrl("more.md#the---id-flag"))
    assert [guide.contents.item(row).text() for row in (0, 1)] == ["More", "The --id flag"]
    assert guide.page.verticalScrollBar().value() > 1000
    guide.search.setText("needle")
    guide.search.returnPressed.emit()
    assert guide.page.textCursor().selectedText() == "needle"
    guide.back.click()
    assert guide.contents.item(0).text() == "Start"


def test_a_link_out_of_the_manual_says_so_and_keeps_the_page(guide):
    guide.page.anchorClicked.emit(QUrl("../fmgui/files.py"))
    assert guide.notice.text() == "files.py is in fmgui's source, and not in this manual."
    assert guide.contents.item(0).text() == "Start"
