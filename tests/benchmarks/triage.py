"""Sorting, filtering and the queue on a whole archive: `python -m tests.benchmarks.triage [RECORDS]`.

There are 100,000 small records by default, each with a made-up audit, and a sign-off by one of four reviewers
for every fifth. Each query is timed five times, with one result changed before each, as during "Check all".
"""

import random
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from fmgui.catalog.database import Catalog
from fmgui.catalog.entry import StoredResult
from fmgui.catalog.library import Library
from fmgui.catalog.query import MY_QUEUE, CaseFilter, Order, Query
from fmgui.model.review import Decision
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.sign_off import SignOff
from fmgui.reviews.store import Store
from fmgui.running import CancelToken
from tests.catalog.helpers import read, write_lines
from tests.support import make_record

FINDINGS = "", "warning:wrong-solution-survives", "error:expected-disputed warning:stages-alike"
QUERIES = {
    "worst first": Query(order=Order.WORST),
    "by review": Query(order=Order.REVIEW),
    "one finding": Query(only=CaseFilter(finding="stages-alike")),
    "my queue": Query(only=MY_QUEUE, order=Order.ID),
    "my queue, worst first": Query(only=MY_QUEUE, order=Order.WORST),
}


def fill(library, folder, count):
    chance, token = random.Random(0), CancelToken()
    records = (
        make_record(id=f"T-{n}", category=f"Subject {n % 50}", contract=f"Rule {n}.") for n in range(count)
    )
    snapshot, _ = read(library, write_lines(folder / "all.jsonl", records))
    entries = list(snapshot)
    for number in range(4):
        cases = (case for _, case in snapshot.load_many(entries[5 * number :: 20], token))
        sign_off = SignOff(f"reviewer-{number}", Decision.ACCEPT, "Read.")
        library.store.sign(sign_off, [(case, evidence_of(case, None, None)) for case in cases])
    for entry in entries:
        result = StoredResult(chance.random() > 0.02, "", "", "", stamp=entry.stamp, audited_with="made up")
        library.results.by_key[entry.key] = result._replace(findings=chance.choice(FINDINGS))
    library.reviewer = "reviewer-0"
    library.read_reviews(snapshot, token)
    return snapshot


def main(count="100000"):
    with tempfile.TemporaryDirectory() as name, closing(Catalog(Path(name))) as catalog:
        library = Library(catalog, Store(Path(name)))
        snapshot = fill(library, Path(name), int(count))
        listing = library.find(snapshot, QUERIES["my queue, worst first"])
        library.find(snapshot, Query())
        steps = {title: lambda query=query: library.find(snapshot, query) for title, query in QUERIES.items()}
        steps["next in my queue"] = lambda: library.next_in_queue(listing, listing.entries[0])
        for title, step in steps.items():
            times = []
            for entry in listing.entries[:5]:
                library.results.changed.add(entry.key)
                start = time.perf_counter()
                step()
                times.append(1000 * (time.perf_counter() - start))
            print(f"{title:<26} median {statistics.median(times):4.0f} ms, worst {max(times):4.0f} ms")
        library.store.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
