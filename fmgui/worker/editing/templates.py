"""Edit operators that need to know the values at their place. Most leave a hole for the search to fill."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import Any, NamedTuple

from fmgui.worker.editing.code import FUNCTIONS, LOOPS, Change, Code, number_of
from fmgui.worker.editing.containers import display_of
from fmgui.worker.editing.slots import HOLE, RAISED, FilterSlot, KeySlot, StatementSlot, ValueSlot, sort_of

CONDITION, ANY = "condition", "a"  # beside the sorts of `sort_of`

_METHODS_WITH_AN_ITEM = ("append", "add", "move_to_end", "discard", "remove", "appendleft")
_METHODS_ALONE = ("pop()", "pop(0)", "popleft()", "sort()", "reverse()", "clear()")
_EMPTY_RESULTS = ("None", "0", "-1", "[]", "''")
_SCALINGS = ("{} / 2", "{} // 2", "2 * {}", "3 * {}", "{} * 10", "{} * 100", "{} / 100")
_PERIODS = (360, 26, 24, 60, 12, 7, 10, 256)
_LONGEST_NESTED = 30  # characters
_MOST_MEMBERS = 12  # that are tried as the one that a literal lacks


class _Irrelevant:
    def __ne__(self, other: object) -> bool:
        return False


IRRELEVANT = _Irrelevant()  # as a neutral value: at this visit, no term makes a difference


class Template(NamedTuple):
    """A change with a hole in it."""

    change: Change
    neutral: Sequence[Any]  # at each visit, the value with which the program runs as it does now
    sorts: str  # of the terms that fit
    largest: int = 5  # the size of a term, which counts its names and operators


def new_value(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`x` to `…`."""
    if not _is_truth(code, slot):
        yield Template(slot.opening, slot.values, _sort(slot.values))


