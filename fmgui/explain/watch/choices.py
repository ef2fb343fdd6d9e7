"""What `min`, `max` or `sorted` chose among: the contenders, their keys, and the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from fmgui.explain.loops import handed
from fmgui.explain.variables import assigned_by
from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, Frames, part_of, same
from fmgui.model.prose import ordinal
from fmgui.model.trace import Site
from fmgui.model.values import Value
from fmgui.model.watch import BLANK, Cell, Column, Place, Table, Tone, Words, tone_of

_MOST_ROWS, _LONGEST_RANGE = 10, 1000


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
    """Those of the step, or else of the nearest one that holds its comprehension or lambda."""
    calls = [site for site in frame.step.site.head if _function(site) in ("min", "max", "sorted", "sort")]
    found = [choice for call in calls if (choice := _choice(frame, call)) and len(choice.contenders) > 1]
    scope = frame.step.scope
    if found or not scope.is_expression or scope.opener is None:
        return found
    return _choices_at(frame.at(scope.opener))


def _function(site: Site) -> str:
    return site.children[0].detail if site.syntax == "Call" else ""


def _choice(frame: Frame, call: Site) -> Choice | None:
    in_place = _function(call) == "sort"
    sources = call.children[0].block("value") if in_place else call.block("args")
    if len(sources) != 1:
        return None
    result = frame.get(sources[0].code) if in_place else frame.value(call)
    key = next((word.children[0] for word in call.block("keywords") if word.detail == "key"), None)
    sorts = _function(call).startswith("sort")
    if result is ABSENT or (sorts and not isinstance(result, list)):
        return None
    contenders, code = _from_key_calls(frame, key) if key else ([], None)
    element = sources[0].child("elt")
    if element and not (key or sorts) and (contenders := list(_from_generator(frame, element))):
        chosen = [contender.value for contender in contenders if same(contender.key, result)]
        return Choice(frame, call, contenders, element, chosen[:1])
    if not contenders:
        contenders, code = (
            _looked_up(frame, _members(frame, sources[0]) or (result if sorts else []), key),
            key,
        )
    return Choice(frame, call, contenders, code, result if sorts else [result])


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


def _visits(frame: Frame, element: Site) -> list[Frame]:
    """Of the element of a comprehension that the step holds."""
    trace = frame.loops.trace
    return [
        frame.at(index) for index in trace.indexes(element) if trace.steps[index].scope.opener == frame.index
    ]


def _from_generator(frame: Frame, element: Site) -> Iterator[Contender]:
    """In `min(f(x) for x in xs)`, each `x` is a contender and `f(x)` is its key."""
    loops = element.parent.block("generators") if element.parent else []
    names = [name for loop in loops for name in handed(loop)]
    for visit in _visits(frame, element) if names else ():
        values = tuple(map(visit.get, names))
        yield Contender(values if values[1:] else values[0], visit.value(element), visit.place())


def _members(frame: Frame, source: Site) -> list[Value]:
    """Empty where they were not recorded."""
    values, function = frame.value(source), source.child("func")
    if element := source.child("elt"):
        return [visit.value(element) for visit in _visits(frame, element)]
    if isinstance(values, CONTAINERS):
        return sorted(values, key=repr) if isinstance(values, set | frozenset) else list(values)
    arguments = source.block("args")
    if function and function.code == "reversed" and arguments:
        return _members(frame, arguments[0])[::-1]
    if function and function.code == "range" and len(arguments) == 1:
        count = frame.value(arguments[0])
        return list(range(count)) if type(count) is int and count <= _LONGEST_RANGE else []
    owner = frame.value(function.children[0]) if function and function.syntax == "Attribute" else None
    is_view = function and isinstance(owner, dict) and function.detail in ("keys", "values", "items")
    return list(getattr(owner, function.detail)()) if function and is_view else []


def _looked_up(frame: Frame, values: Sequence[Value], key: Site | None) -> list[Contender]:
    """The keys are known where the key function only looks them up, as `tally.get` does."""
    looks_up = key and key.syntax == "Attribute" and key.detail in ("get", "__getitem__")
    table = frame.value(key.children[0]) if key and looks_up else ABSENT
    return [Contender(value, part_of(table, (value,)), frame.place()) for value in values]


def _by_shared_fields(choices: Sequence[Choice]) -> Sequence[Choice]:
    """Records that differ between the sides only in some fields go by their other fields."""
    pairs = list(zip(choices[0].contenders, choices[-1].contenders, strict=False))
    fields = [(_fields(one.value), _fields(other.value)) for one, other in pairs]
    kept = [
        key
        for key in fields[0][0]
        if all(key in one and same(one[key], other.get(key)) for one, other in fields)
    ]

    def short(value: Value) -> Value:
        own = tuple(_fields(value).get(key) for key in kept)
        return own if own[1:] else own[0]

    is_telling = kept and len({repr(short(one.value)) for one, _ in pairs}) == len(pairs)
    if (
        not is_telling
        or len(kept) == len(fields[0][0])
        or len({len(choice.contenders) for choice in choices}) > 1
    ):
        return choices
    return [
        replace(
            choice,
            contenders=[replace(contender, value=short(contender.value)) for contender in choice.contenders],
            outcome=list(map(short, choice.outcome)),
        )
        for choice in choices
    ]


def _fields(value: Value) -> dict[Value, Value]:
    return (
        dict(enumerate(value))
        if isinstance(value, tuple | list)
        else value
        if isinstance(value, dict)
        else {}
    )


def choice_at(frames: Frames, *, any_choice: bool = False) -> Table | None:
    """The choice that the steps make. Unless `any_choice` will do, only one whose outcome differs."""
    for choices in zip(*map(_choices_at, frames), strict=False):
        # Sorting other things without a key only passes on a difference that was there already.
        is_passed_on = all(choice.sorts and not choice.key for choice in choices) and not same(
            *(sorted(map(repr, choices[end].outcome)) for end in (0, -1))
        )
        if any_choice or not (same(choices[0].outcome, choices[-1].outcome) or is_passed_on):
            return _table(_by_shared_fields(choices))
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
    twins = (other.cells for other in others if other.title == column.title or len(others) == 1)
    twin = next(twins, [BLANK] * len(column.cells))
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
