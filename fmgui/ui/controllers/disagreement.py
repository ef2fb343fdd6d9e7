"""The disagreement map: every stage is really run on a lattice of points around the shape."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from fmgui.model.case import Case, Stage
from fmgui.model.run import Answer
from fmgui.model.values import show
from fmgui.pictures.picture import MapProbe, Overlay, Picture, Span
from fmgui.pictures.scene import Dot, Mark, Role, Symbol
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, Task, in_thread

# A stage that loops would otherwise cost a whole time limit at each of a thousand points.
_STEPS, _STEPS_A_CHARACTER = 20_000, 50


class DisagreementMap(QObject):
    """Whether the map is on, and each stage's marks for the shape that was last mapped."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._task = LatestTask(context.tasks)
        self._mapped: tuple[object, Mapping[Stage, Overlay]] = None, {}  # one value, as tasks read it
        self.on = False

    def toggle(self) -> None:
        self.on = not self.on
        self.forget()
        self.changed.emit()

    def forget(self) -> None:
        self._task.cancel()
        self._mapped = None, {}

    def marks_for(self, case: Case, key: object) -> tuple[Mapping[Stage, Overlay], str]:
        """The overlays for the shape with this `map_key`, and their legend."""
        mapped, overlays = self._mapped
        if key != mapped or not overlays:
            return {}, "Running the stages on a lattice of points…"
        if Stage.FIXED not in overlays:
            return overlays, "✕ the stages differ    · they agree"
        return (
            overlays,
            f"✕ differs from {case.stage_name(Stage.FIXED)}    ○ only another stage does    · all agree",
        )

    def follow(self, case: Case, picture: Picture | None, key: object) -> None:
        """Map `picture`, unless that is the shape which is mapped already."""
        if key != self._mapped[0]:
            self.forget()
            if self.on and picture and key is not None and self._context.consent.allows(case):
                self._task.spawn(self._map(case, picture, key))

    async def _map(self, case: Case, picture: Picture, key: object) -> None:
        self._mapped = key, {}
        try:
            self._mapped = key, await in_thread(partial(self._run, case, picture))
        except RunnerError as error:
            self._context.state.report_problem(f"The disagreement map could not be made: {error}")
            self.on = False
        self.changed.emit()

    def _run(self, case: Case, picture: Picture, task: Task) -> dict[Stage, Overlay]:
        probes = list(picture.probes())
        calls = [probe.call for probe in probes]
        steps = _STEPS + _STEPS_A_CHARACTER * len(calls[0].key)
        call = partial(
            self._context.runner.call, comparison=case.comparison, steps=steps, project=case.project
        )
        answers = {
            stage: call(case.lineup[stage].text, case.entry, calls, task.token) for stage in case.runnable
        }
        return {stage: _overlay(case, stage, probes, answers) for stage in answers}


def map_key(case: Case, picture: Picture) -> object:
    """The same for the same code and shape, wherever the point is. None where there is nothing to map."""
    first = next(picture.probes(), None) if picture.mappable else None
    return first and (first.call.key, [(stage, case.lineup[stage].sha256) for stage in case.runnable])


def _overlay(
    case: Case, stage: Stage, probes: Sequence[MapProbe], answers: Mapping[Stage, list[Answer]]
) -> Overlay:
    def same(one: Answer, other: Answer) -> bool:
        if one.fault or other.fault:
            return bool(one.fault and other.fault)
        return case.comparison.matches(one.value, other.value)

    xs = sorted({probe.at[0] for probe in probes})
    room = (xs[-1] - xs[0]) / len(xs) * 1.5 or math.inf
    marks: list[Mark] = []
    split = wrong = 0
    for index, probe in enumerate(probes):
        here = {each: results[index] for each, results in answers.items()}
        if all(same(answer, here[stage]) for answer in here.values()):
            marks.append(Dot(probe.at, symbol=Symbol.SPECK))
            continue
        split += 1
        said = (f"{case.stage_name(each)}: {_said(answer)}" for each, answer in here.items())
        name = "\n".join([f"the stages differ at {probe.name}", *said])
        if Stage.FIXED not in here:
            marks.append(Dot(probe.at, 4, Symbol.CROSS, room=room, ink=Role.WARN, name=name))
        elif same(here[stage], here[Stage.FIXED]):
            marks.append(Dot(probe.at, 3, Symbol.RING, room=room, ink=Role.GOOD, name=name))
        else:
            wrong += 1
            marks.append(Dot(probe.at, 4, Symbol.CROSS, room=room, ink=Role.BAD, name=name))
    total = f" of {len(probes):,} points"
    if Stage.FIXED not in answers:
        note = [Span(f"They differ at {split:,}", Role.WARN, bold=True), Span(total)]
    elif stage is not Stage.FIXED:
        note = [Span(f"Differs at {wrong:,}", Role.BAD if wrong else Role.GOOD, bold=True), Span(total)]
    else:
        note = [Span(f"Others differ at {split:,}", bold=True), Span(f" of {len(probes):,}")]
    return Overlay({0: marks}, [note])


def _said(answer: Answer) -> str:
    return answer.fault.message if answer.fault else show(answer.value, 40)
