"""Finds the divergence: the visit of the edit between two stages that made their answers differ.

Until the edit has an effect, both runs take the same steps with the same values. So the runs are read side
by side. A visit at which the edit has an effect is a suspect. It is cleared if the runs come back to the
same state, for then nothing that follows can depend on it. The suspect that is left is the divergence.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from fmgui.explain.matching import Matching
from fmgui.explain.sort_keys import deciding_visits
from fmgui.explain.variables import changes, live_variables
from fmgui.model.case import Stage
from fmgui.model.trace import Scope, Site, Step, Trace

T = TypeVar("T")

RAISES = "raises"  # in place of the value of code that raised
_JUMPS = ("Return", "Break", "Continue", "Raise")
_DISPLAYS = ("List", "Tuple", "Dict", "Set")
# A bare name says too little as an operand of one of these.
_OPERATIONS = ("BinOp", "UnaryOp", "Compare", "Subscript", "Slice", "Attribute")
_SAME_RETURN = 0.7
# A quoted text, which stays as it is, or the ".0" of a whole number.
_TEXT_OR_POINT_ZERO = re.compile(r"""((["'])(?:\\.|(?!\2).)*+\2)|(?<=\d)\.0\b""")


class Cause(Enum):
    """How the faulty stage's code differs from the reference's at the divergence."""

    VALUE = auto()  # an edited expression gives another value
    EFFECT = auto()  # an edited statement leaves a variable with another value
    LATER = auto()  # the only edit looks harmless, as a list does beside its copy, and shows further on
    TURNS = auto()  # an edited loop is handed another item, or only one of the two goes on
    MISSING = auto()  # only the reference runs a statement or a guard
    EXTRA = auto()  # only the faulty stage does
    ORDER = auto()  # a statement is somewhere else
    REACHED = auto()  # both have the statement, and only one gets to it here
    STATE = (
        auto()
    )  # an earlier call left a value behind; `values` are the faulty stage's, then and on its own


@dataclass(frozen=True)
class Divergence:
    """Where a faulty stage leaves its reference. Each pair holds the faulty stage's first."""

    stages: tuple[Stage, Stage]
    cause: Cause
    steps: tuple[int, int]
    code: tuple[Site, Site]  # for code that a stage lacks, the statement beside which it belongs
    values: tuple[str, str]  # of that code or, if there is one, of `variable`; empty where there is none
    scope: Scope  # the turn or call in which it happens
    variable: str = ""
    side: int = 0  # whose step and scope these are: 1 where only the reference takes the step
    shown_by: Site | None = None  # for Cause.LATER, the unedited step after which `values` differ

    @property
    def line(self) -> int:
        return self.code[0].line

    @property
    def expression(self) -> str:
        """The code that `values` are of."""
        return self.variable or self.code[1 if self.cause is Cause.MISSING else 0].code

    @property
    def turn(self) -> int | None:
        """Of the innermost loop that is running, from 1."""
        return next((scope.number for scope in self.scope.lineage() if scope.is_turn), None)

    @property
    def sites(self) -> Mapping[Stage, Site]:
        return dict(zip(self.stages, self.code, strict=True))


def find_divergence(stages: tuple[Stage, Stage], matching: Matching) -> Divergence | None:
    """For two runs whose answers differ. None where no place can be named with certainty."""
    if not all(trace.steps for trace in matching.traces):
        return None
    # 0 against 0.0 is blamed only where nothing else is, as when the float is used as an index.
    return _Search(stages, matching, strict=False).run() or _Search(stages, matching, strict=True).run()


class _Search:
    def __init__(self, stages: tuple[Stage, Stage], matching: Matching, *, strict: bool) -> None:
        self._strict = strict  # whether equal numbers of two types differ
        self._stages, self._matching, self._twins = stages, matching, matching.twins
        self._traces = matching.traces
        self._mine, self._theirs = (trace.steps for trace in matching.traces)
        self._live = [live_variables(trace) for trace in matching.traces]
        self._changes = [changes(trace) for trace in matching.traces]
        self._aligned = dict(matching.aligned_steps)

    def run(self) -> Divergence | None:
        found = self._lasting_suspect() if self._matching.related else self._edited_return()
        if not (found and found.cause is Cause.VALUE):
            return found
        visits = (self._at_edit(*steps) for steps in deciding_visits(self._matching, found.steps))
        return next(filter(None, visits), found)

    def _lasting_suspect(self) -> Divergence | None:
        suspect = cleared = None
        before = -1, -1
        for i, j in self._aligned.items():
            if i <= before[0]:
                continue
            suspect = suspect or self._between(before, (i, j)) or self._at_edit(i, j)
            before = i, j
            if not self._agree(i, j):
                if not suspect and (opener := self._harmless_caller(i)) is not None:
                    before = opener - 1, self._aligned[opener] - 1
                    continue
                # State that no variable shows, such as a global's, can make a suspect look cleared.
                suspect = suspect or self._at_call(i) or cleared
                if not suspect:
                    return self._shown_later(i, j)
            elif suspect and self._clears(suspect, i):
                suspect, cleared = None, suspect
        if suspect or any(trace.cut for trace in self._traces):
            return suspect
        return self._between(before, (len(self._mine), len(self._theirs))) or cleared

    def _edited_return(self) -> Divergence | None:
        """Programs that are otherwise unlike may still end in one formula, edited, on the same values."""
        mine, theirs = self._mine[-1], self._theirs[-1]
        if not (mine.site.kind == theirs.site.kind == "return" and mine.site.reads and mine.finished):
            return None
        same_values = all(
            mine.variables.get(name, 0) == theirs.variables.get(name) for name in mine.site.reads
        )
        if not same_values or self._matching.similarity(mine.site, theirs.site) < _SAME_RETURN:
            return None
        self._matching.pair(mine.site, theirs.site)
        return self._at_edit(len(self._mine) - 1, len(self._theirs) - 1)

    # Whether the runs are in the same state.

    def _differ(self, one: str | None, other: str | None) -> bool:
        if self._strict or one is None or other is None or str(one) == str(other):
            return one != other
        return _TEXT_OR_POINT_ZERO.sub(r"\1", one) != _TEXT_OR_POINT_ZERO.sub(r"\1", other)

    def _differing(self, i: int, j: int) -> list[str]:
        """The variables that still matter, and have different values after these steps."""
        theirs, live = self._theirs[j].variables, self._live[0][i] | self._live[1][j]
        return [
            name
            for name, value in self._mine[i].variables.items()
            if name in live and self._differ(value, theirs.get(name, value))
        ]

    def _agree(self, i: int, j: int) -> bool:
        mine, theirs = self._mine[i], self._theirs[j]
        # What an iterable gives is compared turn by turn.
        same_result = not self._differ(mine.result, theirs.result) or mine.site.kind == "iterable"
        return same_result and mine.finished == theirs.finished and not self._differing(i, j)

    def _clears(self, suspect: Divergence, i: int) -> bool:
        """Agreement proves nothing while a comprehension, a caller or an iterator holds values unseen."""
        step = self._mine[i]
        if not step.finished or step.scope.is_expression:
            return False
        if suspect.scope.opener is not None:
            opener = self._traces[suspect.side].steps[suspect.scope.opener].site
            iterable = self._twins.get(opener) if suspect.side else opener
            if iterable and iterable.kind == "iterable" and iterable.parent in set(step.site.lineage()):
                return False
        calls = {scope.call for scope in suspect.scope.lineage()}
        return step.scope.call in calls or self._matching.twin_scopes.get(step.scope.call) in calls

    # Suspects in code that both stages have.

    def _at_edit(self, i: int, j: int) -> Divergence | None:
        mine, theirs = self._mine[i], self._theirs[j]
        if not self._matching.is_edited(mine.site) or (self._traces[0].cut and not mine.finished):
            return None
        found = Divergence(self._stages, Cause.VALUE, (i, j), (mine.site, theirs.site), ("", ""), mine.scope)
        if mine.site.kind == "turn" and self._differ(mine.result, theirs.result):
            return self._of_turns(found, (mine.result or "", theirs.result or ""))
        if mine.site.kind == "iterable" and mine.finished:
            return None
        if (site := self._narrowed(mine, theirs)) and not (mine.site.kind == "test" and self._agree(i, j)):
            values = mine.value(site) or "", theirs.value(self._twins[site]) or ""
            return replace(found, code=(site, self._twins[site]), values=values)
        if not mine.finished and theirs.finished:
            return replace(found, values=(RAISES, theirs.result or ""))
        if self._differing(i, j):
            return self._with_variable(replace(found, cause=Cause.EFFECT), i, j)
        if mine.result and theirs.result and self._differ(mine.result, theirs.result):
            return replace(found, values=(mine.result, theirs.result))
        return None

    def _at_call(self, i: int) -> Divergence | None:
        """An edited argument shows in the function called, before the step that holds it has ended."""
        opener = self._mine[i].scope.opener
        if self._mine[i].site.kind == "call" and opener in self._aligned:
            return self._at_edit(opener, self._aligned[opener])
        return None

    def _harmless_caller(self, i: int) -> int | None:
        """For a call that begins with other arguments: the edited step that made it, if that ends alike."""
        step, opener = self._mine[i], self._mine[i].scope.opener
        if step.site.kind != "call" or opener not in self._aligned:
            return None
        is_harmless = self._agree(opener, self._aligned[opener]) and not self._at_call(i)
        return opener if is_harmless and self._matching.is_edited(self._mine[opener].site) else None

    def _shown_later(self, i: int, j: int) -> Divergence | None:
        """For runs that part at unedited code. Where a single edit has run so far, it must be the cause."""
        matching = self._matching
        visits = [
            (a, b) for a, b in self._aligned.items() if a < i and matching.is_edited(self._mine[a].site)
        ]
        statements = {self._mine[a].site.statement for a, _ in visits}
        ran = (step.site.statement for step in (*self._mine[: i + 1], *self._theirs[: j + 1]))
        if len(statements) != 1 or not all(site in self._twins for site in ran) or not self._differing(i, j):
            return None
        mine, theirs = self._mine[visits[-1][0]], self._theirs[visits[-1][1]]
        found = Divergence(
            self._stages, Cause.LATER, visits[-1], (mine.site, theirs.site), ("", ""), mine.scope
        )
        return self._with_variable(replace(found, shown_by=self._mine[i].site), i, j)

    def _narrowed(self, mine: Step, theirs: Step) -> Site | None:
        """The smallest piece of an edited step that says something, and has two different values."""

        def differs(site: Site) -> bool:
            values = mine.value(site), theirs.value(self._twins[site])
            return None not in values and self._differ(*values)

        best = None
        site: Site | None = mine.site
        while site:
            is_bare = site.syntax == "Name" and site.parent and site.parent.syntax in _OPERATIONS
            is_index_pair = site.syntax == "Tuple" and site.role == "slice"
            if is_index_pair:
                break
            if differs(site) and site.reads and not (site.is_statement or is_bare):
                best = site
                if site.syntax == "Compare" or (site.syntax == "Subscript" and self._has_edited_index(site)):
                    break
            edited = list(filter(self._matching.is_edited, site.operands))
            # A call that never returns has no value of its own to show.
            if site.syntax in _DISPLAYS or (site.syntax == "Call" and mine.value(site) is None):
                edited = list(filter(differs, edited))[: 2 if best is site and site.syntax == "Tuple" else 1]
            site = edited[0] if len(edited) == 1 and self._matching.is_same_node(site) else None
        return best

    def _has_edited_index(self, subscript: Site) -> bool:
        return self._matching.is_edited(subscript.children[1])

    def _of_turns(self, found: Divergence, items: tuple[str, str]) -> Divergence:
        mine, theirs = (site.child("iter") or site for site in found.code)
        return replace(found, cause=Cause.TURNS, code=(mine, theirs), values=items)

    def _with_variable(self, found: Divergence, i: int, j: int) -> Divergence:
        """Adds a variable that differs after these steps, if any: for choice, one that the code names."""
        if not (names := self._differing(i, j)):
            return found
        name = min(names, key=lambda name: all(name not in site.reads | site.binds for site in found.code))
        return replace(
            found, variable=name, values=(self._mine[i].variables[name], self._theirs[j].variables[name])
        )

    # Suspects in steps that only one of the runs takes.

    def _between(self, before: tuple[int, int], after: tuple[int, int]) -> Divergence | None:
        gaps = [self._gap(side, range(before[side] + 1, after[side])) for side in (0, 1)]
        effects = [(rank, side, at) for side in (0, 1) for rank, at in self._first_effect(side, gaps[side])]
        if not effects:
            return None
        _, side, index = min(effects)
        effect = self._traces[side].steps[index]
        for guard_side in (side, 1 - side):
            # The guard nearest to the effect: the last before it, or the first that the other run meets.
            for at in reversed(gaps[side]) if guard_side == side else gaps[guard_side]:
                guard = self._traces[guard_side].steps[at]
                earlier = guard_side != side or at < index
                if earlier and self._decided(guard, effect.site, own=guard_side == side):
                    return self._one_sided(guard_side, at, gaps, after)
        return self._one_sided(side, index, gaps, after)

    def _gap(self, side: int, indexes: range) -> list[int]:
        """Leaves out what goes on inside a call or a comprehension that only one of the runs has."""
        steps, twin_scopes = self._traces[side].steps, self._matching.twin_scopes

        def counts(step: Step) -> bool:
            if step.scope in twin_scopes or not step.scope.is_expression:
                return step.scope.call in twin_scopes and step.site.kind != "iterable"
            return step.scope.parent in twin_scopes and self._matching.is_edited(step.site)

        return [index for index in indexes if counts(steps[index])]

    def _first_effect(self, side: int, gap: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Steps up to the first that does something to what the programs share, each with a rank.

        Code that both have ran in only one because of code that only one has, so that ranks first, and
        then code that is edited. Last comes a statement that changed no variable, but may have changed more.
        """
        for index in gap:
            step, changed = self._traces[side].steps[index], self._changes[side][index]
            is_statement = step.site.kind == "statement"
            if step.site in self._twins:
                yield 1 if self._matching.is_edited(step.site) else 2, index
                return
            if (
                step.site.syntax in _JUMPS
                or not step.finished
                or (is_statement and changed - self._matching.unshared)
            ):
                yield 0, index
                return
            if is_statement and not (changed or step.site.binds):
                yield 3, index

    def _decided(self, guard: Step, effect: Site, *, own: bool) -> bool:
        """Whether `guard` is a test that only one program has, and `effect` ran or did not because of it."""
        if guard.site.kind != "test" or guard.site in self._twins or not guard.site.parent:
            return False
        governed = effect if own else self._twins.get(effect)
        holder = guard.site.parent
        return governed is not None and (holder.syntax == "comprehension" or holder in governed.lineage())

    def _one_sided(self, side: int, index: int, gaps: list[list[int]], after: tuple[int, int]) -> Divergence:
        """The suspect for a step that only the run on `side` takes."""
        step, other = self._traces[side].steps[index], self._traces[1 - side].steps
        meanwhile = gaps[1 - side][0] if gaps[1 - side] else min(after[1 - side], len(other) - 1)
        copy = self._matching.moved.get(step.site.statement)
        counterpart = self._twins.get(step.site) or copy or self._matching.neighbour(step.site)

        def ordered(own: T, others: T) -> tuple[T, T]:
            return (others, own) if side else (own, others)

        lacking = Cause.MISSING if side else Cause.EXTRA
        cause = Cause.ORDER if copy else Cause.REACHED if step.site in self._twins else lacking
        code = ordered(step.site.statement if copy else step.site, counterpart)
        if copy:
            code = _exchanged_loops(*code) or code
        found = Divergence(
            self._stages, cause, ordered(index, meanwhile), code, ("", ""), step.scope, "", side
        )
        if step.site.kind == "turn" and self._matching.is_edited(step.site):
            return self._of_turns(found, ordered(step.result or "", ""))
        if not copy and (not step.finished or step.site.kind in ("test", "return")):
            return replace(found, values=ordered(step.result or RAISES, ""))
        if step.site.syntax in _JUMPS:
            return found
        # An order shows only once both runs have been through the statement.
        later = next((n for n in range(meanwhile, len(other)) if other[n].site is copy), -1)
        if later >= after[1 - side] and other[later].scope is self._matching.twin_scopes.get(step.scope):
            after = next((pair for pair in self._aligned.items() if pair[1 - side] > later), after)
        calls = ordered(step.scope.call, self._matching.twin_scopes[step.scope.call])
        i, j = (_last_step(self._traces[n], calls[n], after[n]) for n in (0, 1))
        return found if i is None or j is None else self._with_variable(found, i, j)


def _exchanged_loops(one: Site, other: Site) -> tuple[Site, Site] | None:
    """Where the same loops are around two statements in another order: the outermost that differ."""
    mine, theirs = ([node for node in site.lineage() if node.syntax == "For"][::-1] for site in (one, other))
    if sorted(loop.code for loop in mine) != sorted(loop.code for loop in theirs):
        return None
    return next((pair for pair in zip(mine, theirs, strict=True) if pair[0].code != pair[1].code), None)


def _last_step(trace: Trace, call: Scope, before: int) -> int | None:
    """The last step of `call` that shows all its variables."""
    steps = trace.steps
    own = (
        n for n in reversed(range(before)) if steps[n].scope.call is call and not steps[n].scope.is_expression
    )
    return next((index for index in own if steps[index].finished), None)