def new_condition(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`if a < b` to `if …`."""
    if _is_truth(code, slot):
        yield Template(slot.opening, _truths(slot), CONDITION)


def clause_added(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`if a` to `if a and …` or `if a or …`. Where `a` can raise, the new clause comes first."""
    if _is_truth(code, slot) and not isinstance(slot.node, ast.Constant):
        truths, source = _truths(slot), code.operand(slot.node)
        for word, goes_on in (("and", True), ("or", False)):
            neutral = [goes_on if truth in (goes_on, RAISED) else IRRELEVANT for truth in truths]
            if RAISED in truths:
                yield Template(slot.holding(f"{HOLE} {word} {source}"), neutral, CONDITION)
            else:
                yield Template(slot.holding(f"{source} {word} {HOLE}"), neutral, CONDITION, 6)


def summand_added(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`x` to `x + …` or `x - …`, for terms larger than `new_value` gets to."""
    if sort_of(slot.values) == "n" and _is_result(code, slot.node) and number_of(slot.node) is None:
        for sign in "+-":
            yield Template(slot.holding(f"{code.operand(slot.node)} {sign} {HOLE}"), slot.always(0), "n")


def conditional_step(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`n` to `n + (1 if … else 0)`."""
    if sort_of(slot.values) == "n" and _is_result(code, slot.node) and number_of(slot.node) is None:
        for sign in "+-":
            stepped = f"{code.operand(slot.node)} {sign} (1 if {HOLE} else 0)"
            yield Template(slot.holding(stepped), slot.always(False), CONDITION, 4)


def conditional_result(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`x` to `x if … else None`."""
    if _is_result(code, slot.node) and not _is_truth(code, slot):
        for result in _EMPTY_RESULTS:
            conditional = f"{code.operand(slot.node)} if {HOLE} else {result}"
            yield Template(slot.holding(conditional), slot.always(True), CONDITION, 4)


def clamped(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`x` to `max(0, min(…, x))`. A long value is assigned first, and clamped on a line of its own."""
    if sort_of(slot.values) == "n" and _is_result(code, slot.node) and number_of(slot.node) is None:
        change = slot.holding(f"max(0, min({HOLE}, {slot.present}))")
        match code.parents[slot.node]:
            case ast.Assign(targets=[ast.Name(id=name)]) as first if len(slot.present) > _LONGEST_NESTED:
                change = code.replacement(
                    first, f"{code.source(first)}\n{name} = max(0, min({HOLE}, {name}))"
                )
        yield Template(change, slot.always(RAISED), "n", 3)


def rescaled(code: Code, slot: ValueSlot) -> Iterator[Change]:
    """`x` to `x / 2` or `3 * x`."""
    if sort_of(slot.values) == "n" and number_of(slot.node) is None:
        yield from (slot.holding(form.format(code.operand(slot.node))) for form in _SCALINGS)


def wrapped_around(code: Code, slot: ValueSlot) -> Iterator[Change]:
    """`a + b` to `(a + b) % 360`, or to another usual period."""
    is_sum = isinstance(slot.node, ast.BinOp) and isinstance(slot.node.op, (ast.Add, ast.Sub))
    if sort_of(slot.values) == "n" and (
        is_sum or (isinstance(slot.node, ast.Call) and _is_result(code, slot.node))
    ):
        yield from (slot.holding(f"{code.operand(slot.node)} % {period}") for period in _PERIODS)


def member_added(code: Code, slot: ValueSlot) -> Iterator[Change]:
    """`x in (4, 6)` to `x in (4, 6, 9)`, with a value that `x` had."""
    match code.parents[slot.node]:
        case ast.Compare(left=slot.node, ops=[ast.In() | ast.NotIn()], comparators=[members]):
            seen = dict.fromkeys(value for value in slot.values if type(value) in (int, str))
            for value in list(seen)[:_MOST_MEMBERS]:
                if isinstance(members, (ast.Tuple, ast.List, ast.Set)):
                    items = [*map(code.source, members.elts), repr(value)]
                    yield code.replacement(members, display_of(members, items))
                elif (
                    isinstance(members, ast.Constant)
                    and isinstance(members.value, str)
                    and isinstance(value, str)
                ):
                    yield code.replacement(members, repr(members.value + value))


def new_lookup_key(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """Another key for a set or a dict, everywhere that the key is written."""
    if keys := _repeated_keys(code, slot.node):
        yield Template(
            code.combined(*(code.replacement(key, HOLE) for key in keys)), slot.always(RAISED), ANY, 3
        )


def longer_lookup_key(code: Code, slot: ValueSlot) -> Iterator[Template]:
    """`key` to `(key, …)`, where it is assigned or everywhere that it is written."""
    node = slot.node
    if keys := [node] if isinstance(code.parents[node], ast.Assign) else _repeated_keys(code, node):
        changes = (Change(*code.span(key), f"({_items(slot.present)}, {HOLE})") for key in keys)
        yield Template(code.combined(*changes), slot.always(RAISED), ANY, 3)


def filter_added(code: Code, slot: FilterSlot) -> Iterator[Template]:
    """`[x for x in items]` to `[x for x in items if …]`."""
    yield Template(slot.opening, slot.values, CONDITION)


def new_sort_key(code: Code, slot: KeySlot) -> Iterator[Template]:
    """`sorted(items)` to `sorted(items, key=lambda item: …)`."""
    yield Template(slot.opening, slot.always(RAISED), ANY, 3)


def tie_break_added(code: Code, slot: KeySlot) -> Iterator[Template]:
    """The sort key `a` to `(a, …)`."""
    yield Template(slot.holding(f"({_items(slot.present)}, {HOLE})"), slot.always(RAISED), ANY, 3)


def first_key_added(code: Code, slot: KeySlot) -> Iterator[Template]:
    """The sort key `a` to `(…, a)`."""
    yield Template(slot.holding(f"({HOLE}, {_items(slot.present)})"), slot.always(RAISED), ANY, 3)


def assignment_added(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `x = …`."""
    for name in _read_later(code, slot):
        values = slot.values_of(name)
        yield Template(slot.gap.filled(f"{name} = {HOLE}"), values, _sort(values), 3)


def update_added(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `count += …` or `count -= …`."""
    for name in _read_later(code, slot):
        for sign in "+-" if sort_of(slot.values_of(name)) == "n" else ():
            yield Template(slot.gap.filled(f"{name} {sign}= {HOLE}"), slot.always(0), "n", 2)


def item_assignment_added(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `table[key] = …` or `table[key] += …`, for an item that the function assigns elsewhere."""
    for target in _stored_items(code, slot):
        yield Template(slot.gap.filled(f"{target} = {HOLE}"), slot.always(RAISED), ANY, 3)
        yield Template(slot.gap.filled(f"{target} += {HOLE}"), slot.always(RAISED), "n", 2)


def item_call_added(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `seen.add(…)` or `del table[…]`, with an item of the sort that the container holds."""
    for name, kind in slot.types.items():
        statements = [f"{name}.{method}({HOLE})" for method in _METHODS_WITH_AN_ITEM if hasattr(kind, method)]
        if issubclass(kind, dict):
            statements += [f"del {name}[{HOLE}]", f"{name}.pop({HOLE}, None)"]
        held = (value for value in slot.values_of(name) if isinstance(value, (list, set, dict)))
        sorts = "".join({sort_of([item]) for value in held for item in value}) or ANY
        for statement in statements:
            largest = 3 if ".append" in statement or ".add" in statement else 2
            yield Template(slot.gap.filled(statement), slot.always(RAISED), sorts, largest)


def plain_call_added(code: Code, slot: StatementSlot) -> Iterator[Change]:
    """A new `items.sort()` or `stack.pop()`."""
    for name, kind in slot.types.items():
        calls = (call for call in _METHODS_ALONE if hasattr(kind, call.partition("(")[0]))
        yield from (slot.gap.filled(f"{name}.{call}") for call in calls)


def lookup_guarded(code: Code, slot: ValueSlot) -> Iterator[Change]:
    """Where `items[i]` raises, its condition or its statement gets the test `i < len(items)`."""
    node = slot.node
    if not (isinstance(node, ast.Subscript) and any(value is RAISED for value in slot.values)):
        return
    whole, key = code.operand(node.value), code.operand(node.slice)
    is_end = number_of(node.slice) in (0, -1)
    statement = code.enclosing(node, (ast.stmt,))
    assert isinstance(statement, ast.stmt)
    for test in [whole] if is_end else [f"{key} < len({whole})", f"{key} in {whole}"]:
        if isinstance(statement, (ast.If, ast.While)):
            yield code.replacement(statement.test, f"{test} and {code.operand(statement.test)}")
        else:
            yield code.replacement(statement, _guard(code.source(statement)).replace(HOLE, test))


def statement_guarded(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A statement runs only `if …`."""
    statement = slot.gap.neighbour
    if slot.gap.offset == code.span(statement)[0] and statement is not _own_statements(code, slot)[-1]:
        yield Template(
            code.replacement(statement, _guard(code.source(statement))), slot.always(True), CONDITION
        )


def guarded_jump(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `if …: continue` or `if …: break`."""
    return _guards(slot, ["continue", "break"] if code.enclosing(slot.node, LOOPS) else [])


def guarded_known_return(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `if …:` with a `return` that the function has elsewhere."""
    return _guards(
        slot, (code.source(own) for own in _own_statements(code, slot) if isinstance(own, ast.Return))
    )


def guarded_new_return(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `if …:` that returns a variable, a truth value or an empty result."""
    return _guards(
        slot, (f"return {result}" for result in (*_EMPTY_RESULTS, "False", "True", "1", *slot.types))
    )


def guarded_step(code: Code, slot: StatementSlot) -> Iterator[Template]:
    """A new `if …:` with a step that the function has elsewhere, or that undoes one."""
    steps = (
        own for own in _own_statements(code, slot) if isinstance(own, (ast.Expr, ast.Assign, ast.AugAssign))
    )
    nearest = sorted(steps, key=lambda step: abs(step.lineno - slot.node.lineno))
    deletions = [f"del {target}" for target in _stored_items(code, slot)]
    pops = [f"{name}.pop()" for name, kind in slot.types.items() if kind is list]
    return _guards(slot, [*map(code.source, nearest), *deletions, *pops])


def _guards(slot: StatementSlot, actions: Iterable[str]) -> Iterator[Template]:
    for action in dict.fromkeys(actions):
        yield Template(slot.gap.filled(_guard(action)), slot.always(False), CONDITION)


def _guard(action: str) -> str:
    return f"if {HOLE}:\n{indent(action, '    ')}"


def _sort(values: Sequence[Any]) -> str:
    return ANY if sort_of(values) == "o" else sort_of(values)


def _is_truth(code: Code, slot: ValueSlot) -> bool:
    return sort_of(slot.values) == "b" or code.is_condition(slot.node)


def _truths(slot: ValueSlot) -> list[Any]:
    return [value if value is RAISED else bool(value) for value in slot.values]


def _is_result(code: Code, node: ast.expr) -> bool:
    """Whether it is a whole value, and no operand."""
    return isinstance(
        code.parents[node], (ast.Assign, ast.AugAssign, ast.Return, ast.Dict, ast.Tuple, ast.ListComp)
    )


def _items(source: str) -> str:
    """A tuple without its parentheses, and any other expression as it is."""
    node = ast.parse(f"({source})", mode="eval").body
    return source[1:-1].rstrip(", \n") if isinstance(node, ast.Tuple) and node.col_offset else source


def _read_later(code: Code, slot: StatementSlot) -> list[str]:
    """The variables that are read after the gap, or in a later iteration of a loop around it."""
    first: ast.AST = slot.node
    while loop := code.enclosing(first, LOOPS):
        first = loop
    offset = code.span(first)[0] if isinstance(first, LOOPS) and first is not slot.node else slot.gap.offset
    function = code.enclosing(slot.node, FUNCTIONS) or code.tree
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    read = {name.id for name in names if isinstance(name.ctx, ast.Load) and code.span(name)[0] >= offset}
    return [name for name in slot.types if name in read]


def _own_statements(code: Code, slot: StatementSlot) -> list[ast.stmt]:
    function = code.enclosing(slot.node, FUNCTIONS)
    return [statement for statement in code.statements if code.enclosing(statement, FUNCTIONS) is function]


def _stored_items(code: Code, slot: StatementSlot) -> list[str]:
    """The subscripts and attributes that the slot's function assigns to."""
    items = (
        node for node in code.in_function_of(slot.node) if isinstance(node, (ast.Subscript, ast.Attribute))
    )
    return list(dict.fromkeys(code.source(item) for item in items if isinstance(item.ctx, ast.Store)))


def _repeated_keys(code: Code, node: ast.expr) -> list[ast.expr]:
    """Each place where the node stands as a key, if there are several and it is the first."""
    keys = [other for other in (node, *code.repeats(node)) if _is_key(code, other)]
    return keys if len(keys) > 1 and node is min(keys, key=code.span) else []


def _is_key(code: Code, node: ast.expr) -> bool:
    match code.parents[node]:
        case ast.Compare(left=key, ops=[ast.In() | ast.NotIn()]) | ast.Subscript(slice=key):
            return key is node
        case ast.Call(func=ast.Attribute(attr="add" | "get" | "setdefault" | "pop"), args=[key, *_]):
            return key is node
    return False
