"""Recognises what kind of data an input is, draws it as plain marks, and edits it. No Qt.

A new picture is a module in `pictures/` and a line of `KINDS`.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import islice

from fmgui.model.case import Case
from fmgui.model.fixture import Call
from fmgui.model.run import Check
from fmgui.model.values import Value
from fmgui.pictures.picture import Picture
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage.reader import read_usage

NO_PICTURE = "values"  # what `picture_name` gives
# A view that fits less well than this is offered, but chosen only if it is the case's usual picture.
LIKELY = 0.5
_GENERIC = 0.6  # at most this goes to a picture that any such data would get, as a table or a sequence
_SURE = 0.9  # the data and the case's words agree, so one input is enough
_SAMPLE = 5
_MOST_CHECKS, _MOST_EXAMPLES, _LONGEST_EXAMPLE = 2000, 24, 3000


@dataclass(frozen=True)
class Kind:
    """A kind of picture. Its module has `views(subject)`, the fit of each view, and `draw(subject, view)`."""

    name: str
    module: str
    drawing: str = ""  # the module that has `draw`, where that is another

    def views(self, subject: Subject) -> list["View"]:
        fits = import_module(self.module, __name__).views(subject)
        return [View(self, title, fit) for title, fit in fits.items()]


@dataclass(frozen=True)
class View:
    """One way to draw a subject."""

    kind: Kind
    title: str
    fit: float  # from 0 to 1

    def draw(self, subject: Subject) -> Picture:
        picture: Picture = import_module(self.kind.drawing or self.kind.module, __name__).draw(
            subject, self.title
        )
        return picture


# The order only breaks a tie in fit. Kinds may share a name, which is what `fmgui explain` reports.
KINDS = [
    Kind("shapes", ".shapes.recognise", ".shapes.picture"),
    Kind("graph", ".graph.recognise", ".graph.picture"),
    Kind("matrix", ".contests"),
    Kind("matrix", ".matrix"),
    Kind("ballots", ".ballots"),
    Kind("scores", ".score_ballots"),
    Kind("scores", ".scores"),
    Kind("grid", ".grid"),
    Kind("intervals", ".intervals"),
    Kind("events", ".events"),
    Kind("tree", ".tree"),
    Kind("table", ".table"),
    Kind("text", ".text"),
    Kind("sequence", ".sequence"),
]


class Examples:
    """A case's own fixtures, which help to read any input of that case. Any thread may use it."""

    def __init__(self, case: Case, checks: Iterable[Check]) -> None:
        self._case = case
        self._inputs: dict[str, list[tuple[Call, Value]]] = defaultdict(list)
        for check in islice(checks, _MOST_CHECKS):
            if check.call:
                self._inputs[check.call.function].append((check.call, check.expected))
        self._functions: dict[str, _FunctionExamples] = {}

    def subject(self, call: Call, expected: Value) -> Subject:
        return self._of(call).subject(call, expected)

    def usual_for(self, call: Call) -> str:
        """The name of the picture that suits the inputs of this call's function as a whole."""
        return self._of(call).usual

    @property
    def usual(self) -> str:
        """The same for the function that is called first, which in most cases is the only one."""
        return self.usual_for(Call((), function=next(iter(self._inputs), "")))

    def _of(self, call: Call) -> "_FunctionExamples":
        name = call.function
        if name not in self._functions:
            self._functions[name] = _FunctionExamples(self._case, name, self._inputs.get(name, []))
        return self._functions[name]


class _FunctionExamples:
    """The inputs of one function, each with its expected value."""

    def __init__(self, case: Case, function: str, inputs: list[tuple[Call, Value]]) -> None:
        self._inputs = inputs
        # Only published code is read, so typing a repair changes no picture.
        sources = tuple(source.text for source in case.sources.values() if source.present)
        usage = read_usage(sources, function or case.entry)
        hint = f"{case.category}\n{case.title}\n{case.contract[:2000]}"
        if function:  # a project has no contract, but its names and docstrings say as much
            hint += "\n" + usage.description
        self._blank = Subject(Call(()), None, hint.lower(), usage, case.comparison)
        small = {call.key: (call, expected) for call, expected in inputs if len(call.key) < _LONGEST_EXAMPLE}
        self._subjects = [
            replace(self._blank, call=call, expected=expected)
            for call, expected in islice(small.values(), _MOST_EXAMPLES)
        ]

    def subject(self, call: Call, expected: Value) -> Subject:
        return replace(self._blank, call=call, expected=expected, examples=self._subjects)

    @cached_property
    def usual(self) -> str:
        """The larger inputs say the most."""
        subjects = sorted(self._subjects, key=lambda subject: -len(subject.call.key))
        inputs = [(subject.call, subject.expected) for subject in subjects] or self._inputs
        return _vote(self.subject(*given) for given in inputs[:_SAMPLE])


def import_kinds() -> None:
    """Imports what recognises each kind now, so that the first picture need not wait for it."""
    for kind in KINDS:
        import_module(kind.module, __name__)


def views_of(subject: Subject) -> list[View]:
    """Every view that can show `subject`, the best first."""
    return sorted((view for kind in KINDS for view in kind.views(subject)), key=lambda view: -view.fit)


def best_view(views: list[View], usual: str) -> View | None:
    """The case's `usual` picture settles doubtful data, such as an empty list or a 2×2 matrix."""
    likely = [view for view in views if view.fit >= LIKELY]
    eligible = likely if any(view.fit > _GENERIC for view in likely) else views
    return next((view for view in eligible if view.kind.name == usual), next(iter(likely), None))


def picture_name(case: Case, check: Check, checks: Iterable[Check]) -> str:
    """The name of the picture that one of a case's `checks` gets."""
    examples = Examples(case, checks)
    if not check.call:
        return NO_PICTURE
    view = best_view(views_of(examples.subject(check.call, check.expected)), examples.usual_for(check.call))
    return view.kind.name if view else NO_PICTURE


def _vote(subjects: Iterable[Subject]) -> str:
    """The picture that fits the most `subjects` best."""
    totals: dict[str, float] = defaultdict(float)
    for subject in subjects:
        if view := best_view(views_of(subject), ""):
            if view.fit >= _SURE and not totals:
                return view.kind.name
            totals[view.kind.name] += view.fit
    return max(totals, key=totals.__getitem__, default=NO_PICTURE)
