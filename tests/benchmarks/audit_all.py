"""The audits of “Check all” on records in five variants, against their programs alone.

    python -m tests.benchmarks.audit_all RECORDS.jsonl [PROGRAMS]

The records of that file, which must have five variants each, are repeated with comments of their own until
there are that many programs (default: 200). They keep their hashes but not their recorded results. Each run
has an empty catalog, and includes indexing.
Resuming is a new start on the catalog of the finished run.
"""

import json
import re
import resource
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from fmgui.catalog.database import Catalog
from fmgui.catalog.library import Library
from fmgui.catalog.query import Query
from fmgui.model.case import sha256_of
from fmgui.reviews.store import Store
from fmgui.running import CancelToken, Runner, RunSettings
from fmgui.workflows.batch import audit_all
from tests.catalog.helpers import read, write_lines


def copy_of(record, number, variant):
    stages = {}
    for stage, fields in record["implementations"].items():
        source = re.sub(r"(?m)^N = \d+$", f"N = {variant}", fields["source"]) + f"# program {number}\n"
        stages[stage] = {"source": source, "sha256": sha256_of(source)}
    kept = {name: value for name, value in record.items() if name != "verification"}
    return kept | {"id": f"B-{5 * number + variant}", "variant": variant, "implementations": stages}


def cpu_seconds():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure(title, path, home):
    """Returns the seconds on the clock, and of CPU."""
    start, cpu, memory = time.perf_counter(), cpu_seconds(), []

    def note_memory(_):
        memory.append(int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 10**6)

    with closing(Catalog(home)) as catalog, closing(Store(home)) as store, Runner() as runner:
        library = Library(catalog, store)
        listing = library.find(read(library, path)[0], Query())
        outcome = audit_all(library, listing, runner, CancelToken(), note_memory)
    assert not outcome.problems, outcome.problems[0]
    seconds, cpu = time.perf_counter() - start, cpu_seconds() - cpu
    quarters = " ".join(str(memory[(len(memory) - 1) * quarter // 4]) for quarter in range(1, 5))
    cores = f"{cpu / seconds:.2f} of {RunSettings().workers} cores"
    times = f"{seconds:8.2f} s {cpu:8.2f} CPU s"
    print(f"{title:<16}{outcome.done:>6} done {times}  {cores}  MB by quarter: {quarters}", flush=True)
    return seconds, cpu


def main(templates, count="200"):
    records = [json.loads(line) for line in Path(templates).read_text(encoding="utf-8").splitlines()]
    programs = list(enumerate(islice(cycle(records), int(count))))
    with tempfile.TemporaryDirectory(prefix="fmgui-benchmark-") as scratch:
        folder = Path(scratch)
        one = write_lines(folder / "one.jsonl", [copy_of(record, n, 1) for n, record in programs])
        five = [copy_of(record, n, variant) for n, record in programs for variant in range(1, 6)]
        five = write_lines(folder / "five.jsonl", five)
        alone = measure("programs alone", one, folder / "first")
        together = measure("five variants", five, folder / "second")
        resumed = measure("resumed", five, folder / "second")
    for index, clock in enumerate(("clock", "CPU")):
        ratios = together[index] / alone[index], resumed[index] / together[index]
        print(
            "{}: five variants take {:.2f} times as long, and resuming {:.3f} of that".format(clock, *ratios)
        )
    print(f"70,000 records: {together[1] / len(programs) * 14_000 / 3600:.1f} CPU hours")


if __name__ == "__main__":
    main(*sys.argv[1:])
