"""A fixture's figure: its input drawn once, and a card for each stage. Any thread may build it.

The window, `draw` and reports all get theirs from `draw_input` and `compose`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fmgui.compare.contrast import MarkedText, preview
from fmgui.compare.grid import Row
from fmgui.compare.values import (
    WrongElement,
    differences,
    explain_check,
    judged,
    marked_answer,
    marked_expected,
    written_call,
)
from fmgui.explain.summary import reference_name
from fmgui.model.activity import Activity
from fmgui.model.case import Case, Stage
from fmgui.model.findings import DISPUTED
from fmgui.model.run import Answer, Check, Outcome, StageRun
from fmgui.model.values import Value, identity
from fmgui.pictures import Examples, View, best_view, views_of
from fmgui.pictures.picture import Note, Overlay, Picture, Result, Span
from fmgui.pictures.scene import Bounds, Role, Scene, bounds_of
from fmgui.pictures.subject import Subject
from fmgui.ui.plots.layer import Layer
from fmgui.ui.text import SYMBOLS, in_quotes, short_stage_name
from fmgui.ui.widgets.marked_text import NamedValue

VALUES = "Values"  # the view that draws nothing
INPUT = "input"  # the name of the first of `named_values`
_EXPECTED = "expected"
_LONGEST = 600
_SHORT = 14
_IN_A_SENTENCE = 40
_BETWEEN_KEYS = "    "  # of a legend
_NOTHING = MarkedText("")


@dataclass(frozen=True)
class FixtureView:
    """A fixture and all that is known of it."""

    case: Case
    row: Row
    examples: Examples | None = None
    activities: Mapping[Stage, Activity] = field(default_factory=dict)
    summary: str = ""  # one sentence on why it fails, with code between backticks
    has_expected: bool = True  # if not, the repair's answer stands in
    others: Mapping[str, Answer] = field(default_factory=dict)  # such as a mutant's or an oracle's
    waiting: bool = False  # a stage with no result may yet get one
    picked: Stage | None = None  # one that misses, to show before the others that do

    def versus(self, stage: Stage | None = None) -> tuple[str, bool]:
        """What a stage's answer is held against, in words, and whether there is such a value."""
        if self.has_expected:
            return _EXPECTED, True
        reference = self.row.checks.get(Stage.FIXED)
        if reference is None or reference.fault:
            return "no expected value", False
        if stage is Stage.FIXED:
            return "stands in for expected", False
        return f"{self.case.stage_name(Stage.FIXED)} says", True

    def named_values(self) -> list[NamedValue]:
        """The input, the expected value and the first wrong answer, with their difference marked."""
        case, row = self.case, self.row
        given = written_call(row.call, case.entry, _LONGEST) if row.call else "could not be captured"
        lines = [NamedValue(INPUT, MarkedText(given))]
        versus, has_value = self.versus()
        stages = sorted(filter(case.lineup.get, row.checks), key=lambda stage: stage is not self.picked)
        # An input that comes with other answers is on show because of them.
        answers = [(in_quotes(check.label), check) for check in self.other_checks()]
        answers += [(case.stage_name(stage), row.checks[stage]) for stage in stages]
        wrong = [
            (name, it) for name, it in answers if it.fault or (has_value and it.outcome is Outcome.FAILED)
        ]
        if has_value:
            expected = marked_expected(row.expected, (it for _, it in wrong), case.comparison)
            lines.append(NamedValue(versus, expected))
        for name, check in wrong[:1]:
            answer = (
                MarkedText(check.fault.describe()) if check.fault else marked_answer(check, case.comparison)
            )
            if check.fault or self.has_expected or check in row.checks.values():
                sign = _sign(check.outcome, is_expected=self.has_expected)
                lines.append(NamedValue(f"{sign} {name}", answer, check.outcome))
            else:
                lines.append(NamedValue(f"≠ {name}", answer))
        return lines

    def other_difference(self) -> str:
        """A sentence on the first of `others` that differs from what it is held against, if any."""
        other = next((it for it in self.other_checks() if it.outcome is not Outcome.PASSED), None)
        if other is None or not self.versus()[1]:
            return ""
        right = marked_expected(self.row.expected, [other], self.case.comparison, _IN_A_SENTENCE).text
        held = (
            f"{right} is expected"
            if self.has_expected
            else f"{reference_name(self.case, Stage.FIXED)} gives {right}"
        )
        own = "no answer" if other.fault else marked_answer(other, self.case.comparison, _IN_A_SENTENCE).text
        if other.label == DISPUTED:
            return f"The fixture expects {own}, where the oracle gives {right}."
        return f"“{other.label}” gives {own}, where {held}."

    def other_checks(self) -> Iterator[Check]:
        """Each of `others` as a check, labelled with what gave it. One that repeats an answer is left out."""
        case, row = self.case, self.row
        shown = {name for stage in case.runnable for name in (stage.value, case.stage_name(stage))}
        stands_in = self.others and not self.has_expected and self.versus()[1]
        seen = {identity(row.expected)} if stands_in else set()
        for name, answer in self.others.items():
            if name not in shown and (answer.fault or identity(answer.value) not in seen):
                seen |= set() if answer.fault else {identity(answer.value)}
                yield judged(answer, name, row.call, row.expected, case.comparison)


