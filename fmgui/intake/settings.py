"""The settings that case.toml and an exported record share."""

import keyword
from collections.abc import Mapping

from fmgui.intake.errors import Unreadable
from fmgui.model.fixture import Comparison
from fmgui.model.values import Value, show

FORMAT = 1


def check_format(settings: Mapping[str, Value]) -> None:
    version = settings.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise Unreadable(f"format must be a whole number such as {FORMAT}, not {show(version, 40)}")
    if version > FORMAT:
        raise Unreadable(f"format {version} is from a newer fmgui; this one reads up to format {FORMAT}")


def read_entry(settings: Mapping[str, Value]) -> str | None:
    entry = settings.get("entry")
    if entry is None or (isinstance(entry, str) and entry.isidentifier() and not keyword.iskeyword(entry)):
        return entry
    raise Unreadable(f"entry must be the name of a function, not {show(entry, 40)}")


def read_comparison(settings: Mapping[str, Value], *, sequences_alike: bool) -> Comparison:
    tolerance = settings.get("tolerance", 0.0)
    if type(tolerance) not in (int, float) or not 0 <= tolerance < 1e300:
        raise Unreadable(f"tolerance must be a number from 0 up, not {show(tolerance, 40)}")
    alike = settings.get("sequences_alike", sequences_alike)
    if not isinstance(alike, bool):
        raise Unreadable(f"sequences_alike must be true or false, not {show(alike, 40)}")
    return Comparison(float(tolerance), alike)
