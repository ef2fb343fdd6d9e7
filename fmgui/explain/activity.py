"""What each stage did at the place where its code differs from the others', for the pictures to draw."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from fmgui.explain.matching import Matching
from fmgui.model.activity import Activity, Moment
from fmgui.model.fixture import Part
from fmgui.model.prose import counted
from fmgui.model.trace import Site, Step, Trace, on_one_line

_TRUTHS = ("True", "False")
_OPERATIONS = ("BinOp", "UnaryOp", "BoolOp", "Compare", "IfExp")
_LONGEST = 400


def activity_of(trace: Trace, site: Site | None, shown: int | None = None) -> Activity:
    """What a run did at `site`, which may be a piece of a step. `shown` is the visit to give values for."""
    site = site or _only_comparison(trace) or trace.steps[-1].site
    step_site = next((outer for outer in site.lineage() if outer.kind), site.child("test") or site)
    visits = trace.indexes(step_site)
    if step_site.kind == "test" or (step_site.kind == "element" and _are_truths(trace, visits)):
        return _of_condition(trace, step_site, visits)
    if not visits or (trace.cut and shown not in visits):
        return Activity(cut=trace.cut)
    if step_site.kind in ("turn", "iterable"):
        loop = step_site if step_site.kind == "turn" else step_site.parent or step_site
        return Activity(expression=f"for {loop.code}", filled=counted(len(trace.indexes(loop)), "turn"))
    index = shown if shown in visits else visits[-1]
    expression, filled = formula(trace.steps[index], site)
    if filled and filled != expression and filled == trace.steps[index].value(site):
        filled = f"gives {filled}"
    # In a recursion, visits end in another order than they begin, so a number would mislead.
    in_one_call = all(trace.steps[at].scope.call is trace.steps[index].scope.call for at in visits)
    if filled and len(visits) > 1 and in_one_call and trace.steps[index].scope.is_turn and not trace.cut:
        filled += f" (visit {visits.index(index) + 1} of {len(visits)})"
    return Activity(expression=expression, filled=filled, cut=trace.cut)


def at_step(trace: Trace, index: int) -> Activity:
    """The activity of one step alone."""
    moment = moment_of(trace.steps[index])
    expression, filled = formula(trace.steps[index])
    return Activity((moment,), stepping=True, expression=expression, filled=filled, focus=moment)


def moment_of(step: Step) -> Moment:
    held = step.result != "False"
    return Moment(step.parts, held != _is_skip(step.site), held, _about(step), step.variables)


def visited(trace: Trace, last: int | None = None) -> tuple[Part, ...]:
    """The parts of the input that a run was handed in a turn or call, or subscripted, up to step `last`."""
    found: dict[Part, None] = {}
    for step in trace.steps[: None if last is None else last + 1]:
        if step.site.kind in ("turn", "call"):
            found.update(dict.fromkeys(sorted(step.parts, key=repr)))
        for site, parts in step.origins.items():
            if site.syntax == "Subscript":
                found.update(dict.fromkeys(parts))
    return tuple(found)


def edited_site(trace: Trace, matching: Matching) -> Site | None:
    """The step of `trace` that sets it apart from the other stage: one that ran, and a condition, if any."""
    ran = {step.site for step in trace.steps}
    own = [
        site
        for site in trace.sites
        if site.kind not in ("", "call") and (site not in matching.twins or matching.is_edited(site))
    ]
    if not (own and matching.related):
        return None
    site = min(_innermost(own), key=lambda site: (site not in ran, site.kind != "test"))
    # What a sort's key gave for its last item says nothing.
    is_in_key = any(outer.syntax == "keyword" and outer.detail == "key" for outer in site.lineage())
    return site.statement if is_in_key else matching.edited_piece(site)


def formula(step: Step, site: Site | None = None) -> tuple[str, str]:
    """A step's expression and the same with its values filled in: `E - V + 1` and `3 - 5 + 1 = -1`."""
    site = site or step.site
    if site.syntax == "Name" and site is not step.site:
        return step.site.code[:_LONGEST], f"{site.code} = {step.value(site)}" if site in step.values else ""
    if site.is_statement and (value := site.child("value")) and value.syntax in _OPERATIONS:
        site = value
    expression, result = site.code[:_LONGEST], step.value(site) or ""
    if site.syntax not in _OPERATIONS or not result or len(site.text) > _LONGEST:
        return expression, result
    return expression, f"{filled_in(step, site)} {'→' if result in _TRUTHS else '='} {result}"


