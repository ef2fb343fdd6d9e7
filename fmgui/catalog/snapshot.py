"""The open cases at one moment: each once, sorted for listing, and loaded on request."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fmgui.casefiles import LoadError, discover, load
from fmgui.casefiles.summary import content_key, is_of_page, is_of_reviews, stem_of
from fmgui.catalog.digests import program_key
from fmgui.catalog.entry import Entry, decode_name
from fmgui.catalog.query import Order
from fmgui.model.case import Case, Location
from fmgui.model.prose import short_title
from fmgui.running import CancelToken

_SORT_KEYS: dict[Order, Callable[[Entry], Any]] = {
    Order.TITLE: lambda entry: entry.title.casefold(),
    Order.CATEGORY: lambda entry: (not entry.category, entry.category.casefold()),
}
_FEWEST_IN_A_PASS = 9  # fewer cases of one packed file are loaded one by one


class CatalogSnapshot:
    """The open cases, from entries in order of id. It never changes, so any thread may read it."""

    def __init__(self, entries: Sequence[Entry] = (), pasted: Mapping[str, Case] | None = None) -> None:
        self._pasted = pasted or {}  # by content key
        self._sorted: dict[Order, list[Entry]] = {}
        self.by_key: dict[str, Entry] = {}
        for entry in _without_pages_of_records(entries):
            copy = self.by_key.setdefault(entry.key, entry)
            if copy is not entry and _preference(entry) < _preference(copy):
                self.by_key[entry.key] = entry
        self.by_id = {entry.id: entry for entry in self}
        # Ids that more than one content goes by. A review export is expected to repeat its cases.
        repeated = {entry.id for entry in self if self.by_id[entry.id] is not entry}
        contents = Counter(
            entry.id for entry in self if entry.id in repeated and not is_of_reviews(entry.key)
        )
        self.conflicts = {case_id for case_id, count in contents.items() if count > 1}

    def __len__(self) -> int:
        return len(self.by_key)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.by_key.values())

    def origin(self, entry: Entry) -> Location | Case:
        """Where to load a case from or, for a pasted one, the case itself."""
        return entry.location or self._pasted[entry.key]

    def locate(self, key: str, case_id: str) -> Entry | None:
        """The case with this content or, if that has changed, one with its id."""
        return self.by_key.get(key) or self.by_id.get(case_id)

    def siblings(self, entry: Entry) -> list[Entry]:
        """The others of its family, and then those of its evaluation group."""
        related = [other for other in self if other.key != entry.key and entry.is_related(other)]
        return sorted(related, key=lambda other: other.family != entry.family)

    def load_variants(self, case: Case, token: CancelToken) -> list[Case]:
        """The other records that differ from `case` only in `N`, among those with its family or title."""
        key, own, title = program_key(case), content_key(case), short_title(case.title)
        near = [
            entry
            for entry in self
            if (case.family and entry.family == case.family)
            or (title[:20] in entry.title and short_title(entry.title) == title)
        ]
        loaded = (other for entry, other in self.load_many(near, token) if entry.key != own)
        return [other for other in loaded if isinstance(other, Case) and program_key(other) == key]

    def sorted_by(self, order: Order) -> list[Entry]:
        """An order by marks is left in order of id, for the library to sort by what it knows."""
        if order not in self._sorted:
            self._sorted[order] = sorted(self, key=_SORT_KEYS[order]) if order in _SORT_KEYS else list(self)
        return self._sorted[order]

    def load(self, entry: Entry) -> Case | LoadError:
        origin = self.origin(entry)
        try:
            return origin if isinstance(origin, Case) else load(origin)
        except LoadError as error:
            return error

    def load_many(
        self, entries: Sequence[Entry], token: CancelToken
    ) -> Iterator[tuple[Entry, Case | LoadError]]:
        """Load in the given order, except that all the cases of a packed file come in one pass over it."""
        packed = packed_files(entries)
        for entry in entries:
            token.check()
            if entry.file not in packed:
                yield entry, self.load(entry)
            elif together := packed[entry.file]:
                packed[entry.file] = []
                yield from _load_in_one_pass(together, token)


def _without_pages_of_records(entries: Sequence[Entry]) -> Iterable[Entry]:
    if not (pages := {stem_of(entry.key) for entry in entries if is_of_page(entry.key)}):
        return entries
    twins = pages.intersection(stem_of(entry.key) for entry in entries if not is_of_page(entry.key))
    return (entry for entry in entries if not (is_of_page(entry.key) and stem_of(entry.key) in twins))


def _preference(entry: Entry) -> tuple[bool, bool, bytes]:
    """Of two copies of a case, the lesser is kept."""
    return not entry.family, not entry.file, entry.file


def packed_files(entries: Sequence[Entry], fewest: int = _FEWEST_IN_A_PASS) -> dict[bytes, list[Entry]]:
    """Archives, arrays and compressed files, in which finding one case means reading those before it."""
    shared = defaultdict(list)
    for entry in entries:
        if entry.member or entry.item:
            shared[entry.file].append(entry)
    return {file: each for file, each in shared.items() if len(each) >= fewest and not _seekable(each)}


def _seekable(entries: list[Entry]) -> bool:
    """Offsets count unpacked bytes, so in a compressed file they soon lie past its end."""
    try:
        size = os.path.getsize(decode_name(entries[0].file))
    except OSError:
        return True  # each load will say what is wrong
    return all(not entry.member and entry.offset is not None and entry.offset < size for entry in entries)


def _load_in_one_pass(entries: list[Entry], token: CancelToken) -> Iterator[tuple[Entry, Case | LoadError]]:
    wanted = {(decode_name(entry.member), entry.item): entry for entry in entries}
    for case in discover([Path(decode_name(entries[0].file))]):
        token.check()
        at = case.location if isinstance(case, Case) else None
        if at and (at.member, at.item) in wanted:
            yield wanted.pop((at.member, at.item)), case
        if not wanted:
            return
    for entry in wanted.values():
        yield entry, LoadError(str(entry.location), "the case can no longer be read from there")
