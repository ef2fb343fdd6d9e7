from itertools import pairwise


def solve(query):
    point, rings = query
    if any(touches(ring, point) for ring in rings):
        return "boundary"
    if encloses(rings[0], point) and not any(encloses(hole, point) for hole in rings[1:]):
        return "interior"
    return "exterior"


def encloses(ring, point):
    """A ray from inside, going right, crosses the ring an odd number of times."""
    y = point[1]
    crossings = 0
    for a, b in pairwise(ring):
        if turn(a, b, point) * (b[1] - a[1]) <= 0:
            continue  # level, or not to the right
        if min(a[1], b[1]) < y < max(a[1], b[1]):
            crossings += 1
    return crossings % 2 == 1


def touches(ring, point):
    x, y = point
    for a, b in pairwise(ring):
        if turn(a, b, point) == 0 and between(x, a[0], b[0]) and between(y, a[1], b[1]):
            return True
    return False


def between(value, one, other):
    return min(one, other) <= value <= max(one, other)


def turn(a, b, point):
    """Positive if the point is to the left on the way from a to b, zero if in line."""
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
