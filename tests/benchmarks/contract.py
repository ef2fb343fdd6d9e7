"""How many of the audit's examples, and of the smallest failing inputs, are inside the contract:

    python -m tests.benchmarks.contract CASES.jsonl ANSWERS.jsonl [--show]

A line of ANSWERS has a case's `id`, and the source of its `requires`. The audit is not told of it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from fmgui.model.fixture import Call
from fmgui.model.values import decode
from fmgui.running import Runner
from tests.benchmarks.audit import cpu_of_children


def lines_of(command, cases):
    done = subprocess.run([sys.executable, "-m", "fmgui", command, cases, "--json"], capture_output=True)
    return list(map(json.loads, done.stdout.splitlines()))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--show", action="store_true", help="print each warning")
    args = parser.parse_args()
    answers = map(json.loads, args.answers.read_text().splitlines())
    requires = {answer["id"]: answer["requires"] for answer in answers}
    with tempfile.TemporaryDirectory() as home:
        os.environ["FMGUI_HOME"] = home
        audits = lines_of("audit", args.cases)
        print(f"audit: {cpu_of_children() / len(audits):.2f} s of CPU a case")
        explanations = lines_of("explain", args.cases)
    findings = [(audit["id"], finding) for audit in audits for finding in audit["findings"]]
    for (severity, code), count in sorted(Counter((f["severity"], f["code"]) for _, f in findings).items()):
        print(f"{count:5} {severity} {code}")
    warnings = [(case, finding) for case, finding in findings if finding["severity"] != "note"]
    inputs = {
        "examples of warnings": [(case, finding["witness"]) for case, finding in warnings],
        "smallest inputs": [(line["id"], line["smallest"]) for line in explanations],
    }
    with Runner() as runner:
        for name, found in inputs.items():
            calls = [(case, Call(tuple(decode(given["args"])))) for case, given in found if given]
            outside = [
                (case, call)
                for case, call in calls
                if not runner.call(requires[case], "requires", [call])[0].value
            ]
            print(f"{name} inside the contract: {len(calls) - len(outside)} of {len(calls)}")
            for case, call in outside:
                print(f"  {case} {call.written('solve')}")
    for case, finding in warnings if args.show else ():
        print(case, finding["message"], finding["witness"] and finding["witness"]["args"], sep="\n  ")


if __name__ == "__main__":
    main()
