"""Inputs for a project, whose tests call many functions of one module."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from random import Random

from fmgui.inputs.pool import InputGenerator
from fmgui.model.fixture import Call

_MOST_FUNCTIONS = 12


class ByFunction(InputGenerator):
    """Has a generator for each function, made from its calls. A locked call is never imitated."""

    def __init__(
        self, calls: Iterable[Call], generator_for: Callable[[str, list[Call]], InputGenerator]
    ) -> None:
        by_function: dict[str, list[Call]] = {}
        for call in calls:
            if not call.locked:
                by_function.setdefault(call.function, []).append(_unnamed(call))
        most_called = sorted(by_function, key=lambda function: -len(by_function[function]))[:_MOST_FUNCTIONS]
        self._generators = {
            function: generator_for(function, by_function[function]) for function in most_called
        }
        self.knows_all_fixtures = all(generator.knows_all_fixtures for generator in self._generators.values())

    def make(self, rng: Random) -> Call | None:
        if not self._generators:
            return None
        function = rng.choice(list(self._generators))
        call = self._generators[function].make(rng)
        return call and replace(call, function=function)

    def smaller(self, call: Call) -> Iterator[Call]:
        if (generator := self._generators.get(call.function)) and not call.locked:
            yield from (replace(other, function=call.function) for other in generator.smaller(_unnamed(call)))

    def departures(self, call: Call) -> list[str]:
        generator = self._generators.get(call.function)
        return generator.departures(_unnamed(call)) if generator else []


def _unnamed(call: Call) -> Call:
    return replace(call, function="")
