"""Collections of made-up records, and short ways to index and list them."""

import json

from fmgui.catalog.indexing import index
from fmgui.catalog.query import CaseFilter, Order, Query
from fmgui.model.case import sha256_of
from fmgui.model.review import Decision
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.sign_off import SignOff
from fmgui.running import CancelToken
from tests.support import make_record

# More bytes than are read without a child process.
LARGE = 1200


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def numbered(count, **fields):
    return [make_record(id=f"T-{number}", **fields) for number in range(1, count + 1)]


def variants(count, prefix="T", **fields):
    """Records of one program that differ only in N."""
    records = [make_record(id=f"{prefix}-{n}", variant=n, **fields) for n in range(1, count + 1)]
    for record in records:
        for stage in record["implementations"].values():
            stage["source"] = stage["source"].replace("N = 1", f"N = {record['variant']}")
            stage["sha256"] = sha256_of(stage["source"])
    return records


def needing_a_sibling():
    """T-1, whose withheld repair is no small edit away, and its sibling S-1, which publishes it."""
    program = {
        "broken": "def solve(n):\n    return n\n",
        "attempt": "def solve(n):\n    return -n\n",
        "checks": "check('a', solve(1), 'one')\ncheck('b', solve(2), 'two')\ncheck('c', solve(0), 'no')\n",
        "family": "words",
    }
    fixed = "def solve(n):\n    return {1: 'one', 2: 'two'}.get(n, 'no')\n"
    withheld = make_record(id="T-1", fixed=None, member_only={"stages": ["fixed"]}, **program)
    return [withheld, make_record(id="S-1", fixed=fixed, **program)]


def reports_of(library, *paths):
    return list(index(library.catalog, paths, CancelToken()))


def read(library, *paths):
    """The snapshot that `paths` end up giving, and the last report."""
    reports = reports_of(library, *paths)
    entries = [report.entries for report in reports if report.entries is not None][-1]
    return library.snapshot(entries), reports[-1]


def ids(library, snapshot, text="", **only):
    return [entry.id for entry in library.find(snapshot, Query(text, CaseFilter(**only), Order.ID)).entries]


def sign(store, snapshot, case_id, verdict=Decision.ACCEPT, reviewer="reviewer-a"):
    case = snapshot.load(snapshot.by_id[case_id])
    store.sign(SignOff(reviewer, verdict, "read it"), [(case, evidence_of(case, None, None))])
