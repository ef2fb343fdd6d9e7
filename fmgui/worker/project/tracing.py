"""Has the module under study rewritten for a trace as it is imported."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from typing import Any

from fmgui.worker.program import give_headroom
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.trace.recorder import HEADROOM, Recorder


def recorder_for(copy: ProjectCopy, function: str, at_cut: Callable[[dict[str, Any]], None]) -> Recorder:
    """It traces all that `function` can reach in the module, or with no function the whole module."""
    recorder, earlier_edit = Recorder(at_cut), copy.edit_module

    def instrument(tree: ast.Module, text: str) -> ast.Module:
        definitions = (node for node in tree.body if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
        names = [node.name for node in definitions if not node.name.lower().startswith("test")]
        # An argument may be an object of any of the module's classes, with methods of its own.
        classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef) and node.name in names]
        entries = [function.partition(".")[0], *classes] if function else names
        return earlier_edit(recorder.instrument(tree, *entries), text)

    copy.edit_module = instrument
    vars(builtins).update(recorder.hooks)
    give_headroom(HEADROOM)
    return recorder
