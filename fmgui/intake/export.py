"""A case as a self-contained record in the archive's JSON form."""

from fmgui.intake.record import OURS, RUN_FIELDS, TEXTS, Record, all_passed, is_withheld
from fmgui.intake.settings import FORMAT
from fmgui.intake.sources import own_variant, variants_of
from fmgui.intake.summary import CLASH
from fmgui.model.case import Case, Origin, Recording, Source, Stage, sha256_of


def to_record(case: Case) -> Record:
    """Only what came with the case: a local repair is no part of it."""
    published = {stage.value: source for stage, source in case.sources.items() if source.present}
    results = {name: _results(source.recording) for name, source in published.items() if source.recording}
    optional = {
        **{key: getattr(case, name) for name, key in TEXTS.items()},
        "provenance": dict(case.provenance),
        "verification": results,
        OURS: _ours(case),
    }
    record = {
        "id": case.id,
        "variant": case.variant,
        **{key: value for key, value in optional.items() if value},
        "implementations": {name: _program(source) for name, source in published.items()},
    }
    record = _merged(record, dict(case.extra))
    withheld = [stage for stage, source in case.sources.items() if source.origin is Origin.WITHHELD]
    if not all(is_withheld(record, stage) for stage in withheld):
        record["member_only"] = {"stages": [stage.value for stage in withheld]}
    return record


def _program(source: Source) -> Record:
    # A claimed hash is kept even where it is wrong: exporting must not make an edited text look sound.
    return {"source": source.program, "sha256": source.claimed_sha256 or sha256_of(source.program)}


def _results(recording: Recording) -> Record:
    details = {name: getattr(recording, name) for name in RUN_FIELDS}
    return {
        "observations": [
            {"check": seen.label, "actual": seen.actual, "expected": seen.expected, "passed": seen.passed}
            for seen in recording.observations
        ],
        "passed": all_passed(recording),
        **{name: value for name, value in details.items() if value is not None},
        **({"rendered": True} if recording.rendered else {}),
    }


def _ours(case: Case) -> Record:
    usual_variants = variants_of(own_variant(case.sources[Stage.BROKEN].program))
    unusual = {
        "entry": case.entry != "solve" and case.entry,
        "tolerance": case.comparison.tolerance,
        "sequences_alike": case.comparison.sequences_alike,
        "variants": case.variants != usual_variants and list(case.variants),
        "notices": [notice for notice in case.notices if notice != CLASH],
    }
    settings = {name: value for name, value in unusual.items() if value}
    return settings and {"format": FORMAT, **settings}


def _merged(known: Record, unknown: Record) -> Record:
    merged = dict(known)
    for name, value in unknown.items():
        both = isinstance(value, dict) and isinstance(known.get(name), dict)
        merged[name] = _merged(known[name], value) if both else value
    return merged
