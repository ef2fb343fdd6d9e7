"""The kinds of data that have a picture. A new kind is one folder and one line of KINDS."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from fmgui.kinds.subject import Subject, hint_of
from fmgui.model.case import Case
from fmgui.model.run import Check

if TYPE_CHECKING:
    from fmgui.kinds.picture import Picture

VALUE = "value"
# A view that fits less well than this is offered, but never chosen unasked.
LIKELY = 0.5
_SAMPLE = 4
_SURE = 0.9  # the data and the case's words agree, so one input is enough


@dataclass(frozen=True)
class Kind:
    """Its package holds `recognise.views(subject)` and `picture.draw(subject, view)`."""

    name: str
    package: str

    def views(self, subject: Subject) -> list["View"]:
        fits = import_module(f"{self.package}.recognise").views(subject)
        return [View(self, title, fit) for title, fit in fits.items()]


@dataclass(frozen=True)
class View:
    """One way to draw a subject."""

    kind: Kind
    title: str
    fit: float  # from 0 to 1

    def draw(self, subject: Subject) -> "Picture":
        picture: Picture = import_module(f"{self.kind.package}.picture").draw(subject, self.title)
        return picture


KINDS = [
    Kind("polygon", "fmgui.kinds.polygon"),
    Kind("arcnode", "fmgui.kinds.arcnode"),
    Kind("pairwise", "fmgui.kinds.pairwise"),
]


def views_of(subject: Subject) -> list[View]:
    """Every view that can show `subject`, the best first."""
    return sorted((view for kind in KINDS for view in kind.views(subject)), key=lambda view: -view.fit)


def best_view(views: list[View], usual: str) -> View | None:
    """The case's `usual` kind settles doubtful data, such as an empty list or a 2×2 matrix."""
    if views and views[0].fit >= LIKELY:
        return next((view for view in views if view.kind.name == usual and view.fit >= LIKELY), views[0])
    return next((view for view in views if view.kind.name == usual), None)


def kind_of(case: Case, checks: Iterable[Check]) -> str:
    """The kind that the first few captured inputs fit best, or "value"."""
    hint = hint_of(case)
    subjects = (Subject(check.call, check.expected, hint) for check in checks if check.call)
    votes: Counter[str] = Counter()
    for subject in islice(subjects, _SAMPLE):
        views = views_of(subject)
        if views and views[0].fit >= _SURE and not votes:
            return views[0].kind.name
        if views and views[0].fit >= LIKELY:
            votes[views[0].kind.name] += 1
            if votes[views[0].kind.name] * 2 >= _SAMPLE:
                break
    return votes.most_common(1)[0][0] if votes else VALUE
