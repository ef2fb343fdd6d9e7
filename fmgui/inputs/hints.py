"""What a case's code says about its inputs. The code is read in a child, by the interpreter that runs it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from fmgui.casefiles import code_under_study
from fmgui.model.case import Case
from fmgui.model.values import Value
from fmgui.running import CancelToken, Runner

_LARGEST = 2**64


@dataclass
class Use:
    """What the code does with one part of the arguments."""

    names: list[str] = field(default_factory=list)
    facts: set[str] = field(default_factory=set)  # "iterated", "has fields", "is an index"
    parts: dict[Hashable, Use] = field(default_factory=dict)  # by key, or by ITEM or AT

    def at(self, *keys: Hashable) -> Use:
        """The uses of these parts, as one."""
        merged = Use()
        for key in keys:
            if key in self.parts:
                merged._add(self.parts[key])
        return merged

    def _add(self, other: Use) -> None:
        self.names += other.names
        self.facts |= other.facts
        for key, part in other.parts.items():
            self.parts.setdefault(key, Use())._add(part)


@dataclass
class CodeHints:
    """The constants, character tests, annotations and uses of arguments in all the stages."""

    numbers: list[float] = field(default_factory=list)  # thresholds are where answers change
    strings: set[str] = field(default_factory=set)
    characters: list[str] = field(default_factory=list)  # that the code tests for
    word_groups: list[list[str]] = field(default_factory=list)  # alternatives, such as commands
    widths: set[int] = field(default_factory=set)  # how many items it takes lists apart into
    names: dict[int, str] = field(default_factory=dict)  # of the parameters, by position
    examples: dict[str, list[Value]] = field(default_factory=dict)  # of each parameter's annotated type
    use: Use = field(default_factory=Use)  # its parts are the parameters, by name


def read_hints(runner: Runner, case: Case, token: CancelToken | None) -> CodeHints:
    request = {"entry": case.entry, "texts": [code_under_study(case, stage) for stage in case.runnable]}
    hints = CodeHints()
    for message in runner.run_job("hints", request, token).messages:
        match message:
            case ["number", int(number) | float(number)] if abs(number) < _LARGEST:
                hints.numbers.append(number)
            case ["string", str(text)]:
                hints.strings.add(text)
            case ["characters", str(text)]:
                hints.characters += text
            case ["words", list(words)]:
                hints.word_groups.append(words)
                # A longer run of letters is a word, and not a set of characters.
                hints.characters += "".join(word for word in words if len(word) == 1 or not word.isalpha())
            case ["use", list(path), str(fact), *names]:
                use = hints.use
                for step in path:
                    use = use.parts.setdefault(step, Use())
                use.facts.add(fact)
                use.names += names
            case ["width", int(width)]:
                hints.widths.add(width)
            case ["parameter", int(index), str(name), list(examples)]:
                hints.names[index] = name
                hints.examples[name] = examples or hints.examples.get(name, [])
    hints.numbers, hints.characters = sorted(set(hints.numbers)), sorted(set(hints.characters))
    return hints