@dataclass(frozen=True)
class Drawing:
    """A picture with its marks made ready to paint. This is the slow part, and all stages share it."""

    view: View
    picture: Picture
    layers: list[Layer]  # one for each scene
    key: object  # equal for two drawings of the same thing

    @classmethod
    def of(cls, view: View, subject: Subject, key: object = None) -> "Drawing":
        picture = view.draw(subject)
        return cls(view, picture, [Layer(scene.marks) for scene in picture.scenes], key)


@dataclass(frozen=True)
class StageCard:
    """What one stage made of the fixture."""

    title: str
    stage: Stage | None  # None for another answer, such as a mutant's
    check: Check | None = None
    outcome: Outcome | None = None  # None where there is no verdict
    local: bool = False  # not the archive's code
    answer: MarkedText = _NOTHING
    versus: str = ""  # such as "expected"
    expected: MarkedText = _NOTHING
    overlays: Sequence[Overlay] = ()
    layers: Sequence[Layer] = ()  # the overlays' marks, for each scene
    notes: Sequence[Note] = ()
    wrong: Sequence[WrongElement] = ()  # only where there is no picture

    @property
    def heading(self) -> str:
        return f"{self.sign} {self.title}".lstrip()

    @property
    def sign(self) -> str:
        return _sign(self.outcome, is_expected=self.versus == _EXPECTED) if self.outcome else ""

    def describe(self) -> str:
        """The card as plain text, for tooltips and screen readers."""
        notes = ("".join(span.text for span in note).replace("\u00a0", " ").strip() for note in self.notes)
        lead = f"{self.heading}: {self.answer.text}"
        return "\n".join(filter(None, (lead, f"{self.versus} {self.expected.text}".strip(), *notes)))


@dataclass(frozen=True)
class Figure:
    """Everything that is shown of one fixture."""

    fixture: FixtureView
    drawing: Drawing | None
    cards: list[StageCard]
    legend: Note
    arguments: Sequence[tuple[str, Value]] = ()  # by name, only where there is no drawing

    @property
    def scenes(self) -> Sequence[Scene]:
        return self.drawing.picture.scenes if self.drawing else ()

    @cached_property
    def bounds(self) -> list[Bounds]:
        """What a fitted view shows of each scene: the answers too, unless they lie far off."""
        found = []
        for index, scene in enumerate(self.scenes):
            asked = [it.bounds[index] for card in self.cards for it in card.overlays if index in it.bounds]
            corners = np.reshape([scene.bounds, *asked], (-1, 2))
            layers = [card.layers[index] for card in self.cards if card.layers]
            dots = np.concatenate([corners, *(it.dot_points for it in layers), *(it.specks for it in layers)])
            near = dots[(np.abs(dots - corners.mean(0)) <= np.ptp(corners, axis=0).max() * 2.5).all(1)]
            found.append(bounds_of(near.tolist()))
        return found

    def describe(self) -> str:
        return "\n\n".join(card.describe() for card in self.cards)


def examples_of(case: Case, runs: Sequence[StageRun]) -> Examples:
    return Examples(case, (check for run in runs for check in run.checks))


def draw_input(
    fixture: FixtureView, chosen: str = "", previous: Drawing | None = None, *, edited: bool = False
) -> tuple[list[View], Drawing | None]:
    """The views that suit the input, and its drawing in the one titled `chosen`, or else in the best.

    `previous` is reused where it is of the same thing. An input that was `edited` from it keeps its layout.
    """
    case, row = fixture.case, fixture.row
    if row.call is None:
        return [], None
    examples = fixture.examples or Examples(case, row.checks.values())
    subject = examples.subject(row.call, row.expected)
    views = views_of(subject)
    view = next((view for view in views if view.title == chosen), None)
    if not view and chosen != VALUES:
        view = best_view(views, examples.usual)
    key = view, row.call.key, identity(row.expected), [case.id, case.sources[Stage.BROKEN].sha256]
    if previous and previous.key == key:
        return views, previous
    if previous and edited:
        subject = replace(subject, node_points=previous.picture.node_points)
    return views, Drawing.of(view, subject, key) if view else None


