"""Small made-up projects, and what the real pytest makes of one."""

import json
import os
import subprocess
import sys
from textwrap import dedent

from fmgui.model.case import Stage
from fmgui.model.run import outcomes_of

# An allocation of seats in a package, with a class, a helper, a data file and a conftest.
SEATS = """\
from collections import Counter
from fractions import Fraction

from .model import Party


def quotient(votes, seats):
    return Fraction(votes, seats + 2)


class Chamber:
    def __init__(self, parties):
        self.parties = parties
        self.seats = Counter()

    def fill(self, count):
        for _ in range(count):
            best = max(self.parties, key=lambda party: quotient(party.votes, self.seats[party.name]))
            self.seats[best.name] += 1

    def result(self):
        return dict(self.seats)


def share(party: Party, total):
    return Fraction(party.votes, total)
"""
SEATS_FIXED = SEATS.replace("seats + 2", "seats + 1")
SEATS_PROJECT = {
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = "src"\n',
    "src/vote/__init__.py": "",
    "src/vote/seats.py": SEATS,
    "src/vote/model.py": """\
        from dataclasses import dataclass

        @dataclass(frozen=True)
        class Party:
            name: str
            votes: int
    """,
    "src/vote/unused.py": "raise SystemExit",
    "tests/votes.csv": "Red,100\nBlue,60\n",
    "tests/conftest.py": """\
        import pathlib, pytest
        from vote.model import Party

        @pytest.fixture
        def parties():
            rows = (pathlib.Path(__file__).parent / "votes.csv").read_text().split()
            return [Party(name, int(votes)) for name, votes in (row.split(",") for row in rows)]
    """,
    "tests/test_seats.py": """\
        from fractions import Fraction
        from vote.seats import Chamber, share

        def test_share(parties):
            assert share(parties[0], 160) == Fraction(5, 8)

        def test_one_seat(parties):
            chamber = Chamber(parties)
            chamber.fill(1)
            assert chamber.result() == {"Red": 1}

        def test_two_seats(parties):
            chamber = Chamber(parties)
            chamber.fill(2)
            assert chamber.result() == {"Red": 1, "Blue": 1}
    """,
}
SEATS_CASE = {"files": SEATS_PROJECT, "broken": "src/vote/seats.py", "tests": "tests"}


def write_files(top, files):
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content if isinstance(content, bytes) else dedent(content).encode())


_REAL_PYTEST = """
import json, sys, pytest
seen = {}
class Listener:
    def pytest_runtest_logreport(self, report):
        if seen.get(report.nodeid, "passed") == "passed":
            seen[report.nodeid] = "failed" if report.failed else "not_run" if report.skipped else "passed"
pytest.main(["-p", "no:cacheprovider", *sys.argv[1:]], [Listener()])
print(json.dumps(seen))
"""


def real_outcomes(top, *arguments):
    """Of each test, by running pytest itself."""
    command = [sys.executable, "-B", "-P", "-c", _REAL_PYTEST, *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=top, env=environment, capture_output=True, text=True)
    return json.loads(done.stdout.splitlines()[-1])


def outcomes(runner, case, stage=Stage.BROKEN):
    return outcomes_of(runner.run_stage(case, stage, 1).checks)


def rows(runner, case, stage=Stage.BROKEN):
    """Each check as its call, what was expected and how it ended."""
    checks = runner.run_stage(case, stage, 1).checks
    return [(check.call and check.call.written("f"), repr(check.expected), check.outcome) for check in checks]
