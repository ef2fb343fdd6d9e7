"""The audit judges a project's tests as it does a case's fixtures."""

from fmgui.audit import SuppliedCode, audit_case
from fmgui.running import verify_case

MODULE = "def is_majority(votes, total):\n    return 2 * votes {} total\n"
FILES = {
    "poll/__init__.py": "from .rules import is_majority, verdict",
    "poll/rules.py": MODULE.format("<") + "\ndef verdict(file):\n    return file.read()\n",
    "test_poll.py": """\
        import io, poll
        def test_wins(): assert poll.is_majority(9, 10) and poll.is_majority(4, 5)
        def test_loses(): assert poll.is_majority(1, 10) is False
        def test_wrongly(): assert poll.is_majority(3, 5) is True
        def test_file(): assert poll.verdict(io.StringIO("yes")) == "yes"
    """,
}


def test_a_wrong_version_that_passes_the_suite_is_shown_with_an_example(runner, new_case):
    case = new_case(FILES, "poll/rules.py", "test_poll.py", fixed=FILES["poll/rules.py"].replace("<", ">"))
    two_thirds = SuppliedCode("mine.py", "def solve(votes, total): return 3 * votes > 2 * total")
    audit = audit_case(runner, verify_case(runner, case), oracle=two_thirds)
    (tie,) = (trial for trial in audit.trials if "`>` to `>=`" in trial.name)
    votes, total = tie.witness.call.args
    assert (tie.killed_by, tie.witness.call.function, 2 * votes) == ((), "is_majority", total)
    assert any("test_poll.py::test_loses" in trial.killed_by for trial in audit.trials)
    assert any("passes all 4 tests" in finding.message for finding in audit.findings)
    (disputed,) = (finding for finding in audit.findings if finding.code == "expected-disputed")
    assert disputed.message.startswith("wrongly expects True")
    assert "New inputs for `verdict`: only its test can make its StringIO." in audit.not_checked
