"""What `min`, `max` or `sorted` chose among: the contenders, their keys, and the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from fmgui.explain.loops import handed
from fmgui.explain.variables import assigned_by
from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, Frames, part_of, same
from fmgui.model.prose import ordinal
from fmgui.model.trace import Site
from fmgui.model.values import Value
from fmgui.model.watch import BLANK, Cell, Column, Place, Table, Tone, Words, tone_of

_MOST_ROWS = 10


@dataclass(frozen=True)
class Contender:
    """One of the things to choose from."""

    value: Value
    key: Value  # ABSENT where it is not known
    place: Place


@dataclass(frozen=True)
class Choice:
    """One call of `min`, `max`, `sorted` or `sort`, on one side."""

    frame: Frame
    call: Site
    contenders: Sequence[Contender]
    key: Site | None  # the code that gives the keys
    outcome: Sequence[Value]  # the one that was chosen, or all in their order

    @property
    def function(self) -> str:
        return _function(self.call)

    @property
    def sorts(self) -> bool:
        return self.function.startswith("sort")


def _choices_at(frame: Frame) -> list[Choice]:
    """Those of the statement that the step belongs to, the outermost first."""
    holder = frame.holder
    calls = [site for site in holder.step.site.head if _function(site) in ("min", "max", "sorted", "sort")]
    found = (_choice(holder, call) for call in calls)
    return [choice for choice in found if choice and len(choice.contenders) > 1]


def _function(site: Site) -> str:
    return site.children[0].detail if site.syntax == "Call" else ""


def _choice(frame: Frame, call: Site) -> Choice | None:
    in_place = _function(call) == "sort"
    sources = call.children[0].block("value") if in_place else call.block("args")
    if len(sources) != 1:
        return None
    result = frame.get(sources[0].code) if in_place else frame.value(call)
    key = next((word.children[0] for word in call.block("keywords") if word.detail == "key"), None)
    contenders, code = _from_key_calls(frame, key) if key else ([], None)
    if not contenders:
        contenders, code = list(_from_source(frame, sources[0], key)), key
    if result is ABSENT or (_function(call).startswith("sort") and not isinstance(result, list)):
        return None
    return Choice(frame, call, contenders, code, result if _function(call).startswith("sort") else [result])


def _from_key_calls(frame: Frame, key: Site) -> tuple[list[Contender], Site | None]:
    """Where the key is a lambda or a function of the case's, each of its calls was traced."""
    loops, contenders, code = frame.loops, [], None
    for function, scopes in loops.turns.items():
        if function is key or (function.syntax == "FunctionDef" and function.detail == key.code):
            for scope in (scope for scope in scopes if scope.opener == frame.index):
                first, last = (frame.at(loops.steps[scope][end]) for end in (0, -1))
                code = last.step.site.child("value") if last.step.site.kind == "return" else last.step.site
                argument = next(iter(handed(function)), "")
                contenders.append(Contender(first.get(argument), last.value(last.step.site), last.place()))
    return contenders, code


def _from_source(frame: Frame, source: Site, key: Site | None) -> Iterator[Contender]:
    """The keys are known where there is no key function, or it only looks them up, as `tally.get` does."""
    values = frame.value(source)
    if element := source.child("elt"):
        steps = frame.loops.trace.steps
        visits = (
            index for index in frame.loops.trace.indexes(element) if steps[index].scope.opener == frame.index
        )
        values = [frame.at(index).value(element) for index in visits]
    looks_up = key and key.syntax == "Attribute" and key.detail in ("get", "__getitem__")
    table = frame.value(key.children[0]) if key and looks_up else ABSENT
    members = sorted(values, key=repr) if isinstance(values, set | frozenset) else values
    for value in members if isinstance(members, CONTAINERS) else ():
        yield Contender(value, part_of(table, (value,)), frame.place())


def choice_at(frames: Frames, *, any_choice: bool = False) -> Table | None:
    """The choice that the steps make. Unless `any_choice` will do, only one whose outcome differs."""
    for choices in zip(*map(_choices_at, frames), strict=False):
        # Sorting other things without a key only passes on a difference that was there already.
        is_passed_on = all(choice.sorts and not choice.key for choice in choices) and not same(
            *(sorted(map(repr, choices[end].outcome)) for end in (0, -1))
        )
        if any_choice or not (same(choices[0].outcome, choices[-1].outcome) or is_passed_on):
            return _table(choices)
    return None


