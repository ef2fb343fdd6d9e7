"""The README's screenshot of the real window: `python -m tests.screenshot FILE.png`."""

import os
import sys
import tempfile

from PySide6.QtCore import Qt

from fmgui.ui.app import headless_app
from fmgui.ui.context import Context
from fmgui.ui.launch import Request, open_window
from tests.benchmarks.soak import pause


def main(target):
    with tempfile.TemporaryDirectory() as home:
        os.environ["FMGUI_HOME"] = home
        headless_app()
        window = open_window(Context.open(), Request(id="FG-015"))
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1360, 800)
        window.reset_layout()
        state = window.context.state
        while not (state.audit and state.audit.complete and window.context.tasks.idle):
            pause(200)
        saved = window.grab().save(target)
        window.close()
    return 0 if saved else f"could not write {target}"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
