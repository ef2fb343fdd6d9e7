"""From the files that people bring to cases, and back. Nothing here runs case code."""

from fmgui.intake.discovery import discover, from_text, load, summaries
from fmgui.intake.errors import LoadError
from fmgui.intake.export import to_record
from fmgui.intake.fixtures import read_fixtures
from fmgui.intake.folder import watched_files
from fmgui.intake.repairs import check_solver, with_bundled_repair, with_repair
from fmgui.intake.starter import start_case
from fmgui.intake.study import code_under_study, study_lines
from fmgui.intake.summary import Summary
from fmgui.intake.text import read_code
from fmgui.intake.tree import walk

__all__ = [
    "LoadError",
    "Summary",
    "check_solver",
    "code_under_study",
    "discover",
    "from_text",
    "load",
    "read_code",
    "read_fixtures",
    "start_case",
    "study_lines",
    "summaries",
    "to_record",
    "walk",
    "watched_files",
    "with_bundled_repair",
    "with_repair",
]
