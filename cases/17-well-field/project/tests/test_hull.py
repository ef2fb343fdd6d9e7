import pytest
from wellfield.field import protected_hectares
from wellfield.hull import convex_hull


@pytest.mark.parametrize(
    ("points", "corners"),
    [
        pytest.param([(2, 1), (0, 0), (1, 1)], [(0, 0), (2, 1), (1, 1)], id="thin triangle"),
        pytest.param([(0, 0), (2, 1), (6, 0), (3, 5)], [(0, 0), (6, 0), (3, 5)], id="one inside"),
        pytest.param([(0, 0), (2, 0), (4, 0), (1, 3)], [(0, 0), (4, 0), (1, 3)], id="one on an edge"),
        pytest.param([(0, 0), (2, 1), (3, 0), (9, 9)], [(0, 0), (3, 0), (9, 9)], id="one far off"),
        pytest.param(
            [(0, 1), (2, 0), (5, 2), (5, 5), (5, 1), (1, 4)],
            [(0, 1), (2, 0), (5, 1), (5, 5), (1, 4)],
            id="three in a line",
        ),
    ],
)
def test_corners(points, corners):
    assert convex_hull(points) == corners


def test_wells_are_read(wells):
    assert [well.name for well in wells[:2]] == ["Mill", "Ford"]


def test_protected_area(wells):
    assert protected_hectares(wells) == pytest.approx(16.5)


@pytest.mark.xfail(reason="one well has no outline yet")
def test_a_lone_well():
    assert convex_hull([(3, 3)]) == [(3, 3)]
