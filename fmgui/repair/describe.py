"""Says how a candidate differs from `broken`: in words, and by the parts that the search made up."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, product
from keyword import iskeyword

from fmgui.casefiles import study_lines, with_repair
from fmgui.model.candidates import Candidate, Position, position_at
from fmgui.model.case import UNPROVEN, Case, Origin, Stage
from fmgui.repair.edits import code_by_owner, code_of
from fmgui.worker.editing.tokens import Token, changed_spans, token_changes, tokens_of
from fmgui.worker.repair.found import Found

_MOST_CHANGES = 3
_LONGEST_QUOTE = 60
_MOST_TOKENS_APART = 16
_ARITHMETIC = {"+", "-", "*", "/", "//", "%", "**"}
_CLAUSE = re.compile(r"^(and|or|if|not|,)\W|\W(and|or|else)$|^not$")
_WIDENINGS = sorted(product(range(11), repeat=2), key=sum)  # tokens to the left and to the right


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
    from_attempt = [text for text, _ in _changes(attempt, candidate)] if attempt else []
    by_attempt = f"attempt, with {', '.join(from_attempt)}" if 0 < len(from_attempt) <= _MOST_CHANGES else ""
    if len(changes) > _MOST_CHANGES:
        words = by_attempt or "several changes"
    elif by_attempt and len(words) > _LONGEST_QUOTE + len(by_attempt):
        words = by_attempt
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
    opens_bracket = any(
        _depths(tokens[run])[-1] for tokens, run in zip((old_tokens, new_tokens), runs[0], strict=True)
    )
    if opens_bracket or runs[-1][0].stop - runs[0][0].start <= _MOST_TOKENS_APART:
        (first, new_first), (last, new_last) = runs[0], runs[-1]
        runs = [(slice(first.start, last.stop), slice(new_first.start, new_last.stop))]
    changes = [_in_words(old_tokens, new_tokens, *run) for run in runs]
    if None in changes:
        return [(f"{_quoted(old)} to {_quoted(new)}", first_line)]
    return [(words, line) for words in changes if words]


def _in_words(old: list[Token], new: list[Token], before: slice, after: slice) -> str | None:
    """One run of changed tokens, quoted with as much around it as makes whole expressions, if any does."""
    was, now = _joined(old[before]), _joined(new[after])
    if not (was + now).strip("() "):
        return ""
    if was and now and (_is_sign(was + " " + now) or len(old[before]) == len(new[after]) == 1):
        return f"{_quoted(was)} to {_quoted(now)}"
    is_clause = bool(_CLAUSE.search(was or now)) and not (was and now)
    for left, right in () if is_clause else _WIDENINGS:
        if left <= min(before.start, after.start) and before.stop + right <= len(old):
            spans = [slice(run.start - left, run.stop + right) for run in (before, after)]
            is_alike = _is_a_list(old[spans[0]]) == _is_a_list(new[spans[1]])
            if is_alike and _is_whole(old, spans[0]) and _is_whole(new, spans[1]):
                return f"{_quoted(_joined(old[spans[0]]))} to {_quoted(_joined(new[spans[1]]))}"
    if min(_depths(old[before]) + _depths(new[after])) < 0 or (was and now and "\n" in was + now):
        return None
    if was and now:
        return f"{_quoted(was)} to {_quoted(now)}"
    return f"{_quoted(was or now)} {'removed' if was else 'added'}"


def _is_sign(code: str) -> bool:
    return all(iskeyword(word) or not re.search(r"[\w'\"()\[\]{},]", word) for word in code.split())


def _is_whole(tokens: list[Token], span: slice) -> bool:
    """Whether these tokens are an expression or a statement, and not cut out of a call or a sum."""
    if not tokens[span]:
        return False
    previous = tokens[span.start - 1].text if span.start else "("
    follows_value = bool(re.search(r"[\w)\]'\"]$", previous)) and not iskeyword(previous)
    if (follows_value or previous in (".", *_ARITHMETIC)) and "\n" not in tokens[span.start].space:
        return False
    for following in tokens[span.stop : span.stop + 1]:
        if following.text in ("(", "[", ".", *_ARITHMETIC) and "\n" not in following.space:
            return False
    try:
        ast.parse(_outline(tokens[span]))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return tokens[span][-1].text != ","


def _depths(tokens: list[Token]) -> list[int]:
    """How many brackets are open before each token, and at the end."""
    return list(accumulate(((token.text in "([{") - (token.text in ")]}") for token in tokens), initial=0))


def _is_a_list(tokens: list[Token]) -> bool:
    """Whether there is a comma outside all brackets."""
    return any(token.text == "," and not depth for token, depth in zip(tokens, _depths(tokens), strict=False))


def _outline(tokens: list[Token]) -> str:
    """The code with `x` for each literal, so that parsing it warns of nothing."""
    return " ".join("x" if token.text[0] in "'\"0123456789" else token.text for token in tokens)


def _joined(tokens: list[Token]) -> str:
    return "".join(token.space + token.text for token in tokens).lstrip()


def _quoted(code: str) -> str:
    code = " ".join(code.split())
    half = _LONGEST_QUOTE // 2
    return f"`{code}`" if len(code) <= _LONGEST_QUOTE else f"`{code[:half]}…{code[1 - half :]}`"
