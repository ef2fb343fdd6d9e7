from itertools import pairwise


def solve(ring, max_x):
    kept = []
    for a, b in pairwise(ring):
        if a[0] <= max_x:
            kept.append(a)
        if min(a[0], b[0]) < max_x < max(a[0], b[0]):
            share = (max_x - a[0]) / (b[0] - a[0])
            kept.append([max_x, a[1] + share * (b[1] - a[1])])
    return [*kept, kept[0]]
