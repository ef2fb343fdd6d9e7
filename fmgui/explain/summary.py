"""Words an explanation as one sentence: when and where a stage goes wrong, and what that does to its answer.

Code is set between backticks.
"""

import re
from collections.abc import Sequence

from fmgui.compare.contrast import contrast, first_unequal
from fmgui.compare.values import differences
from fmgui.explain.activity import filled_in
from fmgui.explain.divergence import RAISES, Cause, Divergence
from fmgui.explain.loops import Loops
from fmgui.explain.matching import Matching, loop_around
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.prose import as_sentence, ordinal
from fmgui.model.run import Check, Outcome
from fmgui.model.trace import Scope, Site, Step
from fmgui.model.values import show

_LONGEST_CODE = 60
_LONGEST_VALUE = 44
_LONGEST_ANSWER = 32
_LONGEST_BINDINGS = 48
_LONGEST_MEMBERS = 22
_STRING_OR_SIGN = re.compile(r"""(["'])(?:\\.|(?!\1).)*+\1|[][(){},]""")


def reference_name(case: Case, stage: Stage) -> str:
    names = {Origin.LOCAL: "the local repair", Origin.CANDIDATE: "the unproven candidate"}
    return names.get(case.lineup[stage].origin, "the repair" if stage is Stage.FIXED else stage.value)


def with_divergence(
    case: Case,
    check: Check,
    found: Divergence,
    loops: tuple[Loops, Loops],
    matching: Matching,
    *,
    as_in_broken: bool = False,
) -> str:
    """Such as "In the 2nd turn, `lo < end` is False, where the repair's `lo <= end` is True: …"."""
    faulty, reference = case.stage_name(found.stages[0]), reference_name(case, found.stages[1])
    mine, theirs = (it.trace.steps[at] for it, at in zip(loops, found.steps, strict=True))
    # Where the edit itself raises the exception that ends the run, that is all there is to say.
    is_fatal = found.cause is Cause.VALUE and found.values[0] == RAISES and not loops[0].cycle
    is_fatal = is_fatal and check.outcome is Outcome.ERROR and loops[0].raising_step == found.steps[0]
    if found.cause is Cause.ORDER:
        clause = _order(found, reference, matching) + _leaving(found, faulty)
    elif found.cause is Cause.MISSING:
        clause = _only_one(theirs, found.code[1], reference, faulty) + _leaving(found, faulty)
    elif found.cause is Cause.EXTRA:
        clause = _only_one(mine, found.code[0], faulty, reference) + _leaving(found, faulty)
    elif found.shown_by:
        clause = _shown_later(found, found.shown_by, reference)
    else:
        clause = _edited(found, mine, reference, f" {_message(check)}" if is_fatal else "")
    when = _when(found.scope, loops[found.side]) or f"on line {found.line}"
    is_named = found.cause in (Cause.MISSING, Cause.EXTRA)  # by the clause
    whose = "" if is_named or found.stages[0] is Stage.BROKEN else f"in {faulty}, "
    whose += "just as in broken, " if as_in_broken else ""
    ending = "" if is_fatal else f": {_consequence(case, check, loops[0], found.code[0])}"
    return as_sentence(f"{whose}{when}, {clause}{ending}.")


def without_divergence(case: Case, stage: Stage, check: Check, loops: Loops | None, why_not: str) -> str:
    """What can be said from the stage's own run. `why_not` says why no place is named."""
    name = case.stage_name(stage)
    if loops and loops.raising_step is not None and check.outcome is Outcome.ERROR and not loops.cycle:
        step = loops.trace.steps[loops.raising_step]
        when = _when(step.scope, loops) or f"on line {step.site.line}"
        return as_sentence(f"{when}, {_code(step.site)} raises {_message(check)}, so {name} gives no answer.")
    sentence = f"In {name}, {_consequence(case, check, loops, None)}"
    return f"{sentence}; {why_not}." if why_not and not check.fault else f"{sentence}."


