"""Runs and audits cases for a sign-off. Records that differ only in `N` share the audit, and nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fmgui.model.case import Case
from fmgui.model.evidence import Evidence
from fmgui.model.fixture import Fixture
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.store import Store
from fmgui.running import CancelToken, verify_many
from fmgui.workflows.audits import StoredAudits


def gather_evidence(
    audits: StoredAudits,
    store: Store,
    cases: Iterable[Case],
    proposed: Sequence[Fixture] = (),
    token: CancelToken | None = None,
    *,
    audited: bool = True,
) -> list[tuple[Case, Evidence]]:
    """Each case with what `Store.sign` records of it. The `proposed` fixtures are run too."""
    checked = []
    for run in list(verify_many(audits.runner, cases, token, all_variants=True, fixtures=proposed)):
        # Only the fixtures that go with the sign-off can answer a finding in it.
        run = replace(run, case=replace(run.case, added_fixtures=tuple(proposed)))
        result, audit = audits.audit(run, token) if audited else (run, None)
        evidence = evidence_of(result.case, result, audit, store.standing(result.case))
        checked.append((result.case, evidence))
    return checked
