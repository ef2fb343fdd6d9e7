"""Attaching a note to a fixture or a line of code, and finding that fixture or line again."""

from collections.abc import Iterable

from fmgui.casefiles.reviewed.records import fixture_text
from fmgui.compare.grid import Row
from fmgui.compare.sources import split_lines
from fmgui.model.case import Case, Stage, sha256_of
from fmgui.model.fixture import Fixture
from fmgui.model.notes import FixtureAnchor, LineAnchor
from fmgui.model.values import identity

_QUOTED = 100


def fixture_anchor(fixture: Row | Fixture) -> FixtureAnchor:
    """The anchor of an added fixture carries it whole, since whoever reads the note may not have it."""
    label, call, expected = fixture.label, fixture.call, fixture.expected
    digest = sha256_of(identity([label, call and call.key, expected]))
    proposal = fixture_text(Fixture(label, call, expected)) if call and not fixture.variants else ""
    return FixtureAnchor(label, digest[:16], proposal)


def find_row(anchor: FixtureAnchor, rows: Iterable[Row]) -> Row | None:
    return next((row for row in rows if row.label == anchor.label and fixture_anchor(row) == anchor), None)


def line_anchor(case: Case, stage: Stage, number: int) -> LineAnchor | None:
    quotes = _quotes(case, stage)
    if not 0 < number <= len(quotes):
        return None
    return LineAnchor(Stage.REPAIR if case.lineup[stage].is_ours else stage, number, quotes[number - 1])


def find_line(anchor: LineAnchor, case: Case) -> tuple[Stage, int] | None:
    """The nearest line that still reads the same. A local repair and a published one are never mixed up."""
    local = anchor.stage is Stage.REPAIR
    if local and not anchor.quote:  # that repair was not attached
        return None
    if not (case.local_repair or case.candidate if local else case.sources[anchor.stage].present):
        return None
    stage = case.repair_stage if local else anchor.stage
    numbers = [number for number, quote in enumerate(_quotes(case, stage), 1) if quote == anchor.quote]
    return (stage, min(numbers, key=lambda number: abs(number - anchor.number))) if numbers else None


def _quotes(case: Case, stage: Stage) -> list[str]:
    text = case.lineup[stage].text if stage in case.lineup else ""
    return [line.strip()[:_QUOTED] for line in split_lines(text)]
