"""Builds a `Case` from the archive's JSON record."""

import keyword
import re
from collections.abc import Mapping
from typing import Any

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.harness import BANNER
from fmgui.casefiles.outline import entry_fields
from fmgui.casefiles.project import PROJECT, has_project, project_from_record
from fmgui.casefiles.sources import ReceivedSource, confirm
from fmgui.casefiles.text import storable
from fmgui.casefiles.variants import own_variant, variants_of
from fmgui.model.case import (
    CASE_STAGES,
    Case,
    Location,
    Observation,
    Origin,
    Recording,
    Requirements,
    Source,
    Stage,
)
from fmgui.model.fixture import Comparison
from fmgui.model.values import Value, show

Record = dict[str, Any]

# The record's name for each of a case's texts.
TEXTS = {
    "title": "title",
    "category": "category",
    "abstract": "abstract",
    "contract": "contract",
    "root_cause": "root_cause",
    "failed_approach": "failed_approach",
    "repair_text": "repair",
    "relevance": "relevance",
    "limitations": "limitations",
    "family": "family",
    "evaluation_group": "evaluation_group",
    "related": "related",
    "digest": "sha256",
}
OURS = "fmgui"  # the field for what an export must keep and the archive's form has no place for
RUN_FIELDS: dict[str, tuple[type, ...]] = {
    "exit_code": (int,),
    "stdout": (str,),
    "stderr": (str,),
    "elapsed_ms": (int, float),
}
_SHA256 = re.compile(r"[0-9a-f]{64}")
FORMAT = 3  # of case.toml, and of the settings under OURS


def is_record(data: Value) -> bool:
    """Whether `data` was meant as a record, however damaged it is."""
    if not isinstance(data, dict):
        return False
    programs = data.get("implementations")
    if isinstance(programs, dict) and (OURS in data or not programs.keys().isdisjoint(CASE_STAGES)):
        return True
    return "contract" in data and ("root_cause" in data or "implementations" in data)


def record_id(record: Record) -> str:
    """The record's id, or nothing where it has none."""
    name = _whole(record.get("id"))
    if name is not None and type(name) not in (str, int):
        raise Unreadable(f"id must be text, not {show(name, 40)}")
    return "" if name is None else storable(str(name).strip())


def programs_of(record: Record) -> dict[Stage, tuple[str, str | None]]:
    """Each published program, and the hash that the record claims for it."""
    implementations = _section(record, "implementations")
    programs = {}
    for stage in CASE_STAGES:
        given = implementations.get(stage)
        text, claim = (given.get("source"), given.get("sha256")) if type(given) is dict else (given, None)
        # Only our own export, of a page that was cut short, may lack `broken`.
        if text is None and (stage is not Stage.BROKEN or OURS in record):
            continue
        if not isinstance(text, str):
            problem = "missing" if text is None else "not text"
            raise Unreadable(f"implementations.{stage}.source is {problem}")
        programs[stage] = text, _claim(claim, stage)
    return programs


def _claim(claim: Value, stage: Stage) -> str | None:
    if claim is None or claim == "":
        return None
    digits = str(claim).strip().lower().removeprefix("sha256:")
    if not _SHA256.fullmatch(digits):
        raise Unreadable(f"implementations.{stage}.sha256 is not a SHA-256: {show(claim, 80)}")
    return digits


def is_withheld(record: Record, stage: Stage) -> bool:
    """Whether the record says that a stage which it lacks is kept for members."""
    held = record.get("member_only")
    if not isinstance(held, dict):
        return bool(held) and stage is Stage.FIXED
    named = [name for key in ("stages", "fields") if isinstance(held.get(key), list) for name in held[key]]
    return stage in named or f"implementations.{stage}" in named


def _section(record: Record, name: str) -> Record:
    section = record.get(name)
    if section is not None and not isinstance(section, dict):
        raise Unreadable(f"{name} must be an object, not {show(section, 40)}")
    return section or {}


def case_from_record(record: Record, location: Location | None, fallback_id: str) -> Case:
    """Raises Unreadable, which names the field at fault."""
    limits.check_nesting([record])
    ours = _section(record, OURS)
    if ours:
        check_format(ours)
    results = _section(record, "verification")
    received = {
        stage: ReceivedSource(text, claim, _recording(results.get(stage), stage))
        for stage, (text, claim) in programs_of(record).items()
    }
    published = confirm(received, copied=False)
    texts: dict[str, Any] = {
        name: storable(record[key]) for name, key in TEXTS.items() if type(record.get(key)) is str
    }
    project = project_from_record(ours[PROJECT], read_uid(ours)) if has_project(ours) else None
    # A project's module has no harness, whatever it calls `N`.
    program = "" if project else next((source.text for source in published.values()), "")
    own = own_variant(program)
    variant, variants = _variants(ours, own, program)
    notices = [str(notice) for notice in _list(ours, "notices")]
    if not record_id(record):
        notices.append("The record has no id, so it goes by the name of its file.")
    if own is not None and str(_whole(record.get("variant")) or variant) != str(variant):
        notices.append(
            f"The record says variant {show(record['variant'], 20)}, but its program has N = {own}."
        )
    return Case(
        id=record_id(record) or fallback_id,
        sources={stage: published.get(stage) or _missing(record, stage) for stage in CASE_STAGES},
        location=location,
        uid=read_uid(ours),
        provenance=_section(record, "provenance"),
        variant=variant,
        variants=variants,
        is_own=bool(project or ours.get("variants")) or BANNER in program,
        project=project,
        **entry_fields(read_entry(ours) or ("solve" if project else None), published.values()),
        comparison=read_comparison(ours, sequences_alike=False),
        requirements=Requirements(tuple(map(str, _list(ours, "requires")))),
        notices=tuple(dict.fromkeys(notices)),
        extra=_unknown(record, {TEXTS[name] for name, text in texts.items() if text}, variant),
        **texts,
    )


