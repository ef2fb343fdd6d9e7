"""Step through a real run of each stage on the selected fixture."""

from fmgui.ui.panels.trace.panel import TracePanel

__all__ = ["TracePanel"]
