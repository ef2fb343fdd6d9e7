"""What makes an edit look contrived to a reader, and how much each such thing adds to its cost."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fmgui.worker.editing.code import JUMPS, LOOPS, Code, called_name, number_of
from fmgui.worker.editing.tokens import tokens_of
from fmgui.worker.repair.trials import Example

_COST_OF_A_WORD = 0.05  # a name, a number or a sign that is added or removed
_MOST_COST_OF_A_WORD = 0.2  # that is added, where the fixtures say little
_WORDS_OF_A_SCRAMBLER = 4
_BITS_OF_AN_ANSWER = 5
_BITS_OF_A_PASSING_EXAMPLE = 0.5  # most edits leave it alone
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
_REMOVING_METHODS = {"pop", "popleft", "remove", "discard", "clear"}
_CHANGING_METHODS = {"append", "add", "insert", "reverse", *_REMOVING_METHODS}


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
    """A statement after a jump, a loop that cannot repeat, a constant condition, or a key written twice."""
    count = sum(isinstance(first, JUMPS) for first, _ in _neighbours(code))
    for node in code.nodes:
        count += isinstance(node, LOOPS) and isinstance(node.body[-1], JUMPS)
        count += (
            isinstance(node, (ast.Constant, ast.List))
            and code.is_condition(node)
            and not isinstance(code.parents[node], ast.While)
        )
        if isinstance(node, ast.Dict):
            keys = [code.source(key) for key in node.keys if key]
            count += len(keys) - len(set(keys))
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
    """`n + 1 + n`, `s + s[0]`, `len(s) in s`, `total % 10 == total - 10`, or a statement twice."""
    count = sum(code.source(first) == code.source(second) for first, second in _neighbours(code))
    for node in code.nodes:
        sides: list[ast.expr] = []
        match node:
            case ast.Compare(left=ast.Call(args=[left]), ops=[ast.In() | ast.NotIn()], comparators=[right]):
                sides = [left, right]
            case ast.Compare(left=left, comparators=[right]):
                sides = [left, right]
            case ast.BinOp(left=ast.Name() as left, right=ast.Subscript(value=right)):
                sides = [left, right]
            case ast.BinOp(left=left, op=sign, right=right) if not isinstance(sign, (ast.Mult, ast.BitAnd)):
                sides = [left, right]
            case ast.AugAssign(target=left, op=ast.Sub(), value=right):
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


def scramblers(code: Code) -> int:
    """Slices, remainders and operations on bits, with which many a wrong answer can be made to fit."""
    signs = (getattr(node, "op", node) for node in code.nodes)
    return sum(isinstance(sign, (ast.Slice, ast.Mod, ast.BitAnd, ast.BitOr, ast.BitXor)) for sign in signs)


def special_cases(code: Code) -> int:
    """`n == 7`: a test for one particular number."""
    tests = (
        node
        for node in code.nodes
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Eq, ast.NotEq))
    )
    return sum(number_of(test.comparators[0]) not in (None, 0, 1, -1) for test in tests)


def spoiled_factors(code: Code) -> int:
    """`/ 9999` or `* 61`: a factor that just misses a round number."""
    products = (
        node
        for node in code.nodes
        if isinstance(node, ast.BinOp) and not isinstance(node.op, (ast.Add, ast.Sub))
    )
    factors = (number_of(side) for product in products for side in (product.left, product.right))
    return sum(factor is not None and factor > 50 and factor % 10 in (1, 9) for factor in factors)


def leftover_variables(code: Code) -> int:
    """A loop's variable is read after the loop, where it holds whatever came last."""
    count = 0
    for loop in (node for node in code.statements if isinstance(node, ast.For)):
        own = {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
        names = (node for node in code.in_function_of(loop) if isinstance(node, ast.Name) and node.id in own)
        later = [name for name in names if name.lineno > (loop.end_lineno or 0)]
        count += sum(
            all(isinstance(other.ctx, ast.Load) for other in later if other.id == name.id) for name in later
        )
    return count


def shrinking_loops(code: Code) -> int:
    """A loop takes items out of the very list that it runs over."""
    loops = (node for node in code.statements if isinstance(node, ast.For))
    calls = ((loop, node) for loop in loops for node in ast.walk(loop) if isinstance(node, ast.Attribute))
    return sum(
        call.attr in _REMOVING_METHODS and code.source(call.value) == code.source(loop.iter)
        for loop, call in calls
    )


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


def overwritten_parameters(code: Code) -> int:
    """`year = year / 100`."""
    return sum(_is_parameter(code, _target(code, statement), statement) for statement in code.statements)


class Oddity(NamedTuple):
    count_in: Callable[[Code], int]
    cost: float
    words: str  # that follow "it"
    marks_a_fault: bool = False  # where `broken` has it, so that an edit does well to remove it


ODDITIES = [
    Oddity(dead_code, 1.5, "leaves code that has no effect"),
    Oddity(discarded_values, 1.2, "leaves a statement that does nothing", marks_a_fault=True),
    Oddity(overwritten_values, 1.2, "overwrites a value that was just worked out"),
    Oddity(roundabout_measures, 1.2, "copies a list only to look at it"),
    Oddity(shrinking_loops, 1.2, "takes items out of a list while it loops over it", marks_a_fault=True),
    Oddity(leftover_variables, 0.8, "reads a loop's variable after the loop"),
    Oddity(repeated_operands, 1.0, "sets a value against itself"),
    Oddity(unused_variables, 0.7, "leaves a variable unused", marks_a_fault=True),
    Oddity(changed_inputs, 0.7, "alters its own input"),
    Oddity(spoiled_factors, 0.8, "bends a round number", marks_a_fault=True),
    Oddity(special_cases, 0.6, "singles out one number", marks_a_fault=True),
    Oddity(overwritten_parameters, 0.3, "overwrites a parameter"),
    Oddity(corrections, 0.3, "corrects a statement with another"),
]


class Oddness:
    """Measures programs against `broken`. What the attempt has too is the author's own, and not odd."""

    def __init__(
        self, stages: Sequence[Code], failing: Sequence[Example], passing: Sequence[Example]
    ) -> None:
        """The examples are sorted by how `broken` does on them."""
        self._counts = [[oddity.count_in(stage) for stage in stages] for oddity in ODDITIES]
        self._words = [_words(stage.text) for stage in stages]
        self._scramblers = max(map(scramblers, stages))
        self._known_pairs = {pair for stage in stages for pair in pairwise(_words(stage.text, ""))}
        # Among thousands of edits, some will fit a few answers by chance, and above all a few truth values.
        bits = sum(1 if _is_yes_or_no(example) else _BITS_OF_AN_ANSWER for example in failing)
        evidence = bits + _BITS_OF_A_PASSING_EXAMPLE * len(passing)
        self._cost_of_a_new_word = min(max(1 / max(evidence, 1), _COST_OF_A_WORD), _MOST_COST_OF_A_WORD)

    def of(self, code: Code) -> list[tuple[float, str]]:
        """What the program costs beyond its edit, with each reason. A cost is negative for an oddity gone."""
        costs = []
        for oddity, counts in zip(ODDITIES, self._counts, strict=True):
            count = oddity.count_in(code)
            if count > max(counts):
                costs.append((oddity.cost * (count - max(counts)), oddity.words))
            elif count < counts[0] and oddity.marks_a_fault:
                costs.append((-oddity.cost * _RELIEF, ""))
        words, in_broken = Counter(_words(code.text)), Counter(self._words[0])
        added = (words - (in_broken | Counter(self._words[-1]))).total()
        # Of a piece that is copied from elsewhere in the code, only its ends are new.
        new = min(added, len(set(pairwise(_words(code.text, ""))) - self._known_pairs))
        new += _WORDS_OF_A_SCRAMBLER * max(scramblers(code) - self._scramblers, 0)
        # To drop code is a plain repair, but to make up other code in its place is a rewrite.
        cost_of_a_lost_word = max(_COST_OF_A_WORD, self._cost_of_a_new_word if new > 1 else 0)
        return [
            *costs,
            (self._cost_of_a_new_word * new, "makes up more code than the fixtures can vouch for"),
            (cost_of_a_lost_word * (in_broken - words).total(), "throws away much of the code"),
        ]


def _is_yes_or_no(example: Example) -> bool:
    return isinstance(example.expected, bool) and not example.is_test


def _words(text: str, left_out: str = "()[],.:") -> list[str]:
    """The text's tokens, less punctuation."""
    return [token.meaning[1] for token in tokens_of(text) if token.text not in left_out]


def _neighbours(code: Code) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    firsts = (statement for statement in code.statements if statement is code.block_of(statement)[0])
    return (pair for first in firsts for pair in pairwise(code.block_of(first)))


def _target(code: Code, statement: ast.stmt) -> str:
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            return code.source(target)
    return ""


def _operands(code: Code, node: ast.expr) -> Iterator[str]:
    """What is not a number in a sum, a remainder, a power, or the greater or lesser of two."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub, ast.Mod)):
        yield from _operands(code, node.left)
        yield from _operands(code, node.right) if not isinstance(node.op, ast.Mod) else ()
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        yield from _operands(code, node.left)
    elif isinstance(node, ast.Call) and called_name(node) in ("min", "max") and len(node.args) == 2:
        yield from (operand for argument in node.args for operand in _operands(code, argument))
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