def _missing(record: Record, stage: Stage) -> Source:
    return Source(Origin.WITHHELD if is_withheld(record, stage) else Origin.ABSENT)


def check_format(settings: Mapping[str, Value]) -> None:
    """Refuses settings that a newer fmgui wrote. They are case.toml's, or an exported record's."""
    version = _whole(settings.get("format", 1))
    if type(version) is not int or version < 1:
        raise Unreadable(f"format must be a whole number such as 1, not {show(version, 40)}")
    if version > FORMAT:
        raise Unreadable(f"format {version} is from a newer fmgui; this one reads up to format {FORMAT}")


def read_uid(settings: Mapping[str, Value]) -> str:
    uid = settings.get("uid", "")
    if not isinstance(uid, str):
        raise Unreadable(f"uid must be text in quotes, not {show(uid, 40)}")
    return storable(uid.strip())


def read_entry(settings: Mapping[str, Value]) -> str | None:
    entry = settings.get("entry")
    # A project's may be a method.
    names = str(entry).split(".") if has_project(settings) else [str(entry)]
    is_name = isinstance(entry, str) and all(
        name.isidentifier() and not keyword.iskeyword(name) for name in names
    )
    if entry is None or is_name:
        return entry
    raise Unreadable(f"entry must be the name of a function, not {show(entry, 40)}")


def read_comparison(settings: Mapping[str, Value], *, sequences_alike: bool) -> Comparison:
    tolerance = settings.get("tolerance", 0.0)
    if type(tolerance) not in (int, float) or not 0 <= tolerance < 1e300:
        raise Unreadable(f"tolerance must be a number from 0 up, not {show(tolerance, 40)}")
    alike = settings.get("sequences_alike", sequences_alike)
    if not isinstance(alike, bool):
        raise Unreadable(f"sequences_alike must be true or false, not {show(alike, 40)}")
    exceptions = settings.get("exceptions", []) if settings.get("format", 1) >= 2 else []
    if not (isinstance(exceptions, list) and all(str(name).isidentifier() for name in exceptions)):
        raise Unreadable(f"exceptions must be a list of class names, not {show(exceptions, 40)}")
    return Comparison(float(tolerance), alike, tuple(sorted(map(str, exceptions))))


def _whole(value: Value) -> Value:
    """4 for 4.0, which is how some JSON tools write every number."""
    return int(value) if type(value) is float and value.is_integer() else value


def _list(ours: Record, name: str) -> list[Value]:
    items = ours.get(name, [])
    if not isinstance(items, list):
        raise Unreadable(f"{OURS}.{name} must be a list")
    return items


def _variants(ours: Record, own: int | None, program: str) -> tuple[int, tuple[int, ...]]:
    declared = [_whole(number) for number in _list(ours, "variants")]
    if not declared:
        return 1 if own is None else own, variants_of(program)
    if len(declared) > limits.VARIANTS or any(type(number) is not int for number in declared):
        raise Unreadable(f"{OURS}.variants must be at most {limits.VARIANTS} whole numbers")
    return own if own is not None and own in declared else declared[0], tuple(declared)


def _recording(result: Value, stage: Stage) -> Recording | None:
    if result is not None and not isinstance(result, dict):
        raise Unreadable(f"verification.{stage} must be an object")
    observations = result and result.get("observations")
    if observations is None or not result:
        return None
    if not isinstance(observations, list):
        raise Unreadable(f"verification.{stage}.observations must be a list")
    try:
        seen = tuple(map(_observation, observations))
    except (KeyError, TypeError):
        fields = "check, actual, expected and passed (true or false)"
        raise Unreadable(f"each of verification.{stage}.observations must have {fields}") from None
    result = {**result, "exit_code": _whole(result.get("exit_code"))}
    details = {name: result[name] for name, types in RUN_FIELDS.items() if type(result.get(name)) in types}
    return Recording(seen, rendered=result.get("rendered") is True, **details)


def _observation(seen: Record) -> Observation:
    if seen["passed"] not in (True, False):
        raise TypeError
    return Observation(str(seen["check"]), seen["actual"], seen["expected"], bool(seen["passed"]))


def _unknown(record: Record, texts: set[str], variant: int) -> Record:
    """What a case does not hold exactly, in the record's own shape, so that an export can put it back."""
    known = {"id", "provenance", "implementations", OURS, *texts}
    if record.get("variant") == variant:
        known.add("variant")
    programs = dict(_section(record, "implementations"))
    for stage in programs_of(record):
        program = programs.pop(stage)
        if isinstance(program, dict) and (rest := _without(program, {"source", "sha256"})):
            programs[stage.value] = rest
    return _without(record, known) | ({"implementations": programs} if programs else {})


def _without(fields: Record, names: set[str]) -> Record:
    return {name: value for name, value in fields.items() if name not in names}
