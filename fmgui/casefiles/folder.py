"""Builds a `Case` from a case folder: a file of code for each stage, a fixtures file, and case.toml."""

import ast
import difflib
import json
import re
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from fmgui.casefiles import limits
from fmgui.casefiles.errors import LoadError, NotACase, Unreadable, errors_named
from fmgui.casefiles.fixtures import parse_fixtures
from fmgui.casefiles.harness import write_harness
from fmgui.casefiles.outline import entry_fields
from fmgui.casefiles.project import PROJECT, files_in_folder, has_project, read_project
from fmgui.casefiles.record import OURS, TEXTS, check_format, read_comparison, read_entry, read_uid
from fmgui.casefiles.suggestions import is_suggestion
from fmgui.casefiles.syntax import bound_names, statements, terminated, without_main_block, words
from fmgui.casefiles.text import (
    ENCODINGS,
    as_typed,
    decode,
    decode_code,
    encoding_notices,
    python_encodings,
    storable,
)
from fmgui.casefiles.variants import own_variant, variants_of
from fmgui.model.case import CASE_STAGES, Case, Location, Origin, Requirements, Source, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.prose import first_few
from fmgui.model.values import show

SETTINGS_FILE = "case.toml"
STAGE_FILES = {stage: f"{stage}.py" for stage in CASE_STAGES}
FIXTURE_FILES = ("fixtures.py", "fixtures.json", "fixtures.jsonl")
REQUIRES_FILE = "requires.py"
CASE_FILES = (SETTINGS_FILE, *STAGE_FILES.values(), *FIXTURE_FILES, REQUIRES_FILE)

T = TypeVar("T")
_SETTINGS = {"format", "id", "uid", "entry", "tolerance", "sequences_alike", "provenance", *TEXTS.values()}
_NOT_SETTINGS = {"implementations", "verification", "variant", "variants", OURS}


def is_case_folder(names: Collection[str]) -> bool:
    return SETTINGS_FILE in names or STAGE_FILES[Stage.BROKEN] in names


def watched_files(case: Case) -> list[Path]:
    """The files that the case was read from, and those that would add to it if they appeared."""
    if case.location is None:
        return []
    path = case.location.path
    copied = [f"{PROJECT}/{name}" for name in case.project.files] if case.project else []
    return [path / name for name in (*CASE_FILES, *copied)] if path.is_dir() else [path]


def holds_project(names: Collection[str]) -> bool:
    """Whether a case folder with these of CASE_FILES takes its tests from a subfolder, if it has that."""
    return SETTINGS_FILE in names and not any(name in names for name in FIXTURE_FILES)


