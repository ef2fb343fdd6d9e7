"""Candidate repairs for a case that has no repair. The edits are made and tried in `fmgui.worker.repair`."""

from fmgui.repair.fixtures import has_same_contract, run_broken
from fmgui.repair.search import find_candidates, narrow_candidates, run_candidate, with_candidate

__all__ = [
    "find_candidates",
    "has_same_contract",
    "narrow_candidates",
    "run_broken",
    "run_candidate",
    "with_candidate",
]
