"""Measures explanations against known faults: python tests/benchmarks/explain.py CASES ANSWERS [--verbose]

ANSWERS has a JSON line for each case, with its `id`, the `faulty_lines` of `broken`, the `shape` of its data
and its `repair`. Only this script reads them. With --repaired, that repair is the reference.
"""

import json
import statistics
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from fmgui.casefiles import discover
from fmgui.casefiles.repairs import with_repair
from fmgui.compare.grid import build_rows, telling_first
from fmgui.explain.explanation import explain
from fmgui.explain.smallest import smallest_failing
from fmgui.model.case import Stage
from fmgui.pictures import NO_PICTURE, picture_name
from fmgui.repair import with_candidate
from fmgui.running import Runner, verify_case


def timed(function, *args):
    start = time.perf_counter()
    return function(*args), (time.perf_counter() - start) * 1000


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--repaired", action="store_true")
    parser.add_argument("--verbose", action="store_true")
    args = parser.parse_args()
    answers = {answer["id"]: answer for answer in map(json.loads, args.answers.read_text().splitlines())}
    lines, pictured, explaining, shrinking = Counter(), [], [], []
    with Runner() as runner:
        for case in discover([args.cases]):
            answer = answers[case.id]
            if args.repaired and not case.reference_stage:
                case = with_repair(case, answer["repair"], "the known repair")
            run = with_candidate(runner, verify_case(runner, case, all_variants=True))
            row = telling_first(
                build_rows(stage_run for stage_run in run.runs if stage_run.variant == case.variant)
            )[0]
            explanation, milliseconds = timed(explain, runner, run.case, row)
            explaining.append(milliseconds)
            smallest, milliseconds = timed(smallest_failing, runner, run, row)
            shrinking += [milliseconds] if smallest else []
            found = explanation.divergence
            verdict = "none" if not found else "faulty" if found.line in answer["faulty_lines"] else "other"
            lines[verdict] += 1
            picture = picture_name(
                case, row.checks[Stage.BROKEN], [c for stage_run in run.runs for c in stage_run.checks]
            )
            pictured += [picture != NO_PICTURE] if answer.get("shape") != "scalar" else []
            if args.verbose or verdict != "faulty":
                print(f"{case.id} {verdict} {found and found.line} {picture}: {explanation.summary}")
    print(f"divergence on a faulty line {lines['faulty']}, on another {lines['other']}, none {lines['none']}")
    print(f"a picture for {sum(pictured)} of the {len(pictured)} that are not scalar")
    for name, times in {"explanation": explaining, "smallest input": shrinking}.items():
        print(f"{name}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
