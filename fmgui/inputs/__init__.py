"""Generates new inputs for a case, and shrinks one until a person can check it by eye."""

from fmgui.inputs.generator import input_pool
from fmgui.inputs.pool import (
    ContractFilter,
    InputGenerator,
    InputPool,
    distinct,
    largest_number,
    simplicity,
    without_each,
)

__all__ = [
    "ContractFilter",
    "InputGenerator",
    "InputPool",
    "distinct",
    "input_pool",
    "largest_number",
    "simplicity",
    "without_each",
]
