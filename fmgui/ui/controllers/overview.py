"""Counts the open cases by category, and their sign-offs by reviewer."""

from collections import Counter, defaultdict

from PySide6.QtCore import QObject, QTimer, Signal

from fmgui.catalog.entry import natural_order
from fmgui.catalog.library import Library, Listing
from fmgui.catalog.query import NOT_AUDITED
from fmgui.model.review import person
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import LatestTask, in_thread

# Cases by Verified, ReviewState and NOT_AUDITED, and all of them by None; findings by Severity.
Counts = Counter[object]

_REFRESH_MS = 1000


class OverviewController(QObject):
    """Keeps the counts up to date with the library, from `start` until `stop`."""

    changed = Signal()

    def __init__(self, context: Context, cases: LibraryController) -> None:
        super().__init__()
        self.categories: dict[str | None, Counts] = {}  # the first, None, is of all cases
        self.reviewers: dict[str, Counts] = {}  # their current verdicts, as states; the busiest first
        self._cases, self._counted = cases, Listing()
        self._task = LatestTask(context.tasks)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)

    def start(self) -> None:
        self._timer.start()
        self._refresh()

    def stop(self) -> None:
        self._timer.stop()
        self._task.cancel()

    def _refresh(self) -> None:
        if self._cases.listing.marks is not self._counted.marks and not self._task.busy:
            self._counted = self._cases.listing
            self._task.spawn(self._count(self._counted))

    async def _count(self, listing: Listing) -> None:
        self.categories = await in_thread(lambda _: by_category(listing))
        self.reviewers = await in_thread(lambda _: by_reviewer(listing, self._cases.library))
        self.changed.emit()


def by_category(listing: Listing) -> dict[str | None, Counts]:
    alike = Counter((entry.category, listing.marks[entry.number]) for entry in listing.snapshot)
    names = sorted({name for name, _ in alike}, key=lambda name: (not name, natural_order(name)))
    rows = {name: Counts() for name in (None, *names)}
    for (name, marks), cases in alike.items():
        counts = Counts({None: cases, marks.verified: cases, marks.review: cases})
        counts.update({severity: cases * number for severity, number in marks.severities.items()})
        counts[NOT_AUDITED] = cases if marks.findings is None else 0
        rows[None].update(counts)
        rows[name].update(counts)
    return rows


def by_reviewer(listing: Listing, library: Library) -> dict[str, Counts]:
    rows: dict[str, Counts] = defaultdict(Counts)
    spellings: dict[str, str] = {}
    for key, review in library.reviews.copy().items():
        for name, verdict in review.verdicts if key in listing.snapshot.by_key else ():
            rows[spellings.setdefault(person(name), name)].update([None, verdict.state])
    return dict(sorted(rows.items(), key=lambda row: -row[1][None]))