def _table(choices: Sequence[Choice]) -> Table:
    """A row for each contender. The parts of the key that are the same on both sides are written once."""
    shown, count = _contenders(choices)
    keys = [_key_columns(choice, shown) for choice in choices]
    shared = [column for column in keys[0] if _written(column) in map(_written, keys[-1])]
    leading = list(takewhile(shared.__contains__, keys[0]))
    told = [column for column in shared if [cell.value for cell in column.cells] != shown]
    columns = [Column("", [Cell(value) for value in shown])]
    columns += [column._replace(side=None) for column in told if column in leading]
    for index, choice in enumerate(choices):
        own = [column for column in keys[index] if _written(column) not in map(_written, shared)]
        columns += [_marked(column, keys[-1 - index]) for column in own]
        columns.append(_outcome_column(choice, shown, choices[-1 - index]))
    columns += [column._replace(side=None) for column in told if column not in leading]
    site = choices[0].frame.step.site
    names = (
        sorted(assigned_by(site))
        if choices[0].function != "sort"
        else [choices[0].call.children[0].children[0].code]
    )
    title = f"line {site.line}" + (f", choosing {', '.join(names)}" if names else "")
    return Table(
        title + (f" ({len(shown)} of {count:,})" if len(shown) < count else ""), "table", names, columns
    )


def _contenders(choices: Sequence[Choice]) -> tuple[list[Value], int]:
    """Those to show, in their order, and how many there are. Where the outcomes part comes first."""
    values = {repr(contender.value): contender.value for choice in choices for contender in choice.contenders}
    outcomes = [list(map(repr, choice.outcome)) for choice in choices]
    pairs = enumerate(zip(outcomes[0], outcomes[-1], strict=False))
    first = max(0, next((index for index, (one, other) in pairs if one != other), 0) - 1)
    leaders = {text for outcome in outcomes for text in outcome[first : first + _MOST_ROWS // 2]}
    kept = set(sorted(values, key=lambda text: text not in leaders)[:_MOST_ROWS])
    return [value for text, value in values.items() if text in kept], len(values)


def _written(column: Column) -> str:
    return repr([column.title, *(cell.value for cell in column.cells)])


def _key_columns(choice: Choice, shown: Sequence[Value]) -> list[Column]:
    """One for each part of the key."""
    if not choice.key or all(contender.key is ABSENT for contender in choice.contenders):
        return []
    contenders = [next((own for own in choice.contenders if same(own.value, value)), None) for value in shown]
    columns = []
    for index, site in enumerate(choice.key.children if choice.key.syntax == "Tuple" else [choice.key]):
        keys = (index,) if site is not choice.key else ()
        cells = [Cell(part_of(own.key, keys), place=own.place) if own else BLANK for own in contenders]
        columns.append(Column(Words(site.code), cells, choice.frame.side))
    return columns


def _marked(column: Column, others: Sequence[Column]) -> Column:
    """With its side's tone on the keys that the other side does not have."""
    twin = next((other.cells for other in others if other.title == column.title), [BLANK] * len(column.cells))
    pairs = zip(column.cells, twin, strict=True)
    tone = tone_of(column.side or 0)
    return column._replace(
        cells=[cell if same(cell.value, other.value) else cell._replace(tone=tone) for cell, other in pairs]
    )


def _outcome_column(choice: Choice, shown: Sequence[Value], other: Choice) -> Column:
    """Each contender's place in the order, or a sign on the one that was chosen."""
    cells = []
    for value in shown:
        mine, theirs = (
            side.outcome.index(value) if value in side.outcome else None for side in (choice, other)
        )
        tone = Tone.PLAIN if mine == theirs else tone_of(choice.frame.side)
        text = "" if mine is None else ordinal(mine + 1) if choice.sorts else "chosen"
        cells.append(Cell(Words(text), tone, choice.frame.place()) if text else BLANK)
    is_reversed = any(
        word.detail == "reverse" and choice.frame.value(word.children[0]) is True
        for word in choice.call.block("keywords")
    )
    return Column(Words(choice.function + (", reversed" if is_reversed else "")), cells, choice.frame.side)
