"""The audit in the window: its findings, what kills each mutant, and what was not checked."""

from fmgui.ui.panels.findings.panel import FindingsPanel

__all__ = ["FindingsPanel"]
