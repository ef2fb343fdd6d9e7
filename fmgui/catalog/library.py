"""Cases together with what is known of them: whether they hold, their findings, and their reviews."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from fmgui.casefiles.summary import content_key, summary_of_case
from fmgui.catalog.database import Catalog
from fmgui.catalog.digests import basis_digest
from fmgui.catalog.entry import Entry, stamp_of
from fmgui.catalog.query import CaseFilter, CaseMarks, Query, Verified
from fmgui.catalog.results import StoredResults, open_findings
from fmgui.catalog.scan import scanned_content
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.catalog.standings import Standings
from fmgui.model.case import Case, Location
from fmgui.model.review import ReviewState, Standing
from fmgui.reviews.store import Store
from fmgui.running import CancelToken


class ReviewMarks(NamedTuple):
    """What the library needs of a case's Standing."""

    state: ReviewState = ReviewState.UNSIGNED
    needs_me: bool = True
    dismissed: frozenset[str] = frozenset()  # keys of findings


_UNSIGNED = ReviewMarks()


@dataclass(frozen=True)
class Listing:
    """The answer to a query."""

    snapshot: CatalogSnapshot = field(default_factory=CatalogSnapshot)
    query: Query = field(default_factory=Query)
    entries: Sequence[Entry] = ()
    # These two are of all the open cases, listed or not.
    marks: Mapping[int, CaseMarks] = field(default_factory=dict)  # by an entry's number
    tally: Counter[CaseMarks] = field(default_factory=Counter)

    def count(self, only: CaseFilter) -> int:
        """How many of all the open cases have marks that `only` admits."""
        return sum(count for marks, count in self.tally.items() if only.admits(marks))


class ListedOrigins(Sequence[Location | Case]):
    """Where each listed case comes from, worked out only when asked: 100,000 paths take a while."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing

    def __len__(self) -> int:
        return len(self._listing.entries)

    def __getitem__(self, index: Any) -> Any:
        origin, found = self._listing.snapshot.origin, self._listing.entries[index]
        return list(map(origin, found)) if isinstance(index, slice) else origin(found)


class Library:
    """Lists cases by their results and reviews. Its methods block, and may raise CatalogReset."""

    def __init__(self, catalog: Catalog, store: Store) -> None:
        self.catalog, self.store = catalog, store
        self.results, self.standings = StoredResults(catalog), Standings(catalog, store)
        self.reviews: dict[str, ReviewMarks] = {}  # by content key, for the cases that have a history
        self.reviewer = ""  # whose queue it is
        self.approvals: int | None = None  # reviewers that a case needs; None for everyone
        self._marking = threading.Lock()
        self._marked = Listing()  # holds the marks of the snapshot that was listed last

    def snapshot(self, entries: Sequence[Entry], pasted: Sequence[Case] = ()) -> CatalogSnapshot:
        self.results.read()
        cases, more = {}, []
        for case in pasted:
            content = scanned_content(summary_of_case(case, Location(Path())))
            more.append(self.catalog.add_pasted(content, stamp_of(basis_digest(case))))
            cases[more[-1].key] = case
        return CatalogSnapshot([*entries, *more], cases)

    def find(self, snapshot: CatalogSnapshot, query: Query) -> Listing:
        marked = self._mark(snapshot)
        marks, entries = marked.marks, snapshot.sorted_by(query.order)
        if query.text.strip():
            found = self.catalog.search(query.text)
            entries = [entry for entry in entries if entry.number in found]
        if len(wanted := set(filter(query.only.admits, marked.tally))) < len(marked.tally):
            entries = [entry for entry in entries if marks[entry.number] in wanted]
        if query.only.category is not None:
            entries = [entry for entry in entries if entry.category == query.only.category]
        if query.only.siblings_of:
            entries = list(filter(query.only.siblings_of.is_related, entries))
        if len(levels := sorted({each.badness(query.order) for each in marked.tally}, reverse=True)) > 1:
            rank = {each: levels.index(each.badness(query.order)) for each in marked.tally}
            entries = sorted(entries, key=lambda entry: rank[marks[entry.number]])
        return Listing(snapshot, query, entries[::-1] if query.reverse else entries, marks, marked.tally)

    def next_in_queue(self, listing: Listing, current: Entry | None) -> Entry | None:
        """The first listed case after `current`, going round, that needs the reviewer; `current` is last.

        A case that was just signed may have left the list, so the order is that of all the open cases.
        """
        snapshot, query, order = listing.snapshot, listing.query, listing.entries
        # Worst first means from the top: the case on show may have sunk since it was opened.
        if current and not CaseMarks().badness(query.order):
            every = snapshot.sorted_by(query.order)[:: -1 if query.reverse else 1]
            after = every.index(current) + 1 if current in every else 0
            listed = {entry.number for entry in order}
            order = [entry for entry in chain(every[after:], every[:after]) if entry.number in listed]
        for entry in sorted(order, key=lambda entry: entry == current):
            if self.reviews.get(entry.key, _UNSIGNED).needs_me:
                # The store has the last word, since it may be a moment ahead of what was read from it.
                case = snapshot.load(entry)
                if not isinstance(case, Case) or self.read_review(case).needs_me:
                    return entry
        return None

    def read_reviews(self, snapshot: CatalogSnapshot, token: CancelToken) -> None:
        """May raise StoreError."""
        for entry, standing in self.standings.of(snapshot, token):
            self._set_review(entry.key, standing)

    def read_review(self, case: Case) -> ReviewMarks:
        return self._set_review(content_key(case), self.store.standing(case))

    def _set_review(self, key: str, standing: Standing) -> ReviewMarks:
        needs_me = standing.needs(self.reviewer, self.approvals)
        review = ReviewMarks(standing.state, needs_me, frozenset(standing.dismissed))
        if review != self.reviews.get(key, _UNSIGNED):
            self.reviews[key] = review
            self.results.changed.add(key)
        return review

    def _mark(self, snapshot: CatalogSnapshot) -> Listing:
        """The marks of all the cases, worked out again only for those that have changed."""
        with self._marking:
            changed = self.results.changed
            keys = {changed.pop() for _ in range(len(changed))}
            if snapshot is not self._marked.snapshot:
                marks = dict.fromkeys((entry.number for entry in snapshot), CaseMarks())
                keys, tally = {*self.results.by_key.copy(), *self.reviews.copy()}, Counter(marks.values())
            elif keys:
                marks, tally = dict(self._marked.marks), self._marked.tally.copy()
            else:
                return self._marked
            for entry in filter(None, map(snapshot.by_key.get, keys)):
                tally[marks[entry.number]] -= 1
                marks[entry.number] = self._marks_of(entry)
                tally[marks[entry.number]] += 1
            self._marked = Listing(snapshot, marks=marks, tally=+tally)
            return self._marked

    def _marks_of(self, entry: Entry) -> CaseMarks:
        review, verified, findings = self.reviews.get(entry.key, _UNSIGNED), Verified.NOT_YET, None
        if result := self.results.get(entry):
            verified = Verified.HOLDS if result.holds else Verified.FAILS
            findings = open_findings(result, review.dismissed) if result.audited_with else None
        return CaseMarks.shared(verified, review.state, review.needs_me, findings)
