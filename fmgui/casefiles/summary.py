"""A case as it is found in a file, its summary for a catalog, and the key that tells cases apart."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import PurePath
from typing import NamedTuple

from fmgui.casefiles.errors import LoadError, Unreadable, errors_named
from fmgui.casefiles.project import has_project
from fmgui.casefiles.record import (
    OURS,
    Record,
    case_from_record,
    is_withheld,
    programs_of,
    read_uid,
    record_id,
)
from fmgui.casefiles.text import storable
from fmgui.model.case import Case, Location, Origin, Source, Stage, sha256_of
from fmgui.model.values import Value

CLASH = "Another case with this id, but other content, was loaded before this one. Both are kept."
_SHOWN = ("title", "category", "family", "evaluation_group", "contract", "root_cause")
_DIGITS = 20
_OF_PAGE, _OF_RECORD, _OF_REVIEWS = "p", "r", "v"
_CELL_LAYOUT = str.maketrans("", "", " \t\n`\\")
_PASSED = itemgetter("passed")
_as_json = json.JSONEncoder(sort_keys=True, check_circular=False).encode


class Summary(NamedTuple):
    """What a catalog stores of a case."""

    location: Location
    id: str
    title: str
    category: str
    family: str
    evaluation_group: str
    contract: str
    root_cause: str
    withheld: bool
    content_key: str


class FoundCase(NamedTuple):
    """A case found in a file. A record stays as parsed JSON until its `Case` is wanted, to save time."""

    location: Location
    content: Record | Case

    def case(self) -> Case:
        if isinstance(self.content, Case):
            return self.content
        with errors_named(self.location):
            return case_from_record(self.content, self.location, fallback_id(self.location))

    def summary(self) -> Summary:
        if isinstance(self.content, Case):
            return summary_of_case(self.content, self.location)
        try:
            return _summary_of_record(self.content, self.location)
        except (Unreadable, AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return summary_of_case(self.case(), self.location)


Contents = Iterator[FoundCase | LoadError]  # all that one file holds


def fallback_id(location: Location) -> str:
    """The id of a case that names none: that of its file."""
    name = PurePath(location.member or location.path).name.partition(".")[0] or "case"
    return storable(name if location.item is None else f"{name}-{location.item}")


def content_key(case: Case) -> str:
    """Equal for copies of a case: a stem, a letter for its form, and a hash of the recorded values."""
    stages = {stage: _stage_key(source) for stage, source in case.sources.items() if source.present}
    recordings = [source.recording for source in case.sources.values() if source.recording]
    seen = [(each.label, each.actual, each.expected) for one in recordings for each in one.observations]
    of_page = any(recording.rendered for recording in recordings)
    values = [str(cell).translate(_CELL_LAYOUT) for row in seen for cell in row] if of_page else seen
    # A case from a review export is no copy of one without those reviews.
    name = "".join((case.id, case.uid, case.project.listing if case.project else "", *case.history))
    stem = _stem(name, (case.title, case.contract, case.root_cause), stages)
    return _key(stem, _OF_REVIEWS if case.history else _OF_PAGE if of_page else _OF_RECORD, values)


def stem_of(key: str) -> str:
    """The part of a content key that a page shares with its record: all but the recorded values."""
    return key[:_DIGITS]


def is_of_page(key: str) -> bool:
    return key.startswith(_OF_PAGE, _DIGITS)


def is_of_reviews(key: str) -> bool:
    """Whether the case was read from a review export."""
    return key.startswith(_OF_REVIEWS, _DIGITS)


def _key(stem: str, form: str, values: Sequence[Value]) -> str:
    return stem + form + sha256_of(_as_json(values))[:_DIGITS]


def _stage_key(source: Source) -> str:
    sha256 = sha256_of(source.program) if source.harness else source.sha256
    passes = [seen.passed for seen in source.recording.observations] if source.recording else []
    return f"{sha256} {source.claimed_sha256 or sha256} {bytes(passes).hex()}"


def _stem(name: str, texts: Iterable[str], stages: Mapping[Stage, str]) -> str:
    # A page may wrap its lines and mark up its code otherwise than the record does.
    prose = "".join("\0".join(texts).replace("`", "").split())
    content = "\0".join((name, prose, *stages, *stages.values()))
    return sha256_of(content)[:_DIGITS]


def summary_of_case(case: Case, location: Location) -> Summary:
    texts = {name: getattr(case, name) for name in ("id", *_SHOWN)}
    withheld = case.sources[Stage.FIXED].origin is Origin.WITHHELD
    return Summary(location, **texts, withheld=withheld, content_key=content_key(case))


def _summary_of_record(record: Record, location: Location) -> Summary:
    """What `summary_of_case` gives, without building the case. Raises on anything out of the ordinary."""
    name = record_id(record) or fallback_id(location)
    title, category, family, group, contract, cause = (
        storable(given) if type(given) is str else "" for given in map(record.get, _SHOWN)
    )
    if has_project(record.get(OURS) or {}):
        raise ValueError
    stages, values = _sound_stages(record)
    uid = read_uid(record.get(OURS) or {})
    key = _key(_stem(name + uid, (title, contract, cause), stages), _OF_RECORD, values)
    withheld = Stage.FIXED not in stages and is_withheld(record, Stage.FIXED)
    return Summary(location, name, title, category, family, group, contract, cause, withheld, key)


def _sound_stages(record: Record) -> tuple[dict[Stage, str], list[Value]]:
    """The stages and recorded values as `content_key` has them."""
    results = record.get("verification") or {}
    stages: dict[Stage, str] = {}
    values: list[Value] = []
    for stage, (text, claim) in programs_of(record).items():
        result = results.get(stage, {"observations": []})
        if sha256_of(text) != claim or "rendered" in result:
            raise ValueError
        seen = result["observations"]
        stages[stage] = f"{claim} {claim} {bytes(map(_PASSED, seen)).hex()}"
        values += [(str(each["check"]), each["actual"], each["expected"]) for each in seen]
    return stages, values
