"""Which element of an answer is wrong, in words."""

import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from fmgui.compare.alignment import first_unequal
from fmgui.compare.contrast import STRICT, MarkedText, contrast, preview, pruned
from fmgui.compare.grid import Row
from fmgui.model.case import Case
from fmgui.model.fixture import Call, Comparison, Part
from fmgui.model.run import Answer, Check, Outcome
from fmgui.model.values import Value, show

_MOST = 100
_LIMIT = 200
# By the id of a failed check, for as long as it lives: a large answer takes a while to search.
_contrasts: dict[int, tuple[MarkedText, MarkedText]] = {}


@dataclass(frozen=True)
class WrongElement:
    """One wrong element of an answer."""

    path: Part  # subscripts from the top of the value
    subject: Part  # what `predicate` is said of: the element, or the list that should not have it
    predicate: str

    @property
    def message(self) -> str:
        subject = "".join(f"[{_escaped(key, 30)}]" for key in self.subject)
        return f"{subject or 'the answer'} {self.predicate}"


def differences(actual: Value, expected: Value, comparison: Comparison = STRICT) -> list[WrongElement]:
    """The first hundred wrong elements, in order."""
    return list(islice(_walk(actual, expected, (), comparison), _MOST))


def judged(answer: Answer, label: str, call: Call | None, expected: Value, comparison: Comparison) -> Check:
    """The answer to a direct call as a check."""
    if answer.fault:
        outcome = answer.fault.outcome
    else:
        outcome = Outcome.PASSED if comparison.matches(answer.value, expected) else Outcome.FAILED
    return Check(label, None, call, expected, answer.value, outcome, answer.fault)


def explain_check(check: Check, comparison: Comparison = STRICT) -> str:
    """Why a check missed, in one line; empty for a pass."""
    if check.fault:
        return check.fault.describe()
    if check.outcome is not Outcome.FAILED:
        return ""
    found = differences(check.actual, check.expected, comparison)
    if not found:
        return "the values compare equal, yet the program's own check failed"
    more = f"; and {len(found) - 3} more" if len(found) > 3 else ""
    return "; ".join(difference.message for difference in found[:3]) + more


def explain_row(case: Case, row: Row) -> str:
    """Why the stages that miss a fixture do, with those that miss it alike named together."""
    stages: dict[str, list[str]] = {}
    for stage, check in row.checks.items():
        if reason := explain_check(check, case.comparison):
            stages.setdefault(reason, []).append(case.stage_name(stage))
    return " · ".join(f"{', '.join(names)}: {reason}" for reason, names in stages.items())


def written_call(call: Call, entry: str = "", limit: int = 200) -> str:
    """`call` as Python cut to `limit` characters, or without `entry` only its arguments."""
    cut = replace(call, args=pruned(call.args, limit), kwargs=pruned(dict(call.kwargs), limit))
    text = cut.written(entry, limit)
    return MarkedText(text if entry else text[1:-1]).cut(limit).text


def marked_answer(check: Check, comparison: Comparison = STRICT, limit: int = _LIMIT) -> MarkedText:
    """A check's answer as text. A wrong one is written so that its difference can be seen."""
    if check.outcome is Outcome.FAILED:
        return _contrasted(check, comparison, limit)[0]
    return MarkedText(preview(check.actual, limit))


def marked_expected(
    expected: Value, checks: Iterable[Check], comparison: Comparison = STRICT, limit: int = _LIMIT
) -> MarkedText:
    """An expected value as text, set against the first wrong answer among `checks`."""
    wrong = next((check for check in checks if check.outcome is Outcome.FAILED), None)
    return _contrasted(wrong, comparison, limit)[1] if wrong else MarkedText(preview(expected, limit))


def _contrasted(check: Check, comparison: Comparison, limit: int) -> tuple[MarkedText, MarkedText]:
    """The answer and the expected value, each set against the other."""
    if limit == _LIMIT and id(check) in _contrasts:
        return _contrasts[id(check)]
    actual, expected = check.actual, check.expected
    both = contrast(actual, expected, comparison, limit), contrast(expected, actual, comparison, limit)
    if limit == _LIMIT:
        _contrasts[id(check)] = both
        weakref.finalize(check, _contrasts.pop, id(check), None)
    return both


