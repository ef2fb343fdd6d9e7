"""What a stage's trace says of each item: the state after it, the condition on it, where the indices are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fmgui.compare.contrast import preview
from fmgui.model.activity import Activity, Turn
from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.items.answers import INDEX, Item
from fmgui.pictures.scene import Ink, Role

_MOST_VARIABLES = 3
_TRUTHS = ("True", "False")


class LaneEntry(NamedTuple):
    """What a lane says of one item."""

    text: str
    ink: Ink = Role.TEXT
    bold: bool = False
    framed: bool = False
    short: str = ""  # what stands for the text where that has no room


@dataclass(frozen=True)
class Lane:
    """One fact about each item: a column beside rows, or a row under cells."""

    title: str
    entries: Mapping[int, LaneEntry]  # by the item's index
    window: tuple[int, int] | None = None  # two indices to join with a line

    @property
    def longest(self) -> int:
        return max((len(entry.text) for entry in self.entries.values()), default=0)


class ItemActivity:
    """One stage's activity, told by the indices of some items and no longer by parts of the input."""

    def __init__(self, items: Sequence[Item], activity: Activity | None) -> None:
        self._activity = activity = activity or Activity()
        self._items = items
        self._index_of = {item.part: index for index, item in enumerate(items)}
        self.turns = self._turns_by_item(activity.turns)
        step = activity.focus or (activity.moments[0] if activity.stepping and activity.moments else None)
        self._variables = step.variables if step else {}
        self.focused = self.items_around(step.parts) if step else []
        self.visited = self.items_around(activity.visited)
        self.counted = [index for index, turn in self.turns.items() if turn.counted]

    def items_around(self, parts: Collection[Part]) -> list[int]:
        """The innermost item that holds each part."""
        found = set()
        for part in parts:
            while part and part not in self._index_of:
                part = part[:-1]
            if part:
                found.add(self._index_of[part])
        return sorted(found)

    def _turns_by_item(self, turns: Sequence[Turn]) -> dict[int, Turn]:
        """Empty unless each turn is plainly about an item of its own."""
        touched = [self.items_around(turn.parts) for turn in turns]
        if len(turns) == len(self._items) and all(index in indices for index, indices in enumerate(touched)):
            return dict(enumerate(turns))
        found: dict[int, Turn] = {}
        seen: set[int] = set()
        for turn, indices in zip(turns, touched, strict=True):
            new = [index for index in indices if index not in seen]
            # A first turn may look back at the item before its own.
            if not new or len(new) > (1 if found else 2):
                return {}
            found[new[-1]] = turn
            seen.update(new)
        return found

    def truths(self) -> dict[int, set[bool]]:
        """What the quoted condition came to, for each item that it was plainly about."""
        activity = self._activity
        found = defaultdict(set)
        for moment in activity.moments if activity.conditional and not activity.stepping else ():
            indices = self.items_around([moment.about or ()]) or self.items_around(moment.parts)
            if len(indices) == 1:
                found[indices[0]].add(moment.held)
        return found

    def condition_lanes(self) -> Iterator[Lane]:
        """T or F for each item. There is no lane if the condition went both ways on all of them."""
        texts = {index: "TF" if len(held) > 1 else str(min(held))[0] for index, held in self.truths().items()}
        if set(texts.values()) - {"TF"}:
            yield Lane(
                "if", {index: LaneEntry(text, Role.ACTIVE, bold=text == "T") for index, text in texts.items()}
            )

    def ending_as(self, values: Iterable[Value]) -> set[str]:
        """The variables that hold one of `values` after the last turn."""
        last = self._activity.turns[-1].variables if self._activity.turns else {}
        texts = set(map(preview, values)) if last else set()
        return {name for name, text in last.items() if text in texts}

    def state_lanes(self, hidden: Collection[str], longest: int) -> Iterator[Lane]:
        """A few variables after each item's turn. The first value that is not the reference's is framed."""
        turns = self.turns.values()
        changed = dict.fromkeys(name for turn in turns for name in turn.variables if name in turn.changed)
        lengths = {
            name: max(_length(iteration.variables.get(name, "")) for iteration in turns) for name in changed
        }
        differing = {name for turn in turns for name in turn.differing}
        fitting = [
            name
            for name, length in lengths.items()
            if length <= longest and name.isidentifier() and name not in hidden
        ]
        fitting.sort(
            key=lambda variable: (
                variable not in self._activity.watched,
                variable not in differing,
                lengths[variable] > 6,
            )
        )
        kept = fitting[:_MOST_VARIABLES]
        first = next((turn for turn in turns if turn.differing.intersection(kept)), None)
        if kept and list(self.turns) != sorted(self.turns):
            yield Lane(
                "order", {index: LaneEntry(str(n), Role.MUTED) for n, index in enumerate(self.turns, 1)}
            )
        for name in sorted(kept):  # so that all the stages have them in one order
            entries = {}
            for index, turn in self.turns.items():
                text, differs = turn.variables.get(name, ""), name in turn.differing
                ink = Role.ACTIVE if differs or name in turn.changed else Role.MUTED
                entries[index] = LaneEntry(
                    text, ink, differs, differs and turn is first, text[0] if text in _TRUTHS else ""
                )
            yield Lane(name, entries)

    def index_lanes(self, names: Collection[str], sign: str) -> list[Lane]:
        """Where the variables `names` point at the step in focus, which may be just past either end."""
        if self._variables.keys().isdisjoint(names):
            return []
        items = {
            str(item.names[INDEX]): index for index, item in enumerate(self._items) if INDEX in item.names
        }
        items |= {"-1": -1, str(len(items)): len(items)} if items else {}
        at: dict[int, list[str]] = defaultdict(list)
        for name, text in self._variables.items():
            if name in names and text in items:
                at[items[text]].append(name)
        lanes: list[dict[int, LaneEntry]] = [{}, {}]
        for index in sorted(at):
            # Neighbours take turns, so that their names keep clear of each other.
            lane = lanes[1] if index - 1 in lanes[0] else lanes[0]
            lane[index] = LaneEntry(sign + ",".join(at[index]), Role.ACTIVE, bold=True)
        window = (min(at), max(at)) if len(at) > 1 else None
        return [Lane("", entries, window if entries is lanes[0] else None) for entries in lanes if entries]


def _length(text: str) -> int:
    return 1 if text in _TRUTHS else len(text)
