"""What the tests of signing share."""

import subprocess
import sys
from dataclasses import replace

from fmgui.casefiles.reviewed.records import record_of
from fmgui.model.review import Decision
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.sign_off import SignOff
from tests.support import ROOT

HOSTILE = "<script>alert(1)</script> <img src=x onerror=y> [a](http://b.invalid) **c** | `d` &amp; {{ 7*7 }}"
COUNT = "def solve(xs, limit):\n    return sum(1 for x in xs if {})\n"
FILES = {
    "case.toml": 'id = "T-1"\ncontract = "Count the items that are at least the limit."\n',
    "broken.py": COUNT.format("x < limit"),
    "fixed.py": COUNT.format("x > limit"),  # wrong where no fixture looks
    "fixtures.py": 'check("some", solve([1, 5, 7], 3), 2)\ncheck("none", solve([1, 2], 4), 0)\n',
}

# Root ignores file modes, unless it gives up its capabilities.
POWERLESS = """
import ctypes, os
if os.geteuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
"""
_PREAMBLE = """
import os, sys
from fmgui.model.notes import Note
from fmgui.reviews.store import Store, StoreError
from tests.support import make_case
from tests.reviews.reviewing import sign
store, case = Store(), make_case()
"""


def sign(store, case, verdict="accept", reviewer="reviewer-a", note="looked at it", notes=(), **handed):
    """A sign-off on a case that was not run."""
    sign_off = SignOff(reviewer, Decision(verdict), note, notes, **handed)
    return store.sign(sign_off, [(case, evidence_of(case, None, None))])[0]


def write_folder(folder):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def altered(review, **changes):
    """A sound record, as another computer might have made it."""
    return record_of(replace(review, **changes))


def child(code, *wrapper):
    """Start `code` in a process that has `store`, `case` and `sign`."""
    command = [*wrapper, sys.executable, "-u", "-c", _PREAMBLE + code]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def output_of(code, *wrapper):
    process = child(code, *wrapper)
    printed, _ = process.communicate(timeout=120)
    assert process.returncode == 0
    return printed
