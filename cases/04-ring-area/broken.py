from itertools import pairwise


def solve(ring):
    terms = [a[0] * b[1] - b[0] * a[1] for a, b in pairwise(ring)]
    return sum(abs(term) for term in terms)
