"""A fixture's figure: its input drawn once, a card for each stage, and the run's variables.

The window, `draw` and reports all get theirs from `draw_input` and `compose.compose`, on any thread.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from fmgui.compare.contrast import MarkedText
from fmgui.compare.grid import Row
from fmgui.compare.values import (
    WrongElement,
    judged,
    marked_answer,
    marked_expected,
    written_call,
)
from fmgui.explain.summary import reference_name
from fmgui.explain.watch.watcher import Watch
from fmgui.model.activity import Activity
from fmgui.model.case import Case, Stage
from fmgui.model.findings import DISPUTED
from fmgui.model.run import Answer, Check, Outcome, StageRun
from fmgui.model.values import Value, identity
from fmgui.pictures import Examples, View, best_view, views_of
from fmgui.pictures.picture import Note, Overlay, Picture
from fmgui.pictures.scene import Bounds, Scene, bounds_of
from fmgui.pictures.subject import Subject
from fmgui.ui.plots.layer import Layer
from fmgui.ui.plots.panes import Pane
from fmgui.ui.text import SYMBOLS, in_quotes
from fmgui.ui.widgets.marked_text import NamedValue

VALUES = "Values"  # the view that draws nothing
INPUT = "input"  # the name of the first of `named_values`
_EXPECTED = "expected"
_LONGEST = 600
_IN_A_SENTENCE = 40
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
    watch: Watch | None = None
    position: int | None = None  # in the watch's timeline, once the user has begun to step
    variable: str = ""  # one to draw in place of those that the watch picks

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
            (name, check)
            for name, check in answers
            if check.fault or (has_value and check.outcome is Outcome.FAILED)
        ]
        if has_value:
            expected = marked_expected(row.expected, (check for _, check in wrong), case.comparison)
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
        other = next((check for check in self.other_checks() if check.outcome is not Outcome.PASSED), None)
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
            return f"The fixture expects {own}, where the reference solution gives {right}."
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
    # The card whose picture stands for them all. None where each card has its own.
    sole_card: int | None = None
    details: Sequence[Sequence[Pane]] = ()  # the variables, each with a pane or two

    @property
    def has_picture(self) -> bool:
        return bool(self.drawing or self.details)

    def input_panes(self, card: int) -> list[Pane]:
        """One for each of the input's scenes."""
        shared, own = self.drawing.layers if self.drawing else (), self.cards[card].layers
        return [
            Pane(index, scene, self.bounds[index], shared[index], own[index], card)
            for index, scene in enumerate(self.scenes if own else ())
        ]

    @property
    def scenes(self) -> Sequence[Scene]:
        return self.drawing.picture.scenes if self.drawing else ()

    @cached_property
    def bounds(self) -> list[Bounds]:
        """What a fitted view shows of each scene: the answers too, unless they lie far off."""
        found = []
        for index, scene in enumerate(self.scenes):
            overlays = [overlay for card in self.cards for overlay in card.overlays]
            asked = [overlay.bounds[index] for overlay in overlays if index in overlay.bounds]
            corners = np.reshape([scene.bounds, *asked], (-1, 2))
            layers = [card.layers[index] for card in self.cards if card.layers]
            dots = np.concatenate(
                [corners, *(each for own in layers for each in (own.dot_points, own.specks))]
            )
            near = dots[(np.abs(dots - corners.mean(0)) <= np.ptp(corners, axis=0).max() * 2.5).all(1)]
            found.append(bounds_of(near.tolist()))
        return found

    def describe(self) -> str:
        return "\n\n".join(part.describe() for part in chain[StageCard | Pane](self.cards, *self.details))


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
        view = best_view(views, examples.usual_for(row.call))
    key = view, row.call.key, identity(row.expected), [case.id, case.sources[Stage.BROKEN].sha256]
    if previous and previous.key == key:
        return views, previous
    if previous and edited:
        subject = replace(subject, node_points=previous.picture.node_points)
    return views, Drawing.of(view, subject, key) if view else None


def input_alone(fixture: FixtureView, drawing: Drawing) -> Figure:
    """A figure of just the input, with no stage's marks."""
    return Figure(
        fixture, drawing, [StageCard("input", None, layers=[Layer([]) for _ in drawing.layers])], []
    )


def _sign(outcome: Outcome, *, is_expected: bool) -> str:
    """With only the repair's answer to go by, another is like it or unlike it, and not right or wrong."""
    likeness = {Outcome.PASSED: "=", Outcome.FAILED: "≠"}
    return SYMBOLS[outcome] if is_expected else likeness.get(outcome, SYMBOLS[outcome])
