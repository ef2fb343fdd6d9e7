"""The Findings tab: what the audit found, the siblings' faults, the wrong versions, and what was left out."""

from fmgui.ui.panels.findings.panel import FindingsPanel

__all__ = ["FindingsPanel"]
