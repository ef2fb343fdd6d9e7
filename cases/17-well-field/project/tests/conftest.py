from pathlib import Path

import pytest
from wellfield.field import read_wells


@pytest.fixture
def wells():
    return read_wells(Path(__file__).parent / "data" / "wells.csv")
