"""Calls the entry function as the program's harness does, but on any input.

A harness may sort or round a result, or report an exception as an answer. Those steps are cut out of it and
made functions. Where they differ between checks, or need more of a fixture than its input, none is taken.
"""

from __future__ import annotations

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from fmgui.model.values import is_case_class, is_plain_class, with_real_objects
from fmgui.worker.harness.definitions import names_in, needed_by
from fmgui.worker.harness.instances import run_steps

_SIGNATURE = "*__args, **__kwargs"
_MOST_SITES = 50
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class EntryCaller:
    """How the harness in `tree` calls `entry`."""

    def __init__(self, tree: ast.Module, entry: str) -> None:
        self._entry = entry
        try:
            self._code = compile(_harness_steps(tree, entry), "<string>", "exec", dont_inherit=True)
        except (SyntaxError, RecursionError):  # such as a `break` that has lost its loop
            self._code = compile("", "<string>", "exec")

    def bind(
        self, namespace: dict[str, Any], on_objects: Callable[[Any, Any], None] | None = None
    ) -> Callable[..., Any] | None:
        """The function to call, in a namespace where the definitions have run. None if it has no entry.

        `on_objects` is given the arguments once objects of the case's classes have replaced their stand-ins.
        """
        entry: Callable[..., Any] | None = namespace.get(self._entry)
        if not callable(entry):
            return None
        exec(self._code, namespace)
        call = partial(run_steps, entry) if is_plain_class(entry) else namespace.get("__as_reported", entry)
        classes = {name: value for name, value in namespace.items() if is_case_class(value)}
        if not classes:
            return call

        def with_objects(*args: Any, **kwargs: Any) -> Any:
            args, kwargs = with_real_objects((args, kwargs), classes)
            if on_objects:
                on_objects(args, kwargs)
            return call(*args, **kwargs)

        return with_objects


def _harness_steps(tree: ast.Module, entry: str) -> str:
    """Source that defines `__as_reported`, or nothing if that would be the entry function itself."""
    studied = needed_by(tree, entry)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name not in studied]
    cutter = _Cutter(entry, {function.name for function in functions})
    sites = [[node for node in tree.body if not isinstance(node, (ast.FunctionDef, ast.ClassDef))]]
    for function in functions:
        cutter.learn_reporter(function)
    for function in functions:
        if not cutter.is_reporter(function):
            if cutter.reports(function):
                sites.append(function.body)
            else:
                cutter.learn_wrapper(function)
    unknown = set().union(*map(_fixture_names, ast.walk(ast.Module([*sites[0], *functions], []))))
    assigned = Counter(name for node in sites[0] for name in names_in(node, ast.Store))
    unknown |= {name for name, times in assigned.items() if times > 1}
    runs = (run for body in sites for run in cutter.runs_in(body))
    bodies = {cutter.cut(run, unknown) for run in islice(runs, _MOST_SITES)}
    if len(bodies) != 1 or not (body := bodies.pop()) or body == f"return {entry}({_SIGNATURE})":
        return ""
    return "".join([*cutter.helpers, _function("__as_reported", _SIGNATURE, body)])


