"""The work that is attached to a sign-off: showing it, and running the case with it."""

from dataclasses import replace

from fmgui.casefiles import with_repair
from fmgui.casefiles.reviewed.records import attached_fixtures
from fmgui.model.case import Case
from fmgui.model.evidence import UNCONFIRMED, ChecklistItem
from fmgui.model.review import Review
from fmgui.model.values import show
from fmgui.reviews.evidence import ADDED_FIXTURES, evidence_of
from fmgui.running import CancelToken, Runner, verify_case

_THEIRS = "their repair"


def fixture_lines(review: Review) -> list[str]:
    """Each attached fixture, for a person."""
    return [
        f"{fixture.label}: {fixture.call.written('', 200)[1:-1]} gives {show(fixture.expected)}"
        + ("" if fixture.confirmed else UNCONFIRMED)
        for fixture in attached_fixtures(review)
    ]


def try_out(
    runner: Runner, case: Case, review: Review, token: CancelToken | None = None
) -> list[ChecklistItem]:
    """Runs the case with the attached work, and says how each stage does. Nothing is kept."""
    case = with_repair(case, review.repair) if review.repair else case
    result = verify_case(runner, case, token, all_variants=True, fixtures=attached_fixtures(review))
    topics = {ADDED_FIXTURES, *map(case.stage_name, case.runnable)}
    items = [item for item in evidence_of(case, result, None).checklist if item.topic in topics]
    if not review.repair:
        return items
    ours = case.stage_name(case.repair_stage)
    return [
        replace(item, topic=item.topic.replace(ours, _THEIRS), text=item.text.replace(ours, _THEIRS))
        for item in items
    ]
