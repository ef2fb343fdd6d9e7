"""What makes an edit look contrived to a reader, and how much each such thing adds to its cost."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fmgui.worker.editing.code import JUMPS, LOOPS, Code, called_name, number_of
from fmgui.worker.editing.tokens import tokens_of

_COST_OF_A_TOKEN = 0.04  # that is added or removed
_RELIEF = 0.5  # the share of an oddity's cost that an edit earns by removing it
_PURE_CALLS = {
    "abs",
    "len",
    "min",
    "max",
    "sum",
    "sorted",
    "reversed",
    "round",
    "strip",
    "lower",
    "upper",
    "replace",
}
_CHANGING_METHODS = {"append", "add", "pop", "popleft", "remove", "discard", "insert", "reverse", "clear"}


def unused_variables(code: Code) -> int:
    """Variables and parameters that nothing reads."""
    count = 0
    for function in (node for node in code.nodes if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        bound = {name.id for name in names} | {parameter.arg for parameter in function.args.args}
        count += len(bound - {name.id for name in names if isinstance(name.ctx, ast.Load)} - {"_", "self"})
    return count


def discarded_values(code: Code) -> int:
    """Statements such as `pass`, `a + b` or `max(a, b)`."""
    values = [node.value for node in code.statements if isinstance(node, ast.Expr)]
    effects = (ast.Call, ast.Yield, ast.YieldFrom, ast.Await)
    useless = sum(called_name(value) in _PURE_CALLS or not isinstance(value, effects) for value in values)
    return useless + sum(isinstance(node, ast.Pass) for node in code.statements)


def dead_code(code: Code) -> int:
    """A statement after a jump, a loop that cannot repeat, or a condition that is a constant."""
    count = sum(isinstance(first, JUMPS) for first, _ in _neighbours(code))
    for node in code.nodes:
        count += isinstance(node, LOOPS) and isinstance(node.body[-1], JUMPS)
        count += (
            isinstance(node, (ast.Constant, ast.List))
            and code.is_condition(node)
            and not isinstance(code.parents[node], ast.While)
        )
        if isinstance(node, (ast.Compare, ast.BinOp, ast.Subscript)):
            count += not any(isinstance(part, ast.Name) for part in ast.walk(node))
    return count


def overwritten_values(code: Code) -> int:
    """`x = a` and at once `x = b`, or `x = x`."""
    count = sum(
        isinstance(node, ast.Assign) and _target(code, node) == code.source(node.value)
        for node in code.statements
    )
    for first, second in _neighbours(code):
        if (
            (target := _target(code, first))
            and target == _target(code, second)
            and isinstance(second, ast.Assign)
        ):
            read = (part for part in ast.walk(second.value) if isinstance(part, ast.expr))
            count += target not in map(code.source, read)
    return count


def corrections(code: Code) -> int:
    """`x = a` and at once `x += b`: the second statement corrects the first, where one would do."""
    return sum(_target(code, first) == _target(code, second) != "" for first, second in _neighbours(code))


def repeated_operands(code: Code) -> int:
    """`n + 1 + n`, `total % 10 == total - 10`, `max(x, x)`, or the same statement twice."""
    count = sum(code.source(first) == code.source(second) for first, second in _neighbours(code))
    for node in code.nodes:
        sides: list[ast.expr] = []
        match node:
            case ast.Compare(left=left, comparators=[right]):
                sides = [left, right]
            case ast.BinOp(left=left, op=sign, right=right) if not isinstance(sign, (ast.Mult, ast.BitAnd)):
                sides = [left, right]
            case ast.Call(func=ast.Name(id="min" | "max"), args=[left, right]):
                sides = [left, right]
        if sides:
            count += bool(set(_operands(code, sides[0])) & set(_operands(code, sides[1])))
    return count


def roundabout_measures(code: Code) -> int:
    """`len(items[1:])`, `items[1:][0]` or `items[::-1][0]`: a copy that is made only to be looked at."""
    copies = (
        node for node in code.nodes if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    )
    return sum(
        called_name(user := code.parents[copy]) == "len"
        or (isinstance(user, ast.Subscript) and user.value is copy)
        for copy in copies
    )


def cuts(code: Code) -> int:
    """`[1:]`, `[:-1]` and the like, which make many a wrong answer fit."""
    return sum(isinstance(node, ast.Slice) for node in code.nodes)


def special_cases(code: Code) -> int:
    """`n == 7`: a test for one particular number."""
    tests = (
        node
        for node in code.nodes
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.NotEq))
    )
    return sum(number_of(test.comparators[0]) not in (None, 0, 1, -1) for test in tests)


def changed_inputs(code: Code) -> int:
    """A statement assigns to a loop's variable, or alters a container that the function did not make."""
    count = 0
    for statement in code.statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                count += name in _loop_variables(code, statement)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method))):
                assigned = {_target(code, node) for node in code.statements if isinstance(node, ast.Assign)}
                is_given = name in _loop_variables(code, statement) or _is_parameter(code, name, statement)
                count += method in _CHANGING_METHODS and is_given and name not in assigned
    return count


