"""A repair that did not come with a case, set into the case's own harness."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from fmgui.folders import CASES
from fmgui.intake.errors import Unreadable, reading
from fmgui.intake.folder import FITS, SETTINGS_FILE, STAGE_FILES, has_harness, parse_settings
from fmgui.intake.harness import BANNER, clear_of
from fmgui.intake.study import Outline, Piece, bare_code, outline, pieces_of
from fmgui.intake.syntax import IMPORTS, bound_names, lines_of, parse, terminated, without_main_block, words
from fmgui.intake.text import read_bytes, read_code, unix_lines
from fmgui.model.case import Case, Origin, Repair, Source, Stage, sha256_of
from fmgui.model.prose import bare_words

_LOCAL = "A local repair, not the archive's."


def with_repair(case: Case, code: str, note: str = "") -> Case:
    """Code that does not compile is set in all the same, so that its run can point at the line."""
    broken = case.sources[Stage.BROKEN]
    text = _prepared(code, case.entry)
    if broken.harness:
        harness = clear_of(broken.harness, [text])
    elif BANNER in broken.text:
        text, harness = text + clear_of(broken.text[broken.text.rindex(BANNER) :], [text]), ""
    else:
        whole = outline(broken.text, case.entry)
        note += _warning_of_clashes(whole, text)
        text, harness = _spliced(whole, text, case.entry), ""
    source = Source(Origin.LOCAL, text, harness, note=f"{_LOCAL} {note.strip()}".strip())
    return replace(case, local_repair=Repair(code, source))


def check_solver(path: Path, code: str, entry: str) -> None:
    """Raises LoadError unless the file's code can stand in for a case's entry function."""
    with reading(path):
        if not bound_names(parse(code).body) & {"solve", entry}:
            names = " or ".join(dict.fromkeys(("solve", entry)))
            raise Unreadable(f"it defines no function named {names}")


def _prepared(code: str, entry: str) -> str:
    code = terminated(unix_lines(code))
    if has_harness(code):
        code = bare_code(code, entry)
    code = without_main_block(code)
    if _defines(code, "solve") and not _defines(code, entry):
        code += f"{entry} = solve\n"
    return code


def _defines(code: str, name: str) -> bool:
    return bool(re.search(rf"^(?:def {name}\b|{name} *=)", code, re.MULTILINE))


def _warning_of_clashes(broken: Outline, code: str) -> str:
    def names(pieces: Iterable[Piece]) -> set[str]:
        return {name for piece in pieces if not isinstance(piece.node, IMPORTS) for name in piece.binds}

    harness = names(piece for piece in broken.pieces if piece.lines.start not in broken.study)
    study = names(piece for piece in broken.pieces if piece.lines.start in broken.study)
    shared = sorted(names(pieces_of(code)) & harness - study)
    return f" Rename its {', '.join(shared)}: the harness uses that name too." if shared else ""


def _spliced(broken: Outline, code: str, entry: str) -> str:
    """The broken program with `code` in place of its code under study."""
    head, tail = broken.text(1, broken.study.start), broken.text(broken.study.stop)
    pieces = pieces_of(code)
    kept = _still_needed(broken, tail + code, {entry}.union(*(piece.binds for piece in pieces)))
    middle = next((piece.lines.start for piece in broken.pieces if entry in piece.binds), 0)
    before = "".join(piece.text for piece in kept if piece.lines.start < middle)
    after = "".join(piece.text for piece in kept if piece.lines.start >= middle)
    head, code = _with_imports_once(broken, head, code, pieces)
    return terminated(head) + before + code + after + tail


def _still_needed(broken: Outline, users: str, replaced: set[str]) -> list[Piece]:
    """What the harness or the repair uses of the old code, and the repair does not define itself."""
    old = [piece for piece in broken.pieces if piece.lines.start in broken.study]
    spare = [piece for piece in old if piece.binds - replaced]
    if not spare:
        return []
    needed, kept = words(users) - replaced, set[str]()
    while found := [piece for piece in spare if piece.binds & needed - kept]:
        kept.update(*(piece.binds for piece in found))
        needed |= words("".join(piece.text for piece in found)) - replaced
    return [piece for piece in old if piece.subjects & kept - replaced]


def _with_imports_once(broken: Outline, head: str, code: str, pieces: list[Piece]) -> tuple[str, str]:
    """Drops the imports that `head` has already, and moves `__future__` ones to where they must be."""
    known, lines = set(lines_of(head)), lines_of(code)
    futures = ""
    for piece in pieces:
        if isinstance(piece.node, IMPORTS) and ";" not in piece.text:
            future = isinstance(piece.node, ast.ImportFrom) and piece.node.module == "__future__"
            if future and piece.text not in known:
                futures += piece.text
            if future or piece.text in known:
                lines[piece.lines.start - 1 : piece.lines.stop - 1] = [""] * len(piece.lines)
    if futures:
        docstring = broken.pieces and isinstance(broken.pieces[0].node, ast.Expr)
        top = broken.text(1, broken.pieces[0].lines.stop) if docstring else ""
        head = top + futures + head[len(top) :]
    return head, "".join(lines)


def contract_hash(contract: str) -> str:
    return sha256_of(bare_words(contract))


def with_bundled_repair(case: Case) -> Case:
    """Stands a bundled case's repair in for a withheld one, where it declares that it fits the contract."""
    if case.sources[Stage.FIXED].present or case.local_repair or not case.sources[Stage.BROKEN].present:
        return case
    if not (fitting := _bundled_repairs().get(contract_hash(case.contract))):
        return case
    name, folder = fitting
    return with_repair(case, _repair_in(folder), f"It is from the bundled case {name}.")


@cache
def _bundled_repairs() -> dict[str, tuple[str, Path]]:
    repairs = {}
    for path in sorted(CASES.glob(f"*/{SETTINGS_FILE}")):
        with reading(path):
            data = read_bytes(path)
            settings = parse_settings(data) if FITS.encode() in data else {}
        for digest in settings.get(FITS, ()):
            repairs[digest] = settings["id"], path.parent
    return repairs


@cache
def _repair_in(folder: Path) -> str:
    return read_code(folder / STAGE_FILES[Stage.FIXED])
