"""What pictures of items share: the answer, the trace and the other arguments, drawn on and around them."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from fmgui.model.activity import Activity
from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.cells import frame, text_scene, tint, words
from fmgui.pictures.items.activity import ItemActivity, Lane, LaneEntry
from fmgui.pictures.items.answers import (
    VALUE,
    Agreement,
    AnswerForm,
    Item,
    ItemClaim,
    Judgement,
    Reading,
    find_reading,
    judge,
    notes_on,
)
from fmgui.pictures.items.chips import Block, answer_block, caption_block
from fmgui.pictures.parts import (
    CONTAINERS,
    brief,
    frozen,
    is_number,
    is_real,
    members,
    value_at,
    with_containers,
)
from fmgui.pictures.picture import InputEdit, Overlay, Picture, Result
from fmgui.pictures.scene import Bounds, Mark, Point, Role, bounds_around
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

_STATE_LEGEND = "variables: at the end of each iteration"
_CLAIM_LEGEND = {
    Agreement.RIGHT: "● picked",
    Agreement.EXTRA: "✗ extra",
    Agreement.MISSING: "○ missing",
}


class ItemPicture(Picture):
    """A picture in which each item of the input has a box.

    A subclass says what the items are, calls `set_scene` with their marks, and draws lanes beside them.
    """

    activity_sign = "if"  # the title of the lane that shows it
    shows_truths = True
    how_to_edit = "Double-click or right-click to edit"
    noun = "item"
    index_sign = "◂"
    longest_state = 14  # characters of a variable's value that a lane can hold
    spells_answer = False
    has_narrow_lanes = False  # so a sign stands without its word, and needs the legend

    def __init__(self, subject: Subject, part: Part) -> None:
        super().__init__(subject)
        self.part = part  # of the main argument
        self.items = self.items_of(subject)
        self.boxes: Sequence[Bounds] = ()  # of the items that are drawn, which are the first

    def items_of(self, subject: Subject) -> Sequence[Item]:
        """The items of this subject, or of another of the same case."""
        raise NotImplementedError

    def lanes_that_fit(self, lanes: Sequence[Lane]) -> Sequence[Lane]:
        return lanes

    def lanes_block(self, lanes: Sequence[Lane]) -> Block:
        """Draws facts about the items beside them."""
        raise NotImplementedError

    @cached_property
    def reading(self) -> Reading | None:
        return find_reading(self.subject, self.items_of)

    def set_scene(
        self, marks: list[Mark], boxes: Sequence[Bounds], bounds: Bounds, drawn: Collection[Part]
    ) -> None:
        """Each argument that is not among the parts `drawn` is written over the picture."""
        self.boxes, self.bounds = boxes, bounds
        caption = caption_block(self.subject.arguments_beside(drawn), bounds)
        self.scenes = [text_scene([*marks, *caption.marks], caption.bounds)]
        if len(boxes) < len(self.items):
            self.problems = [*self.problems, self._summary()]

    def all_values(self) -> Sequence[Value]:
        """The value of each item, with those that `items_of` leaves out."""
        return [item.names.get(VALUE) for item in self.items]

    def _summary(self) -> str:
        """What stands for the items that are too many to draw."""
        values = self.all_values()
        text = f"Only the first {len(self.boxes):,} of {len(values):,} {self.noun}s are drawn."
        if all(map(is_real, values)):
            text += f" They run from {brief(min(values))} to {brief(max(values))}."
        return text

    def overlay(self, result: Result) -> Overlay:
        reading, activity = self.reading, ItemActivity(self.items, result.activity)
        judgement = judge(reading, self.items, result, self.subject) if reading else Judgement({}, False)
        if result.passed is False and all(
            claim.status is Agreement.RIGHT for claim in judgement.claims.values()
        ):
            judgement = Judgement({}, complete=False)  # the fault is elsewhere, and these would look right
        answer_lanes = (
            list(_answer_lanes(judgement, result)) if judgement.claims or judgement.complete else []
        )
        states = self._state_lanes(activity, result)
        shown = self.lanes_that_fit([*self._trace_lanes(activity, result), *states, *answer_lanes])
        lanes = self.lanes_block(shown)
        marks = [*self.activity_marks(activity)]
        keys = _claim_keys(judgement) if self.has_narrow_lanes and result.answered else []
        keys += ["violet: where the code is"] if marks and activity.focused else []
        keys += [_STATE_LEGEND] if lanes.marks and any(lane in shown for lane in states) else []
        marks += lanes.marks
        if reading and reading.form is not AnswerForm.BY_POSITION:
            marks += self.claim_marks(judgement, result)
        bounds = bounds_around(self.bounds, lanes.bounds)
        if not judgement.complete or len(self.boxes) < len(self.items):
            answer = self.answer_block(result, bounds)
            marks, bounds = [*marks, *answer.marks], answer.bounds
        notes = notes_on(judgement, reading, self.items) if reading else []
        return Overlay({0: marks}, notes, {0: bounds}, "    ".join(keys))

    def answer_block(self, result: Result, under: Bounds) -> Block:
        """An answer that the marks on the items do not tell in full."""
        return answer_block(self.subject, result, under, spell=self.spells_answer)

    def claim_marks(self, judgement: Judgement, result: Result) -> Iterator[Mark]:
        """A frame on each item that is picked, extra or missing."""
        picks = self.reading is not None and self.reading.picks
        for index, claim in judgement.claims.items():
            if index < len(self.boxes) and (picks or claim.status in (Agreement.EXTRA, Agreement.MISSING)):
                width, missing = (
                    1.2 if claim.status is Agreement.RIGHT else 2,
                    claim.status is Agreement.MISSING,
                )
                yield frame(self.boxes[index], claim_ink(claim, result), width, dashed=missing)

    def activity_marks(self, activity: ItemActivity) -> Iterator[Mark]:
        for index in activity.focused if len(activity.focused) < max(len(self.items), 3) else ():
            if index < len(self.boxes):
                yield tint(self.boxes[index], Role.ACTIVE, 0.25)

    def _trace_lanes(self, activity: ItemActivity, result: Result) -> Iterator[Lane]:
        yield from self.index_lanes(activity, self.part)
        yield from activity.condition_lanes()
        if is_number(self.subject.expected) and not self.reading and result.activity:
            yield from self._source_lanes(activity, result.activity)

    def _state_lanes(self, activity: ItemActivity, result: Result) -> list[Lane]:
        # A variable that only holds the item or its index says nothing new, nor does the growing answer.
        usage = self.subject.usage
        hidden = usage.first_names((*self.part, EACH)) | set(usage.of(*self.part).indices[:1])
        if result.answered and isinstance(answer := result.answered.value, CONTAINERS):
            hidden |= activity.ending_as(
                chain([answer], (member for _, member in members(answer) if isinstance(member, CONTAINERS)))
            )
        return list(activity.state_lanes(hidden, self.longest_state))

    def _source_lanes(self, activity: ItemActivity, trace: Activity) -> Iterator[Lane]:
        """The items that went into a number: by their turns of the loop, or else by the numbers read."""
        dot = LaneEntry("●", Role.ACTIVE)
        if activity.turns:
            if activity.counted and list(activity.turns) == sorted(activity.turns):
                yield Lane("used", dict.fromkeys(activity.counted, dot))
        elif not trace.cut:
            numbers = [part for part in trace.visited if is_number(value_at(self.subject.call, part))]
            if read := activity.items_around(numbers) or activity.visited:
                yield Lane("read", dict.fromkeys(read, dot))

    def index_lanes(self, activity: ItemActivity, part: Part) -> list[Lane]:
        """None where the code rearranges the list, since an index is then no position in the input."""
        use = self.subject.usage.of(*part)
        positional = not (use.reordered or isinstance(value_at(self.subject.call, part), dict))
        return activity.index_lanes(use.indices, self.index_sign) if positional else []

    def marks_showing(self, value: Value) -> list[tuple[int, Mark]]:
        """A lone number is not looked for, since it would match by chance."""
        found = self._boxes_by_name.get(frozen(value), []) if not is_number(value) else []
        return [(0, tint(box, Role.MUTED, 0)) for box in found]

    @cached_property
    def _boxes_by_name(self) -> dict[Hashable, list[Bounds]]:
        boxes = defaultdict(list)
        for item, box in zip(self.items, self.boxes, strict=False):
            for name in {frozen(name) for way, name in item.names.items() if way != "position"}:
                boxes[name].append(box)
        return boxes

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        holders = with_containers([mark.part]) if mark and mark.part else set()
        part = max((item.part for item in self.items if item.part in holders), key=len, default=None)
        return self.list_edits(part, self.noun) if part else []


def entry_marks(box: Bounds, entry: LaneEntry) -> Iterator[Mark]:
    if entry.framed:
        yield frame(box, entry.ink)
    fits = len(entry.text) <= box[2] - box[0]
    yield words(box, entry.text if fits else entry.short or entry.text, entry.ink, bold=entry.bold)


def claim_ink(claim: ItemClaim, result: Result) -> Role:
    if claim.status is not Agreement.RIGHT:
        return Role.BAD
    return Role.ACCENT if result.passed is None else Role.GOOD


def claim_text(claim: ItemClaim) -> str:
    """With a sign for what is wrong, so that the colour is not needed."""
    match claim.status:
        case Agreement.RIGHT:
            return claim.text or "●"
        case Agreement.MISSING:
            return "○ missing"
    return f"✗{claim.text or ' extra'}"


def claim_badge(reading: Reading, claim: ItemClaim) -> str:
    """A claim in words, for a node or a shape. A right pick needs none, unless its list has a name."""
    title = brief(reading.component[0]) if reading.component and isinstance(reading.component[0], str) else ""
    match claim.status:
        case Agreement.RIGHT:
            return f"{title} {claim.text}".strip()
        case Agreement.MISSING:
            return f"○ missing from {title}" if title else "○ missing"
        case Agreement.EXTRA:
            return f"✗ {title} {claim.text}".replace("  ", " ").strip() if title or claim.text else "✗ extra"
    return f"✗ {title} {claim.text}, not {claim.wanted}".replace("  ", " ")


def _claim_keys(judgement: Judgement) -> list[str]:
    """The legend of the signs that stand alone in the lane of answers."""
    bare = {claim.status for claim in judgement.claims.values() if not claim.text}
    return [key for status, key in _CLAIM_LEGEND.items() if status in bare]


def _answer_lanes(judgement: Judgement, result: Result) -> Iterator[Lane]:
    got, wanted = {}, {}
    for index, claim in judgement.claims.items():
        text, right = claim_text(claim), claim.status is Agreement.RIGHT
        short = text[0] if claim.status in (Agreement.MISSING, Agreement.EXTRA) else ""
        got[index] = LaneEntry(text, claim_ink(claim, result), not right, short=short)
        if claim.wanted and not right:
            wanted[index] = LaneEntry(claim.wanted, Role.GOOD)
    if result.answered:
        yield Lane("got", got)
    if wanted:
        yield Lane("want", wanted)
