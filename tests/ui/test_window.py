import json
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QMessageBox

from fmgui.folders import CASES
from fmgui.log import logging_on
from fmgui.model.case import Stage
from fmgui.running.protections import SWITCH_OFF
from fmgui.ui.context import Context
from fmgui.ui.launch import CrashReporter, Request, open_window
from fmgui.ui.main_window import MainWindow
from fmgui.ui.panels.output import OutputDialog
from fmgui.ui.theme import DARK, LIGHT
from fmgui.ui.widgets.document import TextDialog
from tests.support import FIXED, RECORDS, make_record, needs_shared, write_record
from tests.ui.driving import change_settings, facts, fixture_menu, open_case, titles, wait


@pytest.fixture
def launch(qapp):
    """Starts the window as the command does, as often as a test likes."""
    windows = []

    def start(request=None, **options):
        windows.append(open_window(Context.open(**options), request or Request()))
        return windows[-1]

    yield start
    for window in windows:
        window.close()
        window.deleteLater()


def test_a_bundled_case_opens_on_a_failing_fixture_with_its_picture(qtbot, launch):
    window = launch()
    state = window.context.state
    wait(qtbot, lambda: window.cases.listing.entries)
    window.open_case.step(1)
    wait(qtbot, lambda: state.result and len(state.activities) == 3)
    assert state.case.location.path.is_relative_to(CASES)
    assert state.row.missed_by
    image = window.pictures.grab().toImage()
    inks = {image.pixel(x, y) for x in range(0, image.width(), 2) for y in range(0, image.height(), 2)}
    assert QColor(LIGHT.bad).rgb() in inks
    assert len(inks) > 100


@needs_shared
@pytest.mark.parametrize(
    ("name", "totals"),
    [
        ("FA-70401", ["broken\n6/8", "attempt\n6/8", "fixed\n8/8"]),
        ("FA-70736", ["broken\n6/8", "attempt\n1/8", "suggested\n(unproven)"]),
        ("FA-12781", ["broken\n3/6", "attempt\n4/6", "suggested\n(unproven)"]),
    ],
)
def test_each_real_record_shows_three_running_implementations(qtbot, window, name, totals):
    state = open_case(qtbot, window, RECORDS / f"{name}.txt")
    # A suggested repair gets its column as soon as it is found, and runs after that.
    wait(qtbot, lambda: titles(window.grid.model)[3:] == totals and state.result)
    assert "Replays as recorded" in facts(window)


def test_the_files_theme_and_layout_come_back_and_can_be_reset(qtbot, launch, tmp_path):
    for name in "ab":
        write_record(tmp_path / f"{name}.json", id=f"T-{name}")
    first = launch(Request((tmp_path,), id="T-b"))
    wait(qtbot, lambda: first.context.state.result)
    first.activateWindow()
    wait(qtbot, first.isActiveWindow)
    change_settings(first, theme="Dark")
    first.tabs.parentWidget().setSizes([300, 700])
    first.close()
    second = launch(Request(id="T-b"))
    wait(qtbot, lambda: second.context.state.result)
    assert second.context.state.case.id == "T-b"
    assert QApplication.palette().window().color() == QColor(DARK.window)
    assert second.tabs.height() > second.pictures.height()
    second.reset_layout()
    assert second.tabs.height() < second.pictures.height()


def test_flags_give_the_first_case_a_repair_and_fixtures(qtbot, launch, tmp_path):
    (tmp_path / "mine.py").write_text(FIXED)
    (tmp_path / "more.jsonl").write_text("[[-9], 9]\n")
    path = write_record(tmp_path / "case.json", fixed=None)
    state = launch(Request((path,), tmp_path / "mine.py", tmp_path / "more.jsonl")).context.state
    wait(qtbot, lambda: state.result and len(state.rows) == 3 and len(state.rows[2].checks) == 3)
    assert state.case.local_repair.code == FIXED


def test_an_unknown_id_opens_no_case_and_gives_no_other_its_repair(qtbot, launch, tmp_path):
    (tmp_path / "mine.py").write_text(FIXED)
    path = write_record(tmp_path / "case.json", fixed=None)
    window = launch(Request((path,), tmp_path / "mine.py", id="T-gone"))
    state = window.context.state
    with qtbot.waitSignal(state.problem_reported, timeout=30_000) as reported:
        pass
    assert (reported.args, state.case) == (["None of the listed cases has the id T-gone."], None)
    wait(qtbot, lambda: window.cases.listing.entries)
    window.open_case.step(1)
    wait(qtbot, lambda: state.result)
    assert state.case.local_repair is None


