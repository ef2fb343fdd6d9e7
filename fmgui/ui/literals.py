"""The pictures panel still imports this name from here."""

from fmgui.casefiles.literals import as_python

__all__ = ["as_python"]
