"""What a catalog shows of a case, and the key that tells one case from another."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fmgui.intake.record import Record, case_from_record, is_withheld, programs_of
from fmgui.intake.text import storable
from fmgui.model.case import Case, Location, Origin, Source, Stage, sha256_of

CLASH = "Another case with this id, but other content, was loaded before this one. Both are kept."
_SHOWN = ("title", "category", "family", "evaluation_group", "contract", "root_cause")


class Summary(NamedTuple):
    location: Location
    id: str
    title: str
    category: str
    family: str
    evaluation_group: str
    contract: str
    root_cause: str
    withheld: bool
    content_key: str  # equal for the same case as a record, a page or a folder


def content_key(case: Case) -> str:
    stages = {stage: _stage_key(source) for stage, source in case.sources.items() if source.present}
    return _key(case.id, (case.title, case.contract, case.root_cause), stages)


def _stage_key(source: Source) -> str:
    sha256 = sha256_of(source.program) if source.harness else source.sha256
    passes = [seen.passed for seen in source.recording.observations] if source.recording else []
    return f"{sha256} {source.claimed_sha256 or sha256} {bytes(passes).hex()}"


def _key(name: str, texts: Iterable[str], stages: Mapping[Stage, str]) -> str:
    # A page may wrap its lines and mark up its code otherwise than the record does.
    prose = "".join("\0".join(texts).replace("`", "").split())
    content = "\0".join((name, prose, *stages, *stages.values()))
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def summary_of_case(case: Case, location: Location) -> Summary:
    texts = {name: getattr(case, name) for name in ("id", *_SHOWN)}
    withheld = case.sources[Stage.FIXED].origin is Origin.WITHHELD
    return Summary(location, **texts, withheld=withheld, content_key=content_key(case))


def summary_of_record(record: Record, location: Location, name: str) -> Summary:
    """The same as `summary_of_case` gives, without building the case unless a source needs recovering."""
    stages = _sound_stages(record)
    if stages is None:
        return summary_of_case(case_from_record(record, location, name), location)
    texts = {field: storable(given) if type(given := record.get(field)) is str else "" for field in _SHOWN}
    return Summary(
        location,
        name,
        **texts,
        withheld=Stage.FIXED not in stages and is_withheld(record, Stage.FIXED),
        content_key=_key(name, (texts["title"], texts["contract"], texts["root_cause"]), stages),
    )


def _sound_stages(record: Record) -> dict[Stage, str] | None:
    """As `_stage_key` has them. None if anything is out of the ordinary."""
    results = record.get("verification") or {}
    stages = {}
    for stage, (text, claim) in programs_of(record).items():
        try:
            passes = bytes(
                [seen["passed"] for seen in results[stage]["observations"]] if stage in results else []
            )
        except (LookupError, TypeError, ValueError):
            return None
        if sha256_of(text) != claim:
            return None
        stages[stage] = f"{claim} {claim} {passes.hex()}"
    return stages
