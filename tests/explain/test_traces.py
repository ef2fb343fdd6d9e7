"""Traces are of real runs in real children."""

import pytest

from fmgui.casefiles import discover
from fmgui.compare.grid import build_rows
from fmgui.explain.activity import at_step
from fmgui.explain.explanation import explain
from fmgui.explain.recording import record
from fmgui.folders import CASES
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Outcome
from fmgui.model.values import identity, instance_type
from fmgui.running import verify_case
from fmgui.worker.trace.recorder import MAX_STEPS
from tests.explain.helpers import explained, traced
from tests.support import make_case, needs_shared, repaired_record


def test_every_bundled_stage_gives_its_own_answers_when_traced(runner):
    for case in discover([CASES]):
        for row in build_rows(verify_case(runner, case).runs)[:3]:
            for stage, trace in explain(runner, case, row).traces.items():
                assert identity(trace.answer.value) == identity(row.checks[stage].actual)


def test_a_line_counts_once_however_often_its_lambda_or_comprehension_runs(runner):
    code = "def solve(x):\n    x.sort(key=lambda n: -n)\n    return [\n        n + 1\n        for n in x]\n"
    counts = traced(runner, code, [4, 5, 6]).line_counts
    assert [counts[line] for line in (5, 6, 7, 8)] == [1, 1, 3, 3]


def test_a_stage_that_edits_a_sort_key_is_quoted_by_the_whole_sort(runner):
    code = "def solve(x):\n    x.sort(key=lambda n: {})\n    return x\n".format
    found = explained(runner, code("-n"), code("n"), [5, 4, 6], attempt=code("n * 2"))
    quoted = found.activities[Stage.ATTEMPT]
    assert (quoted.expression, quoted.filled) == ("x.sort(key=lambda n: n * 2)", "")


def test_steps_hold_locals_counts_and_sub_expressions(runner):
    trace = traced(
        runner, "def solve(x):\n    t = 0\n    for n in x:\n        t += n * 2\n    return t\n", [4, 5]
    )
    assert trace.line_counts == {4: 1, 5: 1, 6: 2, 7: 2, 8: 1}
    step = trace.steps[-2]
    assert [(site.text, value) for site, value in step.values.items()] == [("n", "5"), ("n * 2", "10")]
    assert (step.result, step.variables, step.parts) == ("18", {"x": "[4, 5]", "t": "18", "n": "5"}, {(0, 1)})


@pytest.mark.parametrize(
    ("head", "fields", "text"),
    [
        ("@dataclass\nclass Job", None, "Job(name='b', size=2)"),
        ("@dataclass(frozen=True, slots=True)\nclass Job", None, "Job(name='b', size=2)"),
        ("class Job(NamedTuple)", ("name", "size"), "('b', 2)"),
    ],
)
def test_objects_of_the_cases_own_classes_are_parts_of_the_input(runner, head, fields, text):
    code = (
        f"from dataclasses import dataclass\nfrom typing import NamedTuple\n"
        f"{head}:\n    name: str\n    size: int\n"
        "def solve(jobs):\n    for job in sorted(jobs, key=lambda job: job.size):\n        return job.name\n"
    )
    job = instance_type("Job", fields)
    jobs = [job(row if fields else zip(("name", "size"), row, strict=True)) for row in (("a", 5), ("b", 2))]
    step = traced(runner, code, jobs).steps[-1]
    assert (step.result, step.parts, step.variables["job"]) == ("'b'", {(0, 1)}, text)


def test_one_expression_without_locals_still_has_steps(runner):
    trace = traced(
        runner, "def solve(m):\n    return all(m[0][j] > m[j][0] for j in (1,))\n", [[0, 3], [4, 0]]
    )
    activity = at_step(trace, -2)
    assert activity.filled == "3 > 4 → False"
    assert activity.moments[0].parts == {(0, 0, 1), (0, 1, 0)}


def test_a_long_run_is_cut_and_still_has_its_answer(runner):
    trace = traced(runner, "def solve(n):\n    return sum(k for k in range(n))\n", 50_000)
    assert (trace.cut, len(trace.steps), trace.answer.value) == (True, MAX_STEPS, sum(range(50_000)))


def test_an_endless_stage_is_traced_up_to_the_cut(runner):
    case = make_case("def solve(n):\n    while True:\n        n += 1\n", None, None)
    trace = record(runner, case, Stage.BROKEN, Call((0,)))
    assert trace.cut
    assert trace.steps[2].result == "1"


