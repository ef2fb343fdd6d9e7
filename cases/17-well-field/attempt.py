"""The convex hull, by the monotone chain."""


def cross(a, b, c):
    """Positive where a, b, c turn left."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def half_hull(points):
    chain = []
    for point in points:
        while len(chain) > 1 and cross(chain[-2], chain[-1], point) < 0:
            chain.pop()
        chain.append(point)
    return chain[:-1]


def convex_hull(points):
    ordered = sorted(points, key=lambda point: point[0])
    return half_hull(ordered) + half_hull(ordered[::-1])
