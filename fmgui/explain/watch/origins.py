"""Follows a part of a variable or of the answer back to the step that last changed it."""

from itertools import islice

from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, names_in, part_of, same
from fmgui.model.fixture import Part
from fmgui.model.trace import Site
from fmgui.model.values import Value

_DEEPEST = 60  # calls are followed by recursion


def origin_of(frame: Frame, name: str, keys: Part) -> Frame:
    """The step that gave a part of a variable its value. Where a function returned that, the step in it."""
    setter = frame.last_change(name, keys) or frame
    return _in_callee(setter, setter.get(name), keys) or setter


def origin_in_answer(last: Frame, keys: Part) -> Frame:
    """`last` is a step that returns a value, and is the origin of what it computes itself."""
    site, value = last.step.site.child("value"), last.value(last.step.site)
    while site and keys and (member := _member(site, value, keys[0])):
        site, value, keys = member, part_of(value, keys[:1]), keys[1:]
    for name in names_in(site) if site else ():
        held = last.get(name)
        if same(held, value):
            return origin_of(last, name, keys)
        # The answer is the same members in another form, as from `sorted` or `list`.
        if found := _key_of(held, part_of(value, keys[:1])) if keys else ():
            return origin_of(last, name, found)
    return _in_callee(last, value, keys) or last


def _in_callee(frame: Frame, value: Value, keys: Part) -> Frame | None:
    """None unless the step ends in a call that returned `value`."""
    if not frame.index or len(list(islice(frame.step.scope.lineage(), _DEEPEST))) == _DEEPEST:
        return None
    before = frame.at(frame.index - 1)
    is_returned = before.step.site.kind == "return" and before.step.scope.call.opener == frame.index
    return (
        origin_in_answer(before, keys)
        if is_returned and same(before.value(before.step.site), value)
        else None
    )


def _member(display: Site, value: Value, key: Value) -> Site | None:
    """The code for one member of a list, tuple or dict that is written out in the return statement."""
    codes = display.block("values" if display.syntax == "Dict" else "elts")
    if not (isinstance(value, list | tuple | dict) and len(value) == len(codes)):
        return None
    return dict(zip(value if isinstance(value, dict) else range(len(value)), codes, strict=True)).get(key)


def _key_of(container: Value, member: Value) -> Part:
    """Where `member` is in `container`. In a dict it may be a key, or a key with its value."""
    if member is ABSENT or not isinstance(container, CONTAINERS):
        return ()
    if isinstance(container, list | tuple):
        return next(((index,) for index, item in enumerate(container) if same(item, member)), ())
    first = member[0] if isinstance(member, list | tuple) and member else member
    return next(((key,) for key in container if same(key, member) or same(key, first)), ())
