"""What every panel is handed."""

from dataclasses import dataclass

from PySide6.QtCore import QSettings

from fmgui.running import Runner
from fmgui.ui.consent import Consent
from fmgui.ui.jobs import Jobs
from fmgui.ui.state import State
from fmgui.ui.theme import Theme
from fmgui.workspace.store import Store


@dataclass(frozen=True)
class Context:
    state: State
    jobs: Jobs
    theme: Theme
    settings: QSettings
    consent: Consent
    # These two block, so they are called only from a job.
    runner: Runner
    store: Store
