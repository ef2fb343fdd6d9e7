"""The worker's job that makes wrong versions of a program, by each slip in `editing/operators.py`."""

from __future__ import annotations

import ast
from typing import NamedTuple

from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.editing.code import Change, Code, Located, number_of
from fmgui.worker.editing.operators import operators_for
from fmgui.worker.editing.tokens import tokens_of
from fmgui.worker.program import Program

_RANKS_IN_A_COST = 100
UNLIKELY_SLIP = 165  # from this rank on, a name or a constant is changed


class Mutant(NamedTuple):
    """One edit of a source text."""

    slip: int  # its rank: the mistake that people make most easily has the lowest
    line: int
    name: str  # such as "`<` to `<=` in `age < 18`"
    start: int  # `replacement` takes the place of these characters of the text
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        """`text` with this edit made."""
        return Change(self.start, self.end, self.replacement).applied_to(text)


def run(request: Request, program: Program, channel: Channel) -> int:
    """Sends the mutants of the program, and runs none of them."""
    for mutant in mutants_of(program.text, range(*request["lines"])):
        channel.send("mutant", *mutant)
    return 0


def mutants_of(text: str, lines: range) -> list[Mutant]:
    """Every slip that begins on one of `lines`, in the order of the text. Empty if it does not parse."""
    found: dict[Change, Mutant] = {}
    try:
        code = Code(text, lines)
        # Positions inside an f-string are unreliable before Python 3.12.
        for node in (node for node in code.nodes if not code.enclosing(node, (ast.JoinedStr,))):
            for _, operator in operators_for(node):
                for change in operator.edits(code, node) if operator.is_slip else ():
                    assert isinstance(change, Change)
                    rank = round(operator.cost * _RANKS_IN_A_COST)
                    found.setdefault(change, Mutant(rank, node.lineno, _name(code, node, change), *change))
    except (SyntaxError, ValueError, RecursionError):
        return []
    return sorted(found.values(), key=lambda mutant: mutant.start)


def _name(code: Code, node: Located, change: Change) -> str:
    """The change in words, with enough of the code around it to tell a reader which one is meant."""
    old, new = code.text[change.start : change.end], change.new
    is_whole = (change.start, change.end) == code.span(node)
    if is_whole and isinstance(node, ast.expr) and new.startswith("("):
        new = new[1:-1]
    match node:
        case ast.If(test=test):
            return f"the {'condition' if new == 'True' else 'check'} {_quoted(code.source(test))} left out"
        case ast.While(test=test):
            return f"`{old}` to `{new}` before {_quoted(code.source(test))}"
        case ast.BoolOp(values=parts) if is_whole:
            dropped = next((part for part in parts if code.source(part) not in new), parts[-1])
            return f"{_quoted(code.source(dropped))} left out"
        case ast.stmt() if new in ("", "pass"):
            return f"{_quoted(code.source(node))} left out"
    if not new:
        return f"the filter {_quoted(old.lstrip().removeprefix('if'))} left out"
    if is_whole and not isinstance(node, (ast.Name, ast.Constant)) and number_of(node) is None:
        return _whole_change(old, new)
    start, end = code.span(_context(code, node))
    before, after = code.text[start:end], code.text[start : change.start] + new + code.text[change.end : end]
    is_ambiguous = [token.text for token in tokens_of(before)].count(old.lstrip("-") or old) > 1
    if is_ambiguous and _quoted(before) != _quoted(after):
        return f"{_quoted(before)} to {_quoted(after)}"
    equals = "=" if isinstance(node, ast.AugAssign) else ""
    return f"`{old}{equals}` to `{new}{equals}` in {_quoted(before)}"


def _whole_change(old: str, new: str) -> str:
    if _quoted(old) != _quoted(new):
        return f"{_quoted(old)} to {_quoted(new)}"
    return f"{_quoted(old, 200)} to {_quoted(new, 200)}"


def _context(code: Code, node: Located) -> Located:
    """An operation itself, and for a name or a number the operation or the statement that it is in."""
    if isinstance(node, (ast.BinOp, ast.AugAssign, ast.BoolOp, ast.Compare)):
        return node
    parent = code.parents[node]
    while isinstance(parent, (ast.Subscript, ast.Slice, ast.UnaryOp, ast.keyword)):
        node, parent = parent if isinstance(parent, ast.expr) else node, code.parents[parent]
    return parent if isinstance(parent, (ast.expr, ast.Assign, ast.AugAssign, ast.Return)) else node


def _quoted(source: str, limit: int = 44) -> str:
    words = " ".join(source.split())
    return f"`{words}`" if len(words) <= limit else f"`{words[: limit // 2]}…{words[-limit // 2 + 1 :]}`"
