"""The job that reads code for hints at telling inputs: its constants, character tests and annotations."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.program import Program
from fmgui.worker.uses import parameters_of, uses_of_arguments

_SPACES, _CASES, _DIGITS = " \t\n", "aA", "07"
# Characters on both sides of what a method, or a class in a regular expression, tests for.
_TESTED_BY = {
    "isspace": _SPACES, "strip": _SPACES, "lstrip": _SPACES, "rstrip": _SPACES, "split": _SPACES,
    "splitlines": "\n\r", "expandtabs": "\t", "whitespace": _SPACES, "punctuation": ".-", "isascii": "é",
    "lower": _CASES, "upper": _CASES, "islower": _CASES, "isupper": _CASES, "swapcase": _CASES,
    "title": "aA '", "capitalize": _CASES, "casefold": "aAß", "isalpha": "aA7é", "isalnum": "aA7_",
    "isdigit": _DIGITS, "isdecimal": _DIGITS, "isnumeric": _DIGITS, "isidentifier": "a7_", "encode": "é",
    r"\s": _SPACES, r"\S": _SPACES, r"\d": _DIGITS, r"\D": _DIGITS, r"\w": "aA7_", r"\W": "a7_-", r"\b": " _",
}  # fmt: skip
_SCALARS: dict[str, list[Any]] = {
    "int": [0, 1, 2], "float": [0.0, 0.5, 2.0], "str": ["a", "b", "ab"], "bool": [False, True],
    "None": [None],
}  # fmt: skip
_LISTS = {"list", "sequence", "iterable", "collection", "mutablesequence"}
_LONGEST_WORD = 40


def run(request: Request, program: Program, channel: Channel) -> int:
    """Sends the hints in each of the request's texts, and runs none of them."""
    for text in request["texts"]:
        with suppress(SyntaxError, ValueError, RecursionError):
            tree = ast.parse(text)
            for hint in (*_constants(tree), *_compared_words(tree), *_parameters(tree, request["entry"])):
                channel.send(*channel.pack(list(hint)))
            for path, *fact in uses_of_arguments(tree, request["entry"]):
                channel.send("use", list(path), *fact)
    return 0


def _constants(tree: ast.AST) -> Iterator[tuple[Any, ...]]:
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
                yield "number", number
            case ast.Constant(value=str(text)) if len(text) <= _LONGEST_WORD:
                yield "string", text
                for escape in re.findall(r"\\\w", text):
                    yield "characters", _TESTED_BY.get(escape, "")
            case ast.Call(func=ast.Attribute(attr=method), args=[ast.Constant(value=str(text)), *_]) if (
                method not in ("get", "setdefault", "pop", "append")
            ):
                yield "characters", text[:_LONGEST_WORD]
            case (
                ast.Call(func=ast.Attribute(attr=name), args=[])
                | ast.Attribute(attr="whitespace" | "punctuation" as name)
            ):
                yield "characters", _TESTED_BY.get(name, "")
            # How many items the code takes a list apart into.
            case ast.Tuple(elts=targets, ctx=ast.Store()):
                yield "width", len(targets)
            case ast.Subscript(slice=ast.Constant(value=int(index))) if index:
                yield "width", index + 1


def _compared_words(tree: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """Strings that are alternatives: compared with the same expression, or listed in one table."""
    groups: dict[object, list[ast.AST | None]] = defaultdict(list)
    for node in ast.walk(tree):
        match node:
            case ast.Compare(left=left, comparators=rights):
                subject = next((side for side in (left, *rights) if not isinstance(side, ast.Constant)), left)
                groups[ast.dump(subject)] += [left, *rights, *getattr(rights[0], "elts", ())]
            case ast.Match(cases=cases):
                patterns = (inner for case in cases for inner in ast.walk(case.pattern))
                groups[node] += [pattern.value for pattern in patterns if isinstance(pattern, ast.MatchValue)]
            case ast.Assign(
                value=ast.Dict(keys=items)
                | ast.List(elts=items)
                | ast.Tuple(elts=items)
                | ast.Set(elts=items)
            ):
                groups[node] += items
    for nodes in groups.values():
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        if words := [value for value in values if isinstance(value, str) and len(value) <= _LONGEST_WORD]:
            yield "words", words


def _parameters(tree: ast.Module, entry: str) -> Iterator[tuple[str, int, str, list[Any]]]:
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == entry:
            for index, parameter in enumerate(parameters_of(node)):
                with suppress(TypeError):  # such as a set of lists
                    yield "parameter", index, parameter.arg, _examples(parameter.annotation)


def _examples(annotation: ast.expr | None) -> list[Any]:
    """A few values of an annotated type. Empty for a type that we do not know."""
    match annotation:
        case ast.Constant(value=str(quoted)):
            return _examples(ast.parse(quoted, mode="eval").body)
        case ast.Constant() | ast.Name():
            return _SCALARS.get(ast.unparse(annotation), [])
        case ast.BinOp(left=left, right=right):
            return _examples(left) + _examples(right)
        case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name), slice=inside):
            return _generic_examples(name.lower(), inside.elts if isinstance(inside, ast.Tuple) else [inside])
    return []


def _generic_examples(name: str, arguments: list[ast.expr]) -> list[Any]:
    parts = list(map(_examples, arguments))
    if name == "literal":
        return [argument.value for argument in arguments if isinstance(argument, ast.Constant)]
    if name in ("optional", "union"):
        return [value for part in parts for value in part] + ([None] if name == "optional" else [])
    if name in _LISTS:
        return [[], parts[0]]
    if name in ("set", "frozenset"):
        return [set(parts[0]) if name == "set" else frozenset(parts[0])]
    if name in ("dict", "mapping"):
        return [dict(zip(parts[0], parts[-1], strict=False))]
    if name == "tuple":
        any_length = ast.unparse(arguments[-1]) == "..."
        return [(), tuple(parts[0])] if any_length else list(zip(*parts, strict=False))
    return []
