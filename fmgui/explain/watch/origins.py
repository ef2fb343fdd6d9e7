"""Follows a part of a variable or of the answer back to the step that last changed it."""

from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, names_in, part_of, same
from fmgui.model.fixture import Part
from fmgui.model.trace import Site
from fmgui.model.values import Value


def origin_in_answer(last: Frame, keys: Part) -> Frame:
    """`last` is the step that returned the answer, which is the origin of what it computes itself."""
    site, value = last.step.site.child("value"), last.loops.trace.answer.value
    while site and keys and (member := _member(site, value, keys[0])):
        site, value, keys = member, part_of(value, keys[:1]), keys[1:]
    for name in names_in(site) if site else ():
        held = last.get(name)
        if same(held, value):
            return last.last_change(name, keys) or last
        # The answer is the same members in another form, as from `sorted` or `list`.
        if keys and (found := _key_of(held, part_of(value, keys[:1]))):
            return last.last_change(name, found) or last
    return last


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
