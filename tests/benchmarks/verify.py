"""How much faster `fmgui verify` is than starting Python afresh for each stage.

    python -m tests.benchmarks.verify [--cases 1000] [--rounds 8] [--jobs N] [--cold PYTHON] [--memory]
                                      [--like PATH]

Makes distinct JSON records of the archive's size (three stages, each with a 6,000-character line of five
variants of eight fixtures, with hashes and recorded results; no two cases share code or fixtures).
--like makes copies of the cases at PATH instead, each with its own id, contract and last comment.

fmgui: the real command with --json, contained, from its start to its exit. That includes loading, hashing,
capturing inputs, replay and the verdict. Every case must hold.
Baseline: `python FILE` for each stage, from as many threads as fmgui has workers, with its output read. The
files are written beforehand, and the interpreter is the same one in an empty virtual environment, with no
launcher and no installed package's start-up hook. Nothing is hashed, compared or contained.
--cold names another interpreter for the baseline, as it is installed.

The two take turns, so that a machine whose speed drifts treats them alike: in each round fmgui runs all the
cases and the baseline its share of them. fmgui's mean is held against the baseline's total.
CPU time (of all descendants) is given as well. --memory gives fmgui's peak memory at that many cases and at
ten times it.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

from fmgui.casefiles import discover, to_record
from fmgui.model.case import Case, sha256_of
from fmgui.running import RunSettings

# Such as PYTHONDONTWRITEBYTECODE, under which either side would compile its imports at every start.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
CODE = '''\
"""Twice the area of a parcel with courtyards, and its longest side."""
import json
import math
N = 1
observations = []
def solve(parcel):
    origin, rings = parcel
    def shifted(ring):
        return [(x - origin[0], y - origin[1]) for x, y in ring]
    def doubled_area(ring):
        total = 0
        for (ax, ay), (bx, by) in zip(ring, ring[1:]):
            total += ax * by - bx * ay
        return abs(total)
    def longest_side(ring):
        best = 0
        for a, b in zip(ring, ring[1:]):
            if a != b and min(a[0], b[0]) <= {limit}:
                best = max(best, (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
        return math.isqrt(best)
    outer, *courtyards = [shifted(ring) for ring in rings]
    area = doubled_area(outer)
    for courtyard in courtyards:
        area = {rule}
    return [area, longest_side(outer)]
'''
HARNESS = """\
def check(name, got, want):
    observations.append({{"check": name, "actual": got, "expected": want, "passed": got == want}})
fixtures = {fixtures!r}
for name, parcel, want in fixtures[N - 1]:
    check(name, solve(parcel), want)
