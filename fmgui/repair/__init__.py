"""Candidate repairs for a case that has no repair. The edits are made and tried in `fmgui.worker.repair`."""

from fmgui.repair.search import (
    Siblings,
    find_candidates,
    narrow_candidates,
    run_candidate,
    with_candidate,
)

__all__ = ["Siblings", "find_candidates", "narrow_candidates", "run_candidate", "with_candidate"]
