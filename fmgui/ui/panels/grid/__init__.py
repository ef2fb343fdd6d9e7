"""Fixtures by stages: what each answered, and whether that is right."""

from fmgui.ui.panels.grid.panel import GridPanel

__all__ = ["GridPanel"]