def parse_settings(data: bytes) -> dict[str, Any]:
    """The settings in case.toml. Raises Unreadable."""
    try:
        settings = tomllib.loads(as_typed(decode(data)))
    except RecursionError:
        raise Unreadable(limits.TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(f"not valid TOML: {error}") from error
    limits.check_nesting([settings])
    check_format(settings)
    for name in ("id", "uid", *TEXTS.values()):
        if not isinstance(settings.get(name, ""), str):
            raise Unreadable(f"{name} must be text in quotes, not {show(settings[name], 40)}")
    if not isinstance(settings.get("provenance", {}), dict):
        raise Unreadable("provenance must be a table")
    if reserved := sorted(_NOT_SETTINGS & settings.keys()):
        raise Unreadable(f"{reserved[0]} is not a setting: it comes from the folder's other files")
    # Dates become text, as a record has them.
    return dict(json.loads(json.dumps(settings, default=lambda date: date.isoformat())))


def case_from_folder(names: Collection[str], read: Callable[[str], bytes], location: Location) -> Case:
    """`names` are the folder's files, those in a project's copy too, and `read` gives the bytes of one."""

    notices: list[str] = []

    def parsed(name: str, parse: Callable[[bytes], T]) -> T:
        with errors_named(f"{location}/{name}"):
            content = parse(data := read(name))
            is_code = name in (*STAGE_FILES.values(), REQUIRES_FILE)
            notices.extend(encoding_notices(name, data, python_encodings(data) if is_code else ENCODINGS))
            return content

    if STAGE_FILES[Stage.BROKEN] not in names:
        ours = any(name in names for name in CASE_FILES[1:]) or b"format" in read(SETTINGS_FILE)
        raise (Unreadable if ours else NotACase)(f"{STAGE_FILES[Stage.BROKEN]} is missing")
    settings = parsed(SETTINGS_FILE, parse_settings) if SETTINGS_FILE in names else {}
    files = {stage: parsed(name, _stage_file) for stage, name in STAGE_FILES.items() if name in names}
    codes = {stage: source.text for stage, source in files.items()}
    suggested = (STAGE_FILES[stage] for stage, source in files.items() if source.suggested)
    notices += (f"{name} is an unedited suggested repair, which is unproven." for name in suggested)
    case = _described(settings, location)
    if REQUIRES_FILE in names:
        case = replace(case, requirements=Requirements((parsed(REQUIRES_FILE, decode_code),)))
    with errors_named(f"{location}/{SETTINGS_FILE}"):
        entry = read_entry(settings)
        read_comparison(settings, sequences_alike=False)
    fixture_files = [name for name in FIXTURE_FILES if name in names]
    if has_project(settings):
        if fixture_files:
            raise Unreadable(f"it has both a project's tests and {fixture_files[0]}: keep one")
        copied = {path: read(name) for path, name in files_in_folder(names).items()}
        with errors_named(f"{location}/{SETTINGS_FILE}"):
            project = read_project(settings[PROJECT], copied, case.uid)
        return replace(
            case,
            sources={**case.sources, **files},
            entry=entry or "solve",
            comparison=read_comparison(settings, sequences_alike=False),
            project=project,
            notices=(*case.notices, *notices),
        )
    whole = [stage for stage, code in codes.items() if has_harness(code)]
    if len(whole) == len(codes):
        unused = (
            f"{name} is not used, because the programs have checks of their own." for name in fixture_files
        )
        own = own_variant(codes[Stage.BROKEN])
        return replace(
            case,
            sources={**case.sources, **files},
            variant=1 if own is None else own,
            variants=variants_of(codes[Stage.BROKEN]),
            **entry_fields(entry, files.values()),
            notices=(*case.notices, *notices, *unused),
        )
    if len(fixture_files) > 1:
        raise Unreadable(f"it has both {' and '.join(fixture_files[:2])}: keep one")
    if whole:
        raise Unreadable(f"{STAGE_FILES[whole[0]]} has a harness of its own, but another stage has none")
    if not fixture_files:
        lone = len(codes) == 1 and SETTINGS_FILE not in names
        cause = (
            f"there is nothing to check {STAGE_FILES[Stage.BROKEN]} with: add {' or '.join(FIXTURE_FILES)}"
        )
        raise (NotACase if lone else Unreadable)(cause)
    fixtures = parsed(fixture_files[0], parse_fixtures)
    entry = entry or find_entry(list(codes.values()), _folder_name(location), fixtures.distinct)
    _check_entry(codes, entry, location)
    if others := sorted(_named_functions(list(codes.values()), fixtures.distinct) - {entry}):
        notices.append(f"The fixtures that name {first_few(others)} call {entry}: a case has one entry.")
    comparison = read_comparison(settings, sequences_alike=fixtures.from_json)
    if doubted := [fixture.label for fixture in fixtures.distinct if not fixture.confirmed]:
        notices.append(f"Nobody has confirmed the expected value of {first_few(doubted)}.")
    harness = write_harness(fixtures.variants, entry, comparison, list(codes.values()))
    return replace(
        case,
        sources={**case.sources, **{stage: _with_harness(file, harness) for stage, file in files.items()}},
        variants=tuple(fixtures.variants),
        entry=entry,
        comparison=comparison,
        fixtures=tuple(fixtures.distinct),
        notices=(*case.notices, *notices, *fixtures.notices(fixture_files[0])),
    )


def has_harness(code: str) -> bool:
    """Whether `code` reports its own checks, as the archive's programs do."""
    listed = re.search(r"""(?m)^observations *=|dumps\(\s*(?:\{\s*["']|dict\()observations""", code)
    return bool(listed) and "passed" in code and "print(" in code


def _folder_name(location: Location) -> str:
    name = Path(location.member).name or location.path.resolve().name
    is_archive = not location.member and location.path.is_file()
    return storable(name.partition(".")[0] if is_archive else name) or "case"


def _described(settings: Mapping[str, Any], location: Location) -> Case:
    known = _SETTINGS | {"exceptions"} if settings.get("format", 1) >= 2 else _SETTINGS
    known = known | {PROJECT} if has_project(settings) else known
    unknown = {name: value for name, value in settings.items() if name not in known}
    meant = {name: difflib.get_close_matches(name.lower(), _SETTINGS, 1, 0.8) for name in unknown}
    notices = [
        f"{SETTINGS_FILE} has no setting called {name}. Is {close[0]} meant?"
        for name, close in meant.items()
        if close
    ]
    if "exceptions" in unknown:
        notices.append(f"The exceptions in {SETTINGS_FILE} are not used: they need format = 2.")
    texts: dict[str, Any] = {name: settings.get(key, "").strip() for name, key in TEXTS.items()}
    return Case(
        id=settings.get("id", "").strip() or _folder_name(location),
        sources=dict.fromkeys(CASE_STAGES, Source(Origin.ABSENT)),
        location=location,
        is_own=True,
        uid=read_uid(settings),
        id_inferred=not settings.get("id", "").strip(),
        provenance=settings.get("provenance", {}),
        notices=tuple(notices),
        extra=unknown,
        **texts,
    )


def _stage_file(data: bytes) -> Source:
    code = decode_code(data)
    return Source(Origin.PUBLISHED, code, file_bytes=data, suggested=is_suggestion(code))


def _with_harness(file: Source, harness: str) -> Source:
    text = without_main_block(file.text)
    note = "Its __main__ block is commented out, since the harness takes that place."
    return replace(file, text=terminated(text), harness=harness, note="" if text == file.text else note)


def find_entry(codes: list[str], folder_name: str, fixtures: Sequence[Fixture] = ()) -> str:
    """The one function that the fixtures name; else `solve`, the folder's namesake, or one none calls."""
    if len(named := _named_functions(codes, fixtures)) == 1:
        return named.pop()
    bodies = [body for code in codes if (body := statements(code))]
    functions = [[node for node in body if isinstance(node, ast.FunctionDef)] for body in bodies]
    if not functions or any("solve" in bound_names(body) for body in bodies):
        return "solve"
    shared = set.intersection(*({node.name for node in nodes} for nodes in functions))
    if (namesake := folder_name.replace("-", "_")) in shared:
        return namesake
    called = {
        name.id
        for node in functions[0]
        for name in ast.walk(node)
        if isinstance(name, ast.Name) and name.id != node.name
    }
    if len(roots := shared - called) == 1:
        return roots.pop()
    if not shared:
        raise Unreadable("the stages have no top-level function in common")
    choices = ", ".join(sorted(shared)[:8])
    raise Unreadable(f"name the function to check ({choices}) as entry in {SETTINGS_FILE}")


def _named_functions(codes: list[str], fixtures: Sequence[Fixture]) -> set[str]:
    """Those that the fixtures name and every stage defines. Any other name stands for the entry."""
    bodies = [body for code in codes if (body := statements(code))]
    defined = ({node.name for node in body if isinstance(node, ast.FunctionDef)} for body in bodies)
    return {fixture.callee for fixture in fixtures if bodies}.intersection(*defined)


def _check_entry(codes: Mapping[Stage, str], entry: str, location: Location) -> None:
    for stage, code in codes.items():
        if entry not in words(code) and "import *" not in code:
            raise LoadError(f"{location}/{STAGE_FILES[stage]}", f"it does not define {entry}")
