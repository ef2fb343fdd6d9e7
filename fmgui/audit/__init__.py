"""Looks for what passing checks can hide: weak fixtures, wrong expected values and faults of the repair."""

from fmgui.audit.answered import with_answers
from fmgui.audit.auditor import audit_case, compare_implementations
from fmgui.audit.solvers import SuppliedCode

__all__ = ["SuppliedCode", "audit_case", "compare_implementations", "with_answers"]
