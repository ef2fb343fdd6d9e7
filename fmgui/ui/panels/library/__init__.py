"""The home screen: a table of the open cases, to search, check and choose from."""

from fmgui.ui.panels.library.panel import LibraryPanel
from fmgui.ui.panels.library.switcher import CaseSwitcher

__all__ = ["CaseSwitcher", "LibraryPanel"]
