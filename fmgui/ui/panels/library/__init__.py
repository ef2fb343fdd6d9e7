"""The library: the open cases, to search, choose from and verify."""

from fmgui.ui.panels.library.panel import LibraryPanel

__all__ = ["LibraryPanel"]