def _when(scope: Scope, loops: Loops) -> str:
    """Empty for the entry function's own statements, which run just once."""
    call, function = scope.call, scope.call.site
    turns = [it for it in scope.in_call() if it.is_turn][::-1]
    places = []
    if function and call.opener is not None:
        places.append(_function(function) + _bindings([call], loops))
    if function and turns:
        places.append(_turns(turns) + _bindings(turns, loops))
    return ", ".join(f"in {place}" for place in places)


def _turns(turns: Sequence[Scope]) -> str:
    """In ordinals, which nobody takes for the indexes that the code and the pictures count from 0."""
    if len(turns) > 2:
        *outer, innermost = (ordinal(turn.number) for turn in turns)
        if set(outer) == {innermost}:
            return f"the {innermost} turn of all {len(turns)} nested loops"
        return f"the {', '.join(outer)} and {innermost} turns of {len(turns)} nested loops"
    inner = [f"{ordinal(turn.number)} inner turn" for turn in turns[1:]]
    return "'s ".join([f"the {ordinal(turns[0].number)} turn", *inner])


def _bindings(scopes: Sequence[Scope], loops: Loops) -> str:
    """What tells these calls or turns from the others, in brackets, as far as there is room."""
    values = {name: text for scope in scopes for name, text in loops.telling(scope).items()}
    bindings = [f"{name} = {text}" for name, text in values.items()]
    if len(", ".join(bindings)) > _LONGEST_BINDINGS:
        bindings = [f"{name} = {_first_members(text)}" for name, text in values.items()]
    while len(", ".join(bindings)) > _LONGEST_BINDINGS:
        bindings.remove(max(bindings, key=len))
    return f" ({_quoted(', '.join(bindings))})" if bindings else ""


def _first_members(text: str) -> str:
    """A long list, dict or object cut to its first few members, which mostly say which one it is."""
    depth, ends = 0, []
    for token in _STRING_OR_SIGN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth == 1:
            ends.append(token.start())
    end = max((end for end in ends if end < _LONGEST_MEMBERS), default=0)
    return f"{text[:end]}, …{text[-1]}" if end and len(text) > _LONGEST_MEMBERS else text


def _function(site: Site) -> str:
    keyword = site.parent
    if keyword and keyword.syntax == "keyword" and keyword.parent:
        return f"the {_quoted(keyword.detail)} of {_code(keyword.parent.children[0])}"
    return f"a call of {_quoted(site.detail or 'lambda')}"


def _edited(found: Divergence, step: Step, reference: str, error: str) -> str:
    mine, theirs = found.code
    value, other = _values(found)
    lead = f"where {reference}'s {_code(theirs)}"
    if found.cause is Cause.EFFECT:
        return f"{_code(mine)} leaves {_quoted(found.variable)} as {value}, {lead} leaves it as {other}"
    if found.cause is Cause.TURNS and value and other:
        return f"the loop over {_code(mine)} takes {value}, {lead} takes {other}"
    if found.cause is Cause.TURNS:
        ends, goes_on = "has ended", f"goes on to {value or other}"
        return (
            f"the loop over {_code(mine)} {goes_on if value else ends}, {lead} {ends if value else goes_on}"
        )
    verb = "gives" if mine.is_statement else "is"
    if found.values[0] == RAISES:
        return f"{_code(mine)} raises{error}, {lead} {f'{verb} {other}' if other else 'does not'}"
    if mine is not step.site and (mine.syntax == "Name" or mine.role in ("args", "slice", "lower", "upper")):
        whole = next(it for it in mine.lineage() if it is not mine and it.syntax not in ("Slice", "keyword"))
        if len(whole.code) <= _LONGEST_CODE:
            uses, instead = _with_value(mine, value), _with_value(theirs, other)
            if whole.syntax == "Subscript" and (picked := step.values.get(whole)):
                uses += f" and so is {_cut(picked, _LONGEST_ANSWER)}"
            return f"{_code(whole)} uses {uses}, where {reference} uses {instead}"
    if value in ("True", "False") and verb == "is":
        return f"{_truth(step, mine, value)}, {lead} is {other}"
    there = f"where {reference} has {_code(theirs)}" if theirs.code == other else f"{lead} {verb} {other}"
    return f"{_code(mine)}{_operand_values(step, mine)} {verb} {value}, {there}"


