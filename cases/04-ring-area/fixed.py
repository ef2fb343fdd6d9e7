from itertools import pairwise


def solve(ring):
    terms = [a[0] * b[1] - b[0] * a[1] for a, b in pairwise(ring)]
    return abs(sum(terms))
