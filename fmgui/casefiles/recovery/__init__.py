"""Restores white space that a program lost on its way here. Its hash is the only judge."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from fmgui.casefiles.recovery.layout import Layouts
from fmgui.casefiles.recovery.scan import ScannedCode, scan
from fmgui.casefiles.recovery.search import search
from fmgui.casefiles.text import plain_layout, unix_lines
from fmgui.model.case import Stage, sha256_of

MOST_LINES = 2000
MOST_CHARACTERS = 2**20
_ENDINGS = ("\n", "", "\n\n")
_TYPOGRAPHY = str.maketrans("“”‘’–", "\"\"''-", "\u200b\ufeff\xad")


class _Effort(NamedTuple):
    beam: int  # ways of nesting that are kept for each statement
    work: int  # in bytes hashed, so that the outcome does not depend on the machine


_QUICK = _Effort(12, 15_000_000)
_BRIEF = _Effort(12, 60_000_000)
_THOROUGH = _Effort(100, 1_000_000_000)


def recover_all(
    damaged: Mapping[Stage, tuple[str, str]], whole: list[str], *, copied: bool
) -> dict[Stage, str]:
    """From stages' texts and hashes, the texts that could be restored.

    `whole` are their intact siblings. `copied` is for text from a page, which is far more often damaged
    than edited; in a JSON record it is the other way round.
    """
    found = {stage: text for stage, claim in damaged.items() if (text := _at_once(*claim)) is not None}
    scans = {
        stage: [scan(reading) for reading in _readings(text)]
        for stage, (text, _) in damaged.items()
        if stage not in found and _is_searchable(text)
    }
    tried: set[tuple[Stage, _Effort, bool]] = set()
    while True:
        # The stages differ in a line or two, so one that is known all but gives the others away.
        sibling = next(filter(_is_searchable, (*found.values(), *whole)), None)
        attempts = (
            (stage, effort, sibling is not None)
            for effort in (_QUICK, _BRIEF, _THOROUGH)
            for stage in scans
            if stage not in found and effort in _efforts(scans[stage][0], copied, sibling is not None)
        )
        if not (attempt := next((attempt for attempt in attempts if attempt not in tried), None)):
            return found
        tried.add(attempt)
        stage, effort, _ = attempt
        text = _by_search(scans[stage], damaged[stage][1], scan(sibling) if sibling else None, effort)
        if text is not None:
            found[stage] = text


def _efforts(text: ScannedCode, copied: bool, has_sibling: bool) -> tuple[_Effort, ...]:
    if text.flattened or (copied and not has_sibling):
        return _BRIEF, _THOROUGH
    return (_BRIEF if copied else _QUICK,)


def _is_searchable(text: str) -> bool:
    return len(text) <= MOST_CHARACTERS and len(re.findall(r"\S.*", unix_lines(text))) <= MOST_LINES


def _readings(text: str) -> list[str]:
    """The text, and what it would be with each common accident of copying undone."""
    text = plain_layout(unix_lines(text))
    readings = [text, text.translate(_TYPOGRAPHY)]
    if re.search(r"&(?:lt|gt|quot|amp|#\d+);", text):
        readings.append(html.unescape(text))
    with suppress(UnicodeError):
        readings.append(text.encode("cp1252").decode())
    return list(dict.fromkeys(readings))


def _at_once(text: str, sha256: str) -> str | None:
    return next((guess for guess in _likely(text) if sha256_of(guess) == sha256), None)


def _likely(text: str) -> Iterator[str]:
    for reading in _readings(text):
        for ending in _ENDINGS:
            yield (guess := reading.rstrip("\n") + ending)
            yield guess.replace("\n", "\r\n")


def _by_search(
    readings: list[ScannedCode], sha256: str, sibling: ScannedCode | None, effort: _Effort
) -> str | None:
    for reading in readings:
        layouts = Layouts(reading, sibling, effort.beam)
        data = search(layouts.starts(), layouts.steps, bytes.fromhex(sha256), effort.work // len(readings))
        if data is not None:
            return data.decode("utf-8", "surrogatepass")
    return None
