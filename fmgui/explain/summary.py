"""Words an explanation as three short lines: where a stage goes wrong, how, and what that does to its answer.

    Line 14, 2nd iteration (`alive = ['Ada', 'Dee']`)
    broken uses `len(ballots)` = 6; the repair uses `sum(tally.values())` = 5.
    So "eliminated" has an extra 'Ada'.

Code is set between backticks.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from fmgui.compare.contrast import contrast, preview
from fmgui.compare.values import differences
from fmgui.explain.causes import describe_cause
from fmgui.explain.divergence import RAISES, Cause, Divergence
from fmgui.explain.loops import Cycle, Loops
from fmgui.explain.matching import Matching
from fmgui.explain.quoting import LONGEST_ANSWER, code_of, cut, error_of, first_members, quoted
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.fixture import Comparison, Part
from fmgui.model.prose import as_sentence, ordinal
from fmgui.model.run import Check, InTest, Outcome
from fmgui.model.trace import Scope, Site
from fmgui.model.values import Typed, Value, identity, is_stated, show

_LONGEST_BINDINGS = 48


def reference_name(case: Case, stage: Stage) -> str:
    """A stage as the subject of a sentence."""
    names = {Origin.LOCAL: "the local repair", Origin.CANDIDATE: "the suggested repair (unproven)"}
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
    """The three lines, for a stage whose divergence is known."""
    faulty, reference = found.stages
    # Where the edit itself raises the exception that ends the run, the middle line names it.
    is_fatal = found.cause is Cause.VALUE and found.values[0] == RAISES and not loops[0].cycle
    is_fatal = is_fatal and check.outcome is Outcome.ERROR and loops[0].raising_step == found.steps[0]
    place = _place(case, faulty, found.line, found.scope, loops[found.side])
    names = reference_name(case, faulty), reference_name(case, reference)
    cause = describe_cause(found, matching, names, error_of(check) if is_fatal else "")
    result = "there is no answer" if is_fatal else _result(case, check, loops[0], found.line)
    # A stage's name keeps its small letter, as it has in the grid.
    cause = as_sentence(cause) if cause.startswith("the ") else cause
    return f"{place}{', just as in broken' if as_in_broken else ''}\n{cause}.\nSo {result}."


def without_divergence(case: Case, stage: Stage, check: Check, loops: Loops | None, why_not: str) -> str:
    """What can be said from the stage's own run. `why_not` says why no place is named."""
    if loops and loops.raising_step is not None and check.outcome is Outcome.ERROR and not loops.cycle:
        step = loops.trace.steps[loops.raising_step]
        place = _place(case, stage, step.site.line, step.scope, loops)
        return f"{place}\n{code_of(step.site)} raises {error_of(check)}.\nSo there is no answer."
    result = f"In {reference_name(case, stage)}, {_result(case, check, loops, None)}."
    return f"{result}\n{as_sentence(why_not)}." if why_not and not check.fault else result


def at_step(case: Case, stage: Stage, loops: Loops, index: int, found: Divergence | None) -> str:
    """Where a run is, in place of the three lines, which are about another moment."""
    step = loops.trace.steps[index]
    place = _place(case, stage, step.site.line, step.scope, loops)
    elsewhere = f" The first difference is at line {found.line}." if found else ""
    return f"{place}\nStep {index + 1:,} of {len(loops.trace.steps):,}.{elsewhere}"


def _place(case: Case, stage: Stage, line: int, scope: Scope, loops: Loops) -> str:
    """Such as "Line 9 in `area`, 3rd iteration (`ring = […], i = 2`)"."""
    place = f"Line {line}" if stage is Stage.BROKEN else f"Line {line} of {reference_name(case, stage)}"
    iterations = [around for around in scope.in_call() if around.is_turn][::-1]
    scopes = iterations
    if scope.call.site and scope.call.opener is not None:
        place += f" in {_function(scope.call.site)}"
        scopes = [scope.call, *iterations]
    elif scope.call.site and case.project:  # where tests call many functions
        place += f" in {_function(scope.call.site)}"
    if iterations:
        # An ordinal, which nobody takes for the indexes that the code and the pictures count from 0.
        inner = {1: "", 2: " of the inner loop"}.get(len(iterations), " of the innermost loop")
        place += f", {ordinal(iterations[-1].number)} iteration{inner}"
    return place + _bindings(scopes if scope.call.site else [], loops)


def _function(site: Site) -> str:
    keyword = site.parent
    if keyword and keyword.syntax == "keyword" and keyword.parent:
        return f"the {quoted(keyword.detail)} of {code_of(keyword.parent.children[0])}"
    return quoted(site.detail or "lambda")


def _bindings(scopes: Sequence[Scope], loops: Loops) -> str:
    """What tells these calls or iterations from the others, in brackets, as far as there is room."""
    values = {name: text for scope in scopes for name, text in loops.telling(scope).items()}
    bindings = [f"{name} = {text}" for name, text in values.items()]
    if len(", ".join(bindings)) > _LONGEST_BINDINGS:
        bindings = [f"{name} = {first_members(text)}" for name, text in values.items()]
    while len(", ".join(bindings)) > _LONGEST_BINDINGS:
        bindings.remove(max(bindings, key=len))
    return f" ({quoted(', '.join(bindings))})" if bindings else ""


