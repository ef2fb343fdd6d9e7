import gc
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, Qt

from fmgui.ui.context import Context


@pytest.fixture(autouse=True)
def collect_on_the_gui_thread(qapp):
    """As the application does: a collection on a task's thread would free Qt objects there."""
    gc.disable()
    yield
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()


@pytest.fixture
def context(qapp, home):
    context = Context.open(allow_uncontained=sys.platform != "linux")
    yield context
    context.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("fmgui-task")]


@pytest.fixture
def window(context, qtbot):
    """The real window, with nothing opened yet."""
    from fmgui.ui.main_window import MainWindow

    window = MainWindow(context)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1280, 720)
    window.reset_layout()
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    while not window.close():
        pass
    window.deleteLater()
