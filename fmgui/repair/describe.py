"""Says how a candidate differs from `broken`: in words, and by the parts that the search made up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from fmgui.casefiles import study_lines, with_repair
from fmgui.model.candidates import Candidate, Position, position_at
from fmgui.model.case import UNPROVEN, Case, Origin, Stage
from fmgui.repair.edits import code_by_owner, code_of
from fmgui.worker.editing.tokens import Token, changed_spans, token_changes, tokens_of
from fmgui.worker.repair.found import Found

_MOST_CHANGES = 3
_LONGEST_QUOTE = 60


def as_candidate(case: Case, program: Found, siblings: Sequence[Case]) -> Candidate:
    """The program set into the case's harness, and marked as ours."""
    broken = code_of(case, Stage.BROKEN)
    edit, line = describe_edit(broken, code_of(case, Stage.ATTEMPT), program.code)
    if publisher := code_by_owner(siblings, Stage.FIXED).get(program.code):
        edit += f", as in the repair that {publisher} publishes"
    elif program.sibling:
        edit += f", as in its sibling {program.sibling}"
    line += study_lines(case, Stage.BROKEN).stop - 1 - len(broken.splitlines())
    repaired = with_repair(case, program.code)
    repair = repaired.local_repair
    assert repair
    note = f"A {UNPROVEN}. It is fmgui's, not the archive's: {edit}."
    repair = replace(repair, source=replace(repair.source, origin=Origin.CANDIDATE, note=note))
    made_up = () if program.sibling else tuple(_made_up(repaired))
    return Candidate(repair, edit, line, program.sibling, made_up)


def _made_up(repaired: Case) -> Iterator[tuple[Position, Position]]:
    """Where the repair differs from `broken`, on a line that neither `broken` nor `attempt` has."""

    def above_harness(stage: Stage) -> str:
        lines = repaired.lineup[stage].text.split("\n")
        return "\n".join(lines[: study_lines(repaired, stage).stop - 1])

    text = above_harness(repaired.repair_stage)
    written = code_of(repaired, Stage.BROKEN) + code_of(repaired, Stage.ATTEMPT)
    known, lines = set(map(str.strip, written.split("\n"))), text.split("\n")
    for start, end in changed_spans(text, above_harness(Stage.BROKEN)):
        first, last = position_at(text, start), position_at(text, end)
        if start < end and not known.issuperset(map(str.strip, lines[first[0] - 1 : last[0]])):
            yield first, last


def describe_edit(broken: str, attempt: str, candidate: str) -> tuple[str, int]:
    """The edit, and its first line in `broken`. Each is the code under study, without its harness."""
    changes = _changes(broken, candidate)
    if not changes:
        return "no change", 1
    words = ", ".join(text for text, _ in changes)
    if len(changes) > _MOST_CHANGES:
        from_attempt = [text for text, _ in _changes(attempt, candidate)]
        is_near = attempt and 0 < len(from_attempt) <= _MOST_CHANGES
        words = f"attempt, with {', '.join(from_attempt)}" if is_near else "several changes"
    return words, changes[0][1]


def _changes(old: str, new: str) -> list[tuple[str, int]]:
    """Each change in words, with its line in `old`."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    old_words, new_words = list(map(str.strip, old_lines)), list(map(str.strip, new_lines))
    is_move = Counter(old_words) == Counter(new_words)
    # A line that a new guard only indents is no change, but one that leaves its loop is.
    compared = (old_lines, new_lines) if is_move else (old_words, new_words)
    runs = SequenceMatcher(None, *compared, autojunk=False).get_opcodes()
    hunks = [(old_words[a:b], new_words[c:d], a + 1) for tag, a, b, c, d in runs if tag != "equal"]
    if hunks and is_move:
        removed, _, line = next(hunk for hunk in hunks if hunk[0])
        return [(f"{_quoted(removed[0])} moved", line)]
    changes = []
    for removed, added, line in hunks:
        if not added:
            changes.append((f"{_quoted(' '.join(removed))} removed", line))
        elif removed:
            changes += _changes_within("\n".join(removed), "\n".join(added), line)
        elif not all(text.startswith(("import ", "from ")) for text in added):
            changes.append((f"{_quoted(' '.join(added))} added", min(line, len(old_lines))))
    return changes


def _changes_within(old: str, new: str, first_line: int) -> list[tuple[str, int]]:
    old_tokens, new_tokens = tokens_of(old), tokens_of(new)
    runs = token_changes(old_tokens, new_tokens)
    if not runs:
        return []
    line = first_line + old.count("\n", 0, old_tokens[min(runs[0][0].start, len(old_tokens) - 1)].start)
    # Changes that lie close together, such as both ends of a new call, read better as one.
    if len(runs) > 1 and runs[-1][0].stop - runs[0][0].start <= 16:
        (first, new_first), (last, new_last) = runs[0], runs[-1]
        runs = [(slice(first.start, last.stop), slice(new_first.start, new_last.stop))]
    changes = []
    for before, after in runs:
        was, now = _joined(old_tokens[before]), _joined(new_tokens[after])
        if not (was + now).strip("() "):
            continue
        # Quote on, through what both share, to where brackets close and a lone sign has its operand.
        for token, (space, *_) in zip(old_tokens[before.stop :], new_tokens[after.stop :], strict=False):
            if _open_brackets(was) <= 0 and _open_brackets(now) <= 0 and len(was + now) > 1:
                break
            was, now = was + token.space + token.text, now + space + token.text
        if now in (")", "]", "}") and was.endswith(now) and _open_brackets(was[:-1]) > 0:
            was, now = was[:-1] + now, ""  # the bracket that was matched is an inner one
        while was[-1:] == now[-1:] and _open_brackets(was) < 0:
            was, now = was[:-1], now[:-1]
        if was and now:
            changes.append((f"{_quoted(was)} to {_quoted(now)}", line))
        else:
            changes.append((f"{_quoted(was or now)} {'removed' if was else 'added'}", line))
    return changes


def _open_brackets(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _joined(tokens: list[Token]) -> str:
    return "".join(token.space + token.text for token in tokens).lstrip()


def _quoted(code: str) -> str:
    code = " ".join(code.split())
    return f"`{code}`" if len(code) <= _LONGEST_QUOTE else f"`{code[: _LONGEST_QUOTE - 1]}…`"
