"""Ends a call of case code that runs more lines than its budget."""

from __future__ import annotations

from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from fmgui.worker import faults
from fmgui.worker.program import FILENAME, Program


def step_counter(
    budget: int, program: Program, end_process: Callable[[faults.FaultData], NoReturn]
) -> Callable[..., Any]:
    """A function for `sys.settrace`. It does not raise, since the code could catch that and loop on."""
    left = budget

    def count(frame: FrameType, event: str, _argument: Any) -> Any:
        nonlocal left
        if event == "line":
            left -= 1
            if left < 0:
                end_process(faults.of_stack("limit", f"ran past {budget:,} steps", frame, program))
        return count

    return lambda frame, _event, _argument: count if frame.f_code.co_filename == FILENAME else None
