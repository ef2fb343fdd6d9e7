from fares import BASE


def fare(start, end):
    return BASE + abs(end - start)
