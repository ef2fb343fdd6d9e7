"""Draws one of several fixtures as a case would, without running anything."""

import textwrap

from fmgui.model.fixture import Call
from fmgui.model.run import Answer, Check, Outcome
from fmgui.pictures import Examples, best_view, views_of
from fmgui.pictures.picture import Result
from fmgui.pictures.scene import Label, Text
from tests.support import make_case


def subject_of(contract, code, *fixtures, function=""):
    """The first of `fixtures`, each of which is its arguments and then its expected value."""
    case = make_case(textwrap.dedent(code) + "\n", None, None, contract=contract)
    checks = [
        Check("one", 1, Call(tuple(args), function=function), expected, None, Outcome.PASSED)
        for *args, expected in fixtures
    ]
    examples = Examples(case, checks)
    return examples.subject(checks[0].call, checks[0].expected), examples.usual_for(checks[0].call)


def view_of(*args, **kwargs):
    subject, usual = subject_of(*args, **kwargs)
    view = best_view(views_of(subject), usual)
    return view and view.title


def picture_of(*args, **kwargs):
    subject, usual = subject_of(*args, **kwargs)
    return best_view(views_of(subject), usual).draw(subject)


def wrong(picture, answer):
    return picture.overlay(Result(Answer(answer), passed=False))


def texts(marks):
    return [mark.text for mark in marks if isinstance(mark, Text | Label) and mark.text]


def notes(overlay):
    return ["".join(span.text for span in note) for note in overlay.notes]


def named(marks, start):
    return [mark for mark in marks if mark.name.startswith(start)]
