"""Finds a case's siblings: the other open cases of its family or its evaluation group."""

import threading
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from fmgui.catalog.connection import CatalogReset
from fmgui.catalog.database import Catalog
from fmgui.catalog.digests import program_key
from fmgui.catalog.entry import Entry, natural_order
from fmgui.catalog.indexing import index
from fmgui.catalog.snapshot import CatalogSnapshot, packed_files
from fmgui.model.case import Case
from fmgui.model.prose import short_title
from fmgui.running import CancelToken

_MOST_SIBLINGS = 12
_MOST_LOADED = 24  # some turn out to be one program with another `N`
_REACH = 100  # in a larger group, only this many records on each side are considered
_READ_AHEAD = 500


class Siblings:
    """Looks up siblings among the cases of a snapshot. It is thread-safe."""

    def __init__(self, snapshot: CatalogSnapshot, token: CancelToken | None = None) -> None:
        self._snapshot, self._token = snapshot, token or CancelToken()
        self._loaded: dict[Entry, object] = {}
        self._loading = threading.Lock()

    @classmethod
    def among(cls, paths: Sequence[Path]) -> "Siblings":
        """For the cases in `paths`. Only files that have changed since they were last indexed are read."""
        with closing(Catalog()) as catalog:
            while True:
                with suppress(CatalogReset):
                    reports = index(catalog, paths, CancelToken())
                    entries: Sequence[Entry] = ()
                    for report in reports:
                        entries = entries if report.entries is None else report.entries
                    return cls(CatalogSnapshot(entries))

    def of(self, case: Case) -> list[Case]:
        """The nearest siblings by id, one for each program that differs from the case's in more than `N`."""
        if not (case.family or case.evaluation_group):
            return []
        by_program = {program_key(case): case}
        for sibling in self._load(self._nearest(case)):
            if sibling.id != case.id:
                by_program.setdefault(program_key(sibling), sibling)
        return list(by_program.values())[1 : 1 + _MOST_SIBLINGS]

    @cached_property
    def _members(self) -> dict[tuple[str, str], list[Entry]]:
        members = defaultdict(list)
        for entry in self._snapshot:
            members["family", entry.family].append(entry)
            members["group", entry.evaluation_group].append(entry)
        return {key: entries for key, entries in members.items() if key[1]}

    def _nearest(self, case: Case) -> list[Entry]:
        """Records that look like variants of an earlier one come last."""
        family = self._members.get(("family", case.family), [])
        group = self._members.get(("group", case.evaluation_group), [])
        # The same for a whole family, so that its variants get the same siblings and share one search.
        centre = family[0].id if 0 < len(family) <= _MOST_LOADED else case.id
        repeats: Counter[object] = Counter()
        ranked = {}
        for entry in dict.fromkeys([*_around(family, centre), *_around(group, centre)]):
            look = entry.family, short_title(entry.title), entry.withheld
            ranked[entry] = repeats[look]
            repeats[look] += 1
        return sorted(ranked, key=ranked.__getitem__)[:_MOST_LOADED]

    def _load(self, entries: list[Entry]) -> list[Case]:
        with self._loading:
            if not self._loaded.keys() >= set(entries):
                # A packed file is read from its start each time, so one pass serves the next cases too.
                ahead = (
                    _around(list(self._snapshot), entries[0].id, _READ_AHEAD) if _is_packed(entries) else []
                )
                wanted = list(dict.fromkeys([*entries, *ahead]))
                self._loaded = dict(self._snapshot.load_many(wanted, self._token))
            return [case for entry in entries if isinstance(case := self._loaded[entry], Case)]


def _around(entries: list[Entry], case_id: str, reach: int = _REACH) -> list[Entry]:
    """Those near the id, the nearest first. `entries` are in order of id."""
    middle = bisect_left(entries, natural_order(case_id), key=lambda entry: natural_order(entry.id))
    places = range(max(middle - reach, 0), min(middle + reach, len(entries)))
    return [entries[place] for place in sorted(places, key=lambda place: abs(place - middle))]


def _is_packed(entries: list[Entry]) -> bool:
    return bool(packed_files(entries, fewest=1))
