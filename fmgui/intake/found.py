"""What reading a file turns up."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from fmgui.intake.errors import READ_FAULTS, LoadError, NotACase, Unreadable, cause_of, reading
from fmgui.intake.record import Record, case_from_record, record_id
from fmgui.intake.summary import Summary, summary_of_case, summary_of_record
from fmgui.intake.text import storable
from fmgui.model.case import Case, Location

_NEIGHBOURS = 10


class Found(NamedTuple):
    """A record stays as it was parsed until its case is wanted, because a catalog needs far less."""

    location: Location
    content: Record | Case

    def case(self) -> Case:
        if isinstance(self.content, Case):
            return self.content
        with reading(self.location):
            return case_from_record(self.content, self.location, fallback_id(self.location))

    def summary(self) -> Summary:
        if isinstance(self.content, Case):
            return summary_of_case(self.content, self.location)
        try:
            name = record_id(self.content) or fallback_id(self.location)
            return summary_of_record(self.content, self.location, name)
        except Unreadable as fault:
            raise LoadError(str(self.location), str(fault)) from fault


Findings = Iterator[Found | LoadError]


def fallback_id(location: Location) -> str:
    name = PurePath(location.member or location.path).name.partition(".")[0] or "case"
    return storable(name if location.item is None else f"{name}-{location.item}")


def guarded(findings: Findings, location: Location, *, named: bool) -> Findings:
    """Turns a fault into one more finding, so that it stops only this file."""
    try:
        yield from findings
    except LoadError as error:
        yield error
    except READ_FAULTS as fault:
        if named or not isinstance(fault, NotACase):
            yield LoadError(str(location), cause_of(fault))


def best_described(case: Case, location: Location, neighbours: Iterable[Findings]) -> Found:
    """Bare programs that lie beside their own record or page are that case, not a second one."""
    if not (case.fixtures or case.title or case.contract):
        for findings in islice(neighbours, _NEIGHBOURS):
            with suppress(LoadError):
                if isinstance(first := next(findings, None), Found) and _holds(first.case(), case):
                    return first
    return Found(location, case)


def _holds(record: Case, bare: Case) -> bool:
    return all(
        source.text.rstrip() == record.sources[stage].text.rstrip()
        for stage, source in bare.sources.items()
        if source.present
    )
