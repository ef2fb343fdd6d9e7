"""Searches, audits and verdicts that are kept in the catalog, so that none is made twice.

Each is stored under a digest of all that it depends on: the program, what the reviewer has added to the
case, the options, and fmgui's own code. When one of those changes, the stored one is simply not found.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from fmgui.audit import SuppliedCode, audit_case, with_answers
from fmgui.casefiles import with_repair
from fmgui.catalog.connection import CatalogReset
from fmgui.catalog.database import Catalog
from fmgui.catalog.digests import (
    additions_digest,
    basis_digest,
    digest,
    program_key,
    release_digest,
    run_with,
)
from fmgui.catalog.pickling import from_bytes, to_bytes
from fmgui.model.candidates import Candidate, CandidateSearch
from fmgui.model.case import Case, Repair, Stage
from fmgui.model.findings import Audit
from fmgui.model.run import CaseRun, Verdict
from fmgui.repair import find_candidates, run_candidate
from fmgui.running import CancelToken, Runner

AuditCallback = Callable[[Audit], None]


@dataclass(frozen=True)
class AuditOptions:
    """What `audit_case` is told besides the case."""

    seed: int = 0
    oracle: SuppliedCode | bool = True


class StoredAudits:
    """Finds a case's stored audit, or else makes and stores it. Without `reuse`, only its own count.

    It is thread-safe, and its methods block. If the catalog fails, the work goes on without it.
    """

    def __init__(
        self,
        catalog: Catalog,
        runner: Runner,
        options: AuditOptions | None = None,
        siblings_of: Callable[[Case], Sequence[Case]] = lambda _: (),
        *,
        reuse: bool = True,
    ) -> None:
        self.runner, self.siblings_of = runner, siblings_of
        self._catalog, self._options, self._reuse = catalog, options or AuditOptions(), reuse
        self._made: set[str] = set()

    @cached_property
    def setup(self) -> str:
        """A digest of fmgui's code, followed by one of the options, the interpreter and the limits."""
        return release_digest() + digest(repr(self._options), run_with(self.runner))

    def audit(
        self, run: CaseRun, token: CancelToken | None = None, progress: AuditCallback | None = None
    ) -> tuple[CaseRun, Audit]:
        """Audits a run on all variants. A case with no repair gets its likeliest candidate, really run."""
        search = None
        if not run.case.reference_stage:
            if not (search := self.find_search(run.case)):
                seed, siblings = self._options.seed, self.siblings_of(run.case)
                search = find_candidates(self.runner, run, seed=seed, token=token, siblings=siblings)
                self.save_search(run.case, search)
            if search.candidates:
                run = run_candidate(self.runner, run, search.candidates[0].repair, token)
        return run, self.audit_as_it_is(run, search, token, progress)

    def audit_as_it_is(
        self,
        run: CaseRun,
        search: CandidateSearch | None,
        token: CancelToken | None = None,
        progress: AuditCallback | None = None,
    ) -> Audit:
        """Against whichever repair the case has, if any. `search` is the one that was made for it."""
        case, options = run.case, self._options
        key = self._audit_key(case, case.candidate, search)
        if not isinstance(audit := self._read(key), Audit):
            audit = audit_case(
                self.runner,
                run,
                token,
                seed=options.seed,
                oracle=options.oracle,
                progress=progress,
                siblings=self.siblings_of(case),
                search=search,
            )
            audit = replace(audit, is_one_off=options != AuditOptions())
            self._write(key, audit)
        return with_answers(self.runner, case, audit, token)

    def find(self, case: Case) -> tuple[Repair | None, Audit] | None:
        """What `audit` would give, if it is all stored: the candidate that was used, and the audit.

        Nothing is run, so no finding is marked as answered.
        """
        candidate, search = case.candidate, None
        if not _has_repair(case):
            if not (search := self.find_search(case)):
                return None
            candidate = candidate or next((found.repair for found in search.candidates), None)
        audit = self._read(self._audit_key(case, candidate, search))
        return (candidate, audit) if isinstance(audit, Audit) else None

    def find_search(self, case: Case) -> CandidateSearch | None:
        search = self._read(self._inputs_key(case))
        if not isinstance(search, CandidateSearch):
            return None
        return replace(search, candidates=tuple(_set_into(case, found) for found in search.candidates))

    def save_search(self, case: Case, search: CandidateSearch) -> None:
        self._write(self._inputs_key(case), search)

    def find_verdict(self, case: Case) -> Verdict | None:
        """On all its variants."""
        verdict = self._read(digest(self.setup, basis_digest(case)))
        return verdict if isinstance(verdict, Verdict) else None

    def save_verdict(self, case: Case, verdict: Verdict) -> None:
        self._write(digest(self.setup, basis_digest(case)), verdict)

    def sharing_key(self, case: Case) -> str:
        """Equal for the records that can share one search and one audit."""
        return digest(self._inputs_key(case), additions_digest(case))

    def _audit_key(self, case: Case, candidate: Repair | None, search: CandidateSearch | None) -> str:
        if _has_repair(case):
            candidate = search = None
        found = [other.repair.code for other in (*search.candidates, *search.rejected)] if search else []
        return digest(self._inputs_key(case), "audit", candidate and candidate.code, found)

    def _inputs_key(self, case: Case) -> str:
        """Of all that a search starts from. Neither it nor the audit looks at added fixtures."""
        siblings = [[sibling.id, program_key(sibling)] for sibling in self.siblings_of(case)]
        additions = additions_digest(replace(case, added_fixtures=()))
        return digest(self.setup, program_key(case), case.limitations, additions, siblings)

    def _read(self, key: str) -> object:
        with suppress(CatalogReset):
            if (self._reuse or key in self._made) and (data := self._catalog.stored(key)):
                return from_bytes(data)
        return None

    def _write(self, key: str, value: object) -> None:
        with suppress(CatalogReset):
            self._catalog.store(key, to_bytes(value))
        if not self._reuse:
            self._made.add(key)


def _has_repair(case: Case) -> bool:
    return bool(case.local_repair or case.sources[Stage.FIXED].present)


def _set_into(case: Case, candidate: Candidate) -> Candidate:
    """It may have been found for another record, whose harness has another N."""
    repair = candidate.repair
    own = with_repair(case, repair.code).lineup[case.repair_stage]
    source = replace(repair.source, text=own.text, harness=own.harness)
    return replace(candidate, repair=Repair(repair.code, source))
