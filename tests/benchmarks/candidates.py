"""How often the search finds a repair, how often its first candidate is right, and how long it takes.

    python -m tests.benchmarks.candidates CASES ANSWERS [--siblings]

ANSWERS is JSON Lines: for each `id`, `more` holds checks (`args`, `expected`) that the case does not.
Each case whose repair is withheld goes alone, with no sibling, through the real `fmgui suggest`, timed
from its launch to its exit. Memory is the peak of the largest process, fmgui's own or a child.
With --siblings the command gets the whole file, and `--id`. The time after the run is always without them.
"""

import json
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from fmgui.casefiles import discover, to_record
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.values import untag
from fmgui.repair import find_candidates
from fmgui.running import Runner, verify_case
from tests.support import fmgui


def is_right(runner, case, source, more):
    answers = runner.call(source, case.entry, [Call(tuple(check["args"])) for check in more], steps=100_000)
    return all(
        not got.fault and got.value == check["expected"] for got, check in zip(answers, more, strict=True)
    )


def main(cases, answers, *flags):
    lines = Path(answers).read_text().splitlines()
    more = {each["id"]: each["more"] for each in (json.loads(line, object_hook=untag) for line in lines)}
    withheld = [case for case in discover([Path(cases)]) if not case.sources[Stage.FIXED].present]
    found, right, among, commands, searches, fruitless = 0, 0, 0, [], [], []
    with Runner() as runner, tempfile.TemporaryDirectory() as folder:
        for case in withheld:
            alone = Path(folder, "case.json")
            alone.write_text(json.dumps(to_record(case)))
            chosen = [cases, "--id", case.id] if "--siblings" in flags else [alone]
            started = time.perf_counter()
            result = json.loads(fmgui("suggest", *chosen, "--json").stdout)
            seconds = time.perf_counter() - started
            verdicts = [
                is_right(runner, case, each["source"], more[case.id]) for each in result["candidates"]
            ]
            (commands if verdicts else fruitless).append(seconds)
            if verdicts:
                run, started = verify_case(runner, case, all_variants=True), time.perf_counter()
                find_candidates(runner, run, ask=False)
                searches.append(time.perf_counter() - started)
            found, right, among = found + bool(verdicts), right + any(verdicts[:1]), among + any(verdicts)
            marks = " ".join("right" if verdict else "wrong" for verdict in verdicts) or "none"
            print(
                f"{case.id} {seconds:4.1f} s  {marks}  {[each['edit'] for each in result['candidates'][:1]]}"
            )
    print(f"Of {len(withheld)}: a candidate for {found}, the first right in {right}, one right in {among}")
    print(f"Median to the first candidate after the run: {statistics.median(searches):.2f} s")
    print(f"Median of the whole command: {statistics.median(commands):.2f} s")
    if fruitless:
        print(f"Longest command that found nothing: {max(fruitless):.1f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MiB")


if __name__ == "__main__":
    main(*sys.argv[1:])