def compose(
    fixture: FixtureView,
    drawing: Drawing | None,
    additions: Mapping[Stage, Overlay] | None = None,
    legend: str = "",
) -> Figure:
    """`additions` go under the stages' own marks, and `legend` replaces the key to the input's."""
    case, row = fixture.case, fixture.row
    cards = [_card(fixture, drawing, in_quotes(check.label), check) for check in fixture.other_checks()]
    # A heading has no room for the long name of a mutant.
    spans = [
        Span(f"{card.heading}    ", Role.ACTIVE, bold=True) for card in cards if len(card.title) > _SHORT
    ]
    for stage, source in case.lineup.items():
        if source.present:
            added = [additions[stage]] if additions and stage in additions else []
            cards.append(
                _card(fixture, drawing, short_stage_name(case, stage), row.checks.get(stage), stage, added)
            )
    if drawing:
        if problems := " ".join(drawing.picture.problems):
            spans.append(Span(f"⚠ {problems}    ", Role.WARN))
        keys = [legend or drawing.picture.legend, *(it.legend for card in cards for it in card.overlays)]
        distinct = dict.fromkeys(key for line in keys for key in line.split(_BETWEEN_KEYS) if key)
        spans.append(Span(_BETWEEN_KEYS.join(distinct), Role.MUTED))
    return Figure(fixture, drawing, cards, spans, () if drawing else _named_arguments(fixture))


def _named_arguments(fixture: FixtureView) -> list[tuple[str, Value]]:
    row, examples = fixture.row, fixture.examples or Examples(fixture.case, fixture.row.checks.values())
    arguments = examples.subject(row.call, row.expected).arguments if row.call else ()
    return [(argument.name, argument.value) for argument in arguments]


def input_alone(fixture: FixtureView, drawing: Drawing) -> Figure:
    """A figure of just the input, with no stage's marks."""
    return Figure(
        fixture, drawing, [StageCard("input", None, layers=[Layer([]) for _ in drawing.layers])], []
    )


def _card(
    fixture: FixtureView,
    drawing: Drawing | None,
    title: str,
    check: Check | None,
    stage: Stage | None = None,
    additions: Sequence[Overlay] = (),
) -> StageCard:
    """`stage` is None for an answer that is not a stage's."""
    comparison = fixture.case.comparison
    versus, has_value = fixture.versus(stage)
    # A repair that stands in for the expected value neither passes nor fails.
    # Nor does a mutant that only differs from it.
    is_judged = has_value and (stage is not None or fixture.has_expected)
    outcome = check.outcome if check and (check.fault or is_judged) else None
    failed = outcome is Outcome.FAILED
    activity = fixture.activities.get(stage) if stage else None
    if activity and (not drawing or drawing.picture.shows_truths):
        activity = activity.as_written()
    result = Result()
    answer = MarkedText("running…" if fixture.waiting else "no result")
    if check:
        result = Result(
            Answer(check.actual, check.fault), outcome is Outcome.PASSED if outcome else None, activity
        )
        answer = (
            MarkedText(check.outcome.replace("_", " ")) if check.fault else marked_answer(check, comparison)
        )
    overlays = [*additions, drawing.picture.overlay(result)] if drawing else []
    notes = [note for overlay in overlays for note in overlay.notes]
    if check and check.fault:
        notes.insert(0, [Span(check.fault.describe(), Role.WARN)])
    elif check and failed and not (notes or _speaks_for_itself(check, answer)):
        notes.append([Span(explain_check(check, comparison), Role.BAD)])
    if activity:
        notes += _activity_notes(activity, drawing.picture.activity_sign if drawing else "")
    return StageCard(
        title,
        stage,
        check,
        outcome,
        stage is None or fixture.case.lineup[stage].is_ours,
        answer,
        versus,
        marked_expected(fixture.row.expected, filter(None, [check]), comparison) if has_value else _NOTHING,
        overlays,
        [
            Layer([mark for overlay in overlays for mark in overlay.marks.get(index, ())])
            for index in range(len(drawing.layers) if drawing else 0)
        ],
        notes,
        differences(check.actual, check.expected, comparison) if check and failed and not drawing else (),
    )


def _sign(outcome: Outcome, *, is_expected: bool) -> str:
    """With only the repair's answer to go by, another is like it or unlike it, and not right or wrong."""
    likeness = {Outcome.PASSED: "=", Outcome.FAILED: "≠"}
    return SYMBOLS[outcome] if is_expected else likeness.get(outcome, SYMBOLS[outcome])


def _speaks_for_itself(check: Check, answer: MarkedText) -> bool:
    """Whether a wrong answer is so short that the marks in its heading say it all."""
    return len(answer.text) < _SHORT and answer.text != preview(check.expected)


def _activity_notes(activity: Activity, sign: str) -> list[Note]:
    """The code that decided, keyed to its marks by `sign`, and the same with its values filled in."""
    notes: list[Note] = [[Span("The trace was cut short.", Role.WARN)]] if activity.cut else []
    code = Span(activity.expression, Role.MUTED, code=True)
    if activity.conditional and not (activity.cut or any(it.held for it in activity.moments)):
        notes.append([Span("never true: " if activity.reached else "not reached: ", Role.MUTED), code])
    elif activity.conditional:
        notes.append([Span(f"{sign} ".lstrip(), Role.ACTIVE, bold=True), code])
    elif activity.expression:
        notes.append([code])
    if activity.filled and activity.filled != activity.expression:
        notes.append([Span(activity.filled, Role.ACTIVE, bold=True, code=True)])
    return notes
