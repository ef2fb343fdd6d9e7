"""The cases that a review export holds, each as it was last signed."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from fmgui.casefiles import limits
from fmgui.casefiles.errors import NotACase, Unreadable
from fmgui.casefiles.harness import BANNER, write_harness
from fmgui.casefiles.outline import entry_fields
from fmgui.casefiles.record import FORMAT, case_from_record, is_record, read_comparison, read_entry
from fmgui.casefiles.reviewed.content import read_fixture_line, rules_in
from fmgui.casefiles.reviewed.export_file import parse_export
from fmgui.casefiles.reviewed.identity import histories
from fmgui.casefiles.reviewed.records import parse_fixture
from fmgui.casefiles.suggestions import is_suggestion
from fmgui.casefiles.variants import own_variant, variants_of
from fmgui.model.case import CASE_STAGES, Case, Integrity, Location, Origin, Requirements, Source, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.review import Review

_OLDER = (
    "It comes from an older sign-off, which kept no hashes, recorded results or root cause, "
    "and sorted the keys of a case folder's fixtures."
)


def signed_cases(data: bytes, location: Location, wanted: Location | None) -> Iterator[tuple[Location, Case]]:
    """Each with its lines of the file as its `history`. Raises Unreadable.

    Where one case is `wanted`, those with other ids are passed over.
    """
    namesakes: Counter[str] = Counter()
    for history in histories(parse_export(data, wanted.member if wanted else None)):
        if reviews := [record.entry for record in history if isinstance(record.entry, Review)]:
            last = reviews[-1]
            where = replace(location, member=last.case, item=namesakes[last.case] or None)
            namesakes[last.case] += 1
            try:
                case = _from_record(last) if last.record else _from_content(last)
            except (Unreadable, ValueError, RecursionError) as error:
                raise Unreadable(
                    f"the case in the sign-off of {last.case} cannot be read: {error}"
                ) from error
            lines = tuple(record.line for record in history)
            yield where, replace(case, id=last.case, uid=last.uid, location=where, history=lines)
    if not namesakes:
        raise NotACase("this review export has no sign-off, so it holds no case")


def _from_record(review: Review) -> Case:
    record = json.loads(review.record)
    if not is_record(record):
        raise Unreadable("it is not a record")
    case = replace(case_from_record(record, None, review.case), requirements=Requirements(review.requires))
    if not review.fixtures:
        marked = {
            stage: replace(code, suggested=is_suggestion(code.text)) for stage, code in case.sources.items()
        }
        return replace(case, sources=marked)
    # A case folder was signed, and in its record each stage's code has been joined to the harness.
    sources = {stage: _parted(source) if source.present else source for stage, source in case.sources.items()}
    return replace(case, sources=sources, fixtures=tuple(map(parse_fixture, review.fixtures)))


def _parted(program: Source) -> Source:
    code, banner, harness = program.text.rpartition(BANNER)
    return Source(Origin.PUBLISHED, code, banner + harness, suggested=is_suggestion(code))


def _from_content(review: Review) -> Case:
    """Before version 3, a sign-off had only its content."""
    content, rules = review.content, rules_in(review.content)
    settings = {
        "format": FORMAT,
        "entry": rules.get("entry"),
        "tolerance": float(rules.get("tolerance", 0)),
        "exceptions": rules["exceptions"].split(", ") if "exceptions" in rules else [],
    }
    case = Case(
        id=review.case,
        sources={stage: _source(review, stage) for stage in CASE_STAGES},
        title=review.title,
        contract=content.get("contract", ""),
        comparison=read_comparison(settings, sequences_alike="sequences alike" in rules),
        notices=(_OLDER,),
    )
    published = {stage: source for stage, source in case.sources.items() if source.present}
    if "fixtures" not in content:
        program = case.sources[Stage.BROKEN].text
        own = own_variant(program)
        entry = entry_fields(read_entry(settings), published.values())
        return replace(case, variant=1 if own is None else own, variants=variants_of(program), **entry)
    fixtures, name = _fixtures(review), read_entry(settings) or "solve"
    numbers = range(1, min(int(rules.get("variants", 1)), limits.VARIANTS) + 1)
    variants = {
        number: [fixture for fixture in fixtures if number in (fixture.variants or numbers)]
        for number in numbers
    }
    harness = write_harness(variants, name, case.comparison, [source.text for source in published.values()])
    sources = {**case.sources, **{stage: replace(code, harness=harness) for stage, code in published.items()}}
    return replace(case, sources=sources, fixtures=fixtures, variants=tuple(numbers), is_own=True, entry=name)


def _source(review: Review, stage: Stage) -> Source:
    evidence = review.evidence
    if stage in review.content:
        failed = any(seen.stage is stage and seen.integrity is Integrity.MISMATCH for seen in evidence.stages)
        integrity = Integrity.MISMATCH if failed else Integrity.UNHASHED
        return Source(Origin.PUBLISHED, review.content[stage], integrity=integrity)
    withheld = stage is Stage.FIXED and any("it is withheld" in line for line in evidence.not_checked)
    return Source(Origin.WITHHELD if withheld else Origin.ABSENT)


def _fixtures(review: Review) -> tuple[Fixture, ...]:
    """In the order of the signer's grid, since the content has them sorted."""
    lines = review.content["fixtures"].splitlines()
    fixtures = [fixture for line in lines if (fixture := read_fixture_line(line))]
    if len(fixtures) < len(lines):
        raise Unreadable("a fixture is damaged")
    places = {row.label: number for number, row in enumerate(review.evidence.grid) if row.variants}
    return tuple(sorted(fixtures, key=lambda fixture: places.get(fixture.label, len(places))))