def filled_in(step: Step, site: Site) -> str:
    """The text of an operation, with each operand that was evaluated replaced by its value."""
    text, done = "", 0
    for operand in sorted(_operands(site), key=lambda child: child.offset):
        if value := step.values.get(operand):
            start = operand.offset - site.offset
            is_in_sum = operand.parent is not None and operand.parent.syntax in ("BinOp", "UnaryOp")
            needs_brackets = is_in_sum and (value[0] == "-" or (value[0].isdigit() and "/" in value))
            text += on_one_line(site.text[done:start]) + (f"({value})" if needs_brackets else value)
            done = start + len(operand.text)
    return text + on_one_line(site.text[done:])


def _operands(site: Site) -> Iterator[Site]:
    for child in site.children:
        yield from _operands(child) if child.syntax in _OPERATIONS else [child]


def _of_condition(trace: Trace, site: Site, visits: list[int]) -> Activity:
    """A guard that skips the turn is quoted negated, so that holding always means going on."""
    moments = []
    for index in visits:
        step = trace.steps[index]
        if step.finished:
            held = _goes_on(step)
            moments.append(replace(moment_of(step), held=held, acted=held and _acted(trace, index)))
    expression, negated = (f"not ({site.code})", site.code) if _is_skip(site) else (site.code, "")
    return Activity(
        tuple(moments),
        conditional=True,
        reached=bool(visits),
        expression=expression,
        negated=negated,
        cut=trace.cut,
    )


def _about(step: Step) -> Part | None:
    """The first item of the input that the step read, or else the first container."""
    read = [site for site in step.origins if not (site.role == "value" and site.parent in step.origins)]
    first = min(read, key=lambda site: site.syntax != "Subscript", default=None)
    return step.origins[first][0] if first else None


def _is_skip(test: Site) -> bool:
    """Whether this is the test of `if ...: continue`."""
    holder = test.parent
    if not (holder and holder.syntax == "If" and test.kind == "test"):
        return False
    return [child.syntax for child in holder.children[1:]] == ["Continue"]


def _goes_on(step: Step) -> bool:
    return step.result == ("False" if _is_skip(step.site) else "True")


def _next_test(test: Site) -> Site | None:
    """The test that must pass too for anything to happen: that of the `if` which ends the guarded block."""
    holder = test.parent
    if not (holder and holder.parent and holder.syntax == "If"):
        return None
    block = holder.parent.block(holder.role) if _is_skip(test) else holder.block("body")
    last = block[-1] if block else holder
    return (
        last.child("test")
        if last is not holder and last.syntax == "If" and not last.child("orelse")
        else None
    )


def _acted(trace: Trace, index: int) -> bool:
    """Whether the tests nested in the one at `index` passed too, before it was next asked."""
    first = trace.steps[index].site
    test = _next_test(first)
    while test:
        later = (at for at in range(index + 1, len(trace.steps)) if trace.steps[at].site in (test, first))
        index = next(later, index)
        if trace.steps[index].site is not test or not _goes_on(trace.steps[index]):
            return False
        test = _next_test(test)
    return True


def _are_truths(trace: Trace, visits: list[int]) -> bool:
    return bool(visits) and all(trace.steps[index].result in _TRUTHS for index in visits)


def _innermost(sites: Collection[Site]) -> list[Site]:
    around = {outer for site in sites for outer in site.lineage() if outer is not site}
    return [site for site in sites if site not in around]


def _only_comparison(trace: Trace) -> Site | None:
    """In code unlike any other stage's: the comparison of parts of the input, if there is just one."""
    comparing = {
        step.site
        for step in trace.steps
        if step.result in _TRUTHS and len(step.parts) > 1 and {"<", ">"} & set(step.site.text)
    }
    innermost = _innermost(comparing)
    return innermost[0] if len(innermost) == 1 and innermost[0].kind in ("test", "element") else None
