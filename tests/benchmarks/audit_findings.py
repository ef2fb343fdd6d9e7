"""What the audit finds on cases whose answers are known:

    python -m tests.benchmarks.audit_findings CASES.jsonl ANSWERS.jsonl [--id ID ...]

A line of ANSWERS has a case's `id`, its right `repair`, and perhaps `weak`: whether a small wrong edit of
that repair is known to pass every fixture.

Each case is audited by the real command in a new process, so the time includes starting, running the stages
and the search for a candidate. It is then audited again without the fixtures that `broken` fails, and with
the right repair as its published one.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from fmgui.audit import audit_case
from fmgui.casefiles import code_under_study, discover
from fmgui.compare.grid import build_rows
from fmgui.model.case import Stage
from fmgui.model.values import encode
from fmgui.running import Runner, verify_case
from tests.benchmarks.audit import cpu_of_children
from tests.support import fmgui, json_lines

SURVIVES = "wrong-solution-survives"


def timed_audit(path, case):
    start, cpu = time.perf_counter(), cpu_of_children()
    [audit] = json_lines(fmgui("audit", path, "--id", case.id, "--json"))
    return audit, time.perf_counter() - start, cpu_of_children() - cpu


def exposes_hidden_bug(runner, case, repair, folder):
    """Whether there is a `bug-unexposed` with only the fixtures that `broken` passes."""
    rows = build_rows(verify_case(runner, case, all_variants=True).runs)
    passed = [row for row in rows if row.call and Stage.BROKEN not in row.missed_by]
    folder.mkdir()
    (folder / "broken.py").write_text(code_under_study(case, Stage.BROKEN))
    (folder / "fixed.py").write_text(repair)
    fixtures = (
        {
            "args": encode(list(row.call.args)),
            "kwargs": encode(dict(row.call.kwargs)),
            "expected": encode(row.expected),
        }
        for row in passed
    )
    (folder / "fixtures.jsonl").write_text("".join(json.dumps(each) + "\n" for each in fixtures))
    [hidden] = discover([folder])
    audit = audit_case(runner, verify_case(runner, hidden, all_variants=True))
    return any(finding.code == "bug-unexposed" and finding.witness for finding in audit.findings)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--id", nargs="+")
    args = parser.parse_args()
    answers = {each["id"]: each for each in map(json.loads, args.answers.read_text().splitlines())}
    results = []
    print(f"{'case':<10}{'reference':<11}{'weak':<7}{'survivor':<10}{'errors':<8}{'hidden bug':<12}seconds")
    with tempfile.TemporaryDirectory() as home, Runner() as runner:
        os.environ["FMGUI_HOME"] = home
        for number, case in enumerate(discover([args.cases])):
            if args.id and case.id not in args.id:
                continue
            audit, seconds, cpu = timed_audit(args.cases, case)
            findings, weak = audit["findings"], answers[case.id].get("weak", False)
            survivor = next((each["severity"] for each in findings if each["code"] == SURVIVES), "")
            errors = sum(each["severity"] == "error" for each in findings)
            exposed = exposes_hidden_bug(
                runner, case, answers[case.id]["repair"], Path(home, f"case{number}")
            )
            results.append((weak, survivor, errors, exposed, seconds, cpu))
            found = "found" if exposed else "missed"
            cells = f"{case.id:<10}{audit['reference']!s:<11}{weak!s:<7}{survivor:<10}{errors:<8}{found:<12}"
            print(f"{cells}{seconds:.2f} ({cpu:.2f} of CPU)", flush=True)
    for weak, name in ((True, "weak"), (False, "other")):
        survivors = [survivor for is_weak, survivor, *_ in results if is_weak == weak]
        print(
            f"{SURVIVES}: {sum(map(bool, survivors))} of {len(survivors)} {name} cases, "
            f"{survivors.count('warning')} as a warning"
        )
    _, _, errors, exposed, seconds, cpu = zip(*results, strict=True)
    print(f"errors: {sum(errors)}")
    print(f"bug-unexposed: {sum(exposed)} of {len(results)}")
    print(f"whole audit: median {median(seconds):.2f} s, longest {max(seconds):.2f} s")
    print(f"its CPU time: median {median(cpu):.2f} s, longest {max(cpu):.2f} s")


if __name__ == "__main__":
    main()
