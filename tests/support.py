"""What many tests share: small made-up records, the real ones where present, and the command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from fmgui.casefiles import discover, with_repair
from fmgui.cli import COMMANDS
from fmgui.folders import CASES
from fmgui.model.case import Case, Origin, Source, Stage, sha256_of

ROOT = Path(__file__).resolve().parent.parent
SHARED = (ROOT.parent / "shared").resolve()
RECORDS = SHARED / "records"
FIXTURES = SHARED / "fixtures"

needs_shared = pytest.mark.skipif(not RECORDS.is_dir(), reason="the real records are not beside the checkout")

BROKEN = "def solve(n):\n    return n\n"
ATTEMPT = "def solve(n):\n    return -n\n"
FIXED = "def solve(n):\n    return abs(n)\n"
CHECKS = "check('control up', solve(N), N)\ncheck('regression down', solve(-N), N)\n"


def program(code, checks=CHECKS):
    """A whole program in the archive's shape around `code`."""
    return (
        f"import json\nN = 1\nobservations = []\n{code}"
        "def check(name, got, want):\n"
        "    observations.append(dict(check=name, actual=got, expected=want, passed=got == want))\n"
        f"{checks}"
        "good = all(seen['passed'] for seen in observations)\n"
        "print(json.dumps(dict(observations=observations, passed=good)))\n"
        "raise SystemExit(int(not good))\n"
    )


def make_case(broken=BROKEN, attempt=ATTEMPT, fixed=FIXED, checks=CHECKS, id="T-1", **fields):
    """A case in memory. A stage given as None is absent."""
    sources = {
        stage: Source(Origin.PUBLISHED, program(code, checks)) if code else Source(Origin.ABSENT)
        for stage, code in zip(Stage, (broken, attempt, fixed), strict=False)
    }
    return Case(id=id, sources=sources, **{"variants": (1, 2, 3, 4, 5), **fields})


def make_record(broken=BROKEN, attempt=ATTEMPT, fixed=FIXED, checks=CHECKS, id="T-1", **fields):
    """A JSON record with hashes and no recorded results."""
    codes = {"broken": broken, "attempt": attempt, "fixed": fixed}
    texts = {stage: program(code, checks) for stage, code in codes.items() if code}
    return {
        "id": id,
        "title": "Magnitude keeps its sign",
        "category": "Arithmetic",
        "contract": "Return the distance of n from zero.",
        "variant": 1,
        "implementations": {
            name: {"source": text, "sha256": sha256_of(text)} for name, text in texts.items()
        },
        **fields,
    }


def write_record(path, **fields):
    path.write_text(json.dumps(make_record(**fields)), encoding="utf-8")
    return path


def repair_file(record_id):
    """A right program for a real record: the repair of the bundled case on the same problem."""
    (related,) = (case for case in discover([CASES]) if case.related == record_id)
    return related.location.path / "fixed.py"


def repaired_record(record_id):
    """A real record, with a local repair if its own is withheld."""
    (record,) = discover([RECORDS / f"{record_id}.txt"])
    if record.sources[Stage.FIXED].present:
        return record
    return with_repair(record, repair_file(record_id).read_text(encoding="utf-8"))


def fmgui(*words, **options):
    """Run the real command in a child process."""
    command = [sys.executable, "-m", "fmgui", *allowed(*words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def allowed(*words):
    """A command's words, with leave to run case code on a system that cannot contain it."""
    runs_code = words and words[0] in COMMANDS.keys() - {"list", "export", "reviews"}
    return [*map(str, words), *(["--allow-uncontained"] if runs_code and sys.platform != "linux" else [])]


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def descendants(root=None):
    """Each living process under `root`, with its parent."""
    processes = psutil.process_iter(["ppid", "status"])
    parents = {
        each.pid: each.info["ppid"] for each in processes if each.info["status"] != psutil.STATUS_ZOMBIE
    }
    found, level = {}, {root or os.getpid()}
    while level := {pid for pid, parent in parents.items() if parent in level}:
        found |= {pid: parents[pid] for pid in level}
    return found
