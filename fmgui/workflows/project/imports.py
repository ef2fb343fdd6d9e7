"""Reads what a project's files import, without running them."""

import ast
import doctest
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from fmgui.casefiles.syntax import bound_names, statements
from fmgui.workflows.project.tree import ProjectTree


def syntax_of(path: Path, data: bytes) -> list[ast.AST]:
    """Every node of a file's code, and of its doctests. What does not parse has none."""
    text = data.decode("utf-8-sig", "replace")
    sources = [text] if path.suffix == ".py" else []
    if ">>>" in text:
        with suppress(ValueError):
            sources += [example.source for example in doctest.DocTestParser().get_examples(text)]
    return [
        node for source in sources for statement in statements(source) or () for node in ast.walk(statement)
    ]


def imported_files(tree: ProjectTree, module: Path, path: Path, data: bytes) -> Iterator[Path]:
    """The project's files that the one at `path` can import, wherever in it the import stands."""
    roots = [_import_root(tree, path), _import_root(tree, module), tree.top, tree.top / "src"]
    for node in syntax_of(path, data):
        match node:
            case ast.Import(aliases):
                names, places = [alias.name for alias in aliases], roots
            case ast.ImportFrom(name, aliases, level):
                names = [name or "", *(f"{name or ''}.{alias.name}" for alias in aliases)]
                places = list(path.parents[level - 1 : level]) if level else roots
            case _:
                continue
        for name in names:
            stems = (place.joinpath(*name.split(".")) for place in places if name)
            files = (
                file for stem in stems for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py"))
            )
            if file := next(filter(tree.may_copy, files), None):
                yield file


def _import_root(tree: ProjectTree, path: Path) -> Path:
    folder = path.parent
    while folder != tree.top and (folder / "__init__.py").is_file():
        folder = folder.parent
    return folder


def other_names_for(code: str, stem: str, nodes: Collection[ast.AST], said: str) -> list[str]:
    """The modules from which tests take nothing but what `code` defines, and so mean that code.

    Of a `*`, that is believed only where pytest has `said` that there is no such module.
    """
    defined = bound_names(
        node for node in statements(code) or () if not isinstance(node, ast.Import | ast.ImportFrom)
    )
    used: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name | ast.Attribute):
            used.setdefault(ast.unparse(node.value), set()).add(node.attr)
    found = []
    for name, local, taken in _imports(nodes):
        top = name.partition(".")[0]
        if taken == {"*"}:
            is_meant = f" {top}," in said or name.rpartition(".")[2] == stem
        else:
            wanted = taken or used.get(local, set())
            is_meant = bool(wanted) and wanted <= defined
        if is_meant and (top == stem or top not in {*sys.stdlib_module_names, "pytest", "numpy", "shapely"}):
            found.append(name)
    # In `from package import gcd` and `gcd.gcd(4, 6)`, what is taken is the module and not the function.
    return sorted({name for name in found if not any(other.startswith(f"{name}.") for other in found)})


def _imports(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, str, set[str]]]:
    """Each thing that may be a module: its name, the name that it goes by, and what is taken from it."""
    for node in nodes:
        match node:
            case ast.Import(aliases):
                yield from ((alias.name, alias.asname or alias.name, set()) for alias in aliases)
            case ast.ImportFrom(str(name), aliases, 0):
                yield name, "", {alias.name for alias in aliases}
                yield from ((f"{name}.{alias.name}", alias.asname or alias.name, set()) for alias in aliases)
