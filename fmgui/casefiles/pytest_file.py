"""Writes fixtures as a file of pytest tests, which needs nothing of fmgui's to run."""

import inspect
import keyword
import re
from collections import Counter, deque
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import as_python
from fmgui.model.answers import agrees
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture, naming_functions
from fmgui.model.values import EnumMember, Instance, NamedFields, Opaque, Typed, Value, show

_MADE = '''\
def made(cls, **attributes):
    """An object with just these attributes, as the test that it comes from had it."""
    instance = object.__new__(cls)
    for name, value in attributes.items():
        object.__setattr__(instance, name, value)
    return instance
'''
_PLAIN = '''\
def plain(value):
    """Arrays, generators, shapes and objects as lists and dicts, which `==` can compare."""
    if hasattr(value, "__geo_interface__"):
        return dict(value.__geo_interface__)
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, float) and value != value:
        return "NaN"
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, list) or hasattr(value, "__next__"):
        return list(map(plain, value))
    if type(value).__new__ is object.__new__ and hasattr(value, "__dict__"):
        return type(value), plain(vars(value))
    return value
'''


def as_pytest_file(case: Case, fixtures: Sequence[Fixture]) -> str:
    """A test for each fixture, which judges as fmgui does. Raises Unreadable."""
    writer, names = _Writer(case), Counter[str]()
    tests = []
    for fixture in naming_functions(fixtures, case.entry):
        name = (
            re.sub(r"[^a-z0-9]+", "_", fixture.label.lower()).strip("_").removeprefix("test_")[:60]
            or "fixture"
        )
        names[name] += 1
        tests.append(writer.test(f"test_{name}" + (f"__{names[name]}" if names[name] > 1 else ""), fixture))
    where = (
        "Put it among the project's tests."
        if case.project
        else "Import your own module in place of `broken`."
    )
    head = f"# Fixtures that were added to the case {case.id!a} in fmgui. {where}\n"
    return "\n\n".join([f"{head}\n{writer.imports()}", *writer.helpers, *tests])


class _Writer:
    """Writes tests, and collects the imports and helpers that they use."""

    def __init__(self, case: Case) -> None:
        self.helpers: dict[str, None] = {}
        self._case = case
        self._code = case.sources[Stage.BROKEN].text
        self._imports: dict[str, set[str]] = {}  # the names taken from each module; "" for the module itself
        project = case.project
        self._module = (
            next(iter(project.aliases), project.import_name(project.module)) if project else "broken"
        )

    def imports(self) -> str:
        whole = [f"import {module}\n" for module, names in sorted(self._imports.items()) if "" in names]
        taken = ((module, sorted(names - {""})) for module, names in sorted(self._imports.items()))
        return "".join(
            [*whole, *(f"from {module} import {', '.join(names)}\n" for module, names in taken if names)]
        )

    def test(self, name: str, fixture: Fixture) -> str:
        call, expected, comparison = self._call(fixture), fixture.expected, self._case.comparison
        lines = [] if fixture.confirmed else ["# Nobody has confirmed this expected value."]
        if (raised := str(expected).removeprefix("raises ")) in comparison.exceptions and raised != expected:
            lines += [f"with {self._from('pytest', '')}.raises(Exception) as caught:", f"    {call}"]
            lines += [f"assert {raised!r} in [kind.__name__ for kind in caught.type.__mro__]"]
        else:
            sides = [call, self._value(expected)]
            if (
                _has_objects(expected)
                or re.search(r"\b(yield|numpy|shapely)\b", self._code)
                or comparison.sequences_alike
            ):
                self.helpers[_PLAIN] = None
                sides = [f"plain({side})" for side in sides]
            if comparison.tolerance or comparison.sequences_alike:
                self.helpers[re.sub(r"(:| ->) Value\b", "", inspect.getsource(agrees))] = None
                rules = [repr(comparison.tolerance), repr(comparison.sequences_alike)]
                lines += [f"assert agrees({', '.join([*sides, *rules])})"]
            else:
                lines += [f"assert {' == '.join(sides)}"]
        return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines)

    def _call(self, fixture: Fixture) -> str:
        function = (self._case.project and fixture.call.function) or self._case.entry
        owner, _, member = function.partition(".")
        self._from(self._module, owner)
        arguments = [*map(self._value, fixture.call.args)]
        if member and re.search(rf"property\s+def {re.escape(member)}\(", self._code) and arguments:
            return f"{arguments[0]}.{member}"
        return f"{function}({', '.join([*arguments, *self._keywords(fixture.call.kwargs)])})"

    def _keywords(self, values: Value) -> list[str]:
        """A fixture can come from anyone, so no name in it may become code."""
        return [
            f"{name}={self._value(value)}" if _is_name(name) else f"**{{{name!r}: {self._value(value)}}}"
            for name, value in values.items()
        ]

    def _from(self, module: str, name: str) -> str:
        if not all(map(_is_name, [*module.split("."), name or "x"])):
            raise Unreadable(f"{show(name or module, 60)} is not a name that can be imported")
        self._imports.setdefault(module, set()).add(name)
        return name or module

    def _class(self, name: str) -> str:
        project = self._case.project
        is_own = re.search(rf"(?m)^(class +{re.escape(name)}\b|{re.escape(name)} *=)", self._code)
        return self._from((project and not is_own and project.module_defining(name)) or self._module, name)

    def _value(self, value: Value) -> str:
        match value:
            case Typed():
                return self._typed(value)
            case EnumMember():
                member = value.text.partition(".")[2]
                return self._class(value.type_name) + (f".{member}" if _is_name(member) else f"[{member!r}]")
            case Opaque():
                raise Unreadable(f"only its own test can make {show(value, 60)}")
            case Instance():
                self.helpers[_MADE] = None
                return f"made({', '.join([self._class(type(value).__name__), *self._keywords(value)])})"
            case NamedFields():
                return f"{self._class(type(value).__name__)}({', '.join(map(self._value, value))})"
            case dict():
                return (
                    "{"
                    + ", ".join(f"{self._value(key)}: {self._value(member)}" for key, member in value.items())
                    + "}"
                )
            case list():
                return f"[{', '.join(map(self._value, value))}]"
            case tuple():
                return f"({', '.join(map(self._value, value))}{',' * (len(value) == 1)})"
            case set() | frozenset():
                return f"{type(value).__name__}([{', '.join(sorted(map(self._value, value)))}])"
            case deque():
                return f"{self._from('collections', 'deque')}({self._value(list(value))}, {value.maxlen})"
            case Fraction() | Decimal():
                self._from(type(value).__module__, type(value).__name__)
            case date() | time() | timedelta():
                self._from("datetime", "")
        return as_python(value)

    def _typed(self, value: Value) -> str:
        members = self._value(dict(value) if isinstance(value, dict) else list(value))
        match value.kind.split():
            case ["array", dtype]:
                return f"{self._from('numpy', '')}.array({members}, dtype={dtype!r})"
            case ["shapely"]:
                return f"{self._from('shapely.geometry', '')}.shape({members})"
            case ["Counter" | "OrderedDict" as name]:
                return f"{self._from('collections', name)}({members})"
            case ["defaultdict", "int" | "float" | "str" | "list" | "set" | "dict" as factory]:
                return f"{self._from('collections', 'defaultdict')}({factory}, {members})"
        return members


def _is_name(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)


def _has_objects(value: Value) -> bool:
    if isinstance(value, Instance) or (
        isinstance(value, Typed) and value.kind.startswith(("array", "shapely", "geo"))
    ):
        return True
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return any(map(_has_objects, members))
