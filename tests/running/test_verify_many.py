"""Many cases at once."""

from itertools import count
from threading import Event

import pytest

from fmgui.running import Cancelled, CancelToken, verify_many
from fmgui.running.in_order import in_order
from tests.running.helpers import as_solve
from tests.support import make_case


def test_many_cases_keep_their_order_around_slow_ones(runner):
    bodies = [f"import time\ntime.sleep({0.03 * (k % 19 == 18)})\nreturn {k}" for k in range(60)]
    results = verify_many(runner, [make_case(as_solve(body)) for body in bodies])
    assert [result.runs[0].checks[0].actual for result in results] == list(range(60))


def test_items_are_read_as_needed_and_closing_stops_the_work():
    tokens = []
    results = in_order(lambda number, token: tokens.append(token) or number, count(), None, 2)
    assert [next(results) for _ in range(100)] == list(range(100))
    results.close()
    assert len(tokens) < 200 and all(token.cancelled for token in tokens)


def test_cancelling_reaches_work_that_is_under_way():
    token = CancelToken()
    with pytest.raises(Cancelled):
        list(
            in_order(lambda number, own: own.wait(Event()) if number else token.cancel(), range(3), token, 3)
        )