def _walk(actual: Value, expected: Value, path: Part, comparison: Comparison) -> Iterator[WrongElement]:
    if comparison.matches(actual, expected):
        return
    if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        if type(actual) is not type(expected) and not comparison.sequences_alike:
            yield _at(path, f"is a {type(actual).__name__}, not a {type(expected).__name__}")
        if len(actual) != len(expected):
            if gaps := _gaps(actual, expected, path, comparison):
                yield from gaps
                return
            yield _at(path, f"has length {len(actual)}, not {len(expected)}")
        shared = min(len(actual), len(expected))
        for index in range(first_unequal(actual, expected, shared), shared):
            yield from _walk(actual[index], expected[index], (*path, index), comparison)
    elif isinstance(actual, dict) and isinstance(expected, dict):
        for key in {**expected, **actual}:
            if key not in actual:
                yield _at((*path, key), "is missing")
            elif key not in expected:
                yield _at((*path, key), "is not expected")
            else:
                yield from _walk(actual[key], expected[key], (*path, key), comparison)
    elif isinstance(actual, set | frozenset) and isinstance(expected, set | frozenset):
        for verb, members in (("lacks", expected - actual), ("also has", actual - expected)):
            if members:
                yield _at(path, f"{verb} {_escaped(sorted(members, key=show), 60)}")
    else:
        yield _at(path, _leaf(actual, expected))


def _gaps(
    actual: Sequence[Value], expected: Sequence[Value], path: Part, comparison: Comparison
) -> list[WrongElement]:
    """Where items were only left out or only added, naming them beats blaming all that they shift."""
    lacking = len(actual) < len(expected)
    short, long = (actual, expected) if lacking else (expected, actual)
    matched = first_unequal(short, long, len(short))
    odd: list[int] = []
    for index, item in enumerate(long[matched:], matched):
        if len(odd) == len(long) - len(short):  # so the rest must pair off
            rests = list(short[matched:]), list(long[index:])
            matched = len(short) if comparison.matches(*(rests if lacking else rests[::-1])) else -1
            break
        pair = [*short[matched : matched + 1], item]
        if len(pair) == 2 and comparison.matches(*(pair if lacking else pair[::-1])):
            matched += 1
        else:
            odd.append(index)
    if matched < len(short):
        return []
    if not lacking:
        return [
            WrongElement((*path, index), path, f"has an extra {show(long[index], 60)} at [{index}]")
            for index in odd[:_MOST]
        ]
    named = ", ".join(f"{show(long[index], 40)} at [{index}]" for index in odd[:2])
    return [_at(path, f"lacks {named}" + (f" and {len(odd) - 2} more" if odd[2:] else ""))]


def _leaf(actual: Value, expected: Value) -> str:
    got, wanted = preview(actual, 60), preview(expected, 60)
    if got == wanted == "nan":
        return "is NaN, which equals nothing, not even NaN"
    if type(actual) is not type(expected) and got.strip("'") == wanted.strip("'"):
        return f"is the {type(actual).__name__} {got}, not the {type(expected).__name__} {wanted}"
    if isinstance(actual, str) and isinstance(expected, str) and max(len(actual), len(expected)) > 40:
        index = first_unequal(actual, expected, min(len(actual), len(expected)))
        start = len(actual[:index].rstrip(" "))
        mine, theirs = actual[start : index + 12], expected[start : index + 12]
        return f"has {contrast(mine, theirs).text} at character {start}, not {contrast(theirs, mine).text}"
    return f"is {contrast(actual, expected, limit=60).text}, not {contrast(expected, actual, limit=60).text}"


def _escaped(value: Value, limit: int) -> str:
    """Keys and members that differ may look alike until they are written in ASCII."""
    return show(value, limit).encode("ascii", "backslashreplace").decode().replace("\\u2026", "…")


def _at(path: Part, predicate: str) -> WrongElement:
    return WrongElement(path, path, predicate)