def _result(case: Case, check: Check, loops: Loops | None, line: int | None) -> str:
    """What becomes of the answer. `line` has been named already."""
    if not check.fault and check.in_test:
        return _failed_test(check, check.in_test, case.comparison)
    if not check.fault:
        return _wrong_answer(check.actual, check.expected, case.comparison)
    if loops and loops.cycle:
        return _endless(loops.cycle)
    if check.outcome is Outcome.ERROR:
        where = f"line {check.fault.line}" if check.fault.line not in (None, line) else "the run"
        return f"{where} raises {error_of(check)}, and there is no answer"
    return f"the run is stopped with no answer ({error_of(check)})"


def _failed_test(check: Check, test: InTest, comparison: Comparison) -> str:
    if check.call and is_stated(check.expected):
        # The test may allow for rounding, so the part to name is one that is furthest off.
        for tolerance in (0.1, 1e-2, 1e-4, 1e-6, 1e-9, 0):
            loose = replace(comparison, tolerance=tolerance)
            if differences(check.actual, check.expected, loose):
                # Equal shapes may list their points in another order.
                is_shape = isinstance(check.expected, Typed) and check.expected.kind in (
                    "shapely",
                    "geometry",
                )
                if is_shape:
                    return "the answer is another shape"
                return _wrong_answer(check.actual, check.expected, loose)
    subject = quoted(cut(test.assertion, 2 * LONGEST_ANSWER)) if test.assertion else "the test"
    is_news = test.failure not in ("", f"assert {test.assertion}")
    return f"{subject} fails ({cut(test.failure, 2 * LONGEST_ANSWER)})" if is_news else f"{subject} fails"


def _endless(cycle: Cycle) -> str:
    first, last = cycle.scopes[0], cycle.scopes[-1]
    state = quoted(", ".join(f"{name} = {text}" for name, text in cycle.variables.items()))
    if first.site and not first.is_turn:
        return (
            f"{quoted(first.site.detail or 'lambda')} keeps calling itself with {state}, and gives no answer"
        )
    repeated = (
        f"the {ordinal(first.number)} iteration repeats"
        if first is last
        else f"the {ordinal(first.number)} to {ordinal(last.number)} iterations repeat"
    )
    return f"{repeated} with {state}, and the run is stopped with no answer"


def _wrong_answer(actual: Value, expected: Value, comparison: Comparison) -> str:
    wrong = differences(actual, expected, comparison)
    if not wrong:
        return f"the answer {cut(show(actual), LONGEST_ANSWER)} fails the program's own check"
    first = wrong[0]
    # Going down to the first wrong element, a part that is short or only out of order says more than it does.
    for depth, key in enumerate(first.subject):
        subject = _subject(first.subject[:depth])
        is_record = isinstance(expected, dict) and len(expected) > 1 and len(wrong) == 1
        if _are_short(actual, expected) and not is_record:
            return f"{subject} {_instead(actual, expected, comparison)}"
        if _is_reordered(actual, expected):
            return f"{subject} has the right items in another order, from [{key}] on"
        if isinstance(actual, dict) and not (key in actual and key in expected):
            return f"{_subject(first.subject)} {first.predicate}"
        actual, expected = actual[key], expected[key]
    # Where one item is all that a list lacks or has too many, the predicate names it.
    is_one_item = len(wrong) == 1 and isinstance(actual, list | tuple) and actual and expected
    if _are_short(actual, expected) and not is_one_item:
        return f"{_subject(first.subject)} {_instead(actual, expected, comparison)}"
    return f"{_subject(first.subject)} {first.predicate}"


def _are_short(actual: Value, expected: Value) -> bool:
    mine, theirs = preview(actual), preview(expected)
    return mine != theirs and max(len(mine), len(theirs)) <= LONGEST_ANSWER


def _subject(path: Part) -> str:
    """A part of the answer, by its key where it has one."""
    if not path:
        return "the answer"
    subscripts = [f"[{cut(show(key), LONGEST_ANSWER)}]" for key in path]
    if isinstance(path[0], str):
        return f'"{cut(path[0], LONGEST_ANSWER)}"{"".join(subscripts[1:])}'
    return f"answer{''.join(subscripts)}"


def _instead(actual: Value, expected: Value, comparison: Comparison) -> str:
    """Spaces are written as ␣ only where nothing else tells the two values apart."""
    got, wanted = contrast(actual, expected, comparison).text, contrast(expected, actual, comparison).text
    text = f"is {got}, not {wanted}"
    return (
        text if show(actual).replace(" ", "") == show(expected).replace(" ", "") else text.replace("␣", " ")
    )


def _is_reordered(actual: Value, expected: Value) -> bool:
    if not (isinstance(actual, list | tuple) and type(actual) is type(expected)):
        return False
    mine, theirs = (list(map(identity, items)) for items in (actual, expected))
    return mine != theirs and Counter(mine) == Counter(theirs)
