"""Which stored contents are versions of one case. An id alone does not say: two folders may be `bug1`.

Versions of one case have the same id and the same uid. Where there is no uid, they must also share most of
their code or most of their fixtures. A folder that has no id but its name is followed when it is renamed.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, partial

from fmgui.casefiles.reviewed.content import Content, content_of, fingerprint_of, fixtures_in, split_stage
from fmgui.casefiles.reviewed.records import Record
from fmgui.model.case import CASE_STAGES, Case
from fmgui.model.review import Dismissal, HistoryEntry, Review

VersionKey = tuple[str, str, str]  # id, uid and fingerprint
# Lines that unrelated programs have in common.
_COMMONPLACE = ("#", "import ", "from ", "else:", "try:", "pass", "break", "continue")


@dataclass(frozen=True)
class Version:
    """One content of a case."""

    id: str
    uid: str
    fingerprint: str
    # Called only where it is needed. It is empty for work and dismissals that are older than version 3.
    read_content: Callable[[], Content] = field(compare=False)
    folder: str = field(default="", compare=False)  # where it was seen, if its id is just that folder's name
    was_signed_before_uids: Callable[[], bool] = field(default=bool, compare=False)

    @property
    def key(self) -> VersionKey:
        return self.id, self.uid, self.fingerprint

    @cached_property
    def content(self) -> Content:
        return self.read_content()

    @cached_property
    def code(self) -> set[str]:
        lines = (line.strip() for stage in CASE_STAGES for line in split_stage(self.content, stage).code)
        return {line for line in lines if line and not line.startswith(_COMMONPLACE)}

    @cached_property
    def fixtures(self) -> set[tuple[str, str]]:
        return {(fixture.input, fixture.expected) for fixture in fixtures_in(self.content)}


def version_of(case: Case) -> Version:
    content = content_of(case)
    folder = os.path.realpath(case.location.path) if case.id_inferred and case.location else ""
    return Version(case.id, case.uid, fingerprint_of(content), lambda: content, folder)


def version_key(entry: HistoryEntry) -> VersionKey:
    return entry.case, entry.uid, entry.fingerprint


def versions_of(case: Version, stored: Sequence[Version]) -> set[Version]:
    """`case`, and those of `stored` that lead to it, through any number of edits."""
    others = [version for version in stored if version.uid == case.uid and version != case]
    found = {case}
    pending = [case, *(other for other in others if case.folder and other.fingerprint == case.fingerprint)]
    while pending:
        found.update(pending)
        others = [other for other in others if other not in found]
        pending = [
            other
            for other in others
            if any(_is_edit(own, other) or (case.folder and _is_renaming(own, other)) for own in pending)
        ]
    # Of some older versions only the id is known. They go with the case that was signed under it then or,
    # where that does not tell, with every case of that id: to hide them could be to lose them.
    ids = {version.id for version in found}
    namesakes = [version for version in stored if version.id in ids and version.uid == case.uid]
    unknown = {other for other in namesakes if other not in found and not other.content}
    signed_then = {version for version in namesakes if unknown and version.was_signed_before_uids()}
    return found if signed_then and signed_then.isdisjoint(found) else found | unknown


def histories(records: Iterable[Record]) -> list[list[Record]]:
    """`records` parted by case, in order of id, and each case's oldest first."""
    by_id = defaultdict(list)
    for record in sorted(records, key=lambda record: record.order):
        by_id[record.entry.case, record.entry.uid].append(record)
    return [history for _, namesakes in sorted(by_id.items()) for history in _parted(namesakes)]


def _parted(records: Sequence[Record]) -> Iterable[list[Record]]:
    while records:
        entries = [record.entry for record in records]
        contents = {version_key(entry): _content_in(entry) for entry in entries}
        contents |= {version_key(entry): content for entry in entries if (content := _content_in(entry))}
        older = {version_key(entry) for entry in entries if isinstance(entry, Review) and not entry.record}
        versions = [
            Version(*key, dict(content).copy, "", partial(older.__contains__, key))
            for key, content in contents.items()
        ]
        latest = max(reversed(versions), key=lambda version: bool(version.content))
        own = {version.key for version in versions_of(latest, versions)}
        yield [record for record in records if version_key(record.entry) in own]
        records = [record for record in records if version_key(record.entry) not in own]


def _content_in(entry: HistoryEntry) -> Content:
    return entry.content if isinstance(entry, Review | Dismissal) else {}


def _is_edit(one: Version, other: Version) -> bool:
    if one.id != other.id:
        return False
    return (
        bool(one.uid) or _mostly_shared(one.code, other.code) or _mostly_shared(one.fixtures, other.fixtures)
    )


def _is_renaming(one: Version, other: Version) -> bool:
    """Whether `other` is `one` under its former name. If its folder is still there, it was copied."""
    if not other.folder:
        return one.fingerprint == other.fingerprint
    return (
        not os.path.exists(other.folder)
        and _mostly_shared(one.code, other.code)
        and _mostly_shared(one.fixtures, other.fixtures)
    )


def _mostly_shared(one: Set[Hashable], other: Set[Hashable]) -> bool:
    return 2 * len(one & other) > min(len(one), len(other))
