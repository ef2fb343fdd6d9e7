"""`fmgui suggest`: search for a repair of each case."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from difflib import unified_diff
from typing import Any

from fmgui.casefiles.suggestions import as_suggestion
from fmgui.cli import options
from fmgui.cli.progress import progress_bar
from fmgui.cli.status import Status, emit, emit_json, say
from fmgui.files import write_file
from fmgui.model.candidates import CandidateSearch
from fmgui.model.case import UNPROVEN, Case, Stage
from fmgui.model.prose import counted
from fmgui.model.run import Answer, CaseRun, Verdict
from fmgui.model.values import encode, show
from fmgui.repair import find_candidates
from fmgui.workflows.outputs import Output


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_seed(parser)
    options.add_json(parser)
    options.add_output(parser, help="write one case's first suggested repair, for --repair")
    options.add_running(parser)


def run(args: Namespace) -> Status:
    inputs, status = options.Inputs(args), Status.OK
    with options.open_runner(args) as runner, progress_bar("Searching") as advance:
        for case in [inputs.only()] if args.output else inputs:
            inputs.check_output(Output.EDITABLE, case)
            case = replace(case, local_repair=None)
            not_run = CaseRun(case, (), Verdict(holds=False), runner.python_version())
            search = find_candidates(runner, not_run, seed=args.seed, siblings=inputs.siblings_of(case))
            if args.json:
                emit_json(_as_json(case, search))
            else:
                emit("\n".join(_as_lines(case, search)))
            if args.output and search.candidates:
                write_file(args.output, as_suggestion(search.candidates[0].repair.code).encode())
                say(f"wrote {args.output} ({UNPROVEN})")
            elif args.output:
                say(f"{args.output} was not written: there is no suggested repair")
            status = max(status, Status.OK if search.candidates else Status.NOT_OK)
            advance(case.id)
    return max(inputs.status, status)


def _as_json(case: Case, search: CandidateSearch) -> dict[str, Any]:
    return {
        "id": case.id,
        "seed": search.seed,
        "tried": search.tried,
        "candidates": [
            {
                "source": candidate.repair.code,
                "edit": candidate.edit,
                "line": candidate.line,
                "from": candidate.sibling,
            }
            for candidate in search.candidates
        ],
        "undecided": [
            {
                "args": encode(list(question.call.args)),
                "kwargs": encode(dict(question.call.kwargs)),
                "answers": [None if answer.fault else encode(answer.value) for answer in question.answers],
                "errors": [answer.fault.message if answer.fault else None for answer in question.answers],
            }
            for question in search.undecided
        ],
        "why_none": search.why_none or None,
    }


def _as_lines(case: Case, search: CandidateSearch) -> Iterator[str]:
    if not search.candidates:
        yield f"{case.id}: no suggested repair. {search.why_none}"
        return
    found = counted(len(search.candidates), "suggested repair")
    yield f"{case.id}: {found} among {counted(search.tried, 'edit')}"
    for number, candidate in enumerate(search.candidates, 1):
        yield f"  {number}. line {candidate.line}: {candidate.edit} ({UNPROVEN})"
        if number == 1:
            broken, repaired = case.sources[Stage.BROKEN].text, candidate.repair.source.text
            diff = list(unified_diff(broken.splitlines(), repaired.splitlines(), lineterm="", n=0))[2:]
            yield from (f"       {line}" for line in diff if not line.startswith("@@"))
    for question in search.undecided:
        yield f"  The fixtures leave open: {question.call.written(case.entry)}"
        yield from (f"       {n}. {_shown(answer)}" for n, answer in enumerate(question.answers, 1))


def _shown(answer: Answer) -> str:
    return answer.fault.message if answer.fault else show(answer.value)