def test_the_step_that_raised_is_the_last(runner):
    trace = traced(runner, "def solve(n):\n    m = n - 1\n    return n / m\n", 1)
    assert trace.answer.fault.outcome is Outcome.ERROR
    assert (trace.steps[-1].site.text, trace.steps[-1].result) == ("return n / m", None)


def test_a_dead_child_gives_an_empty_trace(runner):
    trace = traced(runner, "def solve(n):\n    import os\n    os._exit(0)\n", 1)
    assert trace.steps == ()
    assert trace.answer.fault


GUARDED = """def solve(pairs):
    hits = 0
    for n in range(len(pairs)):
        low, high = pairs[n]
        if low {} high:
            continue
        if high > 5:
            hits += 1
    return hits
"""


def test_activity_sees_through_indexing_and_guards(runner):
    found = explained(runner, GUARDED.format(">"), GUARDED.format(">="), [[9, 1], [7, 7], [1, 2]])
    visits = {
        stage: [(*m.parts, m.held, m.acted) for m in activity.moments]
        for stage, activity in found.activities.items()
    }
    assert visits == {
        Stage.BROKEN: [((0, 0), False, False), ((0, 1), True, True), ((0, 2), True, False)],
        Stage.FIXED: [((0, 0), False, False), ((0, 1), False, False), ((0, 2), True, False)],
    }
    assert found.activities[Stage.BROKEN].expression == "not (low > high)"
    assert found.divergence.values == ("False", "True")


def test_a_visit_says_whether_the_condition_held_and_of_which_cell(runner):
    code = "def solve(m):\n    return sum(m[i][1 - i] {} m[1 - i][i] for i in (0, 1))\n"
    found = explained(runner, code.format(">"), code.format("!="), [[0, 3], [4, 0]])
    activity = found.activities[Stage.BROKEN]
    assert activity.expression == "m[i][1 - i] > m[1 - i][i]"
    assert [(moment.about, moment.held) for moment in activity.moments] == [
        ((0, 0, 1), False),
        ((0, 1, 0), True),
    ]


def test_stages_that_do_the_same_never_diverge(runner):
    assert explained(runner, GUARDED.format(">"), GUARDED.format(">="), [[1, 9]]).divergence is None


def test_a_value_from_a_loop_says_which_turn_it_is(runner):
    summing = "def solve(terms):\n    total = 0\n    for n in terms:\n        total += {}\n    return total\n"
    found = explained(runner, summing.format("abs(n)"), summing.format("n"), [2, -3, 4])
    assert found.activities[Stage.BROKEN].filled.endswith("(visit 2 of 3)")


@pytest.mark.parametrize(
    ("loop", "indexes"),
    [
        ("for x in xs", [0, 1, 2]),
        ("for i, x in enumerate(xs)", [0, 1, 2]),
        ("for x in reversed(xs)", [2, 1, 0]),
        ("for x in sorted(xs)", [1, 2, 0]),
        ("for x in xs[1:]", [1, 2]),
        ("for x in xs.sort() or xs", [1, 2, 0]),
        ("for x, _ in zip(xs[::-1], 'abc')", [2, 1, 0]),
        ("for x in range(3)", []),
    ],
)
def test_a_turn_knows_which_item_of_the_input_it_was_handed(runner, loop, indexes):
    trace = traced(runner, f"def solve(xs):\n    {loop}:\n        pass\n", [2, 0, 1])
    parts = [part for step in trace.steps if step.site.kind == "turn" for part in step.parts]
    assert parts == [(0, index) for index in indexes]


def explain_record(runner, name, label):
    case = repaired_record(name)
    row = next(row for row in build_rows(verify_case(runner, case).runs) if row.label == label)
    return explain(runner, case, row).activities.values()


@needs_shared
def test_the_real_records_are_explained(runner):
    crossings = explain_record(runner, "FA-70401", "regression #38")
    assert [sum(moment.acted for moment in stage.moments) for stage in crossings] == [2, 0, 1]
    faces = explain_record(runner, "FA-70736", "regression #6")
    assert [stage.filled for stage in faces] == ["3 - 5 + 1 = -1", "3 - 5 + 2 = 0", "3 - 5 + 3 = 1"]
