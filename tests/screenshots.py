"""The manual's pictures of the real window: `python -m tests.screenshots FOLDER`."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from fmgui.ui.app import headless_app
from fmgui.ui.context import Context
from fmgui.ui.launch import Request, open_window
from tests.benchmarks.soak import pause


def settle(window):
    pause(500)
    while not window.context.tasks.idle:
        pause(200)


def show_case(window, case_id):
    window.open_case.open(window.cases.snapshot.by_id[case_id])
    settle(window)


def main(folder):
    def save(widget, name):
        assert widget.grab().save(str(Path(folder, f"{name}.png")))

    with tempfile.TemporaryDirectory() as home:
        os.environ["FMGUI_HOME"] = home
        headless_app()
        window = open_window(Context.open(), Request())
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 760)
        window.reset_layout()
        window.reviewing.set_team("reviewer-a", None)
        settle(window)
        window.batch.check_all()
        settle(window)
        save(window, "table")
        for case_id, name in (("FG-009", "overview"), ("FG-017", "project"), ("FG-012", "case")):
            show_case(window, case_id)
            save(window, name)
        window.reviews.sign_off()
        settle(window)
        save(dialog := QApplication.activeModalWidget(), "sign-off")
        dialog.reject()
        show_case(window, "FG-013")
        window.tabs.bring_forward(window.findings)
        window.findings.list.setCurrentItem(window.findings.list.topLevelItem(0))
        settle(window)
        save(window, "findings")
        window.close()


if __name__ == "__main__":
    main(sys.argv[1])
