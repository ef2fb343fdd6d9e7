"""The middle line of an explanation: what each of the two stages does at the divergence."""

import unicodedata

from fmgui.explain.activity import filled_in
from fmgui.explain.divergence import RAISES, Cause, Divergence
from fmgui.explain.matching import Matching, loop_around
from fmgui.explain.quoting import (
    LONGEST_ANSWER,
    LONGEST_CODE,
    code_of,
    codes_of,
    cut,
    quoted,
    values_of,
)
from fmgui.model.prose import visible_code
from fmgui.model.trace import Site, Step, value_of
from fmgui.model.values import Instance, show

_PARTIAL = ("Slice", "keyword")  # syntax that cannot be quoted on its own


def describe_cause(found: Divergence, matching: Matching, names: tuple[str, str], error: str = "") -> str:
    """Such as "broken uses `len(ballots)` = 6; the repair uses `sum(tally.values())` = 5".

    `names` are those of the two stages. `error` is what the faulty step raised, where that ended the run.
    """
    return _Wording(found, matching, names, error).sentence()


class _Wording:
    def __init__(self, found: Divergence, matching: Matching, names: tuple[str, str], error: str) -> None:
        self._found, self._matching, self._names, self._error = found, matching, names, error
        self._steps = [trace.steps[index] for trace, index in zip(matching.traces, found.steps, strict=True)]
        self._codes = codes_of(*found.code)
        self._values = values_of(*found.values)

    def sentence(self) -> str:
        match self._found.cause:
            case Cause.STATE:
                return self._state()
            case Cause.ORDER:
                return self._order() + self._leaving()
            case Cause.MISSING | Cause.EXTRA | Cause.REACHED:
                return self._one_sided() + self._leaving()
            case Cause.LATER:
                return self._shown_later()
            case Cause.TURNS:
                return self._each("loops over", *map(self._next_item, (0, 1)))
        return self._unseen_character() or self._swapped_arguments() or self._edited()

    def _each(self, verb: str, mine: str, theirs: str) -> str:
        return f"{self._names[0]} {verb} {mine}; {self._names[1]} {verb} {theirs}"

    # Code that both stages have, edited.

    def _edited(self) -> str:
        found, (mine, theirs), (value, other) = self._found, self._codes, self._values
        site = found.code[0]
        if found.cause is Cause.EFFECT:
            name, value, other = self._assigned_attribute() or (found.variable, value, other)
            return self._each(
                "runs", f"{mine}, leaving {quoted(name)} = {value}", f"{theirs}, leaving {other}"
            )
        if found.values[0] == RAISES:
            raises = f"{mine}, which raises {self._error}".rstrip()
            return self._each("runs", raises, f"{theirs}, which {f'gives {other}' if other else 'does not'}")
        if site.is_statement:
            return self._each("runs", f"{mine}, giving {value}", f"{theirs}, giving {other}")
        if value in ("True", "False") and site.role != "args":
            return self._each("finds that", self._truth(0, value), self._truth(1, other))
        return self._within() + self._each("uses", self._equation(0), self._equation(1))

    def _assigned_attribute(self) -> tuple[str, str, str] | None:
        """Such as `bundle.weight` with its two values, which say more than the object that holds it."""
        site = self._found.code[0]
        if not (target := site.child("target") or site.child("targets")):
            return None
        owner, _, attribute = target.code.partition(".")
        objects = (value_of(step.variables.get(owner)) for step in self._steps)
        match [show(held[attribute]) for held in objects if isinstance(held, Instance) and attribute in held]:
            case [mine, theirs] if mine != theirs:
                return target.code, *values_of(mine, theirs)
        return None

    def _within(self) -> str:
        """Names the code around a bare name or an argument, which says too little on its own."""
        site = self._found.code[0]
        if site is self._steps[0].site or not (
            site.syntax == "Name" or site.role in ("args", "slice", "lower", "upper")
        ):
            return ""
        whole = next(node for node in site.lineage() if node is not site and node.syntax not in _PARTIAL)
        return f"In {code_of(whole)}, " if len(whole.code) <= LONGEST_CODE else ""

    def _equation(self, side: int) -> str:
        """Such as "`a - b` = 6 - 3 = 3"."""
        site, value = self._found.code[side], self._values[side]
        terms = [self._codes[side], self._filled_in(side), "" if site.code == value else value]
        return " = ".join(filter(None, terms))

    def _truth(self, side: int, truth: str) -> str:
        """Such as "`a < b` (1 < 2) is True", or "`n` is 0, which counts as False"."""
        site, code = self._found.code[side], self._codes[side]
        value = self._steps[side].values.get(site, truth)
        if value != truth and site.syntax not in ("Compare", "BoolOp"):
            return f"{code} is {cut(value, LONGEST_ANSWER)}, which counts as {truth}"
        filled = self._filled_in(side)
        return f"{code} ({filled}) is {truth}" if filled else f"{code} is {truth}"

    def _filled_in(self, side: int) -> str:
        """A condition, a sum, a subscript or a call with its values filled in, where that is short."""
        site = self._found.code[side]
        filled = _with_values(self._steps[side], site)
        is_telling = filled not in (site.code, self._values[side]) and len(filled) <= LONGEST_ANSWER
        return cut(filled, LONGEST_ANSWER) if is_telling else ""

    def _next_item(self, side: int) -> str:
        code, item = self._codes[side], self._values[side]
        if all(self._values):
            return f"{code}, and takes {item}"
        return f"{code}, which goes on to {item}" if item else f"{code}, which has ended"

    def _unseen_character(self) -> str:
        """For two versions of the code that look the same."""
        mine, theirs = (site.code for site in self._found.code)
        for side, (code, other) in enumerate(((mine, theirs), (theirs, mine))):
            unseen = [letter for letter in code if letter not in other and visible_code(letter) != letter]
            if unseen and other in (code.replace(unseen[0], ""), code.replace(unseen[0], " ")):
                name = f"U+{ord(unseen[0]):04X} {unicodedata.name(unseen[0], '')}".rstrip()
                return (
                    f"{self._names[side]} has an invisible character, {name}, in {self._codes[side]}; "
                    f"{self._names[1 - side]} has {self._codes[1 - side]}"
                )
        return ""

    def _swapped_arguments(self) -> str:
        site = self._found.code[0]
        for call in (*site.lineage(), *site.head):
            twin = self._matching.twins.get(call)
            if not (twin and call.syntax == twin.syntax == "Call"):
                continue
            mine, theirs = ([part.code for part in node.children] for node in (call, twin))
            if mine != theirs and mine[0] == theirs[0] and sorted(mine) == sorted(theirs):
                given = zip(call.children[1:], theirs[1:], strict=True)
                swapped = [argument for argument, wanted in given if argument.code != wanted]
                named = " and ".join(self._with_value(argument) for argument in swapped)
                code, right = codes_of(call, twin)
                return f"{self._names[0]} swaps the arguments {named} in {code}; {self._names[1]} has {right}"
        return ""

    def _with_value(self, site: Site) -> str:
        value = self._steps[0].value(site) or site.code
        return code_of(site) if value == site.code else f"{code_of(site)} = {cut(value, LONGEST_ANSWER)}"

    def _shown_later(self) -> str:
        (mine, theirs), (value, other), shown_by = self._codes, self._values, self._found.shown_by
        assert shown_by
        return (
            f"{self._each('runs', mine, theirs)}. They look alike until {code_of(shown_by)} leaves "
            f"{quoted(self._found.variable)} = {value} instead of {other}"
        )

    def _state(self) -> str:
        (value, fresh), name = self._values, quoted(self._found.variable)
        return (
            f"{self._names[0]} finds {name} = {value}, left by an earlier call; on a first call it is {fresh}"
        )

    # Code that only one of the stages runs here.

    def _one_sided(self) -> str:
        side = self._found.side
        step, site = self._steps[side], self._found.code[side]
        doer, other = self._names[side], self._names[1 - side]
        has_it_too = self._found.cause is Cause.REACHED
        if site.kind == "test" and step.finished and step.result and site.parent:
            truth = self._truth(side, step.result)
            lacks = f"{other} {'does not get to that test' if has_it_too else 'does not test that here'}"
            taken = site.parent.block("body" if step.result == "True" else "orelse")
            verb, block = ("runs", taken) if taken else ("skips", site.parent.block("body"))
            if not block:  # a comprehension's filter, or an assertion
                return f"{doer} finds that {truth}; {lacks}"
            is_single = len(block) == 1 and not block[0].block("body")
            return f"{doer} {verb} {code_of(block[0]) if is_single else 'a branch'} because {truth}; {lacks}"
        raises = "" if step.finished else ", which raises"
        return f"{doer} runs {code_of(site)}{raises}; {other} does not{' get there' if has_it_too else ''}"

    def _order(self) -> str:
        mine, theirs = self._found.code
        if mine.syntax != theirs.syntax:
            head = quoted(f"{mine.syntax.lower()} {mine.children[0].code}")
            return self._each("has", head, f"`{theirs.syntax.lower()}`")
        if mine.syntax == "For" and mine.code != theirs.code:
            return self._each(
                "nests the loops with", f"{code_of(mine)} outside", f"{code_of(theirs)} outside"
            )
        where, there = self._positions(mine, theirs)
        return self._each("has", f"{code_of(mine.child('test') or mine)} {where}", f"it {there}")

    def _positions(self, mine: Site, theirs: Site) -> tuple[str, str]:
        """Where each of the two programs has a statement that both have."""
        twins, loop, their_loop = self._matching.twins, loop_around(mine), loop_around(theirs)
        if loop and their_loop and twins.get(loop) is not their_loop:
            if twins.get(their_loop) in set(loop.lineage()):
                return f"inside {code_of(loop)}", "outside"
            return f"outside {code_of(their_loop)}", "inside"
        if guard := self._own_guard(mine, theirs):
            return f"inside the `if` on {code_of(guard)}", "outside"
        if guard := self._own_guard(theirs, mine):
            return f"outside the `if` on {code_of(guard)}", "inside"
        crossed = [
            sibling
            for sibling in (mine.parent.block(mine.role) if mine.parent else [])
            if sibling in twins and (sibling.start < mine.start) != (twins[sibling].start < theirs.start)
        ]
        if not crossed:
            return "in this branch", "in another"
        nearest = min(crossed, key=lambda sibling: abs(sibling.line - mine.line))
        where, there = ("before", "after") if mine.start < nearest.start else ("after", "before")
        return f"{where} {code_of(nearest.child('test') or nearest)}", there

    def _own_guard(self, site: Site, copy: Site) -> Site | None:
        """The test of an `if` that holds a statement, but not its copy in the other program."""
        around, twins = set(copy.lineage()), self._matching.twins
        guards = (node for node in site.lineage() if node is not site and node.syntax == "If")
        return next((guard.child("test") for guard in guards if twins.get(guard) not in around), None)

    def _leaving(self) -> str:
        (value, other), variable = self._values, self._found.variable
        left = f". That leaves {self._names[0]} with {quoted(variable)} = {value} instead of {other}"
        return left if variable else ""


def _with_values(step: Step, site: Site) -> str:
    if site.syntax in ("Compare", "BinOp", "BoolOp"):
        return filled_in(step, site)
    if (
        site.syntax == "Subscript"
        and site.children[1].syntax != "Name"
        and (index := step.value(site.children[1]))
    ):
        return (
            f"{site.children[0].code}[{index.strip('()') if site.children[1].syntax == 'Tuple' else index}]"
        )
    if site.syntax == "Call" and site.children[0].syntax == "Name" and not site.child("keywords"):
        values = [step.value(argument) or argument.code for argument in site.block("args")]
        if not any(value.startswith(tuple("<[{(")) for value in values):  # only numbers and texts are brief
            return f"{site.children[0].code}({', '.join(values)})"
    return site.code
