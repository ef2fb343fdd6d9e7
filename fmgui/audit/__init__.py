"""What a green grid hides: weak fixtures, wrong expected values and faults of the repair."""

from fmgui.audit.auditor import audit_case
from fmgui.audit.between import compare_implementations
from fmgui.audit.solvers import Code

__all__ = ["Code", "audit_case", "compare_implementations"]
