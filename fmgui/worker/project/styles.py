"""Tells from a file's syntax how its tests are written."""

from __future__ import annotations

import ast


def has_test_functions(tree: ast.Module) -> bool:
    """Whether pytest would find a test in it."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    members = [*tree.body, *(member for node in classes for member in node.body)]
    functions = (node for node in members if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)))
    return any(function.name.startswith("test") for function in functions) or any(
        node.name.startswith("Test") for node in classes
    )


def defines_check(tree: ast.Module) -> bool:
    """Whether it has `check(candidate)`, as benchmarks do, and leaves it to others to call."""
    is_used = any(isinstance(node, ast.Name) and node.id == "check" for node in ast.walk(tree))
    return not is_used and any(
        isinstance(node, ast.FunctionDef) and node.name == "check" and len(node.args.args) == 1
        for node in tree.body
    )


def is_bare_assert(statement: ast.stmt) -> bool:
    """Whether it is an `assert` at a file's top level, or a loop over some."""
    is_loop = isinstance(statement, ast.For) and any(
        isinstance(node, ast.Assert) for node in ast.walk(statement)
    )
    return is_loop or isinstance(statement, ast.Assert)


def is_script(tree: ast.Module) -> bool:
    """Whether it has no test functions, and asserts things when it is run."""
    if has_test_functions(tree) or not any(isinstance(node, ast.Assert) for node in ast.walk(tree)):
        return False
    asserting = {
        node.name
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and any(isinstance(part, ast.Assert) for part in ast.walk(node))
    }
    statements = (node for node in tree.body if not isinstance(node, (ast.FunctionDef, ast.ClassDef)))
    return defines_check(tree) or any(
        isinstance(part, ast.Assert) or (isinstance(part, ast.Name) and part.id in asserting)
        for node in statements
        for part in ast.walk(node)
    )
