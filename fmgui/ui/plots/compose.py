"""Puts a fixture's figure together, from the drawing of its input and what each stage did."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace

from fmgui.compare.contrast import MarkedText, preview
from fmgui.compare.values import differences, explain_check, marked_answer, marked_expected
from fmgui.model.activity import Activity
from fmgui.model.case import Stage
from fmgui.model.run import Answer, Check, Outcome
from fmgui.model.values import Value
from fmgui.model.watch import Watched
from fmgui.pictures import Examples
from fmgui.pictures.picture import Note, Overlay, Picture, Result, Span
from fmgui.pictures.scene import Role
from fmgui.pictures.watch.step import DrawnStep, draw_step
from fmgui.ui.plots.figure import Drawing, Figure, FixtureView, StageCard
from fmgui.ui.plots.layer import Layer
from fmgui.ui.plots.panes import Pane
from fmgui.ui.text import in_quotes, short_stage_name

_SHORT = 14
_BETWEEN_KEYS = "    "  # of a legend
_STEP_ROOM = (46, 5)
_MOST_COMPARED = 400  # marks of a card


def compose(
    fixture: FixtureView,
    drawing: Drawing | None,
    additions: Mapping[Stage, Overlay] | None = None,
    legend: str = "",
) -> Figure:
    """`additions` go under the stages' own marks, and `legend` replaces the key to the input's.

    The input is drawn once with the variables beside it, or else once for each stage if the stages differ.
    """
    picture, watch = drawing.picture if drawing else None, fixture.watch
    # Additions and other answers are there to be compared from card to card.
    if watch and not additions and (fixture.variable or not any(fixture.other_checks())):
        watched = watch.at(fixture.position, fixture.variable)
        step = draw_step(watched, picture)
        if step and (step.details or fixture.position is not None):
            return _with_variables(fixture, drawing, watched, step, legend)
    cards = _cards(fixture, drawing, additions or {})
    sole = 0 if picture and len(cards) > 1 and all(_look_alike(cards[0], card) for card in cards) else None
    notes = cards[0].notes if sole is not None else ()
    arguments = () if drawing else _named_arguments(fixture)
    return Figure(fixture, drawing, cards, _legend(picture, cards, notes, legend), arguments, sole)


def _with_variables(
    fixture: FixtureView, drawing: Drawing | None, watched: Watched, step: DrawnStep, legend: str
) -> Figure:
    """The input has the marks of the stage that is explained."""
    stage, picture = watched.stages[0], drawing.picture if drawing else None
    # A matrix has room in its cells for what a condition gave there.
    is_kept = picture and picture.shows_truths and fixture.position is None
    activities = {
        own: activity for own, activity in fixture.activities.items() if is_kept and _reads_cells(activity)
    }
    cards = _cards(replace(fixture, activities=activities), drawing, {stage: step.names}, terse=True)
    sole = next(index for index, card in enumerate(cards) if card.stage is stage)
    indexes = iter(range(len(picture.scenes) if picture else 0, 1000))
    details = [[Pane.of_sheet(next(indexes), sheet) for sheet in sheets] for sheets in step.details]
    if fixture.position is not None and not fixture.variable and details:
        # The step's own table is another at each step, and should not push the rest about.
        details[-1] = [replace(pane, room=_STEP_ROOM) for pane in details[-1]]
    key = _legend(picture, [cards[sole]], cards[sole].notes, legend)
    return Figure(fixture, drawing, cards, key, () if drawing else _named_arguments(fixture), sole, details)


def _reads_cells(activity: Activity) -> bool:
    return activity.conditional and any(moment.about and len(moment.about) > 2 for moment in activity.moments)


def _cards(
    fixture: FixtureView, drawing: Drawing | None, additions: Mapping[Stage, Overlay], *, terse: bool = False
) -> list[StageCard]:
    case, checks = fixture.case, fixture.row.checks
    cards = [_card(fixture, drawing, in_quotes(check.label), check) for check in fixture.other_checks()]
    for stage in case.runnable:
        added = [additions[stage]] if stage in additions else []
        cards.append(
            _card(
                fixture, drawing, short_stage_name(case, stage), checks.get(stage), stage, added, terse=terse
            )
        )
    return cards


def _look_alike(one: StageCard, other: StageCard) -> bool:
    def looks(card: StageCard) -> list[object]:
        marks = [mark for layer in card.layers for mark in layer.marks]
        return [card.notes, *map(astuple, marks)] if len(marks) <= _MOST_COMPARED else [id(card)]

    return one is other or looks(one) == looks(other)


def _legend(picture: Picture | None, cards: Sequence[StageCard], notes: Sequence[Note], key: str) -> Note:
    """`notes` are those of a card that has no room of its own for them."""
    # A heading has no room for the long name of a wrong version.
    long_named = (card for card in cards if len(card.title) > _SHORT and not card.stage)
    spans = [Span(card.heading + _BETWEEN_KEYS, Role.ACTIVE, bold=True) for card in long_named]
    spans += [span for note in notes for span in (*note, Span(_BETWEEN_KEYS))]
    if picture:
        if problems := " ".join(picture.problems):
            spans.append(Span(f"⚠ {problems}{_BETWEEN_KEYS}", Role.WARN))
        lines = [*(overlay.legend for card in cards for overlay in card.overlays), key or picture.legend]
        distinct = dict.fromkeys(entry for line in lines for entry in line.split(_BETWEEN_KEYS) if entry)
        spans.append(Span(_BETWEEN_KEYS.join(distinct), Role.MUTED))
    return spans


def _named_arguments(fixture: FixtureView) -> list[tuple[str, Value]]:
    row, examples = fixture.row, fixture.examples or Examples(fixture.case, fixture.row.checks.values())
    arguments = examples.subject(row.call, row.expected).arguments if row.call else ()
    return [(argument.name, argument.value) for argument in arguments]


def _card(
    fixture: FixtureView,
    drawing: Drawing | None,
    title: str,
    check: Check | None,
    stage: Stage | None = None,
    additions: Sequence[Overlay] = (),
    *,
    terse: bool = False,
) -> StageCard:
    """`stage` is None for an answer that is not a stage's."""
    comparison = fixture.case.comparison
    versus, has_value = fixture.versus(stage)
    # A repair that stands in for the expected value neither passes nor fails.
    # Nor does a wrong version that only differs from it.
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
            Answer(check.actual, check.fault), outcome is Outcome.PASSED if outcome else None, activity, terse
        )
        answer = (
            MarkedText(check.outcome.replace("_", " ")) if check.fault else marked_answer(check, comparison)
        )
    overlays = [*additions, drawing.picture.overlay(result)] if drawing else []
    notes = [note for overlay in overlays for note in overlay.notes]
    if check and check.fault:
        notes.insert(0, [Span(check.fault.describe(), Role.WARN)])
    elif check and failed and not (notes or drawing or _speaks_for_itself(check, answer)):
        notes.append([Span(explain_check(check, comparison), Role.BAD)])
    if activity and drawing:
        notes += _activity_notes(activity, drawing.picture.activity_sign)
    expected = marked_expected(fixture.row.expected, filter(None, [check]), comparison) if has_value else None
    return StageCard(
        title,
        stage,
        check,
        outcome,
        stage is None or fixture.case.lineup[stage].is_ours,
        answer,
        versus,
        expected or MarkedText(""),
        overlays,
        [
            Layer([mark for overlay in overlays for mark in overlay.marks.get(index, ())])
            for index in range(len(drawing.layers) if drawing else 0)
        ],
        notes,
        differences(check.actual, check.expected, comparison) if check and failed and not drawing else (),
    )


def _speaks_for_itself(check: Check, answer: MarkedText) -> bool:
    """Whether a wrong answer is so short that the marks in its heading say it all."""
    return len(answer.text) < _SHORT and answer.text != preview(check.expected)


def _activity_notes(activity: Activity, sign: str) -> list[Note]:
    """The condition that the marks with `sign` are of."""
    notes: list[Note] = [[Span("The trace was cut short.", Role.WARN)]] if activity.cut else []
    code = Span(activity.expression, Role.MUTED, code=True)
    if activity.conditional and not (activity.cut or any(moment.held for moment in activity.moments)):
        notes.append([Span("never true: " if activity.reached else "not reached: ", Role.MUTED), code])
    elif activity.conditional:
        notes.append([Span(f"{sign} ".lstrip(), Role.ACTIVE, bold=True), code])
    return notes
