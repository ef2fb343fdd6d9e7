"""Checks a case's published programs against their hashes, and recovers those damaged in copying."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fmgui.casefiles.recovery import recover_all
from fmgui.casefiles.syntax import syntax_fault
from fmgui.casefiles.text import plain_layout, unix_lines
from fmgui.model.case import Integrity, Origin, Recording, Source, Stage, sha256_of


@dataclass(frozen=True)
class ReceivedSource:
    """A program as it arrived, with the hash and results that came with it."""

    text: str
    sha256: str | None = None
    recording: Recording | None = None


def confirm(received: Mapping[Stage, ReceivedSource], *, copied: bool) -> dict[Stage, Source]:
    """Each program as a `Source` with its integrity. `copied` says that they come from a page's text."""
    claimed = {stage: (one.text, one.sha256) for stage, one in received.items() if one.sha256}
    exact = {stage: text for stage, (text, sha256) in claimed.items() if sha256_of(text) == sha256}
    damaged = {stage: claim for stage, claim in claimed.items() if stage not in exact}
    recovered = recover_all(damaged, list(exact.values()), copied=copied) if damaged else {}
    return {stage: _source(one, stage in exact, recovered.get(stage)) for stage, one in received.items()}


def _source(received: ReceivedSource, exact: bool, recovered: str | None) -> Source:
    text, note = received.text, ""
    if exact:
        integrity = Integrity.EXACT
    elif recovered is not None:
        integrity, text = Integrity.RECOVERED, recovered
        note = f"Recovered: {_restored(received.text, text)} restored, and the text now matches its SHA-256."
    else:
        integrity = Integrity.MISMATCH if received.sha256 else Integrity.UNHASHED
        text = plain_layout(text)
        note = _doubt(text, integrity)
    return Source(Origin.PUBLISHED, text, "", integrity, received.sha256, received.recording, note)


def _restored(damaged: str, whole: str) -> str:
    before, after = (unix_lines(text).rstrip("\n").split("\n") for text in (damaged, whole))
    pairs = list(zip(filter(str.strip, before), filter(str.strip, after), strict=False))
    changes = {
        "indentation": any(old.rstrip() != new.rstrip() and old.strip() == new.strip() for old, new in pairs),
        "blank lines": [not line.strip() for line in before] != [not line.strip() for line in after],
        "trailing spaces": any(old != new and old.rstrip() == new.rstrip() for old, new in pairs),
        "characters changed in copying": any(old.strip() != new.strip() for old, new in pairs),
        "line endings": damaged.count("\r") != whole.count("\r"),
    }
    return ", ".join(name for name, changed in changes.items() if changed) or "the final newline"


def _doubt(text: str, integrity: Integrity) -> str:
    note = "No SHA-256 came with this text, so it is unconfirmed."
    if integrity is Integrity.MISMATCH:
        note = "This text does not match its SHA-256: it was edited, or is too damaged to recover."
    fault = syntax_fault(text)
    if fault and "indented block" in fault and not re.search(r"^[ \t]+\S", text, re.MULTILINE):
        return f"{note} It has lost its indentation, so it cannot run. The JSON record would keep it."
    return f"{note} It cannot run: {fault}." if fault else note
