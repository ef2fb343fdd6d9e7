"""What a green grid hides: weak fixtures, wrong expected values and faults of the repair."""

from fmgui.audit.auditor import audit_case
from fmgui.audit.between import Difference, compare_implementations
from fmgui.audit.solvers import Code
from fmgui.audit.wording import summarise_trials, write_call

__all__ = ["Code", "Difference", "audit_case", "compare_implementations", "summarise_trials", "write_call"]