def _with_value(site: Site, value: str) -> str:
    return _code(site) if site.code == value else f"{_code(site)} ({value})"


def _truth(step: Step, site: Site, truth: str) -> str:
    """Such as "`a < b` (1 < 2) is True", or "`n` is 0, which counts as False"."""
    value = step.values.get(site, truth)
    if value != truth and site.syntax not in ("Compare", "BoolOp"):
        return f"{_code(site)} is {_cut(value, _LONGEST_ANSWER)}, which counts as {truth}"
    return f"{_code(site)}{_operand_values(step, site)} is {truth}"


def _shown_later(found: Divergence, shown_by: Site, reference: str) -> str:
    (mine, theirs), (value, other) = found.code, _values(found)
    return (
        f"{_code(mine)} seems to do what {reference}'s {_code(theirs)} does, "
        f"but after {_code(shown_by)}, {_quoted(found.variable)} is {value} instead of {other}"
    )


def _only_one(step: Step, site: Site, doer: str, other: str) -> str:
    if site.kind == "test" and step.finished and step.result and site.parent:
        taken = site.parent.block("body" if step.result == "True" else "orelse")
        verb, block = ("runs", taken) if taken else ("skips", site.parent.block("body"))
        if not block:  # a comprehension's filter, or an assertion
            return f"{doer} finds that {_truth(step, site, step.result)}, and {other} does not check that"
        is_single = len(block) == 1 and not block[0].block("body")
        deed = f"{verb} {_code(block[0]) if is_single else 'a branch'}"
        return (
            f"{doer} {deed} because {_truth(step, site, step.result)}, and {other} does not check that then"
        )
    if not step.finished:
        return f"{doer} runs {_code(site)}, which raises, while {other} does not"
    return f"{doer} runs {_code(site)} and {other} does not"


def _order(found: Divergence, reference: str, matching: Matching) -> str:
    mine, theirs = found.code
    loop, their_loop = loop_around(mine), loop_around(theirs)
    twins, siblings = matching.twins, mine.parent.block(mine.role) if mine.parent else []
    crossed = [
        it for it in siblings if it in twins and (it.start < mine.start) != (twins[it].start < theirs.start)
    ]
    if mine.syntax != theirs.syntax:
        head = _quoted(f"{mine.syntax.lower()} {mine.children[0].code}")
        return f"{head} stands where {reference} has `{theirs.syntax.lower()}`"
    if loop and their_loop and twins.get(loop) is not their_loop:
        is_inside = twins.get(their_loop) in set(loop.lineage())
        where, there = ("inside", "outside") if is_inside else ("outside", "inside")
        position = f"{where} the loop, where {reference} has it {there}"
    elif guard := _own_guard(mine, theirs, matching):
        position = f"inside the `if` on {_code(guard)}, where {reference} has it outside"
    elif guard := _own_guard(theirs, mine, matching):
        position = f"outside the `if` on {_code(guard)}, where {reference} has it inside"
    elif crossed:
        nearest = min(crossed, key=lambda site: abs(site.line - mine.line))
        where, there = ("before", "after") if mine.start < nearest.start else ("after", "before")
        position = f"{where} {_code(nearest.child('test') or nearest)}, where {reference} has it {there}"
    else:
        position = f"in another branch than in {reference}"
    return f"{_code(mine.child('test') or mine)} comes {position}"


def _own_guard(site: Site, copy: Site, matching: Matching) -> Site | None:
    """The test of an `if` that holds a statement, but not its copy in the other program."""
    around = set(copy.lineage())
    guards = (it for it in site.lineage() if it is not site and it.syntax == "If")
    return next((it.child("test") for it in guards if matching.twins.get(it) not in around), None)


