"""The grid of fixtures by stages."""

from fmgui.ui.panels.grid.panel import GridPanel

__all__ = ["GridPanel"]
