from itertools import product


def solve(votes):
    field = range(len(votes))
    strength = [[votes[i][j] if votes[i][j] > votes[j][i] else 0 for j in field] for i in field]
    for start, end, via in product(field, repeat=3):
        if start != end:
            through = min(strength[start][via], strength[via][end])
            strength[start][end] = max(strength[start][end], through)
    return strength