class _Cutter(ast.NodeTransformer):
    """Rewrites harness statements: the entry gets the new input, and a check returns its answer."""

    def __init__(self, entry: str, functions: set[str]) -> None:
        self.helpers: list[str] = []
        self._functions = functions  # the harness's own
        self._callees = {entry: entry}  # and each wrapper of it, with the name of its rewritten copy
        # Each function that records a check: its parameter for the answer, and what it does to that.
        self._reporters: dict[str, tuple[list[str], str, str]] = {}
        self._bindings: list[str] = []
        self._calls = 0

    def learn_reporter(self, function: ast.FunctionDef) -> None:
        """Takes note of `function` if it is one like `check(label, actual, expected)`."""
        if not any(map(_actual_of, ast.walk(function))) or names_in(function) & self._callees.keys():
            return
        parameters = [argument.arg for argument in function.args.args]
        for name in parameters:
            if body := self.cut(function.body, {*parameters} - {name}, calls=0):
                helper = "" if body == f"return {name}" else f"__{function.name}"
                self.helpers.append(helper and _function(helper, name, body))
                self._reporters[function.name] = parameters, name, helper
                return

    def is_reporter(self, function: ast.FunctionDef) -> bool:
        return function.name in self._reporters

    def learn_wrapper(self, function: ast.FunctionDef) -> None:
        """Takes note of `function` if it calls the entry function once, and returns what comes of that."""
        starts = [index for index, node in enumerate(function.body) if names_in(node) & self._callees.keys()]
        if starts:
            unknown = _fixture_names(function) | names_in(function, ast.Store)
            body = self.cut(function.body[starts[0] :], unknown)
            if body:
                self._callees[function.name] = f"__{function.name}"
                self.helpers.append(_function(f"__{function.name}", _SIGNATURE, body))

    def reports(self, node: ast.AST) -> bool:
        return any(map(self._answer_in, ast.walk(node)))

    def runs_in(self, body: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
        """Each run of statements from a call of the entry function to the check that follows it."""
        run: list[ast.stmt] = []
        for statement in body:
            calls = bool(names_in(statement) & self._callees.keys())
            if calls and isinstance(statement, (ast.For, ast.If)) and self.reports(statement):
                yield from self.runs_in(statement.body)
                yield from self.runs_in(statement.orelse)
            elif calls or run:
                run.append(statement)
                if _always([statement], self.reports):
                    yield run
                    run = []
        if run:
            yield run

    def cut(self, statements: list[ast.stmt], unknown: set[str], calls: int = 1) -> str:
        """A function's body that does without the `unknown` names. Empty if there can be none."""
        self._bindings, self._calls = [], 0
        unknown, kept = set(unknown), []
        for statement in statements:
            statement = self.visit(copy.deepcopy(statement))
            unknown -= {binding.partition(" ")[0] for binding in self._bindings}
            stored = names_in(statement, ast.Store) | _caught_names(statement)
            own = stored if isinstance(statement, (ast.Try, ast.With)) else _comprehension_names(statement)
            if not (names_in(statement, ast.Load) - own) & unknown:
                kept.append(statement)
                unknown -= stored
            elif isinstance(statement, ast.Assign) and "__args" not in names_in(statement):
                unknown |= names_in(ast.Tuple(statement.targets))
            else:
                return ""
            if isinstance(statement, ast.Return):
                break
        loops = (node for statement in kept for node in ast.walk(statement) if isinstance(node, _LOOPS))
        if self._calls != calls or any("__args" in names_in(loop) for loop in loops):
            return ""
        if not _always(kept, lambda statement: isinstance(statement, ast.Return)):
            return ""
        used = set().union(*map(names_in, kept))
        bindings = [binding for binding in self._bindings if binding.partition(" ")[0] in used]
        return "\n".join([*bindings, *(ast.unparse(ast.fix_missing_locations(node)) for node in kept)])

    def visit_Expr(self, statement: ast.Expr) -> ast.AST:
        answer = self._answer_in(statement.value)
        return self.generic_visit(ast.Return(answer) if answer else statement)

    def visit_Continue(self, _statement: ast.Continue) -> ast.AST:
        return ast.Return()  # it follows a check, so it is never reached

    def visit_Call(self, call: ast.Call) -> ast.AST:
        # The callee is called here, or handed on with its arguments, as in `attempt(solve, x)`.
        is_own = isinstance(call.func, ast.Name) and call.func.id in self._functions
        for index, node in enumerate([call.func, *call.args] if is_own else [call.func]):
            if isinstance(node, ast.Name) and node.id in self._callees:
                self._calls += 1
                arguments = call.args[index:]
                if not any(isinstance(argument, ast.Starred) for argument in arguments):
                    # The harness may look at an argument again, after the call has changed it.
                    named = ((n, each) for n, each in enumerate(arguments) if isinstance(each, ast.Name))
                    self._bindings += [f"{each.id} = __args[{n}]" for n, each in named]
                head = [*map(ast.unparse, [call.func, *call.args][:index]), self._callees[node.id]]
                return ast.parse(f"{head[0]}({', '.join([*head[1:], _SIGNATURE])})", mode="eval").body
        return self.generic_visit(call)

    def _answer_in(self, node: ast.AST) -> ast.expr | None:
        """What a call reports as a check's answer, if it is such a call."""
        match node:
            case ast.Call(ast.Attribute(attr="append"), [observation]):
                return _actual_of(observation)
            case ast.Call(ast.Name(name), args, keywords) if name in self._reporters:
                parameters, parameter, helper = self._reporters[name]
                given = dict(zip(parameters, args, strict=False)) | {k.arg: k.value for k in keywords}
                answer = given.get(parameter)
                return ast.Call(ast.Name(helper, ast.Load()), [answer], []) if answer and helper else answer
        return None


def _always(body: list[ast.stmt], test: Callable[[ast.stmt], bool]) -> bool:
    """Whether every way through `body` comes to a simple statement that passes `test`."""
    for statement in body:
        if isinstance(statement, ast.If):
            ways = [statement.body, statement.orelse]
        elif isinstance(statement, ast.Try):
            ways = [statement.body + statement.orelse, *(handler.body for handler in statement.handlers)]
        elif hasattr(statement, "body") or not (isinstance(statement, ast.Raise) or test(statement)):
            continue
        else:
            ways = []
        if all(_always(way, test) for way in ways):
            return True
    return False


def _actual_of(observation: ast.AST) -> ast.expr | None:
    """An observation's "actual". A `repr` around it is only there for JSON."""
    fields: dict[object, ast.expr] = {}
    match observation:
        case ast.Dict(keys, values):
            fields = {getattr(key, "value", None): value for key, value in zip(keys, values, strict=True)}
        case ast.Call(ast.Name("dict"), [], keywords):
            fields = {keyword.arg: keyword.value for keyword in keywords}
    match fields.get("actual"):
        case ast.Call(ast.Name("repr" | "printable"), [ast.Name() as value]):
            return value
    return fields.get("actual")


def _fixture_names(node: ast.AST) -> set[str]:
    """The names that a loop or a function takes a fixture's parts under."""
    if isinstance(node, ast.For):
        return names_in(node, ast.Store)
    if isinstance(node, ast.FunctionDef):
        return {argument.arg for argument in ast.walk(node.args) if isinstance(argument, ast.arg)}
    return set()


def _caught_names(statement: ast.stmt) -> set[str]:
    return {node.name for node in ast.walk(statement) if isinstance(node, ast.ExceptHandler) and node.name}


def _comprehension_names(statement: ast.stmt) -> set[str]:
    loops = (node.target for node in ast.walk(statement) if isinstance(node, ast.comprehension))
    lambdas = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return lambdas.union(*map(names_in, loops))


def _function(name: str, parameters: str, body: str) -> str:
    return f"def {name}({parameters}):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
