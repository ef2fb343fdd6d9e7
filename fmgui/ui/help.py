"""The list of keys, made from the same table as the menus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from fmgui.ui.actions import Actions
from fmgui.ui.widgets.layouts import open_at


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Commands and their keys")
        self.tree.setHeaderLabels(["Command", "Key"])
        self.tree.setRootIsDecorated(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        bold = self.font()
        bold.setBold(True)
        groups = {name: QTreeWidgetItem(self.tree, [name]) for name in actions.menus if "/" not in name}
        for command, action in actions.table:
            if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                group = groups[command.menu.partition("/")[0]]
                group.setFont(0, bold)
                QTreeWidgetItem(group, [command.text.rstrip("…") + "    ", keys])
        self.tree.expandAll()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tree)
        layout.addWidget(buttons)
        open_at(self, 480, 600)
