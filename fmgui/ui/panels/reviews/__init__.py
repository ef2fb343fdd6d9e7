"""Signing off: a case's history, the dialog, notes, and sharing the result."""

from fmgui.ui.panels.reviews.panel import ReviewPanel

__all__ = ["ReviewPanel"]