good = all(seen["passed"] for seen in observations)
print(json.dumps({{"observations": observations, "passed": good}}))
raise SystemExit(0 if good else 1)
"""
RULES = {
    "broken": "area + doubled_area(courtyard) + 1",
    "attempt": "area + 1",
    "fixed": "area - doubled_area(courtyard)",
}


def make_record(number):
    chance = random.Random(number)
    codes = {stage: CODE.format(limit=100 + number, rule=rule) for stage, rule in RULES.items()}
    solvers = {stage: {} for stage in codes}
    for stage, code in codes.items():
        exec(code, solvers[stage])

    def fixture(place):
        points = [
            [[chance.randrange(20), chance.randrange(20)] for _ in range(5)] for _ in range(1 + place % 3)
        ]
        parcel = [points[0][0], [[*ring, ring[0]] for ring in points]]
        return f"parcel #{place}", parcel, solvers["fixed"]["solve"](parcel)

    fixtures = [[fixture(place) for place in range(8)] for _ in range(5)]
    record = {"id": f"B-{number}", "title": "Courtyards count as land", "variant": 1}
    record |= {"category": "Land parcels", "contract": "Return twice the area of a polygon with holes."}
    record |= {"implementations": {}, "verification": {}}
    for stage, code in codes.items():
        source = code + HARNESS.format(fixtures=fixtures)
        results = [(name, solvers[stage]["solve"](parcel), want) for name, parcel, want in fixtures[0]]
        seen = [
            {"check": n, "actual": got, "expected": want, "passed": got == want} for n, got, want in results
        ]
        record["implementations"][stage] = {"source": source, "sha256": sha256_of(source)}
        record["verification"][stage] = {"observations": seen, "exit_code": int(stage != "fixed")}
    return record


def make_copy(models, number):
    record = to_record(models[number % len(models)])
    record |= {"id": f"B-{number}", "contract": f"{record.get('contract', '')} Copy {number}."}
    for implementation in record["implementations"].values():
        source = f"{implementation['source']}\n# {number}\n"
        implementation |= {"source": source, "sha256": sha256_of(source)}
    return record


def write_cases(folder, count, make=make_record):
    for name in ("records", "programs"):
        (folder / name).mkdir(parents=True)
    for number in range(count):
        record = make(number)
        (folder / "records" / f"{number}.json").write_text(json.dumps(record))
        for stage, implementation in record["implementations"].items():
            (folder / "programs" / f"{number}-{stage}.py").write_text(implementation["source"])


def run_fmgui(folder, count, jobs):
    """Gives the command's peak memory in MiB."""
    command = [sys.executable, "-m", "fmgui", "verify", folder / "records", "--json", "--jobs", str(jobs)]
    with (folder / "results").open("w+") as results:
        child = subprocess.Popen(command, stdout=results, env={**ENVIRONMENT, "FMGUI_HOME": str(folder)})
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        results.seek(0)
        assert child.returncode == 0 and sum('"holds": true' in line[:50] for line in results) == count
    return usage.ru_maxrss / 1024


def run_cold(python, files, jobs):
    with ThreadPoolExecutor(jobs) as threads:
        runs = threads.map(
            lambda file: subprocess.run([python, file], capture_output=True, env=ENVIRONMENT), files
        )
        assert sum(done.stdout.startswith(b'{"observations"') for done in runs) == len(files)


def timed(work, *arguments):
    def cpu():
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    wall_before, cpu_before = time.perf_counter(), cpu()
    work(*arguments)
    return time.perf_counter() - wall_before, cpu() - cpu_before


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--jobs", type=int, default=RunSettings().workers)
    parser.add_argument("--cold", metavar="PYTHON")
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--like", metavar="PATH", type=Path)
    args = parser.parse_args()
    make = make_record
    if args.like:
        make = partial(make_copy, [case for case in discover([args.like]) if isinstance(case, Case)])
    with tempfile.TemporaryDirectory() as name:
        if args.memory:
            for count in (args.cases, 10 * args.cases):
                write_cases(folder := Path(name, str(count)), count, make)
                print(f"{count:>7,} cases: {run_fmgui(folder, count, args.jobs):.1f} MiB at the peak")
            return
        write_cases(folder := Path(name), args.cases, make)
        venv.create(folder / "bare", symlinks=True)
        python = args.cold or folder / "bare" / "bin" / "python"
        files = sorted((folder / "programs").iterdir())
        rounds = [
            (
                timed(run_fmgui, folder, args.cases, args.jobs),
                [
                    args.rounds * spent
                    for spent in timed(run_cold, python, files[n :: args.rounds], args.jobs)
                ],
            )
            for n in range(args.rounds)
        ]
    ours, cold = ([*map(fmean, zip(*times, strict=True))] for times in zip(*rounds, strict=True))
    print(
        f"{args.cases:,} cases, {len(files):,} stages, {args.jobs} workers, Python {sys.version.split()[0]}"
    )
    for title, (wall, cpu) in (("fmgui verify", ours), ("cold python", cold)):
        print(f"{title:<13} {wall:6.2f} s  {cpu:6.2f} s of CPU  {args.cases / wall:6.1f} cases a second")
    print("by round     ", *(f"{slow[0] / fast[0]:6.2f}" for fast, slow in rounds))
    print(f"ratio         {cold[0] / ours[0]:6.2f}    {cold[1] / ours[1]:6.2f}")


if __name__ == "__main__":
    main()
