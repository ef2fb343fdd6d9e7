"""Edits of one expression that need no knowledge of its values, beyond the audit's mutations."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from fmgui.worker.repair.code import Code, Edit

_Change = tuple[float, str]  # a cost, and the expression's new source

_COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
_ARITHMETIC = ["+", "-", "*", "//", "/", "%"]
_SET_OPERATORS = ["&", "|", "^", "-"]
_POWERS = ["<<", ">>", "**", "*"]
# Functions and methods that are easily taken for one another.
_RELATED = [
    family.split()
    for family in (
        "min max sum len",
        "int round float abs floor ceil trunc",
        "sorted list set tuple reversed frozenset",
        "append extend appendleft add update",
        "pop popleft get setdefault",
        "remove discard",
        "find rfind index rindex count",
        "split rsplit splitlines",
        "partition rpartition",
        "strip lstrip rstrip",
        "lower upper casefold title capitalize",
        "startswith endswith",
        "ljust rjust center zfill",
        "isdigit isalpha isalnum isspace isupper islower isdecimal",
        "keys values items",
        "union intersection difference symmetric_difference",
        "issubset issuperset isdisjoint",
        "bisect bisect_left bisect_right",
        "insort_left insort_right",
        "nsmallest nlargest",
        "match fullmatch search",
        "combinations permutations combinations_with_replacement",
        "weekday isoweekday",
        "seconds days",
        "ROUND_HALF_UP ROUND_HALF_EVEN ROUND_HALF_DOWN ROUND_DOWN ROUND_UP",
    )
]
# Optional arguments that are easily forgotten, by the function that takes them.
_OPTIONAL = {
    "sorted": ["reverse=True", "key=len", "key=abs", "key=str.lower"],
    "sort": ["reverse=True", "key=len", "key=abs", "key=str.lower"],
    "min": ["default=0", "default=None", "key=len", "key=abs"],
    "max": ["default=0", "default=None", "key=len", "key=abs"],
    "enumerate": ["1"],
    "pop": ["0", "None"],
    "get": ["0", "[]", "''"],
    "split": ["1", "' '"],
    "rsplit": ["1"],
    "replace": ["1"],
    "range": ["2", "-1"],
    "round": ["1", "2"],
    "popitem": ["last=False"],
    "move_to_end": ["last=False"],
    "next": ["None"],
}
_FORMATS = ["02d", "03d", "04d", ".1f", ".2f", "02x", "02X", "08b", "+d", ",", "g"]
_EMPTY = ["0", "-1", "None", "float('inf')", "float('-inf')"]


def expression_edits(code: Code, node: ast.expr) -> Iterator[Edit]:
    yield from _operator_edits(code, node)
    yield from _format_edits(code, node)
    families = _names, _constants, _arithmetic, _directions, _calls, _helpers, _collections, _conditions
    for changes in families:
        for cost, new in changes(code, node):
            yield Edit(cost, code.replaced(node, new))


def literals(code: Code) -> list[str]:
    """The code's numbers and short texts, each once, as written."""
    found = (
        code.source(node)
        for node in code.nodes
        if isinstance(node, ast.Constant) and type(node.value) in (int, float, str)
    )
    return [text for text in dict.fromkeys(found) if len(text) <= 20]


