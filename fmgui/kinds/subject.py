"""What a picture is of: an input, the answer it should give, and the case's words as a hint."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from fmgui.kinds.parts import EXPECTED, containers
from fmgui.model.case import Case
from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value


@dataclass(frozen=True)
class Subject:
    call: Call
    expected: Value = None
    hint: str = ""

    def mentions(self, words: str) -> bool:
        """Whether the case's text has one of `words`, a regular expression that starts at a word."""
        return _mentions(self.hint, words)

    @property
    def arguments(self) -> list[tuple[Part, Value]]:
        return [((key,), value) for key, value in (*enumerate(self.call.args), *self.call.kwargs.items())]

    @cached_property
    def places(self) -> list[tuple[Part, Value]]:
        """The containers among the arguments, outermost first."""
        return containers(self.arguments)

    @cached_property
    def result_places(self) -> list[tuple[Part, Value]]:
        return containers([(EXPECTED, self.expected)])


def hint_of(case: Case) -> str:
    return f"{case.category}\n{case.title}\n{case.contract[:2000]}".lower()


@lru_cache(maxsize=128)
def _mentions(hint: str, words: str) -> bool:
    return re.search(rf"\b(?:{words})", hint) is not None
