"""Fixtures written as `check(label, solve(...), expected)`. The file is read as data, never run."""

import ast
from collections.abc import Iterator

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import ValueReader, arguments_text, as_python
from fmgui.casefiles.syntax import parse
from fmgui.casefiles.variants import ARCHIVE_VARIANTS
from fmgui.model.fixture import Fixture
from fmgui.model.values import Value

Listed = tuple[Fixture, tuple[int, ...]]  # with the variants that hold it; none named means all


def read_variants(numbers: Value) -> tuple[int, ...]:
    """The variants that a fixture names as holding it. Raises Unreadable."""
    if numbers is None:
        return ()
    sound = isinstance(numbers, list | tuple) and numbers
    if not sound or not all(type(number) is int and 0 < number <= limits.VARIANTS for number in numbers):
        raise Unreadable(f"variants must be a list of numbers from 1 to {limits.VARIANTS}")
    return tuple(dict.fromkeys(numbers))


def read_confirmed(mark: Value) -> bool:
    """Whether a person has vouched for a fixture's expected value. Raises Unreadable."""
    if not isinstance(mark, bool):
        raise Unreadable("confirmed must be true or false")
    return mark


def parse_checks(text: str) -> Iterator[Listed]:
    """The fixtures of a `fixtures.py`. Raises Unreadable, naming the line."""
    reader = _CheckReader()
    for statement in parse(text).body:
        try:
            yield from reader.read(statement)
        except (Unreadable, ValueError) as fault:
            raise Unreadable(f"line {statement.lineno}: {fault}") from fault


def as_check(fixture: Fixture, entry: str) -> str:
    """The line of a `fixtures.py` for `fixture`, less its group and variants."""
    call, mark = f"{entry}({arguments_text(fixture.call)})", "" if fixture.confirmed else ", confirmed=False"
    return f"check({fixture.label!r}, {call}, {as_python(fixture.expected)}{mark})"


class _CheckReader:
    """Reads one statement after another, and remembers the names and the group that they set."""

    def __init__(self) -> None:
        self._values = ValueReader()
        self._values.names["N"] = ast.Constant(1)
        self._group = ""

    def read(self, statement: ast.stmt) -> Iterator[Listed]:
        match statement:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Assign([ast.Name(name)], value):
                if name in self._values.names:
                    raise Unreadable(f"{name} already has a meaning")
                self._values.value(value)  # so that a fault is reported on this line
                self._values.names[name] = value
            case ast.Expr(ast.Call(ast.Name("group"), [ast.Constant(str(name))], [])):
                self._group = name
            case ast.Expr(
                ast.Call(
                    ast.Name("check"),
                    [label, ast.Call(ast.Name() | ast.Attribute(ast.Name())) as call, expected],
                    more,
                )
            ):
                yield from self._check(label, call, expected, more)
            case _:
                forms = 'check("label", solve(...), expected), group("name") or name = value'
                raise Unreadable(f"expected {forms}")

    def _check(
        self, label: ast.expr, call: ast.Call, expected: ast.expr, keywords: list[ast.keyword]
    ) -> Iterator[Listed]:
        values = self._values
        options = {keyword.arg: values.value(keyword.value) for keyword in keywords}
        variants = read_variants(options.pop("variants", None))
        confirmed = read_confirmed(options.pop("confirmed", True))
        if options:
            raise Unreadable(
                f"check has no keyword {next(iter(options)) or '**'}: it has variants and confirmed"
            )
        values.used_names.clear()
        for variant in variants or ARCHIVE_VARIANTS:
            values.names["N"] = ast.Constant(variant)
            parts = str(values.value(label)), values.arguments(call), values.value(expected)
            fixture = Fixture(*parts, self._group, confirmed=confirmed, callee=ast.unparse(call.func))
            if "N" not in values.used_names:
                yield fixture, variants
                return
            yield fixture, (variant,)
