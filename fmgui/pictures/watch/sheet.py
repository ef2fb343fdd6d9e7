"""A scene that shows values of a run, and how such values are written and coloured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from fmgui.model.values import Instance, Value
from fmgui.model.watch import Place, Tone, Words
from fmgui.pictures.parts import brief, written
from fmgui.pictures.picture import Note
from fmgui.pictures.scene import Mark, Role, Scene

INKS = {Tone.PLAIN: Role.TEXT, Tone.QUIET: Role.MUTED, Tone.WRONG: Role.BAD, Tone.RIGHT: Role.GOOD}
_BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}"}
_LONGEST_NUMBER = 9


@dataclass(frozen=True)
class Sheet:
    """A scene under a caption. A click on one of the marks in `places` leads to that place in a run."""

    caption: Note
    scene: Scene
    places: Mapping[Mark, Place] = field(default_factory=dict)


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def plain_text(value: Value, limit: int) -> str:
    """A value as in the code, but with no quotes around names, which in a table only take room."""
    if isinstance(value, Words):
        return cut(value, limit)
    if isinstance(value, dict):
        pairs = islice(value.items(), limit)
        inside = ", ".join(f"{plain_text(key, limit)}: {plain_text(member, limit)}" for key, member in pairs)
        return cut(f"({inside})" if isinstance(value, Instance) else f"{{{inside}}}", limit)
    if brackets := next((pair for kind, pair in _BRACKETS.items() if isinstance(value, kind)), ""):
        members = [plain_text(member, limit) for member in islice(value, limit)]
        return cut(
            brackets[0] + ", ".join(sorted(members) if brackets == "{}" else members) + brackets[1], limit
        )
    if isinstance(value, str):
        looks_like_number = value.lstrip("-").replace(".", "").isdigit()
        return cut(repr(value), limit) if looks_like_number else written(value, limit)
    return brief(value, min(limit, _LONGEST_NUMBER) if isinstance(value, float) else limit)