def _operator_edits(code: Code, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Compare(left=left, comparators=rights):
            pairs, families = list(zip([left, *rights], rights, strict=False)), [_COMPARISONS]
        case ast.BinOp(left=left, right=right):
            pairs, families = [(left, right)], [_ARITHMETIC, _SET_OPERATORS, _POWERS]
        case _:
            return
    for before, after in pairs:
        start, end = code.span(before)[1], code.span(after)[0]
        between = code.text[start:end]
        sign = between.strip("() \n")
        for other in dict.fromkeys(other for family in families if sign in family for other in family):
            # The audit's mutations have these too, but respace the whole expression.
            cost = 1 if {sign, other} in ({"<", "<="}, {">", ">="}) else 2
            yield Edit(cost, code.spliced((start, end, between.replace(sign, other))))


def _format_edits(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Another format for one field of an f-string, or of a text for `str.format`."""
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        for field in re.compile(r"\{[^{}:]*((?::[^{}]*)?)\}").finditer(code.text, *code.span(node)):
            for new in ("", *(f":{spec}" for spec in _FORMATS)):
                yield Edit(2, code.spliced((*field.span(1), new)))


def _related(word: str) -> list[str]:
    return [other for family in _RELATED if word in family for other in family if other != word]


def _names(code: Code, node: ast.expr) -> Iterator[_Change]:
    match node:
        case ast.Name(id=word):
            variables = code.variables(node)
            if word in variables:
                yield from ((2, other) for other in variables if other != word)
            elif isinstance(node.ctx, ast.Load):
                yield from ((1.8, other) for other in _related(word))
                named = re.findall(r"^(?:def )?(\w+)(?:\(| *=)", code.text, re.MULTILINE)
                yield from ((2.3, other) for other in named if word in named and other != word)
        case ast.Attribute(value=owner, attr=word):
            yield from ((1.8, f"{code.operand(owner)}.{other}") for other in _related(word))
            for other in dict.fromkeys(each.attr for each in code.nodes if isinstance(each, ast.Attribute)):
                yield 2.5, f"{code.operand(owner)}.{other}"


def _constants(code: Code, node: ast.expr) -> Iterator[_Change]:
    parent = code.parents[node]
    if isinstance(node, ast.Constant) and not isinstance(node.value, bool):
        is_text = isinstance(node.value, str)
        yield from ((2.3, other) for other in literals(code) if other.endswith(("'", '"')) == is_text)
        yield from ((2.3, other) for other in (["''", "' '"] if is_text else _EMPTY))
        if isinstance(node.value, (int, float)):
            yield from ((2.8, repr(other)) for other in (-node.value, node.value * 10, node.value * 2))
    elif _is_position(node, parent):
        yield from ((1.7, f"{code.operand(node)} {sign} 1") for sign in "+-")


def _is_position(node: ast.expr, parent: ast.AST) -> bool:
    """Whether it is an index or a bound, where being off by one is the commonest slip."""
    match parent:
        case ast.Subscript(slice=index):
            return node is index and not isinstance(node, ast.Slice)
        case ast.Call(func=ast.Name(id="range"), args=bounds):
            return node in bounds
    return isinstance(parent, ast.Slice)


def _arithmetic(code: Code, node: ast.expr) -> Iterator[_Change]:
    if not isinstance(node, ast.BinOp):
        return
    left, right, sign = code.operand(node.left), code.operand(node.right), _sign(code, node)
    yield from ((1.6, left), (2, right), (2, f"{right} {sign} {left}"))
    if isinstance(inner := node.left, ast.BinOp):
        first, second, inner_sign = code.operand(inner.left), code.operand(inner.right), _sign(code, inner)
        yield 2, f"{first} {inner_sign} ({second} {sign} {right})"
        yield 2.2, f"({first} {sign} {right}) {inner_sign} {second}"
    if isinstance(inner := node.right, ast.BinOp):
        first, second, inner_sign = code.operand(inner.left), code.operand(inner.right), _sign(code, inner)
        yield 2, f"({left} {sign} {first}) {inner_sign} {second}"
    if sign in ("/", "//"):
        yield 2, f"-(-{left} // {right})"
        yield 2.3, f"({left} + {right} // 2) // {right}"
        yield from ((2.4, f"{rounding}({left} / {right})") for rounding in ("int", "round"))


def _directions(code: Code, node: ast.expr) -> Iterator[_Change]:
    """A sort key, or one part of it, the other way round."""
    parent = code.parents[node]
    key = parent if isinstance(parent, ast.Tuple) else node
    if isinstance(code.parents[key], ast.Lambda) and not isinstance(node, ast.Tuple):
        is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)
        yield 1.6, code.source(node)[1:] if is_negated else f"-{code.operand(node)}"


def _sign(code: Code, node: ast.BinOp) -> str:
    return code.text[code.span(node.left)[1] : code.span(node.right)[0]].strip("() \n")


def _calls(code: Code, node: ast.expr) -> Iterator[_Change]:
    if not isinstance(node, ast.Call):
        return
    function = code.source(node.func)
    positional = [code.source(argument) for argument in node.args]
    keywords = [f"{each.arg}={code.source(each.value)}" for each in node.keywords if each.arg]

    def call(*arguments: str) -> str:
        return f"{function}({', '.join(arguments)})"

    everything = [*positional, *keywords]
    for index in range(len(everything)):
        yield 1.8, call(*everything[:index], *everything[index + 1 :])
    for index, argument in enumerate(positional):
        yield 1.8, argument
        if index:
            swapped = [*positional[: index - 1], argument, positional[index - 1], *positional[index + 1 :]]
            yield 2, call(*swapped, *keywords)
    name = function.rpartition(".")[2]
    for extra in _OPTIONAL.get(name, ()):
        yield 2, call(*positional, extra, *keywords)
    if name == "range" and len(positional) == 1:
        yield 1.8, call("1", *positional)
        yield 2.2, call("1", f"{code.operand(node.args[0])} + 1")
    if isinstance(node.func, ast.Attribute):
        owner = code.operand(node.func.value)
        yield 1.8, owner
        if isinstance(inner := node.func.value, ast.Call) and isinstance(inner.func, ast.Attribute):
            # Two chained methods, in the other order.
            first = code.text[code.span(inner.func.value)[1] : code.span(inner)[1]].lstrip(")")
            yield 1.9, f"{code.operand(inner.func.value)}.{name}({', '.join(everything)}){first}"
        if name == "append":
            yield 2.2, f"{owner}.insert(0, {', '.join(positional)})"
        elif name == "insert" and positional:
            yield 2.2, f"{owner}.append({positional[-1]})"
    elif name == "round" and len(positional) == 1:
        yield 2.3, f"int({positional[0]} + 0.5)"


def _helpers(code: Code, node: ast.expr) -> Iterator[_Change]:
    """A call of one of the code's own functions, where it may have been forgotten."""
    is_read = isinstance(node, (ast.Name, ast.Subscript)) and isinstance(node.ctx, ast.Load)
    for function in code.nodes if is_read else ():
        if isinstance(function, ast.FunctionDef) and len(function.args.args) == 1:
            yield 2.3, f"{function.name}({code.source(node)})"


def _collections(code: Code, node: ast.expr) -> Iterator[_Change]:
    parent = code.parents[node]
    if isinstance(parent, (ast.For, ast.comprehension)) and node is parent.iter:
        yield from ((2, f"{wrapper}({code.source(node)})") for wrapper in ("sorted", "reversed", "list"))
        yield 2.3, f"dict.fromkeys({code.source(node)})"
        yield 2.5, f"sorted({code.source(node)}, reverse=True)"
    match node:
        case ast.Subscript(value=whole, slice=ast.Slice() as bounds, ctx=ast.Load()):
            yield 1.8, code.operand(whole)
            lower, upper = (code.source(bound) if bound else "" for bound in (bounds.lower, bounds.upper))
            for new in ((lower, ""), ("", upper), (upper, lower), (lower or "1", upper or "-1")):
                yield 2.2, f"{code.operand(whole)}[{':'.join(new)}]"
        case ast.Subscript(value=whole, slice=key, ctx=ast.Load()):
            for default in ("", ", 0", ", []", f", {code.source(key)}"):
                yield 2.3, f"{code.operand(whole)}.get({code.source(key)}{default})"
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            form = {ast.List: "[{}]", ast.Set: "{{{}}}"}.get(type(node), "({},)")
            parts = [code.source(item) for item in items]
            for index, part in enumerate(parts[:8]):
                before, after = parts[:index], parts[index + 1 :]
                yield 2.2, form.format(", ".join([*before, *after]))
                yield 2, form.format(", ".join([*before, *after[:1], part, *after[1:]]))
        case ast.BinOp(left=ast.List(elts=[item]), op=ast.Mult(), right=count):
            yield 2, f"[{code.source(item)} for _ in range({code.source(count)})]"
        case ast.ListComp() | ast.SetComp():
            inside = code.source(node)[1:-1]
            yield 2.2, f"{{{inside}}}" if isinstance(node, ast.ListComp) else f"[{inside}]"


def is_condition(code: Code, node: ast.expr) -> bool:
    """Whether only the truth of its value matters."""
    parent = code.parents[node]
    if isinstance(parent, (ast.If, ast.While, ast.IfExp)):
        return node is parent.test
    if isinstance(parent, ast.comprehension):
        return node in parent.ifs
    if isinstance(parent, ast.BoolOp):
        return is_condition(code, parent)
    return isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)


def _conditions(code: Code, node: ast.expr) -> Iterator[_Change]:
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield 1.6, f"{code.operand(operand)} is None"
        case ast.IfExp(test=test, body=one, orelse=other):
            yield 2, f"{code.operand(other)} if {code.operand(test)} else {code.operand(one)}"
            yield from ((2, code.source(one)), (2, code.source(other)))
        case ast.BoolOp(values=[first, second], op=sign):
            word = "and" if isinstance(sign, ast.And) else "or"
            yield 2, f"{code.operand(second)} {word} {code.operand(first)}"
            if word == "or" and not is_condition(code, node):
                yield 2, f"{code.operand(second)} if {code.operand(first)} is None else {code.operand(first)}"
        case ast.Compare(left=left, comparators=[middle, right]):
            start, end = code.span(left)[0], code.span(right)[1]
            yield 2, code.text[start : code.span(middle)[1]]
            yield 2, code.text[code.span(middle)[0] : end]
        case ast.Name() | ast.Subscript() | ast.Attribute() | ast.Call() if is_condition(code, node):
            yield 1.6, f"{code.operand(node)} is not None"
    if is_condition(code, node):
        yield 2.2, f"not {code.operand(node)}"
