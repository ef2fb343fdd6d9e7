"""Reads the files that people bring as cases, and writes cases out. Loading runs no case code.

`discovery` walks paths. `contents` tells what one file holds, opening `archives`, and hands it to `record`,
`page` or `folder`, each of which builds a `Case`.
"""

from fmgui.casefiles.discovery import discover, from_text, load, summaries, walk
from fmgui.casefiles.errors import LoadError
from fmgui.casefiles.export import export_case, export_patch, export_tests, to_record
from fmgui.casefiles.fixtures import read_fixtures
from fmgui.casefiles.folder import watched_files
from fmgui.casefiles.outline import code_under_study, study_lines
from fmgui.casefiles.repairs import check_solver, with_repair
from fmgui.casefiles.summary import Summary
from fmgui.casefiles.text import decode, read_code, read_text

__all__ = [
    "LoadError",
    "Summary",
    "check_solver",
    "code_under_study",
    "decode",
    "discover",
    "export_case",
    "export_patch",
    "export_tests",
    "from_text",
    "load",
    "read_code",
    "read_fixtures",
    "read_text",
    "study_lines",
    "summaries",
    "to_record",
    "walk",
    "watched_files",
    "with_repair",
]
