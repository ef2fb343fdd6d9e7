"""Restores a program's lost or altered white space. Its hash is the only judge."""

from collections.abc import Mapping

from fmgui.model.case import Stage, sha256_of


def recover_all(damaged: Mapping[Stage, tuple[str, str]], whole: list[str]) -> dict[Stage, str]:
    found = {}
    for stage, (text, sha256) in damaged.items():
        lines = text.split("\n")
        flat = [
            ("    " + line if place and lines[place - 1].endswith(":") else line)
            for place, line in enumerate(lines)
        ]
        for candidate in (lines, flat, *([*flat[:at], "", *flat[at:]] for at in range(8))):
            if sha256_of("\n".join(candidate) + "\n") == sha256:
                found[stage] = "\n".join(candidate) + "\n"
    return found
