"""A reviewer's work in progress on a case, which is not part of its history.

A case has a list of items of each kind. An edit removes the version of an item that it was made from and
adds the new one, so two windows that edit one note or repair leave two versions and lose neither.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from fmgui.casefiles.fixtures import fixture_json
from fmgui.casefiles.literals import call_json
from fmgui.casefiles.reviewed.records import call_from, fixture_from, from_json
from fmgui.model.case import Case
from fmgui.model.fixture import Call, Fixture
from fmgui.model.notes import Note

T = TypeVar("T")


@dataclass(frozen=True)
class WorkKind(Generic[T]):
    """One kind of work in progress, and how its items are stored."""

    name: str
    to_json: Callable[[T], Any]
    from_json: Callable[[Any], T]
    key: Callable[[T], Hashable] = lambda item: item  # items with equal keys are kept once


@dataclass(frozen=True)
class WorkEdit(Generic[T]):
    """A change to one case's items of one kind."""

    case: Case
    kind: WorkKind[T]
    removed: Sequence[T] = ()
    added: Sequence[T] = ()

    def applied_to(self, items: Sequence[T]) -> list[T]:
        """The newest come last."""
        key = self.kind.key
        gone = {key(item) for item in (*self.removed, *self.added)}
        kept = [item for item in items if key(item) not in gone]
        return list({key(item): item for item in (*kept, *self.added)}.values())


DRAFTS = WorkKind[Note]("drafts", asdict, lambda data: from_json(Note, data, "note"))
REPAIRS = WorkKind[str](
    "repairs", lambda code: {"code": code}, lambda data: from_json(str, data["code"], "code")
)
PROPOSED = WorkKind[Fixture]("proposed", fixture_json, fixture_from, lambda fixture: fixture.key)
OUTSIDE = WorkKind[Call]("outside", call_json, call_from, lambda call: call.key)  # outside the contract