class Oddity(NamedTuple):
    count_in: Callable[[Code], int]
    cost: float
    words: str  # that follow "it"


ODDITIES = [
    Oddity(dead_code, 1.5, "leaves code that has no effect"),
    Oddity(discarded_values, 1.2, "leaves a statement that does nothing"),
    Oddity(overwritten_values, 1.2, "overwrites a value that was just worked out"),
    Oddity(roundabout_measures, 1.2, "copies a list only to look at it"),
    Oddity(repeated_operands, 1.0, "sets a value against itself"),
    Oddity(unused_variables, 0.7, "leaves a variable unused"),
    Oddity(changed_inputs, 0.7, "alters its own input"),
    Oddity(special_cases, 0.6, "singles out one number"),
    Oddity(corrections, 0.3, "corrects a statement with another"),
    Oddity(cuts, 0.3, "cuts off what does not fit"),
]


class Oddness:
    """Measures programs against `broken`. What the attempt has too is the author's own, and not odd."""

    def __init__(self, stages: Sequence[Code]) -> None:
        self._counts = [[oddity.count_in(stage) for stage in stages] for oddity in ODDITIES]
        self._tokens = [_tokens(stage.text) for stage in stages]

    def of(self, code: Code) -> list[tuple[float, str]]:
        """What the program costs beyond its edit, with each reason. A cost is negative for an oddity gone."""
        costs = []
        for oddity, counts in zip(ODDITIES, self._counts, strict=True):
            count = oddity.count_in(code)
            if count > max(counts):
                costs.append((oddity.cost * (count - max(counts)), oddity.words))
            elif count < counts[0] and oddity.count_in in (unused_variables, discarded_values):
                costs.append((-oddity.cost * _RELIEF, ""))
        tokens = _tokens(code.text)
        added, removed = tokens - (self._tokens[0] | self._tokens[-1]), self._tokens[0] - tokens
        return [
            *costs,
            (_COST_OF_A_TOKEN * added.total(), "makes up much new code"),
            (_COST_OF_A_TOKEN * removed.total(), "throws away much of the code"),
        ]


def _tokens(text: str) -> Counter[str]:
    return Counter(token.meaning[1] for token in tokens_of(text) if token.text not in "()[],.:")


def _neighbours(code: Code) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    firsts = (statement for statement in code.statements if statement is code.block_of(statement)[0])
    return (pair for first in firsts for pair in pairwise(code.block_of(first)))


def _target(code: Code, statement: ast.stmt) -> str:
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            return code.source(target)
    return ""


def _operands(code: Code, node: ast.expr) -> Iterator[str]:
    """What is not a number in a sum, a difference or a remainder."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub, ast.Mod)):
        yield from _operands(code, node.left)
        yield from _operands(code, node.right) if not isinstance(node.op, ast.Mod) else ()
    elif not isinstance(node, ast.Constant):
        yield code.source(node)


def _loop_variables(code: Code, node: ast.AST) -> Iterator[str]:
    while isinstance(loop := code.enclosing(node, (ast.For,)), ast.For):
        yield from (name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name))
        node = loop


def _is_parameter(code: Code, name: str, node: ast.AST) -> bool:
    function = code.enclosing(node, (ast.FunctionDef,))
    return isinstance(function, ast.FunctionDef) and name in (
        parameter.arg for parameter in function.args.args
    )
