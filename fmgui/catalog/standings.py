"""Where each open case stands with its reviewers, loading as few of the cases as can be."""

import os
from collections.abc import Iterator, Sequence

from fmgui.casefiles.reviewed.identity import version_of
from fmgui.casefiles.summary import content_key, is_of_reviews
from fmgui.catalog.database import Catalog
from fmgui.catalog.entry import Entry, Identity, encode_name
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.model.case import Case
from fmgui.model.review import HistoryEntry, Standing
from fmgui.reviews.standing import standing_at
from fmgui.reviews.store import Store
from fmgui.running import CancelToken


class Standings:
    """Its methods block, and may raise StoreError and CatalogReset."""

    def __init__(self, catalog: Catalog, store: Store) -> None:
        self._catalog, self._store = catalog, store
        # By content key, for cases that had to be loaded: the store's entries under their id then.
        self._loaded: dict[str, tuple[Sequence[HistoryEntry], Standing]] = {}

    def of(self, snapshot: CatalogSnapshot, token: CancelToken) -> Iterator[tuple[Entry, Standing]]:
        """Each case that may have a history. A sign-off in it may be just a `Vote`, with no notes."""
        briefs = self._store.briefs()
        signed = {brief.fingerprint for history in briefs.values() for brief in history}
        entries = [
            entry
            for entry in snapshot
            if entry.id in briefs or is_of_reviews(entry.key) or (briefs and _is_named_as_its_file(entry))
        ]
        identities = self._identities(snapshot, entries, token)
        unclear = []
        for entry in entries:
            token.check()
            if not (identity := identities.get(entry.key)):
                continue
            history = [brief for brief in briefs.get(entry.id, ()) if brief.uid == identity.uid]
            is_plain = identity.uid or all(brief.fingerprint == identity.fingerprint for brief in history)
            may_be_renamed = identity.id_inferred and identity.fingerprint in signed
            if is_plain and not (may_be_renamed or is_of_reviews(entry.key)):
                yield entry, standing_at(history, identity.fingerprint)
            elif (known := self._loaded.get(entry.key)) and known[0] == briefs.get(entry.id, ()):
                yield entry, known[1]
            else:
                unclear.append(entry)
        for entry, case in snapshot.load_many(unclear, token):
            if isinstance(case, Case):
                self._loaded[entry.key] = briefs.get(entry.id, ()), (standing := self._store.standing(case))
                yield entry, standing

    def _identities(
        self, snapshot: CatalogSnapshot, entries: Sequence[Entry], token: CancelToken
    ) -> dict[str, Identity]:
        """A case is loaded just once, ever, for its identity."""
        known, new = self._catalog.identities(), {}
        try:
            for entry, case in snapshot.load_many([one for one in entries if one.key not in known], token):
                if isinstance(case, Case) and content_key(case) == entry.key:
                    new[entry.key] = Identity(case.uid, version_of(case).fingerprint, case.id_inferred)
        finally:
            self._catalog.save_identities(new)
        return known | new


def _is_named_as_its_file(entry: Entry) -> bool:
    """Such a case may be a folder that was signed under another name."""
    return os.path.basename(entry.file) == encode_name(entry.id)