def test_an_id_late_in_a_large_file_is_waited_for(qtbot, launch, tmp_path):
    (tmp_path / "mine.py").write_text(FIXED)
    records = (json.dumps(make_record(fixed=None, id=f"T-{number}")) for number in range(2500))
    (tmp_path / "many.jsonl").write_text("\n".join(records))
    state = launch(Request((tmp_path / "many.jsonl",), tmp_path / "mine.py", id="T-2499")).context.state
    wait(qtbot, lambda: state.case and state.case.local_repair)
    assert state.case.id == "T-2499"


def test_uncontained_code_runs_only_after_a_yes(qtbot, launch, tmp_path, monkeypatch):
    monkeypatch.setenv(SWITCH_OFF, "1")
    mark = tmp_path / "ran"
    path = write_record(tmp_path / "case.json", broken=f"open({str(mark)!r}, 'w').close()\n{FIXED}")
    window = launch(Request((path,)))

    def answer(text):
        wait(qtbot, lambda: any(box.isVisible() for box in window.findChildren(QMessageBox)))
        box = next(box for box in window.findChildren(QMessageBox) if box.isVisible())
        assert str(path) in box.text()
        next(button for button in box.buttons() if button.text() == text).click()

    answer("&Do not run")
    wait(qtbot, lambda: window.context.tasks.idle)
    assert not mark.exists()
    assert window.run_status.protection.text() == "⚠ Code is not contained"
    window.flow.run_again()
    answer("&Run it")
    wait(qtbot, lambda: window.context.state.result)
    assert mark.exists()


def test_an_unexpected_exception_saves_work_and_shows_a_log(qtbot, window, tmp_path, home):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.repair.editor.replace_text("half written")
    reporter = CrashReporter(window)
    with logging_on("window"):
        try:
            raise ValueError("a <b>fault</b>")
        except ValueError as error:
            for _ in range(2):
                reporter.hook(ValueError, error, error.__traceback__)
    wait(qtbot, window.banner.isVisible)
    assert "(ValueError). Your work is saved." in window.banner.message.text()
    window.commands.find("Show the log").trigger()
    window.findChild(TextDialog).copy()
    log = QApplication.clipboard().text()
    assert (log.count("Traceback"), log.count("ValueError: a <b>fault</b>")) == (1, 1)
    assert log == (home / "fmgui.log").read_text()
    assert window.context.store.repair(state.case) == "half written"


def test_the_header_and_output_leave_out_what_tells_nothing(qtbot, window, tmp_path):
    noisy = "def solve(n):\n    print('looking at', n)\n    return n\n"
    record = make_record(broken=noisy, title="Sign is kept · case 01")
    for stage in record["implementations"].values():
        del stage["sha256"]
    (tmp_path / "case.json").write_text(json.dumps(record))
    open_case(qtbot, window, tmp_path / "case.json")
    assert window.header.title.text() == "T-1  Sign is kept"
    assert not [fact for fact in facts(window) if "hash" in fact or "replay" in fact]
    fixture_menu(window)["Show the output"].trigger()
    pages = window.findChild(OutputDialog).pages
    broken, attempt = (pages[stage].toPlainText() for stage in (Stage.BROKEN, Stage.ATTEMPT))
    assert "looking at -1" in broken
    assert "observations" not in broken + attempt


def test_the_first_window_fits_a_screen_of_900_pixels_with_its_title_bar(launch, monkeypatch):
    screen = SimpleNamespace(availableSize=lambda: QSize(1600, 900))
    monkeypatch.setattr(MainWindow, "screen", lambda window: screen)
    assert launch().normalGeometry().height() <= 860


def luminance(colour):
    channels = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
    ]
    return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


@pytest.mark.parametrize("scheme", [LIGHT, DARK], ids=["light", "dark"])
def test_every_ink_reads_on_every_ground(scheme):
    inks = [getattr(scheme, name) for name in ("text", "muted", "accent", "good", "bad", "warn", "local")]
    grounds = [
        scheme.window,
        scheme.base,
        scheme.selection,
        scheme.good_ground,
        scheme.bad_ground,
        scheme.warn_ground,
    ]
    for ink in (*inks, *scheme.series):
        for ground in grounds:
            darker, lighter = sorted((luminance(ink), luminance(ground)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, ground)
