"""A local repair as a patch that `git apply` and `patch -p1` take."""

import re
from difflib import unified_diff

from fmgui.model.case import Case, Stage

_LINES = re.compile(r"[^\n]*\n|[^\n]+")


def repair_patch(case: Case) -> str:
    """Turns the published `broken.py` into the local repair."""
    assert case.local_repair
    before, after = case.sources[Stage.BROKEN].text, case.local_repair.source.text
    lines = unified_diff(_LINES.findall(before), _LINES.findall(after), "a/broken.py", "b/broken.py")
    body = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return f"A local repair of {' '.join(case.id.split())}. It is not the archive's.\n\n{body}"
