"""Widgets that know nothing of the window's state."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex

# What Qt hands to models and delegates.
Index = QModelIndex | QPersistentModelIndex
