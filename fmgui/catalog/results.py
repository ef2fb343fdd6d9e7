"""Each case's last verdict and findings, kept in the catalog for as long as they count."""

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress

from fmgui.catalog.database import Catalog
from fmgui.catalog.digests import additions_digest, basis_digest, release_digest, run_with
from fmgui.catalog.entry import Entry, StoredResult
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.model.case import Case
from fmgui.model.findings import Audit
from fmgui.model.run import Verdict
from fmgui.reviews.dismissals import covering_keys
from fmgui.reviews.store import Store, StoreError, open_case
from fmgui.running import CancelToken, Runner

_LONGEST_REASON = 400


class StoredResults:
    """The results by content key, so that one follows a case that moves.

    `get` answers at once. The rest block, and may raise CatalogReset.
    """

    def __init__(self, catalog: Catalog) -> None:
        self.by_key: dict[str, StoredResult] = {}
        self.changed: set[str] = set()  # keys, for whoever has to catch up with them to take out
        self.is_one_off = False  # what is saved now was run under one-off settings, and stays in memory
        self._one_off: set[str] = set()
        self._catalog = catalog
        self._is_read = False
        self._additions_seen: set[str] = set()

    def get(self, entry: Entry) -> StoredResult | None:
        """A result counts only for the very file in which its basis was seen; see `confirm`."""
        result = self.by_key.get(entry.key)
        return result if result and result.stamp == entry.stamp else None

    def read(self) -> None:
        """Read the catalog's results, once, leaving out the findings of another release."""
        if not self._is_read:
            for key, result in self._catalog.results().items():
                is_lapsed = result.audited_with and not result.audited_with.startswith(release_digest())
                self.by_key.setdefault(key, _unaudited(result) if is_lapsed else result)
            self._is_read = True

    def save(self, results: Mapping[str, StoredResult]) -> None:
        """A new verdict keeps what is known of the same case: the findings, and the file it was seen in."""
        for key, result in results.items():
            if (before := self.by_key.get(key)) and before.basis == result.basis:
                result = result._replace(stamp=result.stamp or before.stamp).after(before)
                if not result.audited_with and result.additions in (None, before.additions):
                    result = before._replace(**{name: getattr(result, name) for name in _VERDICT_FIELDS})
            self.by_key[key] = result
        (self._one_off.update if self.is_one_off else self._one_off.difference_update)(results)
        self._write(list(results))

    def confirm(
        self, snapshot: CatalogSnapshot, entries: Iterable[Entry], store: Store, token: CancelToken
    ) -> None:
        """Load the cases whose results are in doubt, and keep what still counts.

        A result is in doubt once its file is moved or written, and findings where there is a local repair.
        """
        worked_on: set[str] = set()
        with suppress(StoreError):
            worked_on = store.worked_on()

        def is_in_doubt(entry: Entry, result: StoredResult) -> bool:
            has_additions = result.audited_with and (result.additions or entry.id in worked_on)
            return result.stamp != entry.stamp or bool(
                has_additions and entry.key not in self._additions_seen
            )

        doubted = [
            entry for entry in entries if (known := self.by_key.get(entry.key)) and is_in_doubt(entry, known)
        ]
        confirmed = []
        try:
            for entry, case in snapshot.load_many(doubted, token):
                if isinstance(case, Case) and basis_digest(case) == self.by_key[entry.key].basis:
                    additions = additions_digest(open_case(store, case))
                    result = self.by_key[entry.key]._replace(stamp=entry.stamp)
                    self.by_key[entry.key] = result if additions == result.additions else _unaudited(result)
                    self._additions_seen.add(entry.key)
                    confirmed.append(entry.key)
        finally:
            self._write(confirmed)

    def _write(self, keys: list[str]) -> None:
        if keys:
            self.changed.update(keys)
            self._catalog.save_results({key: self.by_key[key] for key in keys if key not in self._one_off})


_VERDICT_FIELDS = ("holds", "reason", "run_with", "stamp", "variants")


def result_of(
    case: Case, verdict: Verdict, runner: Runner, audit: Audit | None = None, setup: str = ""
) -> StoredResult:
    """It counts once it has the stamp of a file. `setup` is that of the StoredAudits that gave `audit`."""
    scope = [f"Run on {scope_text}."] if (scope_text := verdict.scope(case)) else []
    reason = " ".join([*verdict.reasons, *scope])[:_LONGEST_REASON]
    result = StoredResult(verdict.holds, reason, run_with(runner), basis_digest(case))
    result = result._replace(additions=additions_digest(case), variants=len(verdict.variants))
    if audit is None or audit.is_one_off:
        return result
    unanswered = (finding for finding in audit.findings if not finding.answered)
    found = sorted((f"{finding.severity}:{finding.code}", covering_keys(finding)) for finding in unanswered)
    return result._replace(
        audited_with=setup or release_digest(),
        findings=" ".join(name for name, _ in found),
        finding_keys=" ".join(",".join(keys) for _, keys in found),
    )


def open_findings(result: StoredResult, dismissed: Set[str]) -> str:
    """Its `findings`, without those that the keys of `Standing.dismissed` cover."""
    if not dismissed:
        return result.findings
    found = zip(result.findings.split(), result.finding_keys.split(), strict=True)
    return " ".join(name for name, keys in found if dismissed.isdisjoint(keys.split(",")))


def _unaudited(result: StoredResult) -> StoredResult:
    return result._replace(audited_with="", findings="", finding_keys="")
