"""What changed in a case since it was signed, in a reviewer's terms. No case code runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from fmgui.casefiles.reviewed.content import (
    FIXTURE_LINE,
    PARTS,
    Content,
    WrittenFixture,
    fixtures_in,
    split_stage,
)
from fmgui.model.case import CASE_STAGES
from fmgui.model.prose import counted, first_few

_LONGEST_VALUE = 120
_MOST_DETAILS = 40


@dataclass(frozen=True)
class Change:
    """One thing that is not as it was signed: a few words, and then either lines to read or texts to diff."""

    summary: str
    details: tuple[str, ...] = ()
    before: str = ""
    after: str = ""


def changed_parts(before: Content, after: Content) -> list[str]:
    return [str(part) for part in PARTS if before.get(part) != after.get(part)]


def describe_changes(before: Content, after: Content) -> list[Change]:
    """Between two results of `content_of`. Fixtures come first, however many sources repeat them."""
    if before == after:
        return []
    old_fixtures, new_fixtures = fixtures_in(before), fixtures_in(after)
    changes = list(_fixture_changes(old_fixtures, new_fixtures))
    elsewhere = False
    for part in ("contract", *CASE_STAGES, "rules"):
        old, new = before.get(part, ""), after.get(part, "")
        if old == new:
            continue
        if not (old and new) and part != "rules":
            changes.append(Change(f"`{part}` {'appeared' if new else 'went missing'}", (), old, new))
        elif part not in CASE_STAGES:
            changes.append(Change(f"{part} changed", (), old, new))
        elif code := _code_change(part, before, after):
            changes.append(code)
        else:
            elsewhere = True
    if (old := before.get("project", "")) != (new := after.get("project", "")):
        lines = set(old.splitlines()) ^ set(new.splitlines())
        names = sorted({line.rpartition(": ")[0] or line for line in lines})
        changes.append(Change(f"the project's {first_few(names, 3)} changed", tuple(names[:_MOST_DETAILS])))
    in_fixtures = elsewhere or before.get("fixtures") != after.get("fixtures")
    if in_fixtures and set(old_fixtures) == set(new_fixtures):
        changes.insert(0, Change("the same fixtures, arranged differently"))
    return changes


def _fixture_changes(before: Sequence[WrittenFixture], after: Sequence[WrittenFixture]) -> Iterator[Change]:
    kept = set(before) & set(after)
    removed, added = ([fixture for fixture in side if fixture not in kept] for side in (before, after))
    edits = []
    # A removed and an added fixture that agree in two of their three fields are one that was edited.
    for index, noun in ((2, "expected value"), (0, "label"), (1, "input")):
        pairs = _take_pairs(removed, added, index)
        lines = [f"{old.label}: {_cut(old[index])} → {_cut(new[index])}" for old, new in pairs]
        edits.append((noun, "changed", lines))
    listed = [("fixture", "added", _lines(added)), ("fixture", "removed", _lines(removed))]
    for noun, verb, lines in listed + edits:
        if lines:
            rest = [f"and {len(lines) - _MOST_DETAILS} more"] if len(lines) > _MOST_DETAILS else []
            yield Change(f"{counted(len(lines), noun)} {verb}", (*lines[:_MOST_DETAILS], *rest))


def _take_pairs(
    removed: list[WrittenFixture], added: list[WrittenFixture], index: int
) -> list[tuple[WrittenFixture, WrittenFixture]]:
    """The pairs that differ only in the field at `index`, which it takes out of both lists."""

    def rest(fixture: WrittenFixture) -> tuple[str, ...]:
        return fixture[:index] + fixture[index + 1 :]

    waiting = defaultdict(list)
    for new in reversed(added):
        waiting[rest(new)].append(new)
    pairs = [(old, waiting[rest(old)].pop()) for old in removed if waiting[rest(old)]]
    taken = {fixture for pair in pairs for fixture in pair}
    for fixtures in (removed, added):
        fixtures[:] = [fixture for fixture in fixtures if fixture not in taken]
    return pairs


def _lines(fixtures: Iterable[WrittenFixture]) -> list[str]:
    return [f"{label}: {_cut(given)} gives {_cut(expected)}" for label, given, expected in fixtures]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"


def _code_change(stage: str, before: Content, after: Content) -> Change | None:
    """None where only the fixtures in the source changed."""
    old, new = split_stage(before, stage).lines, split_stage(after, stage).lines
    numbers = [number for number, line in enumerate(new, 1) if line != FIXTURE_LINE]
    old_code, new_code = ([line for line in lines if line != FIXTURE_LINE] for lines in (old, new))
    spans = []
    for tag, _, _, start, end in SequenceMatcher(None, old_code, new_code).get_opcodes():
        if tag != "equal":
            # Lines that were deleted go by the number of the line that took their place.
            touched = numbers[start:end] or numbers[start : start + 1] or [len(new)]
            spans.append(f"{touched[0]}–{touched[-1]}" if len(touched) > 1 else str(touched[0]))
    if not spans:
        return None
    noun = "line" if len(spans) == 1 and spans[0].isdecimal() else "lines"
    return Change(f"`{stage}` {noun} {first_few(spans, 3)}", (), "\n".join(old), "\n".join(new))
