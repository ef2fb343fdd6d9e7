"""Runs one stage under the recorder, and reads what the child sends back as a Trace."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from fmgui.compare.sources import split_lines
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.model.trace import Scope, Site, Step, Trace, ValueText
from fmgui.model.values import decode
from fmgui.running import CancelToken, Runner
from fmgui.worker.trace.recorder import MAX_STEPS

_log = logging.getLogger(__name__)
_LONGEST_SITE = 2000
_DEEPEST_SITE = 100  # the tree is walked by recursion


def record(
    runner: Runner,
    case: Case,
    stage: Stage,
    call: Call,
    token: CancelToken | None = None,
    *,
    earlier: Sequence[Call] = (),
) -> Trace:
    """The call is stopped where its trace is cut, so that one that never ends can be traced too."""
    text, comparison = case.lineup[stage].text, case.comparison
    traced = runner.trace(
        text, case.entry, call, token, comparison=comparison, earlier=earlier, project=case.project
    )
    return trace_of(case, stage, *traced)


def trace_of(case: Case, stage: Stage, answer: Answer, data: dict[str, Any]) -> Trace:
    """From what one of the runner's methods for tracing gave."""
    try:
        return _read(answer, data, split_lines(case.lineup[stage].text.removeprefix("\ufeff")))
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        # The child died first, or the case's code tampered with the record.
        _log.info("no trace of %s of %s: %r; %s", stage, case.id, error, answer.fault)
        return Trace(answer)


def _read(answer: Answer, data: dict[str, Any], lines: list[str]) -> Trace:
    sites = _sites(data["sites"], lines)
    texts = [ValueText.of(str(text), str(snapshot)) for text, snapshot in data["texts"]]
    names = [str(text) for text, _ in data["texts"]]
    parts = [tuple(map(tuple, decode(paths))) for paths in data["parts"]]
    part_sets = [frozenset(paths) for paths in parts]
    rows = data["steps"][:MAX_STEPS]
    scopes = [Scope(None, None, 1, None)]
    counts: Counter[tuple[int, int]] = Counter()
    for site, parent, opener in data["scopes"][1:]:
        counts[site, parent] += 1
        opened = opener if opener in range(len(rows)) else None
        scopes.append(Scope(sites[site], scopes[parent], counts[site, parent], opened))

    def step(site: int, scope: int, values: list[int], *outcome: Any) -> Step:
        nodes = [sites[number] for number in values[::3]]
        shown = dict(zip(nodes, [texts[number] for number in values[1::3]], strict=True))
        origins = {node: parts[n] for node, n in zip(nodes, values[2::3], strict=True) if parts[n]}
        if not outcome:
            return Step(sites[site], scopes[scope], shown, origins)
        result, pairs, touched = outcome
        variables = {names[name]: texts[value] for name, value in zip(pairs[::2], pairs[1::2], strict=True)}
        result = None if result is None else texts[result]
        return Step(sites[site], scopes[scope], shown, origins, result, variables, part_sets[touched], True)

    return Trace(answer, tuple(sites), tuple(scopes), tuple([step(*row) for row in rows]), bool(data["cut"]))


def _sites(columns: list[Any], lines: list[str]) -> list[Site]:
    source = "\n".join(lines)
    line_offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    sites: list[Site] = []
    depths = {-1: 0}
    for syntax, detail, role, parent, first, start_byte, last, end_byte, kind in zip(*columns, strict=True):
        depths[len(sites)] = depths[parent] + 1
        if depths[parent] > _DEEPEST_SITE:
            raise ValueError("the code is nested too deeply")
        start, end = _character(lines[first - 1], start_byte), _character(lines[last - 1], end_byte)
        offset = line_offsets[first - 1] + start
        text = source[offset : min(line_offsets[last - 1] + end, offset + _LONGEST_SITE)]
        around = sites[parent] if parent >= 0 else None
        sites.append(
            Site(
                str(syntax),
                str(detail),
                str(role),
                str(kind),
                (first, start),
                (last, end),
                offset,
                text,
                around,
            )
        )
        if around:
            around.children.append(sites[-1])
    return sites


def _character(line: str, byte: int) -> int:
    """Python counts columns in UTF-8 bytes."""
    return byte if line.isascii() else len(line.encode(errors="replace")[:byte].decode(errors="ignore"))
