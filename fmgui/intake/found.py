"""What reading a file turns up."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from fmgui.intake.errors import READ_FAULTS, LoadError, NotACase, cause_of, reading
from fmgui.intake.record import Record, case_from_record
from fmgui.intake.summary import Summary, summary_of_case, summary_of_record
from fmgui.model.case import Case, Location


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
        name = "" if self.content.get("id") else fallback_id(self.location)
        return summary_of_record(self.content, self.location, name)


Findings = Iterator[Found | LoadError]


def fallback_id(location: Location) -> str:
    name = PurePath(location.member or location.path).name.partition(".")[0] or "case"
    return name if location.item is None else f"{name}-{location.item}"


def guarded(findings: Findings, location: Location, *, named: bool) -> Findings:
    """Turns a fault into one more finding, so that it stops only this file."""
    try:
        yield from findings
    except LoadError as error:
        yield error
    except READ_FAULTS as fault:
        if named or not isinstance(fault, NotACase):
            yield LoadError(str(location), cause_of(fault))
