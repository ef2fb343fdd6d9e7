"""Read-only code in aligned, wrapping columns."""

from fmgui.ui.widgets.code_table.model import CodeLine, CodeRow, Fold
from fmgui.ui.widgets.code_table.view import CodeTable

__all__ = ["CodeLine", "CodeRow", "CodeTable", "Fold"]