def _leaving(found: Divergence, faulty: str) -> str:
    value, other = _values(found)
    return (
        f", so {faulty}'s {_quoted(found.variable)} is {value} instead of {other}" if found.variable else ""
    )


def _consequence(case: Case, check: Check, loops: Loops | None, site: Site | None) -> str:
    cycle = loops.cycle if loops else None
    if check.fault and cycle:
        first, last = cycle.scopes[0], cycle.scopes[-1]
        state = _quoted(", ".join(f"{name} = {text}" for name, text in cycle.variables.items()))
        if first.site and not first.is_turn:
            name = _quoted(first.site.detail or "lambda")
            return f"{name} keeps calling itself with {state}, and gives no answer"
        turns = (
            f"the {ordinal(first.number)} turn repeats"
            if first is last
            else f"the {ordinal(first.number)} to {ordinal(last.number)} turns repeat"
        )
        return f"{turns} with {state}, and the run is stopped with no answer"
    if check.fault and check.outcome is Outcome.ERROR:
        line = check.fault.line
        where = f"line {line}" if line and (site is None or line != site.line) else "the run"
        return f"{where} raises {_message(check)}, so there is no answer"
    if check.fault:
        return f"the run is stopped with no answer ({_message(check)})"
    actual, expected, comparison = check.actual, check.expected, case.comparison
    wrong = differences(actual, expected, comparison)
    if not wrong:
        return f"the answer {show(actual, _LONGEST_ANSWER)} fails the program's own check"
    # Of a record, the one wrong field says more than the whole does.
    is_field = len(wrong) == 1 and isinstance(expected, dict) and len(expected) > 1
    is_short = max(len(show(actual)), len(show(expected))) <= _LONGEST_ANSWER
    if is_short and not is_field and show(actual) != show(expected):
        got, wanted = contrast(actual, expected, comparison).text, contrast(expected, actual, comparison).text
        return f"the answer is {got}, not {wanted}"
    return f"answer{wrong[0].message}" if wrong[0].path else wrong[0].message


def _message(check: Check) -> str:
    name, _, text = (check.fault.message if check.fault else "").partition(": ")
    return f"{name} ({_cut(text, _LONGEST_CODE)})" if text and check.outcome is Outcome.ERROR else name


def _operand_values(step: Step, site: Site) -> str:
    """A condition, a sum or a call with its values filled in, where that is short."""
    filled = filled_in(step, site) if site.syntax in ("Compare", "BinOp", "BoolOp") else site.code
    if site.syntax == "Call" and site.children[0].syntax == "Name" and not site.child("keywords"):
        values = [step.value(it) or it.code for it in site.block("args")]
        if not any(value.startswith("<") for value in values):  # an iterator, whose items are not seen
            filled = f"{site.children[0].code}({', '.join(values)})"
    return f" ({filled})" if filled != site.code and len(filled) <= _LONGEST_ANSWER else ""


def _values(found: Divergence) -> tuple[str, str]:
    """Two long values lose the start that they share, so that their difference is in sight."""
    mine, theirs = found.values
    if max(len(mine), len(theirs)) > _LONGEST_VALUE:
        same = first_unequal(mine, theirs, min(len(mine), len(theirs)))
        start = mine.rfind(", ", 0, max(0, same - 8)) if ", " in mine[:same] else same - 12
        if start > 2:
            mine, theirs = (f"{text[0]}…{text[start:]}" for text in found.values)
    return _cut(mine, _LONGEST_VALUE), _cut(theirs, _LONGEST_VALUE)


def _code(site: Site) -> str:
    return _quoted(("for " if site.syntax == "For" else "") + site.code)


def _quoted(code: str) -> str:
    return f"`{_cut(code, _LONGEST_CODE)}`"


def _cut(text: str, limit: int) -> str:
    """A backtick in the case's own text must not be taken for the end of code."""
    text = text.replace("`", "\\x60")
    return text if len(text) <= limit else text[: limit - 1] + "…"
