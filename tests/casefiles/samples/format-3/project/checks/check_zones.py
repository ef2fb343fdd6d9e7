from fares.zones import fare


def test_outward():
    assert fare(1, 3) == 4


def test_homeward():
    assert fare(3, 1) == 4
