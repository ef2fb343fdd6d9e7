"""What a catalog shows of a case, and the key that tells one case from another."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fmgui.intake.record import Record, case_from_record, is_withheld, programs_of
from fmgui.intake.text import storable
from fmgui.model.case import Case, Location, Origin, Stage, sha256_of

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
    hashes = {
        stage: sha256_of(source.program) if source.harness else source.sha256
        for stage, source in case.sources.items()
        if source.present
    }
    return _key(case.id, (case.title, case.contract, case.root_cause), hashes)


def _key(name: str, texts: Iterable[str], hashes: Mapping[Stage, str]) -> str:
    # A page may wrap its lines and mark up its code otherwise than the record does.
    prose = "".join("\0".join(texts).replace("`", "").split())
    content = "\0".join((name, prose, *hashes, *hashes.values()))
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def summary_of_case(case: Case, location: Location) -> Summary:
    texts = {name: getattr(case, name) for name in ("id", *_SHOWN)}
    withheld = case.sources[Stage.FIXED].origin is Origin.WITHHELD
    return Summary(location, **texts, withheld=withheld, content_key=content_key(case))


def summary_of_record(record: Record, location: Location, name: str) -> Summary:
    """The same as `summary_of_case` gives, without building the case unless a source needs recovering."""
    hashes = {}
    for stage, (text, claim) in programs_of(record).items():
        hashes[stage] = sha256_of(text)
        if hashes[stage] != claim:
            return summary_of_case(case_from_record(record, location, name), location)
    texts = {field: storable(text) if type(text := record.get(field)) is str else "" for field in _SHOWN}
    return Summary(
        location,
        name,
        **texts,
        withheld=Stage.FIXED not in hashes and is_withheld(record, Stage.FIXED),
        content_key=_key(name, (texts["title"], texts["contract"], texts["root_cause"]), hashes),
    )
