"""What every controller and panel is handed, and the settings that outlast the window."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from fmgui.folders import home
from fmgui.reviews.store import Store
from fmgui.running import Runner, RunSettings
from fmgui.ui.consent import Consent
from fmgui.ui.state import State
from fmgui.ui.tasks import Tasks
from fmgui.ui.theme import Theme
from fmgui.ui.undo import UndoHistory

_SETTINGS_FORMAT = 1


@dataclass(frozen=True)
class Context:
    """The services that the window's controllers and panels share."""

    state: State
    tasks: Tasks
    theme: Theme
    settings: QSettings
    consent: Consent
    undo: UndoHistory
    # These two block, so they are called only from a task.
    runner: Runner
    store: Store

    @classmethod
    def open(cls, run_settings: RunSettings | None = None, *, allow_uncontained: bool = False) -> "Context":
        settings, tasks = open_settings(), Tasks()
        runner = Runner(run_settings or stored_run_settings(settings))
        consent = Consent(tasks, runner, allow_all=allow_uncontained)
        theme = Theme(str(settings.value("theme", "system")), tasks)
        state = State(tasks)
        tasks.failed.connect(state.report_problem)
        return cls(state, tasks, theme, settings, consent, UndoHistory(state), runner, Store())

    def close(self) -> None:
        self.tasks.close()
        self.runner.close()
        self.store.close()
        self.settings.sync()


def open_settings() -> QSettings:
    settings = QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)
    if not settings.contains("format"):
        settings.setValue("format", _SETTINGS_FORMAT)
    return settings


def _stored(settings: QSettings, key: str, empty: Any) -> Any:
    """Kept as JSON, because QSettings loses types. A damaged value counts as unset."""
    try:
        value = json.loads(str(settings.value(key, "")))
    except ValueError:
        return empty
    return value if type(value) is type(empty) else empty


def stored_paths(settings: QSettings, key: str) -> list[Path]:
    return [Path(str(text)) for text in _stored(settings, key, [])]


def store_paths(settings: QSettings, key: str, paths: list[Path]) -> None:
    settings.setValue(key, json.dumps([str(path) for path in paths]))


def stored_run_settings(settings: QSettings) -> RunSettings:
    stored, default = _stored(settings, "run", {}), RunSettings()
    numbers = {
        name: type(value)(stored[name])
        for name, value in asdict(default).items()
        if value is not None and isinstance(stored.get(name), int | float) and 0 < stored[name] < 1e9
    }
    return replace(default, python=str(stored.get("python") or "") or None, **numbers)


def store_run_settings(settings: QSettings, run: RunSettings) -> None:
    settings.setValue("run", json.dumps(asdict(run)))
